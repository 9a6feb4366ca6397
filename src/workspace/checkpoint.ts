import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from '../db/lock.ts';
import { CheckpointStore, type Keepsake, ownerOf } from '../git/checkpoint-store.ts';
import { isBlob, readOne, type Tree } from '../git/tree.ts';
import { unique } from '../platform/collections.ts';
import { DISK_FULL, messageOf, ReconError, systemCode } from '../platform/errors.ts';
import { lstatIfPresent } from '../platform/files.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { locateRecord, SETTINGS_PATHS } from '../records/record-paths.ts';
import type { Workspace } from './workspace.ts';

interface CheckpointOptions {
  label?: string;
  /** Keep all of this tree's records, not only the uncommitted ones. */
  whole?: Tree;
  /** Files that are about to be overwritten. These are read afresh, never taken on trust. */
  atRisk?: ReadonlySet<string>;
}

/** Keeps the records and the settings as the latest sync saw them, and returns the checkpoint's number. */
export async function takeCheckpoint(
  workspace: Workspace,
  reason: string,
  options: CheckpointOptions = {},
): Promise<number> {
  const { repository, places, seen } = workspace;
  const { files, deleted } = gather(workspace, options);
  const description = {
    reason,
    label: options.label ?? null,
    worktree: repository.top,
    owner: ownerOf(repository),
    branch: seen?.branch ?? null,
    base: options.whole ? null : (seen?.head ?? null),
    deleted,
  };
  const store = new CheckpointStore(places);
  try {
    const release = await lock(join(places.shared, 'checkpoints.lock'));
    return await store.add(description, files).finally(release);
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

function gather({ repository, seen }: Workspace, { whole, atRisk }: CheckpointOptions) {
  const files: Keepsake[] = [];
  const deleted: string[] = [];
  const paths = unique(whole?.files.keys() ?? seen?.uncommitted ?? []).filter(
    (path) => locateRecord(path) || SETTINGS_PATHS.includes(path),
  );
  for (const path of paths.sort()) {
    const onDisk = join(repository.top, path);
    const removed = seen?.dirty.has(path) === true && seen.dirty.get(path) === undefined;
    const entry = seen?.dirty.get(path) ?? whole?.files.get(path);
    const id = entry && isBlob(entry) && !atRisk?.has(path) ? entry : undefined;
    // The sync has just found a file of this content, within the limit of size.
    const isSeen = id !== undefined && seen?.dirty.has(path) === true;
    const stats = removed || isSeen ? undefined : lstatIfPresent(onDisk);
    if (isSeen || (stats?.isFile() && (stats.size <= MAX_SOURCE_BYTES || atRisk?.has(path)))) {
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
