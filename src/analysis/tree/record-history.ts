import { type Commit, sideOf, walkHistory } from '../../git/history.ts';
import { commitTree, contentChanges, type FileChange, type Tree } from '../../git/tree.ts';
import { RECON_FOLDER } from '../../records/layout.ts';
import { type LoadedRecord, refOfRecord } from '../../records/record.ts';
import { loadRecords, refAtPath } from './load-records.ts';
import type { TreeView } from './tree-view.ts';

export interface Step {
  /** Undefined for uncommitted work. */
  commit: Omit<Commit, 'changes'> | undefined;
  versions: [before: LoadedRecord | undefined, after: LoadedRecord | undefined][];
}

/** The versions of the wanted records that each change replaced, newest first, uncommitted work before all. */
export async function* recordHistory(
  { facts, tree }: TreeView,
  isWanted: (ref: string) => boolean,
  folder = RECON_FOLDER,
): AsyncGenerator<Step> {
  const { repository } = facts;
  const step = async (
    commit: Step['commit'],
    changes: FileChange[],
    trees?: [Tree, Tree],
  ): Promise<Step> => {
    const refs = new Set(changes.flatMap(({ path }) => refAtPath(path) ?? []).filter(isWanted));
    if (refs.size === 0) return { commit, versions: [] };
    const [old, now] = trees ?? [
      sideOf(repository, changes, 'before'),
      sideOf(repository, changes, 'after'),
    ];
    const sides = [await loadRecords(facts, old, refs), await loadRecords(facts, now, refs)];
    const [before, after] = sides.map(
      ({ loaded }) => new Map(loaded.map((record) => [refOfRecord(record), record])),
    );
    const broken = new Set(sides.flatMap((side) => side.broken.map(({ ref }) => ref)));
    return {
      commit,
      versions: [...refs]
        .filter((ref) => !broken.has(ref))
        .map((ref) => [before?.get(ref), after?.get(ref)]),
    };
  };
  const head = commitTree(repository, tree.head);
  yield await step(undefined, contentChanges(head, tree), [head, tree]);
  if (!tree.head) return;
  for await (const { changes, ...commit } of walkHistory(
    repository,
    ['--full-history', '--no-merges', tree.head],
    [folder],
  )) {
    yield await step(commit, changes);
  }
}
