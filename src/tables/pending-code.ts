import { readMetadata, writeMetadata } from '../db/index-file.ts';
import type { Db } from '../db/sqlite.ts';
import { folderOf } from '../platform/paths.ts';

/** A file is read for its symbols, and apart from that for the citations in its comments. */
export type Pending = 'code' | 'comments';

/**
 * Knowledge does not wait for code. A sync may leave changed source files pending: their rows are
 * then absent or out of date. A read either has them all read first, or calls `requireCode`.
 */

export function pendingCode(db: Db, what: Pending = 'code'): string[] {
  const paths = readMetadata(db, `pending ${what}`);
  return paths ? paths.split('\0') : [];
}

export function setPendingCode(db: Db, paths: Iterable<string>, what: Pending = 'code'): void {
  writeMetadata(db, `pending ${what}`, [...paths].join('\0'));
}

/** Thrown inside a read, which then reads these files and starts again. */
export class CodeNeeded extends Error {
  constructor(
    readonly paths: string[],
    readonly what: Pending = 'code',
  ) {
    super('Code is needed that was not read yet');
  }
}

/** Call before a query on the symbols of a file or folder, or without a place on any symbols. */
export function requireCode(db: Db, place?: string): void {
  const paths = pendingCode(db).filter(
    (path) => place === undefined || path === place || folderOf(path) === place,
  );
  if (paths.length > 0) throw new CodeNeeded(paths);
}

/** Call before a query on the citations of some files. */
export function requireComments(db: Db, isWanted: (path: string) => boolean): void {
  const paths = pendingCode(db, 'comments').filter(isWanted);
  if (paths.length > 0) throw new CodeNeeded(paths, 'comments');
}
