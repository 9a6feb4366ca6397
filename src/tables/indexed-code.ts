import type { CodeSource, Named } from '../analysis/tree/code-source.ts';
import { codeFromOutlines, lastPart, preferExact } from '../analysis/tree/code-source.ts';
import type { TreeView } from '../analysis/tree/tree-view.ts';
import { formatOfFile, placeOfFile } from '../code/languages.ts';
import type { Declaration, Import } from '../code/model/outline.ts';
import { fullName } from '../code/model/outline.ts';
import type { Db } from '../db/sqlite.ts';
import { lazy } from '../platform/collections.ts';
import { folderOf } from '../platform/paths.ts';
import { splitRef } from '../records/refs.ts';
import { CodeNeeded, pendingCode, requireCode } from './pending-code.ts';

/** The work tree's code, as refs and checks need it. What the index lacks comes from outlines. */
export function codeFromIndex(db: Db, view: TreeView): CodeSource {
  const outlines = codeFromOutlines(view);
  const pending = lazy(() => new Set(pendingCode(db)));
  const pendingPlaces = lazy(() => new Set([...pending()].map(placeOfFile)));
  const isStored = (path: string) => !pending().has(path) && view.isIndexed(path);
  return {
    async declares(place, name) {
      if (pendingPlaces().has(place)) return outlines.declares(place, name);
      const sql = 'SELECT 1 FROM symbols WHERE name = ? AND +place = ? AND ref = ?';
      return (
        db.value(sql, lastPart(name), place, `${place}:${name}`) === 1 ||
        outlines.declares(place, name)
      );
    },
    async named(name) {
      const stored = db.all<Named & { file: string }>(
        'SELECT ref, minor, file FROM symbols WHERE name = ?',
        lastPart(name),
      );
      const fresh = await outlines.namedIn([...pending()], lastPart(name));
      return preferExact([...stored.filter(({ file }) => isStored(file)), ...fresh], name);
    },
    async doubtAbout(path) {
      if (!isStored(path)) return outlines.doubtAbout(path);
      return (
        db.value<string | null>('SELECT reason FROM file_manifest WHERE path = ?', path) ??
        undefined
      );
    },
    symbolsOf: outlines.symbolsOf,
    async importsOf(path) {
      if (!isStored(path)) return outlines.importsOf(path);
      const rows = db.all<{
        specifier: string;
        line: number;
        members: string | null;
        computed: number;
        manner: Import['manner'] | 'opens' | null;
      }>(
        `SELECT specifier, line, members, computed, manner FROM file_manifest f CROSS JOIN import_lines i
         WHERE f.path = ? AND i.id BETWEEN f.id << 20 AND (f.id << 20) + 1048575 AND NOT implied`,
        path,
      );
      return rows.map((row) => ({
        ...row,
        names: [],
        members: row.members?.split(' '),
        computed: row.computed ? true : undefined,
        manner: row.manner === 'opens' ? undefined : (row.manner ?? undefined),
        opens: row.manner === 'opens' ? 'file' : undefined,
      }));
    },
    prepare: (paths) => outlines.prepare(paths.filter((path) => !isStored(path))),
  };
}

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
export function symbolsIn(db: Db, file: string): SymbolRow[] {
  requireCode(db, file);
  const language = formatOfFile(file);
  if (!language || db.value('SELECT 1 FROM files WHERE path = ?', file)) {
    return db.all('SELECT * FROM symbols WHERE file = ? ORDER BY line_start, id', file);
  }
  const stored = db.value<string>('SELECT symbols FROM named_files WHERE path = ?', file);
  if (stored === undefined) throw new CodeNeeded([file]);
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
  return db.all(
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
