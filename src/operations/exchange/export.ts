import { copiesIn } from '../../knowledge/upstreams/copies.ts';
import { folderOf } from '../../platform/paths.ts';
import { FORMAT } from '../../records/config.ts';
import type { Data } from '../../records/fields.ts';
import { CONFIG_PATH, isReconPath, locateRecord } from '../../records/record-paths.ts';
import { isUpstreamPath } from '../../records/upstream-paths.ts';
import { storedRecords } from '../../store/queries/records.ts';
import { brokenFiles } from '../../store/queries/surroundings.ts';
import { doesNotLoad } from '../../workspace/edits.ts';
import { choice, orElse } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';

export interface Exported {
  kind: string;
  id: string;
  /** The subfolder of its kind's folder, if it is in one. */
  in?: string;
  fields: Data;
  /** For a record with a document: the keys that its YAML file has, or null. */
  own?: Data | null;
}

const subfolderOf = (path: string) =>
  (isReconPath(path) && folderOf(path).split('/').slice(2).join('/')) || undefined;

export const exportRecords = operation({
  summary: 'Print the records and the config as JSON or JSONL',
  inputs: { format: orElse(choice('format', 'What to print', ['json', 'jsonl']), 'json') },
  examples: ['recon snapshot export --format jsonl > knowledge.jsonl'],
  /** An export that silently lacked a record would be a bad backup, so one that does not load is an error. */
  run: (workspace) =>
    workspace.read(async (snapshot) => {
      const view = await snapshot.view();
      if (view.config.error) throw doesNotLoad({ path: CONFIG_PATH, ...view.config.error });
      const broken = brokenFiles(snapshot).find(({ ref }) => ref !== null);
      if (broken) throw doesNotLoad(broken);
      const all = storedRecords(snapshot);
      const records: Exported[] = all
        .filter(({ data }) => data.upstream === undefined)
        .map(({ kind, id, path, data, part }) => ({
          kind,
          id,
          in: subfolderOf(path),
          fields: data,
          own: part && (part.own ?? null),
        }));
      // The index has these joined with the upstream's own text, so they are read from their files.
      const localParts = all
        .flatMap(({ data, path }) =>
          data.upstream === undefined || isUpstreamPath(path) ? [] : path,
        )
        .sort();
      for (const [path, parsed] of await view.facts.all('record', view.tree, localParts)) {
        const { kind, id = '' } = locateRecord(path) ?? {};
        if (kind && 'data' in parsed)
          records.push({ kind: kind.name, id, in: subfolderOf(path), fields: parsed.data });
      }
      const { format: _, ...config } = view.config.data;
      return {
        format: FORMAT,
        config,
        upstreams: (await copiesIn(view)).map(({ name, source }) => ({
          name,
          url: source?.url,
          ref: source?.ref,
          only: source?.only,
        })),
        records,
      };
    }),
});
