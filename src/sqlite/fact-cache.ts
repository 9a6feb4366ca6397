import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { systemCode } from '../platform/errors.ts';
import { BUILD_ID } from '../platform/installation.ts';
import { Db, isDamage, isHeaderDamage, removeDatabase } from './sqlite.ts';

const MAX_BYTES = 512 * 1024 * 1024;
const FLUSH_BYTES = 16 * 1024 * 1024;
/** A fact that cannot be stored at once is cheaper to derive again than to wait for. */
const WAIT_MS = 50;
/** Making the file costs more than deriving this much again, as in a CI job with few records. */
const WORTH_A_FILE_BYTES = 24 * 1024;
const CHECKSUM_LENGTH = 8;
const MAX_PASSING_BYTES = 4 * 1024 * 1024;

/**
 * Facts by content, shared by all branches and worktrees. Any trouble with the file only makes
 * Recon slower: it never fails a command.
 */
export class FactCache {
  readonly #path: string;
  readonly #maxBytes: number;
  readonly #pending = new Map<string, string>();
  #pendingBytes = 0;
  readonly #growing = new Map<string, () => unknown>();
  #db: Db | undefined;
  /** After a failure, or if it is not there, the file is left alone until the next flush. */
  #resting = false;
  /** While this is set, new facts stay in it and never reach the file. The oldest make way. */
  #passing: Map<string, string> | undefined;
  #passingBytes = 0;

  constructor(folder: string, maxBytes = MAX_BYTES) {
    this.#path = join(folder, 'cache.db');
    this.#maxBytes = maxBytes;
  }

  get<T>(key: string): T | undefined {
    const text = this.#passing?.get(key) ?? this.#pending.get(key) ?? this.#stored(key);
    return text === undefined ? undefined : (JSON.parse(text) as T);
  }

  /** For estimates: the fact may yet prove damaged. */
  has(key: string): boolean {
    const isStored = (db: Db) => db.value('SELECT 1 FROM facts WHERE key = ?', full(key)) === 1;
    return this.#passing?.has(key) || this.#pending.has(key) || this.#ask(isStored) === true;
  }

  #stored(key: string): string | undefined {
    const sql = 'SELECT value FROM facts WHERE key = ?';
    const value = this.#ask((db) => db.value<unknown>(sql, full(key)));
    if (typeof value !== 'string') return undefined;
    const text = value.slice(CHECKSUM_LENGTH);
    return value.startsWith(checksum(key, text)) ? text : undefined;
  }

  set(key: string, fact: unknown): void {
    this.setText(key, JSON.stringify(fact));
  }

  /** For a value that keeps growing, and so is best turned into text once. */
  setAtFlush(key: string, fact: () => unknown): void {
    if (!this.#passing) this.#growing.set(key, fact);
  }

  setText(key: string, text: string): void {
    if (this.#passing) {
      this.#passingBytes += text.length - (this.#passing.get(key)?.length ?? 0);
      this.#passing.delete(key);
      this.#passing.set(key, text);
      for (const [old, { length }] of this.#passing) {
        if (this.#passingBytes <= MAX_PASSING_BYTES || old === key) break;
        this.#passing.delete(old);
        this.#passingBytes -= length;
      }
      return;
    }
    this.#pending.set(key, text);
    this.#pendingBytes += text.length;
    if (this.#pendingBytes > FLUSH_BYTES) this.flush();
  }

  /** For an editor's unsaved text, whose facts are of no use after the next key. */
  keepInMemory(isWanted: boolean): void {
    if (!isWanted) this.#passingBytes = 0;
    this.#passing = isWanted ? (this.#passing ?? new Map()) : undefined;
  }

  /** At the end of an operation. Only a sync makes a file for a few facts, since a hook goes by them. */
  settle(): void {
    const isSlight = this.#pendingBytes < WORTH_A_FILE_BYTES && this.#growing.size === 0;
    if (!isSlight || this.#db || existsSync(this.#path)) this.flush();
    this.#resting = false;
  }

  flush(): void {
    this.#resting = false;
    for (const [key, fact] of this.#growing) this.#pending.set(key, JSON.stringify(fact()));
    this.#growing.clear();
    if (this.#pending.size === 0) return;
    const isStored = this.#attempt((db) =>
      db.write(() => {
        for (const [key, text] of this.#pending) {
          const value = checksum(key, text) + text;
          db.run('INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)', full(key), value);
        }
        this.#evict(db);
        return true;
      }),
    );
    this.#resting = false;
    // What met a lock goes with the next flush.
    if (!isStored && this.#pendingBytes <= FLUSH_BYTES) return;
    this.#pending.clear();
    this.#pendingBytes = 0;
  }

  clear(): void {
    this.#pending.clear();
    this.#growing.clear();
    this.#attempt((db) => db.exec('DELETE FROM facts'));
  }

  close(): void {
    this.settle();
    this.#db?.close();
    this.#db = undefined;
  }

  /** Drops the older half. SQLite reuses the pages, so the file stops growing. */
  #evict(db: Db): void {
    const used = db.value<number>(
      `SELECT (page_count - freelist_count) * page_size
       FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
    );
    if ((used ?? 0) <= this.#maxBytes) return;
    db.exec(`DELETE FROM facts WHERE rowid IN
      (SELECT rowid FROM facts ORDER BY rowid LIMIT (SELECT count(*) / 2 + 1 FROM facts))`);
  }

  #ask<T>(question: (db: Db) => T): T | undefined {
    this.#resting ||= !this.#db && !existsSync(this.#path);
    return this.#attempt(question);
  }

  #attempt<T>(work: (db: Db) => T): T | undefined {
    if (this.#resting) return undefined;
    try {
      return work(this.#db ?? this.#open());
    } catch (error) {
      if (!systemCode(error).startsWith('SQLITE_')) throw error;
      this.#db?.close();
      this.#db = undefined;
      this.#resting = true;
      if (isDamage(error) || isHeaderDamage(error, this.#path)) removeDatabase(this.#path);
      return undefined;
    }
  }

  #open(): Db {
    const db = new Db(this.#path, { waitMs: WAIT_MS });
    this.#db = db;
    // Each fact has a checksum, and a damaged file is replaced, so nothing need wait for the disk.
    db.exec('PRAGMA synchronous = OFF');
    db.useWal();
    db.exec(`PRAGMA cache_size = -16000;
      CREATE TABLE IF NOT EXISTS facts (key TEXT NOT NULL UNIQUE, value TEXT NOT NULL)`);
    return db;
  }
}

function full(key: string): string {
  return `${BUILD_ID} ${key}`;
}

/** A damaged fact would outlive every rebuild of the index, and SQLite would not notice it. */
function checksum(key: string, text: string): string {
  const { crc32 } = process.getBuiltinModule('node:zlib');
  return crc32(text, crc32(key)).toString(16).padStart(CHECKSUM_LENGTH, '0');
}
