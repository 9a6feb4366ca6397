import { LANGUAGES } from '../../code/languages.ts';
import type { ImportResolver } from '../../code/model/language.ts';
import { MAX_DECLARATIONS } from '../../platform/limits.ts';
import { resolverOf } from '../../snapshot/tree/resolvers.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { firstId } from '../sync/code-tables.ts';

/** Adds a row for each file that another uses with no import that leads there. */
function addImplied(db: Db, language: string, { implied, follow }: ImportResolver): void {
  if (!implied) return;
  for (const [file, path] of db.map<number, string>(
    'SELECT id, path FROM files WHERE language = ?',
    language,
  )) {
    const range = [firstId(file), firstId(file + 1)];
    const reached = new Set(
      db.column<string>('SELECT target FROM import_targets WHERE id >= ? AND id < ?', ...range),
    );
    let id = firstId(file + 1) - MAX_DECLARATIONS;
    for (const use of implied(path, []).slice(0, MAX_DECLARATIONS)) {
      const [{ place, perhaps } = { place: undefined }] = follow(path, use);
      if (!place || perhaps || reached.has(place)) continue;
      reached.add(place);
      db.run(
        `INSERT INTO import_lines VALUES (?, ?, ?, '', NULL, 0, 1, NULL)`,
        id,
        use.specifier,
        use.line,
      );
      db.run('INSERT INTO import_targets VALUES (?, ?)', id++, place);
    }
  }
}

/** Fills `imports.resolved`. */
export async function updateImports(db: Db, view: TreeView): Promise<void> {
  db.exec(`DELETE FROM import_places;
    DELETE FROM import_targets WHERE id IN (SELECT id FROM import_lines WHERE implied);
    DELETE FROM import_lines WHERE implied`);
  const stored = db.map<number, string>('SELECT id, target FROM import_targets');
  const used = db.column<string>('SELECT DISTINCT language FROM files');
  const resolvers = new Map<string, ImportResolver>();
  for (const language of LANGUAGES.filter(({ name }) => used.includes(name)))
    resolvers.set(language.name, await resolverOf(view, language));
  for (const [name, { resolve, follow }] of resolvers) {
    const rows = db.all<{ id: number; file: string; specifier: string; members: string | null }>(
      `SELECT i.id, f.path AS file, specifier, members FROM import_lines i
         JOIN file_manifest f ON f.id = i.id >> 20 WHERE language = ? AND NOT computed`,
      name,
    );
    for (const { id, file, specifier, members } of rows) {
      const target = resolve(file, specifier);
      const all =
        target === undefined || members
          ? follow(file, { specifier, members: members?.split(' '), line: 0, names: [] })
          : [];
      for (const { place } of all) {
        if (place !== undefined && place !== target)
          db.run('INSERT INTO import_places VALUES (?, ?)', id, place);
      }
      if (target === undefined) continue;
      if (stored.get(id) !== target) {
        db.run('INSERT OR REPLACE INTO import_targets VALUES (?, ?)', id, target);
      }
      stored.delete(id);
    }
  }
  for (const id of stored.keys()) db.run('DELETE FROM import_targets WHERE id = ?', id);
  for (const [name, resolver] of resolvers) addImplied(db, name, resolver);
}
