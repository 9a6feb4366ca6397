import { accessSync, constants, readdirSync, rmdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { unique } from '../platform/collections.ts';
import { ReconError } from '../platform/errors.ts';
import { removeFile, type Staged, stageFile, unlessAbsent } from '../platform/files.ts';
import { isReconPath } from '../records/record-paths.ts';
import { upstreamAt } from '../records/upstream-paths.ts';
import { type FileEdit, type FileEdits, stateOnDisk } from './file-edits.ts';
import { replaceCopy } from './replace-copy.ts';

/**
 * Carries edits out. All that can be foreseen to fail is tried before the first file changes:
 * room on the disk, permissions, and edits by others. `onWritten` hears of each file that did.
 */
export function writeFiles(
  repository: Repository,
  scratch: string,
  { files: all, copies }: { files: FileEdit[]; copies: FileEdits['copies'] },
  onWritten: (path: string) => void,
): void {
  const { top, commonDir } = repository;
  const files = all.filter(({ path }) => !copies.has(upstreamAt(path) ?? ''));
  const foldersOf = (some: FileEdit[]) =>
    unique(some.map(({ path }) => dirname(resolve(top, path))));
  const staged = new Map<string, Staged>();
  try {
    for (const { path, after, mode, isLink } of files) {
      if (after) staged.set(path, stageFile(resolve(top, path), after, { scratch, mode, isLink }));
    }
    for (const folder of foldersOf(files))
      unlessAbsent(() => accessSync(join(folder, '/'), constants.W_OK));
    for (const file of all.length > 1 ? all : []) requireUnchanged(top, file);

    // Removals come last, so that a crash in between leaves too much rather than too little.
    for (const file of files.toSorted((a, b) => Number(!a.after) - Number(!b.after))) {
      requireUnchanged(top, file);
      if (file.after) staged.get(file.path)?.commit();
      else removeFile(resolve(top, file.path));
      staged.delete(file.path);
      onWritten(file.path);
    }
  } finally {
    for (const unused of staged.values()) unused.discard();
  }
  for (const [name, copy] of copies)
    if (all.some(({ path }) => upstreamAt(path) === name)) replaceCopy(repository, name, copy);
  // Agents' hosts are detected by their folders, so an emptied one goes too.
  for (const folder of foldersOf(files.filter(({ path, after }) => !after && !isReconPath(path)))) {
    const isEmpty = unlessAbsent(() => readdirSync(folder))?.length === 0;
    if (isEmpty && folder !== join(commonDir, 'hooks')) rmdirSync(folder);
  }
}

/** Editors and git do not take Recon's lock. */
function requireUnchanged(top: string, { path, before }: FileEdit): void {
  const now = stateOnDisk(resolve(top, path))?.content;
  if (now && before ? now.equals(before) : now === before) return;
  throw new ReconError('busy', `${path} was edited meanwhile. Run the command again.`);
}
