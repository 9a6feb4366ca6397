import { callsOf, usesOf } from '../../calls/link-file.ts';
import { implementationsAmong, type MethodSet, methodSetsOf } from '../../calls/method-sets.ts';
import type { Evaluator } from '../../calls/model/evaluator.ts';
import type { File, Sym } from '../../calls/model/program.ts';
import { evaluatorOf } from '../../calls/open.ts';
import { spell } from '../../code/model/detail.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { FilePass } from '../linking/file-pass.ts';
import { runPass } from '../linking/file-pass.ts';
import { openProgram } from '../linking/open-program.ts';
import { deleteRowsOf, firstId } from '../sync/code-tables.ts';

function idOf(symbol: Sym): number {
  return firstId(symbol.file.id) + symbol.ordinal;
}

/** Links the files that changed since the last time, and those whose links depended on them. */
export async function updateCalls(db: Db, view: TreeView): Promise<void> {
  const program = await openProgram(db, view, { tests: true });
  let hasInterfaces = false;
  const pass: FilePass = {
    table: 'link_state',
    label: 'Linking calls',
    alone: true,
    discard(id) {
      for (const table of ['call_rows', 'syntax_errors']) deleteRowsOf(db, table, id);
      const range = [firstId(id), firstId(id + 1)];
      db.run('DELETE FROM symbol_deps WHERE symbol_id >= ? AND symbol_id < ?', ...range);
    },
    run(file) {
      const evaluator = evaluatorOf(program, file);
      storeLinks(db, evaluator, file);
      const sets = methodSetsOf(evaluator, file, idOf);
      hasInterfaces ||= sets.some(([isInterface]) => isInterface);
      return { result: sets, trace: evaluator.trace };
    },
  };
  const empty = db.value('SELECT 1 FROM link_state') ? [] : ['call_rows', 'symbol_deps'];
  const isWide = await db.unindexed(empty, () => runPass(db, view, program, pass));
  // Those rows hold the lines of interfaces' methods, which any edit above them shifts.
  if (isWide || hasInterfaces) storeImplementations(db);
}

function storeLinks(db: Db, evaluator: Evaluator, file: File): void {
  const calls = callsOf(evaluator, file).slice(0, firstId(1));
  const { syntaxError } = file.detail;
  if (syntaxError) db.insertAll('syntax_errors', [[firstId(file.id), syntaxError.line ?? null]]);
  db.insertAll(
    'call_rows',
    calls.map(({ caller, callee, written, line, type, openName }, index) => [
      firstId(file.id) + index,
      caller ? idOf(caller) : null,
      callee ? idOf(callee) : null,
      written === undefined ? (callee?.name ?? '') : spell(file.detail, written),
      line,
      type,
      openName ?? null,
    ]),
  );
  db.insertAll(
    'symbol_deps',
    usesOf(evaluator, file).map((pair) => pair.map(idOf)),
  );
}

function storeImplementations(db: Db): void {
  const sets = db
    .column<string>(`SELECT result FROM link_state WHERE result <> '[]'`)
    .flatMap((text) => JSON.parse(text) as MethodSet<number>[]);
  db.run(`DELETE FROM call_rows WHERE id < ? AND connection_type = 'interface'`, firstId(1));
  db.run(
    `INSERT INTO call_rows
     SELECT -1 - pair.key, caller.id, callee.id, callee.receiver || '.' || callee.name,
            caller.line_start, 'interface', NULL
     FROM json_each(?) pair
     CROSS JOIN declarations caller ON caller.id = pair.value ->> 0
     CROSS JOIN declarations callee ON callee.id = pair.value ->> 1`,
    JSON.stringify(implementationsAmong(sets)),
  );
}
