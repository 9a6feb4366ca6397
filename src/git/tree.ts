import { batches } from '../platform/collections.ts';
import { blobId, formatOfId } from '../platform/hash.ts';
import { type NoContent, readBlobs, TOO_LARGE } from './blobs.ts';
import { checkedOutReader } from './on-disk.ts';
import type { Repository } from './repository.ts';
import { fields, git, tryGit } from './run.ts';

/**
 * A file's blob id. Entries whose content is not read have a prefix:
 * `link:` a symbolic link, `repo:` a submodule or nested repository, `sparse:` outside a sparse
 * checkout, `large:` an uncommitted file over the size limit, `locked:` one that cannot be opened,
 * `filtered:` one whose git filter gives no content.
 */
export type Entry = string;

export type Content = Buffer | NoContent;

/** The work tree, the staged files or a commit. */
export interface Tree {
  files: ReadonlyMap<string, Entry>;
  /** The commit whose history leads to this tree. Undefined before the first commit. */
  head: string | undefined;
  /** Whether the tree is exactly that commit's. */
  committed: boolean;
  /** In the work tree: the files that were never added to git. A nested repository ends in a slash. */
  untracked?: readonly string[];
  /** A read may start git, so files are best read many at a time. */
  isStored?: true;
  /** Yields every path once, in any order. */
  read(paths: string[], maxBytes: number): Iterable<[string, Content]>;
}

export interface FileChange {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

export function isBlob(entry: Entry): boolean {
  return !entry.includes(':');
}

export function entryOf(mode: string, id: string): Entry {
  if (mode === '120000') return `link:${id}`;
  return mode === '160000' ? `repo:${id}` : id;
}

const NOT_READ: Record<string, string> = {
  link: 'a symbolic link',
  repo: 'another repository',
  sparse: 'outside the sparse checkout',
  locked: 'not readable',
};

/** Why an entry that is no plain blob has no content. */
function whyUnread(entry: Entry): NoContent {
  const reason = NOT_READ[entry.slice(0, entry.indexOf(':'))];
  return reason ? { unread: reason } : TOO_LARGE;
}

export function readOne(tree: Tree, path: string, maxBytes: number): Content {
  const [first] = tree.read([path], maxBytes);
  return first?.[1] ?? { unread: 'gone' };
}

const READ_AHEAD = 1000;

/** For files that are wanted one by one, in no known order. From a stored tree, each brings its neighbours along. */
export function readerOf(tree: Tree, paths: string[], maxBytes: number): (path: string) => Content {
  const ahead = new Map<string, Content>();
  const unread = tree.isStored ? [...batches(paths, READ_AHEAD)] : [];
  return (path) => {
    const at = ahead.has(path) ? -1 : unread.findIndex((batch) => batch.includes(path));
    for (const batch of at < 0 ? [] : unread.splice(at, 1))
      for (const [other, content] of tree.read(batch, maxBytes)) ahead.set(other, content);
    const content = ahead.get(path) ?? readOne(tree, path, maxBytes);
    ahead.delete(path);
    return content;
  };
}

export function changesBetween(
  before: ReadonlyMap<string, Entry>,
  after: ReadonlyMap<string, Entry>,
): FileChange[] {
  const changes: FileChange[] = [];
  let kept = 0;
  for (const [path, entry] of after) {
    const old = before.get(path);
    if (old !== undefined) kept++;
    if (old !== entry) changes.push({ path, before: old, after: entry });
  }
  if (kept === before.size) return changes;
  for (const [path, entry] of before) {
    if (!after.has(path)) changes.push({ path, before: entry, after: undefined });
  }
  return changes;
}

/** Changes of content: a file that only left or entered a sparse checkout has none. */
export function contentChanges(before: Tree, after: Tree): FileChange[] {
  const idOf = (entry: Entry | undefined) => entry?.replace(/^sparse:/, '');
  return changesBetween(before.files, after.files).filter((c) => idOf(c.before) !== idOf(c.after));
}

/** Reads what it can from disk, and the rest from git. */
export function blobReader(
  repository: Repository,
  files: Tree['files'],
  fromDisk: (path: string, id: string, maxBytes: number) => Content | undefined,
): Tree['read'] {
  return function* (paths, maxBytes) {
    const wanted: [string, string][] = [];
    for (const path of paths) {
      const entry = files.get(path);
      if (entry === undefined) yield [path, { unread: 'gone' }];
      else {
        const content = isBlob(entry) ? fromDisk(path, entry, maxBytes) : whyUnread(entry);
        if (content) yield [path, content];
        else wanted.push([path, entry]);
      }
    }
    yield* readBlobs(repository, wanted, maxBytes);
  };
}

/** A tree whose blobs are all in the object database. */
export function storedTree(
  repository: Repository,
  files: ReadonlyMap<string, Entry>,
  origin: Pick<Tree, 'head' | 'committed'>,
): Tree {
  const read = blobReader(repository, files, checkedOutReader(repository.top));
  return { ...origin, files, isStored: true, read };
}

/** The tree of a full commit id, or the empty tree. */
export function commitTree(repository: Repository, commit: string | undefined): Tree {
  const files = new Map<string, Entry>();
  // 100644 blob <id>\t<path>
  for (const line of commit ? fields(git(repository, ['ls-tree', '-rz', commit])) : []) {
    const tab = line.indexOf('\t');
    const id = line.slice(line.indexOf(' ', 7) + 1, tab);
    files.set(line.slice(tab + 1), entryOf(line.slice(0, 6), id));
  }
  return storedTree(repository, files, { head: commit, committed: true });
}

/** What `git commit` would commit. */
export function stagedTree(repository: Repository): Tree {
  const env = repository.stagedIndex ? { GIT_INDEX_FILE: repository.stagedIndex } : undefined;
  const files = new Map<string, Entry>();
  // 100644 <id> <stage>\t<path>. Of a conflict's stages, "ours" (2) stands for the file.
  for (const line of fields(git(repository, ['ls-files', '-sz'], { env }))) {
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);
    if (line[tab - 1] === '3' && files.has(path)) continue;
    files.set(path, entryOf(line.slice(0, 6), line.slice(7, tab - 2)));
  }
  // `git add -N` lists a file that a commit would leave out.
  const promised = ['diff-files', '-z', '--name-only', '--no-renames', '--diff-filter=A'];
  for (const path of fields(git(repository, promised, { env }))) files.delete(path);
  const head = resolveCommit(repository, 'HEAD');
  return storedTree(repository, files, { head, committed: false });
}

export function resolveCommit(repository: Repository, revision: string): string | undefined {
  if (revision.startsWith('-') || revision.includes('\0')) return undefined;
  const verify = (name: string) => tryGit(repository, ['rev-parse', '--verify', '--quiet', name]);
  return verify(`${revision}^{commit}`);
}

/** A tree as it would be with some files written, once those that `goes` picks are removed. */
export function withFiles(
  tree: Tree,
  written: Map<string, Buffer>,
  goes?: (path: string) => boolean,
): Tree {
  const entries = [...written].map(
    ([path, bytes]) => [path, blobId(bytes, formatOfId(tree.head))] as const,
  );
  return {
    ...tree,
    committed: false,
    files: new Map([
      ...(goes ? [...tree.files].filter(([path]) => !goes(path)) : tree.files),
      ...entries,
    ]),
    *read(paths, maxBytes) {
      for (const path of paths) {
        const bytes = written.get(path);
        if (bytes) yield [path, bytes];
      }
      yield* tree.read(
        paths.filter((path) => !written.has(path)),
        maxBytes,
      );
    },
  };
}
