import { lazy, unique } from '../platform/collections.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { readBlobs } from './blobs.ts';
import type { Repository } from './repository.ts';
import { fields, git, type StreamOptions, streamGit } from './run.ts';
import { entryOf, type FileChange, isBlob, storedTree, type Tree } from './tree.ts';

export interface Commit {
  id: string;
  author: string;
  /** ISO 8601, in UTC. */
  date: string;
  subject: string;
  changes: FileChange[];
}

/** The user's diff settings must not shape what is parsed here. */
const RAW = ['--raw', '-z', '--no-abbrev', '--no-renames', '--no-ext-diff', '--no-textconv'];

/**
 * Commits, newest first, with the files that each changed. `options` are `git log`'s.
 * Leaving the loop early stops the walk.
 */
export async function* walkHistory(
  repository: Repository,
  options: string[],
  paths: string[],
  run?: StreamOptions,
): AsyncGenerator<Commit> {
  const format = '--format=%H%x09%at%x09%an%x09%s';
  const args = [
    'log',
    format,
    '--root',
    '--no-relative',
    '--encoding=UTF-8',
    ...RAW,
    ...options,
    '--',
    ...paths,
  ];
  let commit: Commit | undefined;
  let header: string | undefined;
  let rest = '';
  for await (const chunk of streamGit(repository, args, run)) {
    const parts = (rest + chunk).split('\0');
    rest = parts.pop() ?? '';
    for (const part of parts) {
      if (header !== undefined) {
        commit?.changes.push(changeOf(header, part));
        header = undefined;
      } else if (/^\n?:/.test(part)) {
        header = part;
      } else {
        if (commit) yield commit;
        const [id = '', seconds, author = '', ...subject] = part.trimStart().split('\t');
        const date = new Date(Number(seconds) * 1000).toISOString().replace('.000', '');
        commit = { id, author, date, subject: subject.join('\t'), changes: [] };
      }
    }
  }
  if (commit) yield commit;
}

/** `:<old mode> <new mode> <old id> <new id> <status>`, then the path. */
function changeOf(header: string, path: string): FileChange {
  const [oldMode = '', newMode = '', oldId = '', newId = ''] = header.trim().slice(1).split(' ');
  const side = (mode: string, id: string) => (mode === '000000' ? undefined : entryOf(mode, id));
  return { path, before: side(oldMode, oldId), after: side(newMode, newId) };
}

/** All that a commit with one parent changed. */
export function changesOfCommit(repository: Repository, commit: string): FileChange[] {
  const parts = fields(git(repository, ['diff-tree', '-r', '--no-commit-id', ...RAW, commit]));
  return parts.flatMap((part, index) =>
    index % 2 ? [] : [changeOf(part, parts[index + 1] ?? '')],
  );
}

/** One side of some changes, as a tree of just those files. */
export function sideOf(
  repository: Repository,
  changes: FileChange[],
  side: 'before' | 'after',
): Tree {
  const files = new Map<string, string>();
  for (const change of changes) {
    const entry = change[side];
    if (entry !== undefined) files.set(change.path, entry);
  }
  return storedTree(repository, files, { head: undefined, committed: true });
}

const MOST_READ_AHEAD = 3000;

/** Both sides of some changes. The first read of either fetches all the `wanted` files of both, with one call of git. */
export function readTogether(
  repository: Repository,
  changes: FileChange[],
  wanted: (path: string) => boolean,
): [before: Tree, after: Tree] {
  const readAhead = lazy(() => {
    const ids = unique(
      changes
        .filter(({ path }) => wanted(path))
        .flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
    ).filter(isBlob);
    // `readBlobs` keeps the latest blobs.
    if (ids.length <= MOST_READ_AHEAD)
      Array.from(
        readBlobs(
          repository,
          ids.map((id) => [id, id]),
          MAX_SOURCE_BYTES,
        ),
      );
  });
  const side = (tree: Tree): Tree => ({
    ...tree,
    read(paths, maxBytes) {
      if (paths.some(wanted)) readAhead();
      return tree.read(paths, maxBytes);
    },
  });
  return [side(sideOf(repository, changes, 'before')), side(sideOf(repository, changes, 'after'))];
}
