import type { Table } from '../../store/whole/any-query.ts';
import { runQuery } from '../../store/whole/any-query.ts';
import { argument, limit, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';

type Rows = Record<string, unknown>[];

const tables = new WeakMap<Rows, Table>();

/** Objects lose a column whose name comes twice, and no rows have no names at all. */
export function tableOf(rows: Rows): Table {
  return tables.get(rows) ?? { columns: [], rows: [] };
}

export const sql = operation({
  summary: 'Run one read-only query on the index',
  inputs: {
    query: argument(text('query', 'One SELECT')),
    param: texts('value', 'The value of the next ?'),
    limit: limit('Rows to show as text', 1000),
  },
  examples: [
    'recon sql "SELECT title FROM decisions WHERE governs"',
    'recon sql "SELECT * FROM edges WHERE from_id = ?" --param 2 --json',
  ],
  run: (workspace, { query, param }) =>
    workspace.read(async (snapshot) => {
      const table = await runQuery(snapshot, query, param);
      const rows: Rows = table.rows.map((row) =>
        Object.fromEntries(table.columns.map((name, at) => [name, row[at]])),
      );
      tables.set(rows, table);
      return rows;
    }),
});
