import { badInput, messageOf, named, systemCode } from '../../platform/errors.ts';
import { type Db, isDamage } from '../../sqlite/sqlite.ts';
import { argument, limit, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';

export interface Table {
  columns: string[];
  rows: unknown[][];
}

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
    workspace.read(
      (db) => {
        prepare(db, query);
        db.admit(query);
        const table = select(db, query, param);
        const rows: Rows = table.rows.map((row) =>
          Object.fromEntries(table.columns.map((name, at) => [name, row[at]])),
        );
        tables.set(rows, table);
        return rows;
      },
      { wholeCode: true },
    ),
});

/** A parameter that reads as an integer is bound as one. */
function select(db: Db, query: string, params: string[]): Table {
  const values = params.map((value) =>
    /^(0|-?[1-9]\d{0,17})$/.test(value) ? BigInt(value) : value,
  );
  const statement = prepare(db, query);
  try {
    const rows = statement.raw().all(...values) as unknown[][];
    return {
      columns: statement.columns().map(({ name }) => name),
      rows: rows.map((row) =>
        row.map((value) => (Buffer.isBuffer(value) ? value.toString('hex') : value)),
      ),
    };
  } catch (error) {
    if (systemCode(error) !== 'SQLITE_ERROR' && isDamage(error)) throw error;
    const advice = error instanceof RangeError ? ` Give one ${named('param')} for each ?.` : '';
    throw badInput(`The query failed: ${messageOf(error)}.${advice}`);
  }
}

function prepare(db: Db, sql: string) {
  let statement: ReturnType<typeof db.raw.prepare<unknown[]>>;
  try {
    // Merely preparing some pragmas changes the connection.
    if (
      !/^(\s|--.*\n|\/\*[\s\S]*?\*\/)*(select|with|values|explain|pragma\s+(table|index)_\w+)\b/i.test(
        sql,
      )
    ) {
      throw new Error('it must be one SELECT, since the index is only read');
    }
    statement = db.raw.prepare<unknown[]>(sql);
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(systemCode(error))) throw error;
    throw badInput(
      `The query was not run: ${messageOf(error)}. \`recon sql "SELECT name FROM sqlite_schema"\` lists the tables.`,
    );
  }
  if (!statement.readonly || !statement.reader) {
    throw badInput('The index is only read. To change a record, edit its YAML or use a command.');
  }
  return statement;
}
