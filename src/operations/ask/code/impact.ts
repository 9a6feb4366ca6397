import { fetching } from '../../../git/repository.ts';
import { compareText, groupBy, unique, uniqueBy } from '../../../platform/collections.ts';
import { badInput, named } from '../../../platform/errors.ts';
import { splitRef } from '../../../records/refs.ts';
import type { Unread } from '../../../snapshot/tree/gaps.ts';
import { type Db, list } from '../../../sqlite/sqlite.ts';
import { refsAroundPath, refsAroundSymbol, tiesTo } from '../../../store/queries/governing.ts';
import { type Summary, summaryOf } from '../../../store/queries/summary.ts';
import { type SymbolRow, symbolsUnder } from '../../../store/queries/symbols.ts';
import { ableToUse, codeFilesIn, unreadCode } from '../../../store/queries/unread.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import {
  count,
  limit,
  type Omitted,
  optionalArgument,
  orElse,
  text,
  texts,
} from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import { type ChangeNotes, notesForCode } from '../../flows/change-notes.ts';
import { TypedRefs } from '../../typed/typed-refs.ts';
import { type CallView, possibleCallersOf } from './callers.ts';

interface ImpactInput {
  targets: string[];
  /** Take the code that changed since this revision as the targets. */
  since?: string;
  depth: number;
  limit: number;
}

export interface Dependant {
  ref: string;
  file: string;
  line: number;
  distance: number;
}

export interface Impact {
  targets: string[];
  /** `limit` bounds each list; the counts are whole. */
  levels: { distance: number; count: number; symbols: Dependant[] }[];
  dependants: number;
  /** Dependants that lie beyond the depth asked for. */
  further: number;
  tests: { file: string; distance: number; symbols: string[] }[];
  test_files: number;
  records: (Summary & { via: string; distance: number })[];
  record_count: number;
  flows: ChangeNotes;
  omitted: Omitted<'levels' | 'tests' | 'records' | 'possible_callers'>;
  /** Calls of the targets' names that are not resolved. What depends on them is not counted. */
  possible_callers: CallView[];
  possible_caller_count: number;
  /** Code that was not read, and may depend on the targets. */
  unread: Unread[];
}

/** What depends on some code, by distance, with the tests that reach it and the records on the way. */
function impactOf(workspace: Workspace, input: ImpactInput): Promise<Impact> {
  if (input.targets.length === 0 && input.since === undefined)
    throw badInput(`Name a path or a symbol, or give ${named('since')}.`);
  return workspace.read(async (db, snapshot) => {
    const targets = await targetsOf(workspace, db, input);
    const start = uniqueBy(
      targets.flatMap((ref) => symbolsUnder(db, ref)),
      ({ id }) => id,
    );
    const paths = targets.filter((ref) => !ref.startsWith('symbol:')).map(splitRef);
    const { reached, files } = walk(
      db,
      start,
      paths.map(({ target }) => target),
    );

    const near = reached.filter(({ distance }) => distance <= input.depth);
    const users = reached
      .filter(({ symbol, distance }) => distance > 0 && !symbol.is_test)
      .map(({ symbol: { ref, file, line_start: line }, distance }) => ({
        ref: `symbol:${ref}`,
        file,
        line,
        distance,
      }));
    const usingFiles = new Set(reached.map(({ symbol }) => symbol.file));
    const importers = importersOf(
      db,
      paths.map(({ target }) => target),
    ).filter(({ file }) => !usingFiles.has(file));
    const code = uniqueBy([...importers, ...users], ({ ref }) => ref);
    const shown = groupBy(
      code.filter(({ distance }) => distance <= input.depth),
      ({ distance }) => distance,
    );
    const tests = testsOf(reached, files);

    const covering = [
      ...paths.flatMap(({ type, target }) =>
        refsAroundPath(type, target).map((ref) => ({ ref, distance: 0 })),
      ),
      ...near.flatMap(({ symbol, distance }) =>
        refsAroundSymbol(symbol).map((ref) => ({ ref, distance })),
      ),
    ];
    const distances = new Map(
      uniqueBy(covering, ({ ref }) => ref).map(({ ref, distance }) => [ref, distance]),
    );
    const ties = tiesTo(db, [...distances.keys()]);
    const cut = (items: unknown[]) => Math.max(0, items.length - input.limit);
    const own = new Set(start.map(({ ref }) => `symbol:${ref}`));
    const possible = possibleCallersOf(db, start).filter(({ ref }) => !own.has(ref ?? ''));
    const targetFiles = [
      ...start.map(({ file }) => file),
      ...codeFilesIn(
        db,
        paths.map(({ target }) => target),
      ),
    ];
    return {
      targets,
      levels: [...shown].map(([distance, level]) => ({
        distance,
        count: level.length,
        symbols: level.slice(0, input.limit),
      })),
      dependants: code.length,
      further: code.filter(({ distance }) => distance > input.depth).length,
      tests: tests.slice(0, input.limit),
      test_files: tests.length,
      records: ties.slice(0, input.limit).map(({ record, via, covers }) => ({
        ...summaryOf(db, record),
        via,
        distance: distances.get(covers) ?? 0,
      })),
      record_count: ties.length,
      flows: await notesForCode(snapshot, targets),
      omitted: {
        levels: [...shown.values()].reduce((sum, level) => sum + cut(level), 0),
        tests: cut(tests),
        records: cut(ties),
        possible_callers: cut(possible),
      },
      possible_callers: possible.slice(0, input.limit),
      possible_caller_count: possible.length,
      unread: unreadCode(db, ableToUse(targetFiles)),
    };
  });
}

async function targetsOf(
  workspace: Workspace,
  db: Db,
  { targets, since }: ImpactInput,
): Promise<string[]> {
  const refs = new TypedRefs(db, workspace.repository);
  const typed = targets.map((target) => refs.code(target));
  if (since === undefined) return unique(typed);
  const { changedSince } = await import('../../../refs/moves/code-changes.ts');
  return unique([
    ...typed,
    ...(await changedSince(await workspace.view(fetching(workspace.repository)), since)),
  ]);
}

/** A file depends on what it imports, even where none of its uses is resolved. */
function importersOf(db: Db, paths: string[]): Dependant[] {
  return db.all(
    `SELECT 'file:' || file AS ref, file, min(line) AS line, 1 AS distance
     FROM imports JOIN files f ON f.path = resolved
     WHERE NOT imports.is_test AND f.path IN (SELECT value FROM json_each(?))
     GROUP BY file ORDER BY file`,
    list(paths),
  );
}

interface Reached {
  symbol: SymbolRow;
  distance: number;
}

/** Breadth first. Test files are listed too, since many tests are calls outside any symbol. */
function walk(
  db: Db,
  start: SymbolRow[],
  paths: string[],
): { reached: Reached[]; files: Map<string, number> } {
  const reached = start.map((symbol) => ({ symbol, distance: 0 }));
  const seen = new Set(start.map(({ id }) => id));
  const importers = `SELECT file FROM imports JOIN files f ON f.path = resolved
    WHERE imports.is_test AND f.path IN (SELECT value FROM json_each(?))`;
  const files = new Map(db.column<string>(importers, list(paths)).map((file) => [file, 1]));
  for (let [frontier, distance] = [[...seen], 1]; frontier.length > 0; distance++) {
    // Going from an implementation up to its interface is no step: callers of either are as near.
    const withInterfaces = list([
      ...frontier,
      ...db.column<number>(
        `SELECT caller_id FROM json_each(?) CROSS JOIN call_rows ON callee_id = value
         WHERE connection_type = 'interface'`,
        list(frontier),
      ),
    ]);
    const ids = db.column<number>(
      `SELECT caller_id FROM json_each(?) CROSS JOIN call_rows ON callee_id = value
       WHERE connection_type <> 'interface' AND caller_id IS NOT NULL
       UNION SELECT symbol_id FROM json_each(?) CROSS JOIN symbol_deps ON dep_id = value`,
      withInterfaces,
      withInterfaces,
    );
    const loose = `SELECT DISTINCT f.path FROM json_each(?)
      CROSS JOIN call_rows c ON callee_id = value JOIN files f ON f.id = c.id >> 20
      WHERE caller_id IS NULL AND f.is_test`;
    for (const file of db.column<string>(loose, withInterfaces)) {
      if (!files.has(file)) files.set(file, distance);
    }
    frontier = ids.filter((id) => !seen.has(id));
    for (const id of frontier) seen.add(id);
    const symbols = db.all<SymbolRow>(
      'SELECT s.* FROM json_each(?) CROSS JOIN symbols s ON s.id = value ORDER BY file, line_start',
      list(frontier),
    );
    for (const symbol of symbols) reached.push({ symbol, distance });
  }
  return { reached, files };
}

function testsOf(reached: Reached[], files: Map<string, number>): Impact['tests'] {
  const byFile = groupBy(
    reached.filter(({ symbol }) => symbol.is_test),
    ({ symbol }) => symbol.file,
  );
  return unique([...byFile.keys(), ...files.keys()])
    .map((file) => {
      const own = byFile.get(file) ?? [];
      const distance = Math.min(
        own[0]?.distance ?? Number.POSITIVE_INFINITY,
        files.get(file) ?? Number.POSITIVE_INFINITY,
      );
      return {
        file,
        distance,
        symbols: own
          .map(({ symbol }) => symbol.name)
          .filter((name) => /^(test|benchmark|example|fuzz)/i.test(name))
          .slice(0, 5),
      };
    })
    .sort((a, b) => a.distance - b.distance || compareText(a.file, b.file));
}

export const impact = operation({
  summary: 'Show what depends on some code',
  inputs: {
    targets: optionalArgument(texts('target', 'Paths or symbol names')),
    since: text('rev', 'Take the code that changed since this revision'),
    depth: orElse(count('Distances to list'), 3),
    limit: limit('Entries in each list', 15),
  },
  examples: ['recon impact Store.Open', 'recon impact --since main'],
  run: impactOf,
});
