import { copiesIn } from '../../knowledge/upstreams/copies.ts';
import { folderOf } from '../../platform/paths.ts';
import { FORMAT } from '../../records/config.ts';
import type { Data } from '../../records/fields.ts';
import type { DocumentPart } from '../../records/record.ts';
import { CONFIG_PATH, isReconPath, locateRecord } from '../../records/record-paths.ts';
import { isUpstreamPath } from '../../records/upstream-paths.ts';
import { doesNotLoad } from '../../workspace/edits.ts';
import type { Workspace } from '../../workspace/workspace.ts';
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

/** An export that silently lacked a record would be a bad backup, so one that does not load is an error. */
function exportAll(workspace: Workspace) {
  return workspace.read(async (db, snapshot) => {
    const view = await snapshot.view();
    if (view.config.error) throw doesNotLoad({ path: CONFIG_PATH, ...view.config.error });
    const broken = db.get<{ path: string; line: number; message: string }>(
      'SELECT path, line, message FROM record_errors WHERE ref IS NOT NULL',
    );
    if (broken) throw doesNotLoad(broken);
    const rows = db.all<{
      kind: string;
      id: string;
      path: string;
      data: string;
      part: string | null;
    }>(
      "SELECT kind, key AS id, path, data, part FROM records WHERE data ->> 'upstream' IS NULL ORDER BY ref",
    );
    const records: Exported[] = rows.map(({ kind, id, path, data, part }) => ({
      kind,
      id,
      in: subfolderOf(path),
      fields: JSON.parse(data) as Data,
      own: part ? ((JSON.parse(part) as DocumentPart).own ?? null) : undefined,
    }));
    // The index has these joined with the upstream's own text, so they are read from their files.
    const localParts = db
      .column<string>(
        `SELECT path FROM records WHERE data ->> 'upstream' IS NOT NULL ORDER BY path`,
      )
      .filter((path) => !isUpstreamPath(path));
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
  });
}

export const exportRecords = operation({
  summary: 'Print the records and the config as JSON or JSONL',
  inputs: { format: orElse(choice('format', 'What to print', ['json', 'jsonl']), 'json') },
  examples: ['recon snapshot export --format jsonl > knowledge.jsonl'],
  run: exportAll,
});
