import type { Program, Source } from '../../analysis/calls/model/program.ts';
import { deriveDetails, programOf } from '../../analysis/calls/open.ts';
import type { TreeView } from '../../analysis/tree/tree-view.ts';
import { languageOf } from '../../code/languages.ts';
import { isLinked } from '../../code/model/language.ts';
import type { Db } from '../../db/sqlite.ts';
import type { PassTable } from './file-pass.ts';

/** The indexed code, ready to be linked by a pass. */
export async function openProgram(
  db: Db,
  view: TreeView,
  { table, tests, routed }: { table: PassTable; tests: boolean; routed?: true },
): Promise<Program> {
  const linked = db.map<number, string>(`SELECT file_id, entry FROM ${table}`);
  const needed = ({ id, path }: Source) => linked.get(id) !== view.tree.files.get(path);
  const rows = db.all<Omit<Source, 'language' | 'isTest'> & { is_test: number }>(
    `SELECT id, path, place, package, is_test FROM file_manifest
     WHERE status IN ('read', 'partial') AND is_test <= ? ORDER BY path`,
    Number(tests),
  );
  const sources = rows.flatMap(({ is_test, ...row }): Source[] => {
    const language = languageOf(row.path);
    return isLinked(language) && (!routed || language.linking.routing)
      ? [{ ...row, language, isTest: is_test === 1 }]
      : [];
  });
  await deriveDetails(
    view,
    sources.filter(needed).map(({ path }) => path),
  );
  return programOf(view, sources);
}
