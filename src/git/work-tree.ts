import * as fs from 'node:fs';
import { join } from 'node:path';
import { lazy, remember } from '../platform/collections.ts';
import { systemCode } from '../platform/errors.ts';
import { lstatIfPresent } from '../platform/files.ts';
import { formatOfId, loadCrypto } from '../platform/hash.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { folderOf } from '../platform/paths.ts';
import { TOO_LARGE, unlessPointer } from './blobs.ts';
import { filtersAmong } from './filters.ts';
import type { Repository } from './repository.ts';
import { fields, startGit } from './run.ts';
import type { Observation } from './status.ts';
import { observe, startStatus } from './status.ts';
import { type Content, type Entry, entryOf, isBlob, storedTree, type Tree } from './tree.ts';

/** A file changed between the look at the tree and the reading of it. The caller starts over. */
export class TreeChanged extends Error {
  constructor(path: string) {
    super(`${path} keeps changing while Recon reads it`);
  }
}

export interface Listing {
  files: Map<string, Entry>;
  /** Files on disk that can differ from their blobs while `git status` is silent. */
  hidden: string[];
}

/** Lists git's index. Files below `alwaysRead` keep a plain entry outside a sparse checkout. */
export async function listIndex(repository: Repository, alwaysRead: string): Promise<Listing> {
  const files = new Map<string, Entry>();
  const hidden: string[] = [];
  const folders = new Map<string, boolean>();
  const exists = (path: string) => lstatIfPresent(join(repository.top, path)) !== undefined;
  // H 100644 <id> <stage>\t<path>. The tag is S for skip-worktree, lower case for assume-unchanged.
  for (const line of fields(await startGit(repository, ['ls-files', '-svz']))) {
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);
    const tag = line[0];
    let entry = entryOf(line.slice(2, 8), line.slice(9, tab - 2));
    if (tag === 'S' || tag === 's') {
      const folder = folderOf(path);
      if (remember(folders, folder, () => exists(folder)) && exists(path)) hidden.push(path);
      else if (isBlob(entry) && !path.startsWith(alwaysRead)) entry = `sparse:${entry}`;
    } else if (tag === 'h' && isBlob(entry)) {
      hidden.push(path);
    }
    files.set(path, entry);
  }
  return { files, hidden: [...hidden, ...filtersAmong(repository, files).keys()] };
}

/** Lays the uncommitted files over a listing, which it takes for its own. */
export function observedTree(repository: Repository, listing: Listing, seen: Observation): Tree {
  for (const [path, entry] of seen.dirty) {
    if (entry === undefined) listing.files.delete(path);
    else listing.files.set(path, entry);
  }
  return workTree(repository, listing.files, seen);
}

/**
 * Content is read from disk, which is faster than asking git, and checked against its id, so that
 * a file that changes meanwhile can never be cached under the wrong one.
 */
export function workTree(
  repository: Repository,
  files: ReadonlyMap<string, Entry>,
  seen: Pick<Observation, 'head' | 'dirty' | 'uncommitted' | 'untracked'>,
): Tree {
  const origin = { head: seen.head, committed: seen.uncommitted.length === 0 };
  const stored = storedTree(repository, files, origin);
  return {
    ...origin,
    files,
    untracked: seen.untracked,
    *read(paths, maxBytes) {
      const fromGit: string[] = [];
      for (const path of paths) {
        const entry = files.get(path);
        const plain = entry !== undefined && isBlob(entry);
        const content = plain
          ? readVerified(`${repository.top}/${path}`, entry, maxBytes)
          : undefined;
        if (content) yield [path, content];
        else if (plain && seen.dirty.has(path)) throw new TreeChanged(path);
        else fromGit.push(path);
      }
      yield* stored.read(fromGit, maxBytes);
    },
  };
}

const OPEN_PLAIN_FILE =
  fs.constants.O_RDONLY | (fs.constants.O_NOFOLLOW ?? 0) | (fs.constants.O_NONBLOCK ?? 0);

/** Git hashes a header and the content, so the content is read in after room for that. */
const HEAD_ROOM = 32;
const scratch = lazy(() => Buffer.allocUnsafeSlow(HEAD_ROOM + MAX_SOURCE_BYTES + 1));

function readVerified(path: string, id: string, maxBytes: number): Content | undefined {
  let file: number;
  try {
    file = fs.openSync(path, OPEN_PLAIN_FILE);
  } catch {
    return undefined;
  }
  try {
    // Asking for the size first would take as long as the read. The id proves that this is all.
    const length = fs.readSync(file, scratch(), HEAD_ROOM, MAX_SOURCE_BYTES + 1, 0);
    if (length > maxBytes) return TOO_LARGE;
    const head = `blob ${length}\0`;
    const start = HEAD_ROOM - scratch().write(head, HEAD_ROOM - head.length);
    if (loadCrypto().hash(formatOfId(id), scratch().subarray(start, HEAD_ROOM + length)) !== id)
      return undefined;
    return unlessPointer(Buffer.from(scratch().subarray(HEAD_ROOM, HEAD_ROOM + length)));
  } catch (error) {
    if (/^(EISDIR|ESPIPE)$/.test(systemCode(error))) return undefined;
    throw error;
  } finally {
    fs.closeSync(file);
  }
}

/** The work tree as it is now, from git alone. */
export async function currentTreeOf(repository: Repository): Promise<Tree> {
  const offline = { ...repository, fetches: false };
  const status = startStatus(offline);
  const listing = await listIndex(offline, '.recon/');
  const seen = await observe(offline, status, { hashed: {}, hidden: listing.hidden });
  return observedTree(repository, listing, seen);
}

/** What is uncommitted, from git alone. */
export function lookAt(repository: Repository): Promise<Observation> {
  return observe(repository, startStatus(repository), { hashed: {}, hidden: [] });
}

/** Starts some work over when a file changes while it is being read. */
export async function whileSteady<T>(work: () => Promise<T>, attempts = 5): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof TreeChanged) || attempts === 1) throw error;
    return whileSteady(work, attempts - 1);
  }
}
