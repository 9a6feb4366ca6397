import { badInput, messageOf, named, systemCode } from '../../platform/errors.ts';
import { type Db, isDamage } from '../../sqlite/sqlite.ts';
import type { Index, Part } from '../model/index.ts';
export interface Table {
  columns: string[];
  rows: unknown[][];
}

const START =
  /^(?:\s|--.*\n|\/\*[\s\S]*?\*\/)*(select|with|values|explain|pragma\s+(?:table|index)_\w+)\b/i;

/** The program does not name a virtual table. Of those, only the entities' search is built late. */
const VIRTUAL = 'kg_entities_fts';

const FILLED_BY: Partial<Record<Part, string>> = {
  code: 'declarations file_manifest packages import_lines',
  comments: 'citations',
  results: 'check_results',
  imports: 'import_lines import_targets import_places',
  calls: 'call_rows symbol_deps syntax_errors',
  entities: `kg_entities kg_relations ${VIRTUAL}`,
  'entity history': 'kg_entities kg_changelog',
  'entry states': 'ref_states',
  'connection tables': 'connections unresolved_connections',
  'flow tables': `entry_points final_outcomes pathways pathway_steps pathway_annotations fan_out_points fan_out_branches
    infrastructure infrastructure_pathway_refs graph_validation annotation_source_maps`,
  'moved names': 'moved_names',
  'derived edges': 'edges',
};
const PARTS = Object.entries(FILLED_BY).map(
  ([part, names]) => [part as Part, names.split(/\s+/)] as const,
);

/** Runs a person's own query, once the tables that it reads are up to date. A parameter that reads as an integer is bound as one. */
export async function runQuery(index: Index, query: string, params: string[]): Promise<Table> {
  const values = params.map((value) =>
    /^(0|-?[1-9]\d{0,17})$/.test(value) ? BigInt(value) : value,
  );
  const { db } = index;
  const statement = prepare(db, query);
  const tables = new Set(asUsersFault(() => tablesReadBy(db, query, values)));
  await index.with(
    ...PARTS.filter(([, filled]) => filled.some((name) => tables.has(name))).map(([part]) => part),
  );
  const rows = asUsersFault(() => statement.raw().all(...values) as unknown[][]);
  return {
    columns: statement.columns().map(({ name }) => name),
    rows: rows.map((row) =>
      row.map((value) => (Buffer.isBuffer(value) ? value.toString('hex') : value)),
    ),
  };
}

/** SQLite's program for a statement opens each table or index by its first page, whatever views lie between. */
function tablesReadBy(db: Db, query: string, values: unknown[]): string[] {
  if (START.exec(query)?.[1]?.toLowerCase() === 'explain') return [];
  const tables = db.map<number, string>('SELECT rootpage, tbl_name FROM sqlite_schema');
  const steps = db.raw.prepare<unknown[], { opcode: string; p2: number }>(`EXPLAIN ${query}`);
  return steps.all(...values).flatMap(({ opcode, p2 }) => {
    if (opcode === 'VOpen') return VIRTUAL;
    return (/^(OpenRead|ReopenIdx)$/.test(opcode) && tables.get(p2)) || [];
  });
}

function asUsersFault<T>(work: () => T): T {
  try {
    return work();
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
    if (!START.test(sql)) {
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
