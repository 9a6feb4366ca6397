import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { batches } from '../platform/collections.ts';
import { lstatIfPresent, readIfPresent } from '../platform/files.ts';
import { blobId, formatOfId } from '../platform/hash.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { isBinaryName } from '../platform/paths.ts';
import { TOO_LARGE, unlessPointer } from './blobs.ts';
import type { Repository } from './repository.ts';
import { fields, git, runGit } from './run.ts';
import { type Content, isBlob, type Tree } from './tree.ts';

/**
 * Behind a clean and smudge filter, such as git-lfs or git-crypt, a file's blob is not its content.
 * Recon gives such a file the id of what people see in the work tree.
 */

/** Asking git about every path is slow, so this first looks whether any rule names a filter. */
function mentionsFilters({ top, commonDir, env }: Repository, paths: string[]): boolean {
  const settings = env.XDG_CONFIG_HOME || join(env.HOME ?? '', '.config');
  const files = [
    ...paths.filter((path) => /(^|\/)\.gitattributes$/.test(path)).map((path) => join(top, path)),
    join(commonDir, 'info', 'attributes'),
    join(settings, 'git', 'attributes'),
  ];
  return files.some((file) => /\bfilter=/.test(readAttributes(file)));
}

/** Git follows no link to a .gitattributes, and one could lead to a device that never ends. */
function readAttributes(file: string): string {
  const stats = lstatIfPresent(file);
  return stats?.isFile() && stats.size <= MAX_SOURCE_BYTES ? (readIfPresent(file) ?? '') : '';
}

/** Path → the name of its filter. Pictures and the like are left out, since nothing reads them. */
export function filtersAmong(repository: Repository, files: Tree['files']): Map<string, string> {
  const all = [...files.keys()];
  if (!mentionsFilters(repository, all)) return new Map();
  const paths = all.filter((path) => isBlob(files.get(path) ?? ':') && !isBinaryName(path));
  const input = paths.map((path) => `${path}\0`).join('');
  // <path> filter <value>
  const rows = batches(
    fields(git(repository, ['check-attr', '-z', '--stdin', 'filter'], { input })),
    3,
  );
  return new Map(
    [...rows].flatMap(([path = '', , value = '']) =>
      /^(unspecified|unset|set)$/.test(value) ? [] : [[path, value] as const],
    ),
  );
}

/** A commit or the staged files, with filtered files as a checkout would give them. */
export function smudged(repository: Repository, tree: Tree): Tree {
  const filters = filtersAmong(repository, tree.files);
  if (filters.size === 0) return tree;
  const files = new Map(tree.files);
  const contents = new Map<string, Content>();
  for (const [path, filter] of filters) {
    const id = tree.files.get(path) ?? '';
    const content =
      filter === 'lfs' ? fromLfs(repository, id) : throughFilter(repository, path, id);
    if (!content) continue;
    contents.set(path, content);
    files.set(path, 'unread' in content ? `filtered:${id}` : blobId(content, formatOfId(id)));
  }
  return {
    ...tree,
    files,
    *read(paths, maxBytes) {
      for (const path of paths) {
        const content = contents.get(path);
        if (!content) continue;
        yield [path, 'unread' in content || content.length <= maxBytes ? content : TOO_LARGE];
      }
      yield* tree.read(
        paths.filter((path) => !contents.has(path)),
        maxBytes,
      );
    },
  };
}

function throughFilter(repository: Repository, path: string, id: string): Content {
  const { status, stdout } = runGit(repository, ['cat-file', '--filters', `--path=${path}`, id], {
    maxBytes: MAX_SOURCE_BYTES,
  });
  if (status === null) return TOO_LARGE;
  return status === 0 ? unlessPointer(stdout) : { unread: 'behind a git filter that fails' };
}

/** The filter itself would download. Without a local copy, the file stays a pointer. */
function fromLfs(repository: Repository, id: string): Content | undefined {
  const pointer = runGit(repository, ['cat-file', 'blob', id], { maxBytes: 1024 }).stdout;
  const [, a = '', b = '', rest] = /^oid sha256:(\w\w)(\w\w)(\w{60})$/m.exec(`${pointer}`) ?? [];
  const copy = join(repository.commonDir, 'lfs', 'objects', a, b, a + b + rest);
  const size = rest === undefined ? undefined : lstatIfPresent(copy)?.size;
  if (size === undefined) return undefined;
  return size > MAX_SOURCE_BYTES ? TOO_LARGE : readFileSync(copy);
}
