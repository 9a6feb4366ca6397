import { type LazyTables, runSql } from '../../operations/ask/sql.ts';
import { ensureCalls } from '../../operations/lookup/calls.ts';
import { andMore, columns } from '../../render/parts/layout.ts';
import { bold } from '../../render/parts/terminal.ts';
import {
  ensureConnectionTables,
  ensureEntryStates,
  ensureFlowTables,
} from '../../workspace/lazy-tables.ts';
import type { Command } from '../command.ts';

const LAZY_TABLES: LazyTables = [
  [
    /\bimport(s|_targets)\b/i,
    async (workspace) => (await import('../../tables/import-tables.ts')).ensureImports(workspace),
  ],
  [/\b(calls|call_rows|symbol_deps)\b/i, ensureCalls],
  [/\b(calls|(unresolved_)?connections|connection_hints)\b/i, ensureConnectionTables],
  [
    /\b(entry_points|final_outcomes|pathway\w+|fan_out_\w+|infrastructure\w*|graph_validation|annotation_source_maps)\b/i,
    ensureFlowTables,
  ],
  [/\brefs\b/i, ensureEntryStates],
  [
    /\bkg_/i,
    async (workspace) =>
      (await import('../../tables/entity-history.ts')).ensureEntityHistory(workspace),
  ],
];

export const sql: Command = {
  args: '<query>',
  options: {
    '--param <value>...': 'The value of the next ?',
    '--limit <n>': 'Rows to show as text (default 1000)',
  },
  examples: [
    'recon sql "SELECT title FROM decisions WHERE governs"',
    'recon sql "SELECT * FROM edges WHERE from_id = ?" --param 2 --json',
  ],
  async run(input, { workspace }) {
    const table = await runSql(workspace, input.args[0] ?? '', input.list('param'), LAZY_TABLES);
    const rows = table.rows.map((row) =>
      row.map((value) => (Buffer.isBuffer(value) ? value.toString('hex') : value)),
    );
    const limit = input.count('limit', 1000);
    const cells = rows
      .slice(0, limit)
      .map((row) => row.map((value) => String(value ?? 'NULL').replaceAll('\n', '\\n')));
    return {
      json: rows.map((row) => Object.fromEntries(table.columns.map((name, at) => [name, row[at]]))),
      text: [
        columns([table.columns.map(bold), ...cells]),
        andMore(rows.length - limit, '--limit or --json'),
      ],
    };
  },
};
