import { isTestFile, languageOf } from '../../code/languages.ts';
import { unreadLanguageOf } from '../../code/unread-languages.ts';
import { remember, unique } from '../../platform/collections.ts';
import { folderOf } from '../../platform/paths.ts';
import { headsOf } from '../../snapshot/tree/heads.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { filesInScope, isCode, unfocused } from '../model/scope.ts';
import { importGraph } from './import-graph.ts';
import { filesInDoubt } from './unread.ts';

type Graph = Map<string, Set<string>>;

/** Every import between two folders of a circle is a violation, since removing any may be the cure. */
export async function withoutCycles(context: CheckContext): Promise<Found> {
  const { view, check } = context;
  const paths = filesInScope(unfocused(context), isCode);
  const heads = await headsOf(view, paths);
  const apart = new Set<string>();
  for (const path of paths) {
    const isApart = isTestFile(path) ? languageOf(path)?.imports?.isApart : undefined;
    if (heads.get(path)?.isLoose || isApart?.(heads.get(path)?.package ?? '')) apart.add(path);
  }
  const unitOf = (path: string) =>
    check.kind || apart.has(path)
      ? path
      : folderOf(view.homeOf(path)).split('/').slice(0, check.depth).join('/');
  const units = new Map(paths.map((path) => [path, unitOf(path)]));
  const { edges, doubts } = await importGraph(context, paths);
  const imports = [...edges].flatMap(([path, own]) =>
    own.flatMap(({ line, place, files }) => {
      const [from, to] = [unitOf(path), files.map((file) => units.get(file)).find(Boolean)];
      return to && to !== from ? { path, line, place, from, to } : [];
    }),
  );
  const possible = doubts.flatMap(({ gap, perhaps }) => {
    view.facts.budget.spend();
    const targets = unique(
      perhaps.flatMap((place) => view.filesBelow(place).flatMap((path) => units.get(path) ?? [])),
    );
    return targets
      .map((to) => ({ gap, from: unitOf(gap.path), to }))
      .filter(({ from, to }) => from !== to);
  });
  const graph = graphOf(imports);
  const [certain, widest] = [circlesOf(graph), circlesOf(graphOf([...imports, ...possible]))];
  const ways = new Map<string, string[]>();
  const hits = imports
    .filter(({ from, to }) => certain.get(from) === certain.get(to))
    .map(({ path, line, place, from, to }) => {
      view.facts.budget.spend();
      return {
        path,
        line,
        violation: `imports ${place} in a circle`,
        what: place,
        via: [from, ...remember(ways, `${to}\0${from}`, () => shortestWay(graph, to, from))],
      };
    })
    .sort((a, b) => a.via.length - b.via.length);
  const open = possible
    .filter(({ from, to }) => widest.get(from) === widest.get(to))
    .map(({ gap }) => gap);
  const application = paths.filter((path) => !(languageOf(path) ?? unreadLanguageOf(path))?.script);
  return { hits, gaps: [...unique(open), ...(await filesInDoubt(view, application))] };
}

function graphOf(edges: { from: string; to: string }[]): Graph {
  const graph: Graph = new Map();
  for (const { from, to } of edges) {
    remember(graph, from, () => new Set()).add(to);
    remember(graph, to, () => new Set());
  }
  return graph;
}

/** Gives the nodes that reach each other one name (Kosaraju's algorithm, without recursion). */
function circlesOf(graph: Graph): Map<string, string> {
  const [finished, seen] = [[] as string[], new Set<string>()];
  const stack = [{ node: '', rest: graph.keys() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { value: next } = top.rest.next();
    if (next === undefined) finished.push(stack.pop()?.node ?? '');
    else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ node: next, rest: (graph.get(next) ?? new Set()).keys() });
    }
  }
  const reversed = graphOf(
    [...graph].flatMap(([to, all]) => [...all].map((from) => ({ from, to }))),
  );
  const names = new Map<string, string>();
  for (const root of finished.reverse()) {
    const members = new Set(names.has(root) ? [] : [root]);
    for (const node of members) {
      names.set(node, root);
      for (const next of reversed.get(node) ?? []) if (!names.has(next)) members.add(next);
    }
  }
  return names;
}

function shortestWay(graph: Graph, from: string, to: string): string[] {
  const ways = new Map([[from, [from]]]);
  for (const [node, way] of ways) {
    if (node === to) return way;
    for (const next of graph.get(node) ?? []) if (!ways.has(next)) ways.set(next, [...way, next]);
  }
  return [];
}
