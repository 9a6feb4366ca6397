import { readMetadata, writeMetadata } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';

/** A file is read for its symbols, and apart from that for the citations in its comments. */
export type Pending = 'code' | 'comments';

/**
 * Knowledge does not wait for code. A sync may leave changed source files pending: their rows are
 * then absent or out of date. A snapshot reads them when a query needs them.
 */

export function pendingCode(db: Db, what: Pending = 'code'): string[] {
  const paths = readMetadata(db, `pending ${what}`);
  return paths ? paths.split('\0') : [];
}

export function setPendingCode(db: Db, paths: Iterable<string>, what: Pending = 'code'): void {
  writeMetadata(db, `pending ${what}`, [...paths].join('\0'));
}

/** What a sync leaves for later: what is too much to do unnoticed, the same but for the code, or all that it can. */
export type Deferring = 'much' | 'no code' | 'everything';
