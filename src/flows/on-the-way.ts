import { namesFailure } from './failure.ts';
import { type Node, nameOfNode } from './nodes.ts';
import type { Way, Ways } from './pathways.ts';

const DEPTH = 3;
const MOST = 40;
/** A function with this many callers is a common helper, so the calls inside it are not listed. */
const WIDELY = 5;

/** A call that is made before the route goes on, with the number of the step that makes it. */
export type Aside = [way: Way, step: number];

/** Tells what runs on the way along a route without leading to its outcome: validation, checks and lookups. */
export function asidesFinder(graph: Map<Node, Ways>): (route: Way[], outcome: string) => Aside[] {
  const callers = new Map<Node, number>();
  for (const [links] of graph.values())
    for (const [to] of links) callers.set(to, (callers.get(to) ?? 0) + 1);
  const linksOf = (node: Node) => graph.get(node)?.[0] ?? [];

  return (route, outcome) => {
    const seen = new Set(route.map(([node]) => node));
    const isNew = ([to]: Way) => !namesFailure(nameOfNode(to)) && !seen.has(to) && seen.add(to);
    let level = route.flatMap(([node], at): Aside[] => {
      const [next, via] = route[at + 1] ?? [];
      // Other implementations run instead of this one.
      if (via === 'interface' || via === 'dispatch') return [];
      const before = next
        ? linksOf(node).findIndex(([to]) => to === next)
        : graph.get(node)?.[1].find(([id]) => id === outcome)?.[1];
      return linksOf(node)
        .slice(0, before)
        .filter(isNew)
        .map((way) => [way, at + 1]);
    });
    const all = [...level];
    for (let depth = 1; depth < DEPTH && all.length < MOST; depth++) {
      level = level
        .filter(([[node]]) => (callers.get(node) ?? 0) < WIDELY)
        .flatMap(([[node], step]) =>
          linksOf(node)
            .filter(isNew)
            .map((way): Aside => [way, step]),
        );
      all.push(...level.slice(0, MOST - all.length));
    }
    return all;
  };
}
