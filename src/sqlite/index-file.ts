import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lstatIfPresent, unlessAbsent } from '../platform/files.ts';
import { BUILD_ID, packagePath } from '../platform/installation.ts';
import { withLockSync } from './lock.ts';
import type { Places } from './places.ts';
import { isSealBroken, isSealed, seal, unseal } from './seal.ts';
import { BRIEFLY_MS, Db, removeDatabase } from './sqlite.ts';

export function indexPath(places: Places): string {
  return join(places.own, 'index.db');
}

export function openIndex(places: Places): Db {
  const path = indexPath(places);
  if (isSealBroken(path)) {
    withLockSync(repairLock(path), () => {
      if (isSealBroken(path)) removeIndex(path);
    });
  }
  return new Db(path, { waitMs: BRIEFLY_MS });
}

export function closeIndex(db: Db): void {
  db.close();
  try {
    seal(db.path);
  } catch {
    // On a full disk, say. The index works without its seal.
  }
}

/** Closes a damaged index and removes its file, unless another process has replaced it already. */
export function discardIndex(db: Db): void {
  withLockSync(repairLock(db.path), () => {
    const replaced = db.wasReplaced();
    db.close();
    if (!replaced) removeIndex(db.path);
  });
}

/** Several processes may find the same damage, and none must remove what another has rebuilt. */
function repairLock(index: string): string {
  return join(dirname(index), 'repair.lock');
}

function removeIndex(path: string): void {
  removeDatabase(path);
  unseal(path);
}

/** Whether this very build wrote the index. Any other is emptied and filled again. */
export function isCurrent(db: Db): boolean {
  if (db.value<number>('PRAGMA user_version') === 0) return false;
  const hasMetadata = db.value("SELECT 1 FROM sqlite_schema WHERE name = 'metadata'");
  return hasMetadata !== undefined && readMetadata(db, 'build') === BUILD_ID;
}

/** Ends any transaction, and begins one that holds the write lock. */
export function beginWriting(db: Db): void {
  db.rollBack();
  db.useWal();
  db.exec('PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA temp_store = MEMORY');
  db.exec('BEGIN IMMEDIATE');
  unseal(db.path);
}

/**
 * Empties the index within the caller's transaction. The file stays, so readers in other processes
 * see the old index or the new one.
 */
export function resetIndex(db: Db): void {
  const objects = db.all<{ type: string; name: string }>(
    `SELECT type, name FROM sqlite_schema
     WHERE type IN ('trigger', 'view', 'table') AND name NOT LIKE 'sqlite_%'
     ORDER BY type <> 'trigger', sql NOT LIKE 'CREATE VIRTUAL%', rowid DESC`,
  );
  for (const { type, name } of objects) {
    db.exec(`DROP ${type} IF EXISTS "${name.replaceAll('"', '""')}"`);
  }
  db.exec('PRAGMA user_version = 0');
  migrate(db);
  writeMetadata(db, 'build', BUILD_ID);
}

/** Applies the numbered files of `migrations/` that the index has not had yet. */
export function migrate(db: Db): void {
  const applied = db.value<number>('PRAGMA user_version') ?? 0;
  for (const name of readdirSync(packagePath('migrations')).sort()) {
    const number = Number.parseInt(name, 10);
    if (!(number > applied)) continue;
    db.exec(readFileSync(packagePath('migrations', name), 'utf8'));
    db.exec(`PRAGMA user_version = ${number}`);
  }
}

export function readMetadata(db: Db, key: string): string | undefined {
  return db.value<string>('SELECT value FROM metadata WHERE key = ?', key);
}

export function writeMetadata(db: Db, key: string, value: string): void {
  db.run('INSERT OR REPLACE INTO metadata (key, value) VALUES (?, ?)', key, value);
}

export function readJson<T>(db: Db, key: string): T | undefined {
  const text = readMetadata(db, key);
  return text === undefined ? undefined : (JSON.parse(text) as T);
}

export function writeJson(db: Db, key: string, value: unknown): void {
  writeMetadata(db, key, JSON.stringify(value));
}

/** Copying more than this takes longer than building what a comparison needs. */
const MOST_COPIED_BYTES = 48 * 1024 * 1024;

/** The index as an image for a database in memory. Undefined if there is none, or it is in use. */
export function copyOfIndex(places: Places): Buffer | undefined {
  const path = indexPath(places);
  const { size = 0, mtimeMs: stamp } = lstatIfPresent(path) ?? {};
  if (size === 0 || size > MOST_COPIED_BYTES || !isSealed(path)) return undefined;
  const image = unlessAbsent(() => readFileSync(path));
  // A writer breaks the seal first.
  if (!image || !isSealed(path) || stamp !== lstatIfPresent(path)?.mtimeMs) return undefined;
  return withoutLog(image);
}

/** The same for an index that is open. */
export function imageOf(db: Db): Buffer {
  return withoutLog(db.raw.serialize());
}

/** These two bytes ask for a write-ahead log, which a database in memory cannot have. */
const withoutLog = (image: Buffer) => image.fill(1, 18, 20);
