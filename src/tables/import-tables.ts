import type { TreeView } from '../analysis/tree/tree-view.ts';
import { LANGUAGES } from '../code/languages.ts';
import type { ImportResolver, Language } from '../code/model/language.ts';
import type { Db } from '../db/sqlite.ts';

export async function resolversFor(db: Db, view: TreeView): Promise<Map<Language, ImportResolver>> {
  const used = db.column<string>('SELECT DISTINCT language FROM files');
  const resolvers = new Map<Language, ImportResolver>();
  for (const language of LANGUAGES) {
    if (used.includes(language.name)) resolvers.set(language, await view.resolverOf(language));
  }
  return resolvers;
}

/** Fills `imports.resolved`. */
export async function updateImports(db: Db, view: TreeView): Promise<void> {
  const stored = db.map<number, string>('SELECT id, target FROM import_targets');
  db.exec('DELETE FROM import_places');
  for (const [{ name }, { resolve, follow }] of await resolversFor(db, view)) {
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
}
