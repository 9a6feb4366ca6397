import { accessSync, constants, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unique } from '../platform/collections.ts';
import { ReconError } from '../platform/errors.ts';
import { removeFile, type Staged, stage, unlessAbsent } from '../platform/files.ts';
import type { FileEdit } from './edits.ts';

/**
 * Carries edits out. All that can be foreseen to fail is tried before the first file changes:
 * room on the disk, permissions, and edits by others. `onWritten` hears of each file that did.
 */
export function writeFiles(
  top: string,
  scratch: string | undefined,
  files: FileEdit[],
  onWritten: (path: string) => void,
): void {
  const staged = new Map<string, Staged>();
  try {
    for (const { path, after } of files) {
      if (after) staged.set(path, stage(join(top, path), after, { scratch }));
    }
    for (const folder of unique(files.map(({ path }) => dirname(join(top, path))))) {
      unlessAbsent(() => accessSync(join(folder, '/'), constants.W_OK));
    }
    for (const file of files.length > 1 ? files : []) requireUnchanged(top, file);

    // Removals come last, so that a crash in between leaves too much rather than too little.
    for (const file of files.toSorted((a, b) => Number(!a.after) - Number(!b.after))) {
      requireUnchanged(top, file);
      if (file.after) staged.get(file.path)?.commit();
      else removeFile(join(top, file.path));
      staged.delete(file.path);
      onWritten(file.path);
    }
  } finally {
    for (const unused of staged.values()) unused.discard();
  }
}

/** Editors and git do not take Recon's lock. */
function requireUnchanged(top: string, { path, before }: FileEdit): void {
  const now = unlessAbsent(() => readFileSync(join(top, path)));
  if (now && before ? now.equals(before) : now === before) return;
  throw new ReconError('busy', `${path} was edited meanwhile. Run the command again.`);
}
