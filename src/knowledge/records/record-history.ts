import { type Commit, sideOf, walkHistory } from '../../git/history.ts';
import { commitTree, contentChanges, type FileChange, type Tree } from '../../git/tree.ts';
import { unique } from '../../platform/collections.ts';
import { cleanPath } from '../../platform/paths.ts';
import { logOf } from '../../records/documents/logs.ts';
import { type LoadedRecord, refOfRecord } from '../../records/record.ts';
import { RECON_FOLDER } from '../../records/record-paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Documented, Versions } from './document-history.ts';
import { documentOf } from './documents.ts';
import { loadRecords, refAtPath } from './load-records.ts';

export interface RecordRevision {
  /** Undefined for uncommitted work. */
  commit: Omit<Commit, 'changes'> | undefined;
  versions: Versions[];
}

/**
 * The versions of the wanted records that each change replaced, newest first, uncommitted work before all.
 * `documented` are the records that have a document today.
 */
export async function* recordHistory(
  view: TreeView,
  isWanted: (ref: string) => boolean,
  { folder = RECON_FOLDER, documented = [] as Documented[] } = {},
): AsyncGenerator<RecordRevision> {
  const { facts, tree } = view;
  const logs = folder === RECON_FOLDER ? view.config.documents : [];
  const inDocuments =
    logs.length + documented.length > 0
      ? (await import('./document-history.ts')).documentHistory(view, documented)
      : undefined;
  const titles = new Map(documented.map(({ ref, title }) => [ref, title]));
  const { repository } = facts;
  const step = async (
    commit: RecordRevision['commit'],
    changes: FileChange[],
    trees?: [Tree, Tree],
  ): Promise<RecordRevision> => {
    const refs = new Set(changes.flatMap(({ path }) => refAtPath(path) ?? []).filter(isWanted));
    if (refs.size === 0 && !inDocuments) return { commit, versions: [] };
    const [old, now] = trees ?? [
      sideOf(repository, changes, 'before'),
      sideOf(repository, changes, 'after'),
    ];
    const sides = [await loadRecords(facts, old, refs), await loadRecords(facts, now, refs)];
    const [before, after] = sides.map(
      ({ loaded }) => new Map(loaded.map((record) => [refOfRecord(record), record])),
    );
    const broken = new Set(sides.flatMap((side) => side.broken.map(({ ref }) => ref)));
    const ofYaml = [...refs]
      .filter((ref) => !broken.has(ref))
      .map((ref): Versions => {
        const pair = [before?.get(ref), after?.get(ref)];
        const some = pair[0] ?? pair[1];
        if (!some || !pair.every((one) => !one || documentOf(one) || one.data.upstream))
          return [pair[0], pair[1]];
        // The record was there before its YAML file, and outlives it.
        const titled = (one: LoadedRecord | undefined) => ({
          ...some,
          data: {
            title:
              titles.get(ref) ??
              (some.data.upstream ? `The local part of ${some.data.upstream}` : some.id),
            ...(one?.data ?? { document: some.data.document, upstream: some.data.upstream }),
          },
        });
        return [titled(pair[0]), titled(pair[1])];
      });
    const ofDocuments = (await inDocuments?.(changes, old, now)) ?? [];
    return {
      commit,
      versions: [
        ...ofYaml,
        ...ofDocuments.filter((pair) => pair.some((one) => one && isWanted(refOfRecord(one)))),
      ],
    };
  };
  const head = commitTree(repository, tree.head);
  yield await step(undefined, contentChanges(head, tree), [head, tree]);
  if (!tree.head) return;
  for await (const { changes, ...commit } of walkHistory(
    repository,
    ['--full-history', '--no-merges', tree.head],
    [
      folder,
      ...unique([...logs, ...documented].map(({ path }) => path)).filter(
        (path, at) => cleanPath(path) === path && (at < logs.length || !logOf(logs, path)),
      ),
    ],
  )) {
    yield await step(commit, changes);
  }
}
