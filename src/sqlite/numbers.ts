import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../platform/collections.ts';
import { systemCode } from '../platform/errors.ts';
import { writeAtomically } from '../platform/files.ts';
import type { Places } from './places.ts';
import { BRIEFLY_MS, Damaged, Db, isDamage, isHeaderDamage, removeDatabase } from './sqlite.ts';

const FILE = 'numbers.db';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS numbers (
    series TEXT NOT NULL, key TEXT NOT NULL, number INTEGER NOT NULL,
    PRIMARY KEY (series, key)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS series (name TEXT PRIMARY KEY, last INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS epoch (id TEXT NOT NULL);
  INSERT INTO epoch SELECT hex(randomblob(8)) WHERE NOT EXISTS (SELECT 1 FROM epoch);
`;

export interface Numbering {
  readonly epoch: string;
  of(series: string, key: string): number;
  close(): void;
}

const BEYOND_REAL_NUMBERS = 2 ** 30;

/** For an index that nobody types numbers from. */
export function passingNumbers(): Numbering {
  const given = new Map<string, number>();
  const of = (series: string, key: string) =>
    remember(given, `${series} ${key}`, () => given.size + BEYOND_REAL_NUMBERS);
  return { epoch: '', of, close() {} };
}

/**
 * The small numbers that people type. A number is given once and kept for good, in a file of its
 * own that no rebuild touches. Open it, ask, then `close`: the file is locked in between.
 */
export class Numbers implements Numbering {
  readonly #db: Db;
  /** Of each series that has given a number since the file was opened. */
  readonly #last = new Map<string, number>();
  /** Changes if the file is ever lost, which tells an index that its numbers are void. */
  readonly epoch: string;

  constructor(places: Places) {
    const path = join(places.shared, FILE);
    const original = places.readOnly && join(places.readOnly, FILE);
    if (original && !existsSync(path) && existsSync(original)) {
      // A plain copy would be read-only too.
      writeAtomically(path, readFileSync(original));
    }
    [this.#db, this.epoch] = begin(path, true);
  }

  /** The number of `key` in a series, which is the next free one if it has none. */
  of(series: string, key: string): number {
    const db = this.#db;
    const sql = 'SELECT number FROM numbers WHERE series = ? AND key = ?';
    const known = db.value<number>(sql, series, key);
    if (known !== undefined) return checked(known);
    const last =
      this.#last.get(series) ?? db.value<number>('SELECT last FROM series WHERE name = ?', series);
    const next = checked((last ?? 0) + 1);
    this.#last.set(series, next);
    db.run('INSERT INTO numbers VALUES (?, ?, ?)', series, key, next);
    return next;
  }

  /** Closes, and takes back the numbers that were given since it opened. */
  abandon(): void {
    this.#db.close();
  }

  close(): void {
    try {
      for (const row of this.#last)
        this.#db.run('INSERT OR REPLACE INTO series VALUES (?, ?)', ...row);
      this.#db.exec('COMMIT');
    } finally {
      this.#db.close();
    }
  }
}

function checked(number: number): number {
  if (Number.isSafeInteger(number) && number > 0) return number;
  throw new Damaged(`${FILE} is damaged`);
}

/** A series in which a number is no number, was given twice, or could be given again. */
const CLASH = `
  SELECT 1 FROM numbers LEFT JOIN series ON name = series GROUP BY numbers.series
  HAVING count(*) <> count(DISTINCT number) OR sum(typeof(number) <> 'integer') > 0
    OR typeof(last) <> 'integer' OR min(number) < 1 OR max(number) > last OR last > 1e15`;

/** Removes the file only if it is damaged. Numbering then starts again. */
export function discardDamagedNumbers(places: Places): void {
  const path = join(places.shared, FILE);
  const db = new Db(path);
  let sound = false;
  try {
    sound = db.value('PRAGMA integrity_check') === 'ok' && db.value(CLASH) === undefined;
  } catch (error) {
    if (!isDamage(error)) throw error;
  } finally {
    db.close();
  }
  if (!sound) removeDatabase(path);
}

/** Locks the file, and gives its epoch. */
function begin(path: string, mayStartOver: boolean): [Db, string] {
  const db = new Db(path, { waitMs: BRIEFLY_MS });
  try {
    db.exec('BEGIN IMMEDIATE');
    db.exec(SCHEMA);
    return [db, String(db.value('SELECT id FROM epoch'))];
  } catch (error) {
    db.close();
    // The statements are right, so a plain SQL error means that the schema is garbled.
    const damaged =
      isDamage(error) || isHeaderDamage(error, path) || systemCode(error) === 'SQLITE_ERROR';
    if (!mayStartOver || !damaged) throw error;
    removeDatabase(path);
    return begin(path, false);
  }
}
