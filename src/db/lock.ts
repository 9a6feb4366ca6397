import { truncateSync } from 'node:fs';
import { Db, isBusy, isDamage, PATIENCE_MS } from './sqlite.ts';

/**
 * Locks between processes. They are SQLite's, so the operating system releases one when its process
 * dies, and none is ever left behind.
 */

/** Waits for the lock while other code runs. Returns the function that releases it. */
export async function lock(path: string): Promise<() => void> {
  for (const deadline = Date.now() + PATIENCE_MS; ; ) {
    try {
      const db = acquire(path, 0);
      return () => db.close();
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      await new Promise((wake) => setTimeout(wake, 2 + Math.random() * 20));
    }
  }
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
  const db = new Db(path);
  try {
    db.waitForLocks(waitMs);
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return db;
  } catch (error) {
    db.close();
    if (!mayRepair || !isDamage(error)) throw error;
    truncateSync(path);
    return acquire(path, waitMs, false);
  }
}
