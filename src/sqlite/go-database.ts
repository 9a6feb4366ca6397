import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { badInput, messageOf, systemCode } from '../platform/errors.ts';
import { withTemporaryFolder } from '../platform/files.ts';
import { Db } from './sqlite.ts';

export type Row = Record<string, string | number | null | undefined>;

/** A table that an older version lacks has no rows. */
export type GoTables = (name: string) => Row[];

const TABLES = ['decisions', 'patterns', 'evidence', 'edges', 'pattern_files', 'proposals'];

/** Even a read-only connection writes beside a database in WAL mode, so a copy is read. */
export function readGoDatabase(path: string): GoTables {
  return withTemporaryFolder((folder) => readCopy(path, folder));
}

function readCopy(path: string, folder: string): GoTables {
  let db: Db | undefined;
  try {
    for (const suffix of ['', '-wal']) {
      if (existsSync(path + suffix)) copyFileSync(path + suffix, join(folder, `db${suffix}`));
    }
    db = new Db(join(folder, 'db'));
    const tables = readTables(db, path);
    return (name) => tables.get(name) ?? [];
  } catch (error) {
    if (!systemCode(error).startsWith('SQLITE')) throw error;
    throw badInput(`${path} cannot be read: ${messageOf(error)}.`);
  } finally {
    db?.close();
  }
}

function readTables(db: Db, path: string): Map<string, Row[]> {
  const names = db.column<string>(`SELECT name FROM sqlite_schema WHERE type = 'table'`);
  if (!names.includes('decisions')) throw badInput(`${path} is not a database of the Go Recon.`);
  const rowsOf = (name: string) =>
    db.all<Record<string, unknown>>(`SELECT * FROM ${name} ORDER BY rowid`).map(withoutBlobs);
  return new Map(TABLES.filter((name) => names.includes(name)).map((name) => [name, rowsOf(name)]));
}

/** Go stores a `[]byte`, such as marshalled JSON, as a blob. */
function withoutBlobs(row: Record<string, unknown>): Row {
  const cells = Object.entries(row).map(([column, value]) => [
    column,
    Buffer.isBuffer(value) ? value.toString() : value,
  ]);
  return Object.fromEntries(cells);
}
