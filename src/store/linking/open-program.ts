import type { Program } from '../../calls/model/program.ts';
import { deriveDetails, type Listed, programOf } from '../../calls/open.ts';
import { languageOf } from '../../code/languages.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { PassTable } from './file-pass.ts';

/** The indexed code, ready to be linked by a pass. */
export async function openProgram(
  db: Db,
  view: TreeView,
  { table, tests, routed }: { table: PassTable; tests: boolean; routed?: true },
): Promise<Program> {
  const linked = db.map<number, string>(`SELECT file_id, entry FROM ${table}`);
  const rows = db.all<Listed>(
    `SELECT id, path, package FROM file_manifest WHERE status IN ('read', 'partial') AND is_test <= ? ORDER BY path`,
    Number(tests),
  );
  const files = rows.filter(({ path }) =>
    routed ? languageOf(path)?.linking?.routing : languageOf(path)?.linking,
  );
  await deriveDetails(
    view,
    files
      .filter(({ id, path }) => linked.get(id) !== view.tree.files.get(path))
      .map(({ path }) => path),
  );
  return programOf(view, files);
}
