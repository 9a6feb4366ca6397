/** Imports of what is forbidden through other files. */
import { compareText, groupBy, remember, unique, uniqueBy } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import type { Budget } from '../../snapshot/facts/budget.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { familyAt } from '../../snapshot/tree/sources.ts';
import type { CheckContext, Found, Violation } from '../model/check-type.ts';
import { isCode } from '../model/scope.ts';
import { modulesAt } from '../model/spelling.ts';
import { type ImportGraph, importGraph } from './import-graph.ts';

/** Finds what some files import by themselves. */
type Direct = (paths: string[]) => Promise<Found>;

/** With `changed`, every way that is asked for passes through one of those files. */
export async function importsThroughOthers(
  context: CheckContext,
  scope: string[],
  direct: Direct,
  changed?: string[],
): Promise<Found> {
  const { view, check } = context;
  const reachedFrom = async (paths: string[]) => {
    const readable = paths.filter((path) => familyAt(view, path));
    const graph = await importGraph(context, readable, 'edges');
    const { hits, gaps } = await direct(unique([...graph.edges.keys(), ...paths]));
    return { graph, hits, gaps: [...gaps, ...(await doubtsThatMatter(context, graph, direct))] };
  };
  const near = changed && (await reachedFrom(changed));
  if (near?.hits.length === 0 && near.gaps.every(({ path }) => path === '')) return near;
  const { graph, hits, gaps } = await reachedFrom(scope);
  const guarded = modulesAt(check, 'path').filter((module) => view.filesBelow(module).length > 0);
  const outside = scope.filter((path) => !guarded.some((module) => isWithin(path, module)));
  const starts = outside.some(isCode) ? outside : scope;
  return { hits: throughOthers(graph, starts, hits, view.facts.budget), gaps };
}

/** An import that cannot be followed is harmless if none of the files that it may mean leads to what is forbidden. */
async function doubtsThatMatter(
  context: CheckContext,
  { doubts }: ImportGraph,
  direct: Direct,
): Promise<Gap[]> {
  const starts = unique(doubts.flatMap(({ files = [] }) => files));
  const further = await importGraph(context, starts, 'doubts');
  const { hits, gaps } = await direct([...further.edges.keys()]);
  const importers = importersIn(further.edges);
  for (const { gap, files = [] } of further.doubts)
    for (const file of files) remember(importers, file, () => []).push(gap.path);
  const open = further.doubts.flatMap(({ gap, files }) => (files ? [] : gap));
  const leading = new Set([...hits, ...gaps, ...open].map(({ path }) => path));
  for (const path of leading)
    for (const importer of importers.get(path) ?? []) leading.add(importer);
  return doubts.flatMap(({ gap, files }) =>
    files?.every((file) => !leading.has(file)) ? [] : gap,
  );
}

function importersIn(edges: ImportGraph['edges']): Map<string, string[]> {
  const importers = new Map<string, string[]>();
  for (const [path, own] of edges)
    for (const file of unique(own.flatMap(({ files }) => files)))
      remember(importers, file, () => []).push(path);
  return importers;
}

/**
 * The hits in `starts`, and one for each of their other imports and each forbidden thing that it
 * leads to, with the shortest way.
 */
export function throughOthers(
  { edges }: ImportGraph,
  starts: string[],
  direct: Violation[],
  budget: Budget,
): Violation[] {
  const importers = importersIn(edges);
  const wanted = new Set(starts);
  const found = direct.filter(({ path }) => wanted.has(path));
  const directLines = new Set(found.map(({ path, line }) => `${path}:${line}`));
  for (const [what, same] of groupBy(direct, (hit) => hit.what)) {
    budget.spend();
    const last = new Map(same.toReversed().map((hit) => [hit.path, hit]));
    const next = new Map<string, string | undefined>(
      [...last.keys()].map((path) => [path, undefined]),
    );
    for (const path of next.keys())
      for (const importer of importers.get(path) ?? [])
        if (!next.has(importer)) next.set(importer, path);
    const wayFrom = (path: string) => {
      const way = [path];
      for (let step = next.get(path); step !== undefined; step = next.get(step)) way.push(step);
      return way;
    };
    for (const path of starts.filter((one) => next.has(one))) {
      const indirect = (edges.get(path) ?? []).flatMap(({ line, files }): Violation[] => {
        const way = files
          .filter((file) => next.has(file))
          .map(wayFrom)
          .find((one) => !one.includes(path));
        const end = last.get(way?.at(-1) ?? '');
        if (!way || !end || directLines.has(`${path}:${line}`)) return [];
        return [
          {
            path,
            line,
            what,
            violation: `${end.violation} through other files`,
            via: [path, ...way.slice(0, -1), `${end.path}:${end.line}`],
          },
        ];
      });
      found.push(...uniqueBy(indirect, ({ line }) => line));
    }
  }
  return found.sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
}
