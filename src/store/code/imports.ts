import { list } from '../../sqlite/sqlite.ts';
import type { Index, Stored } from '../model/index.ts';
import type { SymbolRow } from './symbols.ts';
export interface Package {
  path: string;
  name: string;
  files: number;
  lines: number;
}

export interface ImportView {
  /** A path in the repository, or an import's own text if it leads outside. */
  name: string;
  internal: boolean;
  /** The first of the imports. */
  file: string;
  line: number;
  count: number;
}

export interface Dependant {
  ref: string;
  file: string;
  line: number;
  distance: number;
}

export async function allPackages(index: Index): Promise<Package[]> {
  return (await index.with('code')).all(
    'SELECT path, name, files, lines FROM packages ORDER BY path',
  );
}

/** What a package or file imports, or which files import it. */
export async function importsBetween(
  index: Index,
  subject: string,
  direction: 'of' | 'by',
): Promise<ImportView[]> {
  const sql =
    direction === 'of'
      ? `SELECT coalesce(resolved, specifier) AS name, resolved IS NOT NULL AS internal,
            min(file) AS file, line, count(*) AS count
           FROM imports, (SELECT ? AS subject) WHERE subject IN (file, package) GROUP BY 1, 2 ORDER BY 2 DESC, 1`
      : `SELECT file AS name, 1 AS internal, file, min(line) AS line, count(DISTINCT id) AS count
           FROM (SELECT id, coalesce(resolved, specifier) AS place FROM imports
                 UNION ALL SELECT id, place FROM import_places)
           JOIN imports USING (id), (SELECT ? AS subject)
           WHERE subject = place
             OR (package <> subject AND place IN (SELECT path FROM file_manifest WHERE folder = subject))
           GROUP BY file ORDER BY is_test, file`;
  return (await index.with('imports'))
    .all<ImportView>(sql, subject)
    .map((row) => ({ ...row, internal: Boolean(row.internal) }));
}

export async function isImported(index: Index, specifier: string): Promise<boolean> {
  const db = await index.with('imports');
  return db.value('SELECT 1 FROM imports WHERE specifier = ?', specifier) === 1;
}

/** The imports of a symbol's file, each with the names that it brings in. */
export function importsBeside(
  { db }: Stored,
  { id }: SymbolRow,
): { specifier: string; names: string }[] {
  return db.all(
    `SELECT specifier, names FROM import_lines
     WHERE id BETWEEN (? >> 20) << 20 AND ((? >> 20) << 20) + 1048575 AND NOT computed`,
    id,
    id,
  );
}

/** A file depends on what it imports, even where none of its uses is resolved. */
export async function importersOf(index: Index, paths: string[]): Promise<Dependant[]> {
  return (await index.with('imports')).all(
    `SELECT 'file:' || file AS ref, file, min(line) AS line, 1 AS distance
     FROM imports JOIN files f ON f.path = resolved
     WHERE NOT imports.is_test AND f.path IN (SELECT value FROM json_each(?))
     GROUP BY file ORDER BY file`,
    list(paths),
  );
}
