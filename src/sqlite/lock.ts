import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../platform/hash.ts';
import { canWrite, type GitDirs, privateFolder } from './places.ts';
import { Db, isBusy, isDamage, PATIENCE_MS } from './sqlite.ts';

/**
 * Locks between processes. They are SQLite's, so the operating system releases one when its process
 * dies, and none is ever left behind.
 */

/** Tries `work` until no other process holds what it needs. Other code runs meanwhile, and `check` may end the wait. */
export async function whenFree<T>(work: () => T | Promise<T>, check?: () => void): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; ; ) {
    try {
      return await work();
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      await new Promise((wake) => setTimeout(wake, 2 + Math.random() * 20));
      check?.();
    }
  }
}

/** Waits for a lock, and returns the function that releases it. */
export async function lock(path: string, check?: () => void): Promise<() => void> {
  const db = await whenFree(() => acquire(path, 0), check);
  return () => db.close();
}

/**
 * The one lock of a work tree's writers, wherever each keeps its index. A writer that may only read
 * the git dir holds it as a reader, which keeps the others out, and takes turns with its own kind elsewhere.
 */
export async function lockWorkTree(dirs: GitDirs, check: () => void): Promise<() => void> {
  const folder = join(dirs.gitDir, 'recon');
  const path = join(folder, 'write.lock');
  if (canWrite(folder, 'write.lock')) return lock(path, check);
  const release = await lock(join(privateFolder(dirs.env), `${shortHash(path, 16)}.lock`), check);
  if (!existsSync(path)) return release;
  const reader = new Db(path, { readonly: true, waitMs: 0 });
  const releaseBoth = () => {
    reader.close();
    release();
  };
  try {
    reader.exec('BEGIN');
    await whenFree(() => reader.exec('SELECT 1 FROM sqlite_master'), check);
  } catch (error) {
    releaseBoth();
    throw error;
  }
  return releaseBoth;
}

export function withLockSync(path: string, work: () => void): void {
  const db = acquire(path, PATIENCE_MS);
  try {
    work();
  } finally {
    db.close();
  }
}

function acquire(path: string, waitMs: number, mayRepair = true): Db {
  const db = new Db(path, { waitMs });
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return db;
  } catch (error) {
    db.close();
    if (!mayRepair || !isDamage(error)) throw error;
    truncateSync(path);
    return acquire(path, waitMs, false);
  }
}
