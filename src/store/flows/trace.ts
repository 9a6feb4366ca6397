import { namesFailure } from '../../flows/failure.ts';
import { type Node, nameOfNode, nodesOf } from '../../flows/nodes.ts';
import type { Route, Way, Ways } from '../../flows/pathways.ts';

import { unique } from '../../platform/collections.ts';
import { writeMetadata } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { graphOf } from './graph.ts';
import { storedSurvey } from './stored.ts';

interface TraceRow {
  entry_point_id: string;
  handlers: string;
  reached: string;
}

/** Traces each new entry point, and an old one again if a function that it reaches now calls something else. */
export function updateTraces(db: Db): void {
  const survey = storedSurvey(db);
  const graph = graphOf(db, survey);
  const { ids, changed } = storeGraph(db, graph);
  const starts = new Map(survey.entries.map(({ id, handlers }) => [id, unique(nodesOf(handlers))]));
  for (const row of db.all<TraceRow>('SELECT entry_point_id, handlers, reached FROM flow_traces')) {
    const holds =
      row.handlers === JSON.stringify(starts.get(row.entry_point_id)) &&
      !(JSON.parse(row.reached) as number[]).some((id) => changed.has(id));
    if (holds) starts.delete(row.entry_point_id);
    else db.run('DELETE FROM flow_traces WHERE entry_point_id = ?', row.entry_point_id);
  }
  for (const [id, handlers] of starts) {
    const { routes, reached } = traceFrom(graph, handlers);
    const lists = [handlers, routes, reached.map((node) => ids.get(node))];
    db.insertAll('flow_traces', [[id, ...lists.map((list) => JSON.stringify(list))]]);
  }
  writeMetadata(db, 'entry_points_traced', `${starts.size}`);
}

/** Returns each node's id, and the ids of the nodes that are not as they were stored. */
function storeGraph(db: Db, graph: Map<Node, Ways>) {
  const ids = new Map<Node, number>();
  const changed = new Set<number>();
  const rows = db.all<{ id: number; node: Node; ways: string }>(
    'SELECT * FROM flow_nodes ORDER BY id',
  );
  for (const { id, node, ways } of rows) {
    if (ways === JSON.stringify(graph.get(node))) ids.set(node, id);
    else changed.add(id);
  }
  for (const id of changed) db.run('DELETE FROM flow_nodes WHERE id = ?', id);
  let last = rows.at(-1)?.id ?? 0;
  const added = [...graph].filter(([node]) => !ids.has(node));
  for (const [node] of added) ids.set(node, ++last);
  db.insertAll(
    'flow_nodes',
    added.map(([node, ways]) => [ids.get(node) ?? 0, node, JSON.stringify(ways)]),
  );
  return { ids, changed };
}

/** Finds the shortest route to each outcome. A route through middleware or an error helper is the last resort. */
function traceFrom(graph: Map<Node, Ways>, handlers: Node[]) {
  const arrivals = new Map<Node, { link: Way; from?: Node }>(
    handlers.map((node) => [node, { link: [node, 'entry', ''] }]),
  );
  const stepsTo = (last: Node) => {
    const steps: Way[] = [];
    for (let at = arrivals.get(last); at; at = arrivals.get(at.from ?? '')) steps.push(at.link);
    return steps.reverse();
  };
  const routes: Route[] = [];
  const later: { link: Way; from: Node }[] = [];
  const queue = [...handlers];
  const arrive = (arrival: { link: Way; from: Node }) => {
    if (arrivals.has(arrival.link[0])) return;
    arrivals.set(arrival.link[0], arrival);
    queue.push(arrival.link[0]);
  };
  // An array's iterator also visits what is added meanwhile, which makes this breadth first.
  for (const [at, from] of queue.entries()) {
    const [links = [], outcomes = []] = graph.get(from) ?? [];
    for (const link of links) {
      if (link[1] === 'middleware' || namesFailure(nameOfNode(link[0]))) later.push({ link, from });
      else arrive({ link, from });
    }
    for (const [outcome] of outcomes) routes.push([outcome, stepsTo(from)]);
    if (at === queue.length - 1) for (const arrival of later.splice(0)) arrive(arrival);
  }
  return { routes, reached: [...arrivals.keys()] };
}
