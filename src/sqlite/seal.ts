import { existsSync, statSync } from 'node:fs';
import { readIfPresent, removeFile, writeAtomically } from '../platform/files.ts';

/**
 * SQLite has no checksums, so it would serve a row that another program had overwritten. The last
 * process to close the index notes the file's size and time in a seal, and the next one compares.
 * An index without a seal is in use, or its writer was killed; SQLite copes with both.
 */

function sealPath(index: string): string {
  return index.replace(/\.db$/, '.seal');
}

function stampOf(index: string): string {
  const stats = statSync(index, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : '';
}

function isInUse(index: string): boolean {
  return existsSync(`${index}-wal`);
}

export function isSealBroken(index: string): boolean {
  const sealed = readIfPresent(sealPath(index));
  return sealed !== undefined && sealed !== stampOf(index) && !isInUse(index);
}

export function unseal(index: string): void {
  removeFile(sealPath(index));
}

/** Call after closing the index. */
export function seal(index: string): void {
  if (existsSync(sealPath(index)) || isInUse(index)) return;
  const stamp = stampOf(index);
  writeAtomically(sealPath(index), stamp, { durable: false });
  // Another process may have begun to write since the first look.
  if (isInUse(index) || stampOf(index) !== stamp) unseal(index);
}

/** Whether the file is as the last process left it, and nobody has it open. */
export function isSealed(index: string): boolean {
  return readIfPresent(sealPath(index)) === stampOf(index) && !isInUse(index);
}
