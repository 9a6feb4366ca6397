import { implementationsAmong } from '../../calls/method-sets.ts';
import { locatorOf, type Node, nodesOf, registeredBy } from '../../flows/nodes.ts';
import type { Way, Ways } from '../../flows/pathways.ts';
import type { Survey } from '../../flows/survey.ts';
import { remember, uniqueBy } from '../../platform/collections.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { storedParts } from './scan-program.ts';

/** The call graph, with every node that an entry point may reach. */
export function graphOf(
  db: Db,
  { marks, entries, connections, outcomes }: Survey,
): Map<Node, Ways> {
  const locate = locatorOf(marks);
  // Registering a handler does not run it.
  const registered = new Set(
    marks.flatMap((mark) => registeredBy(mark).map(({ symbol }) => `${mark.file} ${symbol}`)),
  );
  const found = new Map<Node, { line: number; link: Way }[]>();
  const add = (from: Node, line: number, link: Way) =>
    remember(found, from, () => []).push({ line, link });
  for (const [file, edges] of storedParts(db, 'edges')) {
    for (const [symbol, line, to, type] of edges) {
      if (type === 'handler' && registered.has(`${file} ${to}`)) continue;
      add(locate({ file, line, symbol }), line, [to, type, '']);
    }
  }
  // A method of a Go interface leads to each method that may run for it.
  const methodSets = storedParts(db, 'methodSets').flatMap(([, sets]) => sets);
  for (const [from, to] of implementationsAmong(methodSets)) add(from, 0, [to, 'interface', '']);
  for (const { from, line, to, type, key } of connections) {
    if (type === 'middleware') add(from, 0, [to, type, '']);
    else add(from, line, [to, type, key]);
  }

  const graph = new Map<Node, Ways>();
  const waysOf = (node: Node) => remember(graph, node, (): Ways => [[], []]);
  for (const [from, all] of found) {
    const first = uniqueBy(
      all.sort((a, b) => a.line - b.line),
      ({ link: [to] }) => to,
    );
    found.set(from, first);
    for (const { link } of first) {
      waysOf(from)[0].push(link);
      waysOf(link[0]);
    }
  }
  for (const { node, id, line, returned } of outcomes) {
    const before = found.get(node)?.filter((link) => returned || link.line <= line);
    waysOf(node)[1].push([id, before?.length ?? 0]);
  }
  for (const node of nodesOf(entries.flatMap(({ handlers }) => handlers))) waysOf(node);
  return graph;
}
