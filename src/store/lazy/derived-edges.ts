import { languageOf } from '../../code/languages.ts';
import { cleanPath } from '../../platform/paths.ts';
import { isStated } from '../../records/edges.ts';
import { splitRef } from '../../records/refs.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Numbering } from '../../sqlite/numbers.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { finderOfCode } from '../code/named-code.ts';
import { citedSoFar } from '../queries/cited.ts';
import { isLeftOut } from '../queries/mentions.ts';

/** Gives `edges` the rows that no file holds: those of citations, and of the code that a document names. */
export function updateDerivedEdges(db: Db, openNumbers: () => Numbering): void {
  const cited = citedSoFar({ db }).map(({ record, target }) => ({
    record,
    target,
    relation: 'affects',
    source: 'cited',
  }));
  const find = finderOfCode(db);
  const moved = db.map<string, string>('SELECT name, target FROM moved_names');
  const named = db
    .all<{ name: string; record: string }>('SELECT name, owner AS record FROM document_names')
    .flatMap(({ name, record }) => {
      const target = find(name) ?? moved.get(name);
      return target && !isLeftOut({ db }, record, target)
        ? { record, target, relation: 'related', source: 'auto' }
        : [];
    });
  db.exec('DELETE FROM edges WHERE derived');
  if (cited.length + named.length === 0) return;
  const numbers = openNumbers();
  try {
    for (const { record, target, relation, source } of [...cited, ...named]) {
      const to = splitRef(target);
      db.run(
        `INSERT OR IGNORE INTO edges SELECT ?, kind, number, ?, ?, ?, ?, ?, created_at, ?, 1 FROM records WHERE ref = ?`,
        numbers.of('edge', `${record} ${relation} ${target}`),
        to.type,
        to.target,
        relation,
        source,
        isStated(source) ? 'high' : 'medium',
        target,
        record,
      );
    }
  } finally {
    numbers.close();
  }
}

/** Follows the files that documents name from the top level, and that are gone. */
export async function updateMovedNames(db: Db, view: TreeView): Promise<void> {
  const gone = db
    .column<string>(`SELECT DISTINCT name FROM document_names WHERE name GLOB '*/*.*'`)
    .filter((name) => cleanPath(name) === name && !view.tree.files.has(name) && languageOf(name));
  db.exec('DELETE FROM moved_names');
  if (gone.length === 0) return;
  const { followDocuments } = await import('../../knowledge/records/documents.ts');
  db.insertAll(
    'moved_names',
    [...(await followDocuments(view, gone))].map(([name, path]) => [name, `file:${path}`]),
  );
}
