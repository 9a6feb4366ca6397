import { locatorOf, type Node, nodesOf, registeredBy } from '../../analysis/flows/nodes.ts';
import type { Way, Ways } from '../../analysis/flows/pathways.ts';
import type { Survey } from '../../analysis/flows/survey.ts';
import type { Db } from '../../db/sqlite.ts';
import { compareText, remember, uniqueBy } from '../../platform/collections.ts';
import { storedEdges, storedImplementations } from './scan-program.ts';

/** Has every node that an entry point may reach. */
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
  for (const [file, edges] of storedEdges(db)) {
    for (const [symbol, line, to, type] of edges) {
      if (type === 'handler' && registered.has(`${file} ${to}`)) continue;
      add(locate({ file, line, symbol }), line, [to, type, '']);
    }
  }
  for (const [from, to] of storedImplementations(db)) add(from, 0, [to, 'interface', '']);
  for (const { from, line, to, type, key } of connections) {
    add(from, line, [to, type, type === 'middleware' ? '' : key]);
  }

  const graph = new Map<Node, Ways>();
  const waysOf = (node: Node) => remember(graph, node, (): Ways => [[], []]);
  for (const [from, all] of found) {
    all.sort((a, b) => a.line - b.line || compareText(a.link[0], b.link[0]));
    for (const { link } of uniqueBy(all, ({ link: [to] }) => to)) {
      waysOf(from)[0].push(link);
      waysOf(link[0]);
    }
  }
  for (const { node, id } of outcomes) waysOf(node)[1].push(id);
  for (const node of nodesOf(entries.flatMap(({ handlers }) => handlers))) waysOf(node);
  return graph;
}
