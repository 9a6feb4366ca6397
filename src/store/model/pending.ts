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

/** A part of the index that a sync may leave for later. `deferred.ts` says how each is loaded. */
export type Part =
  | Pending
  | 'results'
  | 'imports'
  | 'calls'
  | 'overview'
  | 'entities'
  | 'entity history'
  | 'survey'
  | 'entry states'
  | 'traces'
  | 'connection tables'
  | 'flow tables'
  | 'moved names'
  | 'derived edges';

/** Thrown by a query that meets something deferred. The snapshot loads that, and runs the query again. */
export class NotLoaded extends Error {
  constructor(
    readonly part: Part,
    /** The files or the checks that are needed, if not all are. */
    readonly only?: string[],
  ) {
    super(`A query needs ${part}, which is not loaded`);
  }
}

/** The index, for a query that is about some files only. It does not wait for the others. */
export function forFiles(db: Db, isWanted: (path: string) => boolean, what: Pending = 'code'): Db {
  const paths = pendingCode(db, what).filter(isWanted);
  if (paths.length > 0) throw new NotLoaded(what, paths);
  return db.asIs;
}

/** What a sync leaves for later: nothing, what is too much to do unnoticed, or all that it can. */
export type Deferring = 'nothing' | 'much' | 'everything';
