import type { Program } from '../../calls/model/program.ts';
import { type Listed, programOf } from '../../calls/open.ts';
import { languageOf } from '../../code/languages.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db } from '../../sqlite/sqlite.ts';

/** The indexed code, ready to be linked by a pass. */
export async function openProgram(
  db: Db,
  view: TreeView,
  { tests, routed }: { tests: boolean; routed?: true },
): Promise<Program> {
  const rows = db.all<Listed>(
    `SELECT id, path, package FROM file_manifest WHERE status IN ('read', 'partial') AND is_test <= ? ORDER BY path`,
    Number(tests),
  );
  const files = rows.filter(({ path }) =>
    routed ? languageOf(path)?.linking?.routing : languageOf(path)?.linking,
  );
  return programOf(view, files);
}
