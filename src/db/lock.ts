import { truncateSync } from 'node:fs';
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
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return db;
  } catch (error) {
    db.close();
    if (!mayRepair || !isDamage(error)) throw error;
    truncateSync(path);
    return acquire(path, waitMs, false);
  }
}
