import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CheckpointStore, type Keepsake, ownerOf } from '../git/checkpoint-store.ts';
import { ignoredAmong } from '../git/ignore.ts';
import type { Repository } from '../git/repository.ts';
import type { Observation } from '../git/status.ts';
import { isBlob, readOne, type Tree } from '../git/tree.ts';
import { unique } from '../platform/collections.ts';
import { DISK_FULL, messageOf, ReconError, systemCode } from '../platform/errors.ts';
import { lstatIfPresent } from '../platform/files.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { locateRecord, SETTINGS_PATHS } from '../records/record-paths.ts';
import { isUpstreamPath } from '../records/upstream-paths.ts';
import { lock } from '../sqlite/lock.ts';
import type { FileEdit } from './file-edits.ts';
import type { Workspace } from './workspace.ts';

interface CheckpointOptions {
  label?: string;
  /** Keep all of this tree's records, not only the uncommitted ones. */
  whole?: Tree;
  /** The files that are about to be written or removed. */
  edits?: FileEdit[];
}

export const isOfRecords = (path: string) =>
  locateRecord(path) !== undefined || SETTINGS_PATHS.includes(path);

/** Keeps the records, the settings and what `edits` would overwrite, and returns the checkpoint's number. */
export async function takeCheckpoint(
  { repository, places }: Workspace,
  seen: Observation | undefined,
  reason: string,
  { label, whole, edits = [] }: CheckpointOptions = {},
): Promise<number> {
  const atRisk = keepsakesAmong(repository, seen, edits);
  const { files, deleted } = gather(
    repository,
    seen,
    whole,
    new Set(atRisk.map(({ path }) => path)),
  );
  const changed = edits.map(({ path }) => path).filter((path) => !locateRecord(path));
  const description = {
    reason,
    label: label ?? null,
    worktree: repository.top,
    owner: ownerOf(repository),
    branch: seen?.branch ?? null,
    base: whole ? null : (seen?.head ?? null),
    deleted,
    changed: changed.length > 0 ? changed : undefined,
  };
  const store = new CheckpointStore(places);
  try {
    const release = await lock(join(places.shared, 'checkpoints.lock'));
    return await store.add(description, [...files, ...atRisk]).finally(release);
  } catch (error) {
    const isFull = DISK_FULL.test(systemCode(error));
    const advice = isFull
      ? 'Free some disk space.'
      : `If ${store.folder} is damaged, move it aside.`;
    throw new ReconError(
      'io_error',
      `No checkpoint could be taken. ${messageOf(error)}. ${advice}`,
    );
  }
}

/** A copy may have thousands of files, so those that HEAD holds are left to it. */
function keepsakesAmong(
  repository: Repository,
  seen: Observation | undefined,
  edits: FileEdit[],
): Keepsake[] {
  const copied = edits.flatMap(({ path, before }) => (before && isUpstreamPath(path) ? path : []));
  const loose = new Set([
    ...(seen?.uncommitted ?? []),
    ...ignoredAmong(repository, copied).map(({ path }) => path),
  ]);
  return edits.flatMap(({ path, before }) =>
    before && (loose.has(path) || !isUpstreamPath(path))
      ? { path, id: undefined, read: () => before, isAtRisk: true }
      : [],
  );
}

function gather(
  repository: Repository,
  seen: Observation | undefined,
  whole: Tree | undefined,
  taken: ReadonlySet<string>,
) {
  const files: Keepsake[] = [];
  const deleted: string[] = [];
  const paths = unique(whole?.files.keys() ?? seen?.uncommitted ?? []).filter(
    (path) => isOfRecords(path) && !taken.has(path),
  );
  for (const path of paths.sort()) {
    const onDisk = join(repository.top, path);
    const removed = seen?.dirty.has(path) === true && seen.dirty.get(path) === undefined;
    const entry = seen?.dirty.get(path) ?? whole?.files.get(path);
    const id = entry && isBlob(entry) ? entry : undefined;
    // The sync has just found a file of this content, within the limit of size.
    const isSeen = id !== undefined && seen?.dirty.has(path) === true;
    const stats = removed || isSeen ? undefined : lstatIfPresent(onDisk);
    if (isSeen || (stats?.isFile() && stats.size <= MAX_SOURCE_BYTES)) {
      files.push({ path, id, read: () => readFileSync(onDisk) });
    } else if (!stats && !whole) {
      deleted.push(path);
    } else if (!stats && whole) {
      // A file outside a sparse checkout is not on disk.
      const stored = readOne(whole, path, MAX_SOURCE_BYTES);
      if (!('unread' in stored)) files.push({ path, id, read: () => stored });
    }
  }
  return { files, deleted };
}
