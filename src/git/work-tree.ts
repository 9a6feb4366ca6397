import { join } from 'node:path';
import { remember } from '../platform/collections.ts';
import { lstatIfPresent } from '../platform/files.ts';
import { folderOf } from '../platform/paths.ts';
import { filtersAmong } from './filters.ts';
import { readVerified } from './on-disk.ts';
import type { Repository } from './repository.ts';
import { fields, startGit } from './run.ts';
import type { Observation } from './status.ts';
import { observe, startStatus } from './status.ts';
import { blobReader, type Entry, entryOf, isBlob, type Tree } from './tree.ts';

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

/** A file that changes meanwhile can never be cached under the wrong id. */
export function workTree(
  repository: Repository,
  files: ReadonlyMap<string, Entry>,
  seen: Pick<Observation, 'head' | 'dirty' | 'uncommitted' | 'untracked'>,
): Tree {
  const fromDisk = (path: string, id: string, maxBytes: number) => {
    const content = readVerified(`${repository.top}/${path}`, id, maxBytes);
    if (!content && seen.dirty.has(path)) throw new TreeChanged(path);
    return content;
  };
  return {
    head: seen.head,
    committed: seen.uncommitted.length === 0,
    files,
    untracked: seen.untracked,
    read: blobReader(repository, files, fromDisk),
  };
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
