import { smudged } from '../../git/filters.ts';
import type { Repository } from '../../git/repository.ts';
import { requireCommit, requireMergeBase } from '../../git/revisions.ts';
import { commitTree, resolveCommit, stagedTree, type Tree } from '../../git/tree.ts';
import { badInput, named } from '../../platform/errors.ts';
import { readingsOf } from '../../platform/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { noSuchPath } from '../typed/typed-refs.ts';

export interface Side {
  name: string;
  tree: Tree;
  /** Where this is a merge base: the branch that the change is for. */
  target?: { name: string; tree(): Tree };
}

export function targetNamed(repository: Repository, name: string): Side['target'] {
  return { name, tree: () => commitTree(repository, requireCommit(repository, name)) };
}

export function revisionTree(repository: Repository, commit: string | undefined): Tree {
  return smudged(repository, commitTree(repository, commit));
}

export async function currentSide(
  workspace: Workspace,
  repository: Repository,
  staged: boolean | undefined,
): Promise<Side> {
  return staged
    ? { name: 'the staged files', tree: smudged(repository, stagedTree(repository)) }
    : { name: 'the work tree', tree: await workspace.currentTree(repository) };
}

async function namedSide(
  workspace: Workspace,
  repository: Repository,
  name: string,
): Promise<Side> {
  const isCheckpoint = /^checkpoint:|^#?\d{1,6}$/.test(name);
  const commit = isCheckpoint ? undefined : resolveCommit(repository, name);
  // Before the first commit, HEAD is the empty tree.
  if (commit || name === 'HEAD') return { name, tree: revisionTree(repository, commit) };
  const { findCheckpoint, treeOfCheckpoint } = await import('./checkpoints.ts');
  const checkpoint = await findCheckpoint(workspace, name);
  if (!checkpoint) return { name, tree: revisionTree(repository, requireCommit(repository, name)) };
  return {
    name: `checkpoint ${checkpoint.number}`,
    tree: (await treeOfCheckpoint(workspace, checkpoint, await workspace.currentTree(repository)))
      .tree,
  };
}

/** The two sides of `<rev>`, `<a>..<b>` or `<a>...<b>`, as git reads them. */
export async function sidesOf(
  workspace: Workspace,
  repository: Repository,
  range = 'HEAD',
  staged = false,
): Promise<[Side, Side]> {
  const [, a, dots, b] = /^(.*?)(\.{2,3})(.*)$/s.exec(range) ?? [];
  if (!dots) {
    // Git looks at the work tree while the revision is listed.
    const looking = currentSide(workspace, repository, staged);
    looking.catch(() => {});
    return [await namedSide(workspace, repository, range), await looking];
  }
  if (staged) {
    throw badInput(
      `${named('staged')} compares one revision with the staged files, so it takes no range.`,
    );
  }
  const [left, right] = [a || 'HEAD', b || 'HEAD'];
  if (dots === '..')
    return [
      await namedSide(workspace, repository, left),
      await namedSide(workspace, repository, right),
    ];
  const base = requireMergeBase(
    repository,
    requireCommit(repository, left),
    requireCommit(repository, right),
  );
  return [
    {
      name: `the merge base with ${left}`,
      tree: revisionTree(repository, base),
      target: targetNamed(repository, left),
    },
    await namedSide(workspace, repository, right),
  ];
}

/** A `--path`, from the current folder or else from the top level. It must be in one of the trees. */
export function pathIn({ repository }: Workspace, typed: string, trees: Tree[]): string {
  const exists = (path: string) =>
    path === '.' ||
    trees.some(
      ({ files }) =>
        files.has(path) || [...files.keys()].some((file) => file.startsWith(`${path}/`)),
    );
  const path = readingsOf(repository.prefix, typed).find(exists);
  if (path !== undefined) return path;
  throw noSuchPath(typed);
}
