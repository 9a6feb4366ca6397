import { formatOfFile, placeOfFile } from '../../code/languages.ts';
import { type Declaration, fullName } from '../../code/model/outline.ts';
import { folderOf } from '../../platform/paths.ts';
import { splitRef, splitSymbol } from '../../records/refs.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { forFiles, NotLoaded } from '../model/pending.ts';

export interface SymbolRow {
  id: number;
  ref: string;
  name: string;
  receiver: string;
  kind: string;
  signature: string;
  file: string;
  package: string;
  place: string;
  language: string;
  line_start: number;
  line_end: number;
  exported: number;
  is_test: number;
  decorators: string | null;
  minor: number;
}

/** The symbols of a file that exists, in the order of their lines. It is read now if it has to be. */
export function symbolsIn(index: Db, file: string): SymbolRow[] {
  const db = forPlace(index, file);
  const language = formatOfFile(file);
  if (!language || db.value('SELECT 1 FROM files WHERE path = ?', file)) {
    return db.all('SELECT * FROM symbols WHERE file = ? ORDER BY line_start, id', file);
  }
  const stored = db.value<string>('SELECT symbols FROM named_files WHERE path = ?', file);
  if (stored === undefined) throw new NotLoaded('code', [file]);
  const place = placeOfFile(file);
  return (JSON.parse(stored) as Declaration[]).map(({ start, end, ...symbol }) => ({
    ...symbol,
    // No call or import leads to it.
    id: -1,
    ref: `${place}:${fullName(symbol)}`,
    file,
    package: folderOf(file),
    place,
    language: language.name,
    line_start: start,
    line_end: end,
    exported: Number(symbol.exported),
    is_test: 0,
    decorators: null,
    minor: 1,
  }));
}

/** The declarations of a full symbol ref. Overloads and build-tagged twins are several. */
export function symbolsAt(db: Db, ref: string): SymbolRow[] {
  const { target } = splitRef(ref);
  const name = /\[.*\]$|[^.:]*$/s.exec(target)?.[0] ?? '';
  return forPlace(db, splitSymbol(target).place).all(
    'SELECT * FROM symbols WHERE name = ? AND ref = ? ORDER BY file, line_start',
    name,
    target,
  );
}

export function symbolsUnder(db: Db, ref: string): SymbolRow[] {
  const { type, target } = splitRef(ref);
  if (type === 'file') return db.all('SELECT * FROM symbols WHERE file = ?', target);
  if (type === 'package') {
    return db.all(
      `SELECT * FROM symbols WHERE ? = '.' OR (file > ? AND file < ?)`,
      target,
      `${target}/`,
      `${target}0`,
    );
  }
  const own = symbolsAt(db, ref);
  const members = own.flatMap(({ place, ref: full }) =>
    db.all<SymbolRow>(
      'SELECT * FROM symbols WHERE place = ? AND receiver = ?',
      place,
      full.slice(place.length + 1),
    ),
  );
  return [...own, ...members];
}

/** For a query on one file or on the files of one folder. Without a place, it is on all. */
function forPlace(db: Db, place: string | undefined): Db {
  return forFiles(db, (path) => place === undefined || path === place || folderOf(path) === place);
}

export function symbolsNamed(db: Db, name: string, place?: string): SymbolRow[] {
  const sql =
    'SELECT * FROM symbols WHERE name = ? AND +place = coalesce(?, place) ORDER BY file, line_start';
  return forPlace(db, place).all(sql, name, place ?? null);
}

/** The source files of a folder, or one file, each with its number of lines. */
export function sourcesAt(db: Db, place: string): Map<string, number> {
  return forPlace(db, place).map(
    'SELECT path, lines FROM files WHERE path = ? OR package = ?',
    place,
    place,
  );
}
