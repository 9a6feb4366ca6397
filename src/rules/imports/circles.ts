/** Circles and ways in a directed graph. */
import { remember } from '../../platform/collections.ts';

type Graph = Map<string, Set<string>>;

interface Arrow {
  from: string;
  to: string;
}

export function inCircles<T extends Arrow>(arrows: T[]): Set<T> {
  const circles = circlesOf(graphOf(arrows));
  return new Set(arrows.filter(({ from, to }) => circles.get(from) === circles.get(to)));
}

export function graphOf(arrows: Arrow[]): Graph {
  const graph: Graph = new Map();
  for (const { from, to } of arrows) {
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

export function shortestWay(graph: Graph, from: string, to: string): string[] {
  const ways = new Map([[from, [from]]]);
  for (const [node, way] of ways) {
    if (node === to) return way;
    for (const next of graph.get(node) ?? []) if (!ways.has(next)) ways.set(next, [...way, next]);
  }
  return [];
}
