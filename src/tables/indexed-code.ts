import type { CodeSource } from '../analysis/tree/code-source.ts';
import { lastPart, preferExact } from '../analysis/tree/code-source.ts';
import type { Db } from '../db/sqlite.ts';
import { splitRef } from '../records/refs.ts';

/** The work tree's code, as refs and checks need it. */
export function codeFromIndex(db: Db): CodeSource {
  return {
    async declares(place, name) {
      const sql = `SELECT 1 FROM file_manifest f CROSS JOIN declarations d
        WHERE f.place = ? AND d.id BETWEEN f.id << 20 AND (f.id << 20) + 1048575
          AND iif(d.receiver = '', d.name, d.receiver || '.' || d.name) = ?`;
      const quick = 'SELECT 1 FROM symbols WHERE name = ? AND +place = ? AND ref = ?';
      return (
        (db.value(quick, lastPart(name), place, `${place}:${name}`) ??
          db.value(sql, place, name)) === 1
      );
    },
    named: async (name) =>
      preferExact(db.column('SELECT ref FROM symbols WHERE name = ?', lastPart(name)), name),
    doubtAbout: async (path) =>
      db.value<string | null>('SELECT reason FROM file_manifest WHERE path = ?', path) ?? undefined,
    async importsOf(path) {
      const rows = db.all<{
        specifier: string;
        line: number;
        members: string | null;
        computed: number;
      }>(
        `SELECT specifier, line, members, computed FROM file_manifest f CROSS JOIN import_lines i
         WHERE f.path = ? AND i.id BETWEEN f.id << 20 AND (f.id << 20) + 1048575`,
        path,
      );
      return rows.map((row) => ({
        ...row,
        names: [],
        members: row.members?.split(' '),
        computed: row.computed ? true : undefined,
      }));
    },
    async prepare() {},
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
