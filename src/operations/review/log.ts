import { walkHistory } from '../../git/history.ts';
import { fetching } from '../../git/repository.ts';
import { shallowWarnings } from '../../git/revisions.ts';
import { refAtPath } from '../../knowledge/records/load-records.ts';
import { recordHistory } from '../../knowledge/records/record-history.ts';
import { cleanPath } from '../../platform/paths.ts';
import { idOfDocument } from '../../records/documents/log-records.ts';
import { logOf } from '../../records/documents/logs.ts';
import { RECON_FOLDER } from '../../records/record-paths.ts';
import { changeOf, type RecordChange } from '../../review/record-changes.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { documentsOf } from '../../store/queries/records.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Omitted } from '../contract/inputs.ts';
import { limit, optionalArgument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

export interface LogEntry {
  commit: string | null;
  author: string | null;
  date: string | null;
  subject: string | null;
  changes: RecordChange[];
}

/** A record that only history knows. */
async function findDeleted(
  { facts, tree, config }: TreeView,
  refs: TypedRefs,
  typed: string,
): Promise<string> {
  const known = new Set<string>();
  const folders = [
    RECON_FOLDER,
    ...config.documents.map(({ path }) => path).filter((path) => cleanPath(path) === path),
  ];
  const refAt = (path: string) => {
    const log = logOf(config.documents, path);
    return log ? `${log.kind ?? 'decision'}:${idOfDocument(log, path)}` : refAtPath(path);
  };
  const commits = tree.head ? walkHistory(facts.repository, [tree.head], folders) : [];
  for await (const { changes } of commits) {
    for (const ref of changes.flatMap(({ path }) => refAt(path) ?? [])) known.add(ref);
  }
  const { pick } = await import('./restore.ts');
  return pick(typed, [...known], refs, 'history');
}

/** Who changed which records, and when. */
function entriesOf(
  workspace: Workspace,
  input: { ref?: string; limit: number },
): Promise<{ entries: LogEntry[]; more: boolean }> {
  return workspace.read(async (snapshot) => {
    const view = await workspace.view(fetching(workspace.repository));
    const refs = new TypedRefs(snapshot, workspace.repository);
    const { ref: typed } = input;
    const wanted =
      typed === undefined
        ? undefined
        : (refs.findRecord(typed) ?? (await findDeleted(view, refs, typed)));
    const history = recordHistory(view, (ref) => wanted === undefined || ref === wanted, {
      documented: documentsOf(snapshot),
    });
    const entries: LogEntry[] = [];
    for await (const { commit, versions } of history) {
      const all = await Promise.all(versions.map(([before, after]) => changeOf(before, after)));
      const changes = all.filter((change) => change !== undefined);
      if (changes.length === 0) continue;
      if (entries.length === input.limit) return { entries, more: true };
      entries.push({
        commit: commit?.id ?? null,
        author: commit?.author ?? null,
        date: commit?.date ?? null,
        subject: commit?.subject ?? null,
        changes,
      });
    }
    return { entries, more: false };
  });
}

export const log = operation({
  summary: 'Show who changed records, and when',
  inputs: {
    ref: optionalArgument(text('ref', 'Only this record')),
    limit: limit('Commits to show', 20),
  },
  examples: ['recon snapshot log', 'recon snapshot log decision:2'],
  async run(workspace, input) {
    const found = await entriesOf(workspace, input);
    const omitted: Omitted<'entries'> = { entries: found.more ? null : 0 };
    return { ...found, omitted, warnings: shallowWarnings(workspace.repository) };
  },
});
