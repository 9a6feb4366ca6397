import { mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type Database from 'better-sqlite3';
import { remember } from '../platform/collections.ts';
import { messageOf, systemCode } from '../platform/errors.ts';
import { isWritable } from '../platform/files.ts';
import { openDatabase } from './driver.ts';

export type SqlValue = string | number | null;

/** Readers wait this long for a sync that another process is running. */
export const PATIENCE_MS = 10 * 60 * 1000;

/** How long SQLite itself waits, during which no other code runs. Callers wait longer by trying again. */
export const BRIEFLY_MS = 25;
export const IN_MEMORY = ':memory:';

interface Options {
  readonly?: boolean;
  waitMs?: number;
  /** What an index in memory starts from. */
  image?: Buffer;
}

/** One connection, with its statements prepared once. */
export class Db {
  readonly raw: Database.Database;
  readonly #inode: bigint | undefined;
  readonly #statements = new Map<string, Database.Statement<SqlValue[]>>();

  constructor(
    readonly path: string,
    { image, waitMs = PATIENCE_MS, ...options }: Options = {},
  ) {
    if (!options.readonly && path !== IN_MEMORY) mkdirSync(dirname(path), { recursive: true });
    this.raw = openDatabase(image ?? path, { ...options, timeout: waitMs });
    this.#inode = this.#inodeAtPath();
  }

  #inodeAtPath(): bigint | undefined {
    if (this.raw.memory) return undefined;
    return statSync(this.path, { bigint: true, throwIfNoEntry: false })?.ino;
  }

  /** Whether the open file is no longer the one at its path. */
  wasReplaced(): boolean {
    return this.#inodeAtPath() !== this.#inode;
  }

  #prepare(sql: string): Database.Statement<SqlValue[]> {
    return remember(this.#statements, sql, () => this.raw.prepare<SqlValue[]>(sql));
  }

  all<Row>(sql: string, ...params: SqlValue[]): Row[] {
    return this.#prepare(sql).all(...params) as Row[];
  }

  get<Row>(sql: string, ...params: SqlValue[]): Row | undefined {
    return this.#prepare(sql).get(...params) as Row | undefined;
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...params: SqlValue[]): Value[] {
    return this.#prepare(sql)
      .pluck()
      .all(...params) as Value[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...params: SqlValue[]): Value | undefined {
    return this.#prepare(sql)
      .pluck()
      .get(...params) as Value | undefined;
  }

  /** A two-column result as a map. */
  map<Key, Value>(sql: string, ...params: SqlValue[]): Map<Key, Value> {
    const statement = this.#prepare(sql).raw();
    return new Map(statement.all(...params) as [Key, Value][]);
  }

  /** Returns the id of the row inserted, if one was. */
  run(sql: string, ...params: SqlValue[]): number {
    return Number(this.#prepare(sql).run(...params).lastInsertRowid);
  }

  /** Many rows to a statement, which is twice as fast as one by one. A failure ends the transaction, so the statement need not be able to undo itself. */
  insertAll(table: string, rows: SqlValue[][]): void {
    let at = 0;
    for (const size of [32, 4, 1]) {
      if (rows.length - at < size) continue;
      const statement = remember(this.#statements, `${size} ${table}`, () =>
        this.raw.prepare<SqlValue[]>(
          `INSERT OR FAIL INTO ${table} VALUES ${Array(size).fill(`(${rows[0]?.map(() => '?')})`)}`,
        ),
      );
      while (at + size <= rows.length) {
        const values: SqlValue[] = [];
        for (const end = at + size; at < end; at++) {
          for (const value of rows[at] ?? []) values.push(value);
        }
        statement.run(...values);
      }
    }
  }

  /** Sorting once is faster than keeping the indexes of some tables sorted through their first load. */
  async unindexed<T>(tables: string[], load: () => Promise<T>): Promise<T> {
    if (tables.length === 0) return load();
    const indexes = this.map<string, string>(
      `SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL AND tbl_name IN (SELECT value FROM json_each(?))`,
      list(tables),
    );
    for (const name of indexes.keys()) this.exec(`DROP INDEX ${name}`);
    const result = await load();
    for (const sql of indexes.values()) this.exec(sql);
    return result;
  }

  exec(sql: string): void {
    this.raw.exec(sql);
  }

  /** Runs `work` in a transaction that holds the write lock from its start. */
  write<T>(work: () => T): T {
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      this.rollBack();
    }
  }

  rollBack(): void {
    if (this.raw.inTransaction) this.exec('ROLLBACK');
  }

  useWal(): void {
    this.exec('PRAGMA journal_mode = WAL');
  }

  isSound(): boolean {
    try {
      return this.value('PRAGMA integrity_check') === 'ok';
    } catch {
      return false;
    }
  }

  close(): void {
    this.raw.close();
  }
}

/** A database holds a value that Recon cannot have put there. */
export class Damaged extends Error {}

export function isBusy(error: unknown): boolean {
  return systemCode(error).startsWith('SQLITE_BUSY');
}

export function isDamage(error: unknown): boolean {
  const code = systemCode(error);
  if (/^SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ)/.test(code)) return true;
  return (
    code === 'SQLITE_ERROR' &&
    /no such (table|column)|malformed|unsupported file/.test(messageOf(error))
  );
}

/** SQLite takes a file with a garbled version in its header for one that it may only read. */
export function isHeaderDamage(error: unknown, path: string): boolean {
  return systemCode(error) === 'SQLITE_READONLY' && isWritable(path);
}

export function removeDatabase(path: string): void {
  for (const suffix of ['-wal', '-shm', '-journal', '']) {
    rmSync(path + suffix, { force: true, recursive: true, maxRetries: 5 });
  }
}

/** Binds a list of values to `IN (SELECT value FROM json_each(?))`. */
export function list(values: Iterable<SqlValue>): string {
  return JSON.stringify([...values]);
}

/** The index is sound, but rests on something that is gone, so it must be built again. */
export class IndexVoid extends Error {}
