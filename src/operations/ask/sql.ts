import type { Db } from '../../db/sqlite.ts';
import { isDamage } from '../../db/sqlite.ts';
import { badInput, messageOf, systemCode } from '../../platform/errors.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export interface Table {
  columns: string[];
  rows: unknown[][];
}

/** Tables that syncs leave for later: the names that call for them, and how each is built. */
export type LazyTables = [names: RegExp, ensure: (workspace: Workspace) => Promise<void>][];

/** Runs one read-only statement. A parameter that reads as an integer is bound as one. */
export function runSql(
  workspace: Workspace,
  sql: string,
  params: string[],
  lazyTables: LazyTables,
): Promise<Table> {
  const values = params.map((text) => (/^(0|-?[1-9]\d{0,17})$/.test(text) ? BigInt(text) : text));
  return workspace.read(async (db) => {
    prepare(db, sql);
    for (const [names, ensure] of lazyTables) if (names.test(sql)) await ensure(workspace);
    const statement = prepare(db, sql);
    try {
      return {
        columns: statement.columns().map(({ name }) => name),
        rows: statement.raw().all(...values) as unknown[][],
      };
    } catch (error) {
      if (systemCode(error) !== 'SQLITE_ERROR' && isDamage(error)) throw error;
      const advice = error instanceof RangeError ? ' Give one --param for each ?.' : '';
      throw badInput(`The query failed: ${messageOf(error)}.${advice}`);
    }
  });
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
