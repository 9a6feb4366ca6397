import type { Db } from '../../sqlite/sqlite.ts';
import { type Pending, pendingCode } from './pending.ts';

/** A part of the index that is built when a query first needs it. */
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

/** Enough for a query on the tables that every sync brings up to date. Such a query is synchronous. */
export interface Stored {
  readonly db: Db;
}

/** What any other query takes. It names the parts that it reads, and waits for them. */
export interface Index extends Stored {
  with(...parts: Part[]): Promise<Db>;
  /** For a query on some files or rules, which need not wait for the others. */
  withSome(part: Pending | 'results', items: string[]): Promise<Db>;
}

export function forFiles(
  index: Index,
  isWanted: (path: string) => boolean,
  what: Pending = 'code',
): Promise<Db> {
  return index.withSome(what, pendingCode(index.db, what).filter(isWanted));
}
