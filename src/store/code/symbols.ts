import { formatOfFile, placeOfFile } from '../../code/languages.ts';
import { type Declaration, fullName } from '../../code/model/outline.ts';
import { folderOf } from '../../platform/paths.ts';
import { splitRef, splitSymbol } from '../../records/refs.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { Index } from '../model/index.ts';
import { forFiles } from '../model/index.ts';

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
export async function symbolsIn(index: Index, file: string): Promise<SymbolRow[]> {
  const db = await forPlace(index, file);
  const language = formatOfFile(file);
  if (!language || db.value('SELECT 1 FROM files WHERE path = ?', file)) {
    return db.all('SELECT * FROM symbols WHERE file = ? ORDER BY line_start, id', file);
  }
  const stored = () => db.value<string>('SELECT symbols FROM named_files WHERE path = ?', file);
  if (stored() === undefined) await index.withSome('code', [file]);
  const place = placeOfFile(file);
  return (JSON.parse(stored() ?? '[]') as Declaration[]).map(({ start, end, ...symbol }) => ({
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
export async function symbolsAt(index: Index, ref: string): Promise<SymbolRow[]> {
  return declarationsAt(await forPlace(index, splitSymbol(splitRef(ref).target).place), ref);
}

/** The same for a caller that has had the code read. */
export function declarationsAt(db: Db, ref: string): SymbolRow[] {
  const { target } = splitRef(ref);
  const name = /\[.*\]$|[^.:]*$/s.exec(target)?.[0] ?? '';
  return db.all(
    'SELECT * FROM symbols WHERE name = ? AND ref = ? ORDER BY file, line_start',
    name,
    target,
  );
}

export async function symbolsUnder(index: Index, ref: string): Promise<SymbolRow[]> {
  const db = await index.with('code');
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
  const own = declarationsAt(db, ref);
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
function forPlace(index: Index, place: string | undefined): Promise<Db> {
  return place === undefined
    ? index.with('code')
    : forFiles(index, (path) => path === place || folderOf(path) === place);
}

export async function symbolsNamed(
  index: Index,
  name: string,
  place?: string,
): Promise<SymbolRow[]> {
  const sql =
    'SELECT * FROM symbols WHERE name = ? AND +place = coalesce(?, place) ORDER BY file, line_start';
  return (await forPlace(index, place)).all(sql, name, place ?? null);
}

/** The symbols of a folder, or of the files whose path has a text. */
export async function symbolsOfFiles(
  index: Index,
  folder: string | undefined,
  pathPart = '',
): Promise<SymbolRow[]> {
  const sql = `SELECT * FROM symbols WHERE file_id IN (SELECT id FROM files
    WHERE package = coalesce(?, package) AND instr(path, ?)) ORDER BY file, line_start`;
  return (await forPlace(index, folder)).all(sql, folder ?? null, pathPart);
}

export async function allSymbolNames(index: Index): Promise<string[]> {
  return (await index.with('code')).column('SELECT DISTINCT name FROM declarations');
}

/** The shortest refs of symbols that have a text, in any letter case. */
export async function symbolRefsWith(index: Index, text: string, most: number): Promise<string[]> {
  return (await index.with('code')).column(
    'SELECT DISTINCT ref FROM symbols WHERE instr(lower(ref), lower(?)) ORDER BY length(ref) LIMIT ?',
    text,
    most,
  );
}

/** The source files of a folder, or one file, each with its number of lines. */
export async function sourcesAt(index: Index, place: string): Promise<Map<string, number>> {
  return (await forPlace(index, place)).map(
    'SELECT path, lines FROM files WHERE path = ? OR package = ?',
    place,
    place,
  );
}
