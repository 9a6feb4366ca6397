import { type Tree, withFiles } from '../git/tree.ts';
import { lazy } from '../platform/collections.ts';
import { imageOf } from '../sqlite/index-file.ts';
import { type Numbering, Numbers } from '../sqlite/numbers.ts';
import type { FileEdit } from './file-edits.ts';
import type { Snapshot } from './snapshot/snapshot.ts';
import type { Workspace } from './workspace.ts';

/** Reads of the work tree as it would be with some files changed or left out. */

type Query<T> = (snapshot: Snapshot) => T | Promise<T>;

async function askVariant<T>(
  original: Snapshot,
  tree: Tree,
  openNumbers: () => Numbering,
  query: Query<T>,
): Promise<T> {
  const { Snapshots } = await import('./snapshot/of-tree.ts');
  const snapshots = new Snapshots((await original.view()).facts, openNumbers, imageOf(original.db));
  try {
    return await query(await snapshots.of(tree));
  } finally {
    snapshots.close();
  }
}

/** Inside a read: asks the tree without its private files. All that goes into a page, an export or a proposed record is asked here. */
export async function askShared<T>(
  { places }: Workspace,
  snapshot: Snapshot,
  query: Query<T>,
): Promise<T> {
  const view = await snapshot.view();
  if (view.privateFiles().size === 0) return query(snapshot);
  const tree = withFiles(view.tree, new Map(), (path) => view.privateFiles().has(path));
  return askVariant(snapshot, tree, () => new Numbers(places), query);
}

export function readShared<T>(workspace: Workspace, query: Query<T>): Promise<T> {
  return workspace.read((snapshot) => askShared(workspace, snapshot, query));
}

/** Reads the result of a write. After a dry run, that is what the result would have been. */
export function readWritten<T>(
  workspace: Workspace,
  { files }: { files: FileEdit[] },
  query: Query<T>,
): Promise<T> {
  if (!workspace.dryRun) return workspace.reread(query);
  return workspace.reread(async (snapshot) => {
    const paths = new Set(files.map(({ path }) => path));
    const written = new Map(files.flatMap(({ path, after }) => (after ? [[path, after]] : [])));
    const tree = withFiles((await snapshot.view()).tree, written, (path) => paths.has(path));
    const numbers = lazy(() => new Numbers(workspace.places));
    const borrow = () => ({
      epoch: numbers().epoch,
      of: (series: string, key: string) => numbers().of(series, key),
      close() {},
    });
    return askVariant(snapshot, tree, borrow, query).finally(() => numbers().abandon());
  });
}
