import { fetching } from '../../../git/repository.ts';
import {
  compareText,
  flatMapInTurn,
  groupBy,
  mapInTurn,
  unique,
  uniqueBy,
} from '../../../platform/collections.ts';
import { badInput, named } from '../../../platform/errors.ts';
import { splitRef } from '../../../records/refs.ts';
import type { Reached } from '../../../store/code/calls.ts';
import { dependantsOf, possibleCallersOf } from '../../../store/code/calls.ts';
import { importersOf } from '../../../store/code/imports.ts';
import { symbolsUnder } from '../../../store/code/symbols.ts';
import { codeFilesIn, unreadCallers } from '../../../store/code/unread.ts';
import { refsAroundPath, refsAroundSymbol, tiesTo } from '../../../store/queries/governing.ts';
import { summaryOf } from '../../../store/queries/summary.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { count, limit, optionalArgument, orElse, text, texts } from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import { notesForCode } from '../../flows/change-notes.ts';
import { TypedRefs } from '../../typed/typed-refs.ts';

async function targetsOf(
  workspace: Workspace,
  snapshot: Snapshot,
  { targets, since }: { targets: string[]; since?: string },
): Promise<string[]> {
  const refs = new TypedRefs(snapshot, workspace.repository);
  const typed = await mapInTurn(targets, (target) => refs.code(target));
  if (since === undefined) return unique(typed);
  const { changedSince } = await import('../../../refs/moves/code-changes.ts');
  return unique([
    ...typed,
    ...(await changedSince(await workspace.view(fetching(workspace.repository)), since)),
  ]);
}

function testsOf(reached: Reached[], files: Map<string, number>) {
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
  /** What depends on some code, by distance, with the tests that reach it and the records on the way. */
  run(workspace, input) {
    if (input.targets.length === 0 && input.since === undefined)
      throw badInput(`Name a path or a symbol, or give ${named('since')}.`);
    return workspace.read(async (snapshot) => {
      const targets = await targetsOf(workspace, snapshot, input);
      const start = uniqueBy(
        await flatMapInTurn(targets, (ref) => symbolsUnder(snapshot, ref)),
        ({ id }) => id,
      );
      const places = targets.filter((ref) => !ref.startsWith('symbol:')).map(splitRef);
      const paths = places.map(({ target }) => target);
      const { reached, files } = await dependantsOf(snapshot, start, paths);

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
      const importers = (await importersOf(snapshot, paths)).filter(
        ({ file }) => !usingFiles.has(file),
      );
      const code = uniqueBy([...importers, ...users], ({ ref }) => ref);
      const shown = groupBy(
        code.filter(({ distance }) => distance <= input.depth),
        ({ distance }) => distance,
      );
      const tests = testsOf(reached, files);

      const covering = [
        ...places.flatMap(({ type, target }) =>
          refsAroundPath(type, target).map((ref) => ({ ref, distance: 0 })),
        ),
        ...near.flatMap(({ symbol, distance }) =>
          refsAroundSymbol(symbol).map((ref) => ({ ref, distance })),
        ),
      ];
      const distances = new Map(
        uniqueBy(covering, ({ ref }) => ref).map(({ ref, distance }) => [ref, distance]),
      );
      const ties = await tiesTo(snapshot, [...distances.keys()]);
      const cut = (items: unknown[]) => Math.max(0, items.length - input.limit);
      const own = new Set(start.map(({ ref }) => `symbol:${ref}`));
      const possible = (await possibleCallersOf(snapshot, start)).filter(
        ({ ref }) => !own.has(ref ?? ''),
      );
      const targetFiles = [
        ...start.map(({ file }) => file),
        ...(await codeFilesIn(snapshot, paths)),
      ];
      return {
        targets,
        /** `limit` bounds each list; the counts are whole. */
        levels: [...shown].map(([distance, level]) => ({
          distance,
          count: level.length,
          symbols: level.slice(0, input.limit),
        })),
        dependants: code.length,
        /** Dependants that lie beyond the depth asked for. */
        further: code.filter(({ distance }) => distance > input.depth).length,
        tests: tests.slice(0, input.limit),
        test_files: tests.length,
        records: await mapInTurn(ties.slice(0, input.limit), async ({ record, via, covers }) => ({
          ...(await summaryOf(snapshot, record)),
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
        /** Calls of the targets' names that are not resolved. What depends on them is not counted. */
        possible_callers: possible.slice(0, input.limit),
        possible_caller_count: possible.length,
        /** Code that was not read, and may depend on the targets. */
        unread: await unreadCallers(snapshot, targetFiles),
      };
    });
  },
});
