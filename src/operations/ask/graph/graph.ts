import { groupBy, remember, unique } from '../../../platform/collections.ts';
import { TWO_WAY } from '../../../records/edges.ts';
import { describeCheck } from '../../../records/evidence.ts';
import { findKind } from '../../../records/kinds.ts';
import { splitRef } from '../../../records/refs.ts';
import type { Db } from '../../../sqlite/sqlite.ts';
import { moduleFinder } from '../../../store/queries/governing.ts';
import { readShared } from '../../../workspace/read-variant.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { choice, count, flag, optionalArgument, orElse, text } from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import { TypedRefs } from '../../typed/typed-refs.ts';
import { shownRecord } from '../show.ts';
import { componentsIn } from './components.ts';
import type { Site } from './site.ts';

export interface GraphNode {
  id: string;
  /** A kind of record, or the type of a ref. */
  kind: string;
  label: string;
  /** A record's standing, or a ref's state. */
  status: string;
  broken: boolean;
  /** The folder that it is in or about, or `''`. */
  module: string;
  text?: string;
  evidence?: { text: string; state: string | null }[];
}

export interface GraphEdge {
  from: string;
  to: string;
  relation: string;
  broken: boolean;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** For the format `html`. */
  site?: Site;
}

/** The whole graph, or what lies within `depth` edges of a ref. Thoughts appear only around one. */
function recordGraph(
  workspace: Workspace,
  db: Db,
  input: { ref: string | undefined; depth: number },
): Graph {
  const rows = db.all<Omit<GraphEdge, 'broken'> & { state: string }>(
    `SELECT owner AS "from", target AS "to", role AS relation, iif(state = 'missing' AND source = 'declared' AND owner LIKE '%/%', 'idle', state) AS state FROM mentions JOIN ref_states USING (ref) WHERE role <> 'check'
     UNION ALL SELECT ref, target, relation, 'resolved' FROM edges JOIN records ON kind = from_type AND number = from_id
     WHERE derived AND source = 'cited' ORDER BY 1, 3, 2`,
  );
  const states = new Map(rows.map(({ to, state }) => [to, state]));
  const seen = new Set<string>();
  const all = rows
    .filter(
      ({ from, to, relation }) =>
        seen.add(`${from} ${relation} ${to}`) &&
        !(TWO_WAY.includes(relation) && seen.has(`${to} ${relation} ${from}`)),
    )
    .map(({ state, ...edge }) => ({ ...edge, broken: isBroken(state) }));
  const ids =
    input.ref === undefined
      ? everything(db, all)
      : around(new TypedRefs(db, workspace.repository).any(input.ref), all, input.depth);
  const edges = all.filter(({ from, to }) => ids.has(from) && ids.has(to));
  const outgoing = groupBy(edges, ({ from }) => from);
  const moduleOf = moduleFinder(db);

  const nodes = [...ids].sort().map((id) => {
    const isRecord = db.value('SELECT 1 FROM records WHERE ref = ?', id);
    if (!isRecord) return { ...refNode(id, states.get(id)), module: moduleOf(id) ?? '' };
    const targets = outgoing.get(id)?.map(({ to }) => to) ?? [];
    const packages = targets.filter((to) => to.startsWith('package:'));
    const module = [...packages, ...targets].map(moduleOf).find(Boolean) ?? '';
    return { ...recordNode(db, id), module };
  });
  const parts = nodes.map((node) => componentGraph(db, node));
  return {
    nodes: [...nodes, ...parts.flatMap((part) => part.nodes)],
    edges: [...edges, ...parts.flatMap((part) => part.edges)],
  };
}

/** An import that breaks the rule is a broken edge. */
function componentGraph(db: Db, { id, module, evidence }: GraphNode): Graph {
  const components = evidence?.length ? componentsIn(db, id) : [];
  const idOf = (name: string) => `component:${id}/${name}`;
  const edges = components.flatMap(({ name, uses, strays }) => [
    { from: id, to: idOf(name), relation: 'has', broken: false },
    ...uses.map((other) => ({
      from: idOf(name),
      to: idOf(other),
      relation: 'uses',
      broken: false,
    })),
    ...strays.map(([other]) => ({
      from: idOf(name),
      to: idOf(other),
      relation: 'imports',
      broken: true,
    })),
  ]);
  const nodes = unique(edges.map(({ to }) => to)).map((to) => ({
    id: to,
    kind: 'component',
    label: to.slice(idOf('').length),
    status: 'resolved',
    broken: false,
    module,
  }));
  return { nodes, edges };
}

function isBroken(state: string): boolean {
  return state === 'missing' || state === 'ambiguous';
}

function refNode(id: string, status = 'resolved'): Omit<GraphNode, 'module'> {
  const { type, target } = splitRef(id);
  const separator = { symbol: ':', file: '/' }[type];
  const label = separator ? target.slice(target.lastIndexOf(separator) + 1) : target;
  return { id, kind: type, label, status, broken: isBroken(status) };
}

function recordNode(db: Db, id: string): Omit<GraphNode, 'module'> {
  const record = shownRecord(db, id);
  return {
    id,
    kind: record.kind,
    label: record.title,
    status: record.superseded ? 'superseded' : record.status || 'active',
    broken: record.failing_evidence.length > 0,
    text: record.reasoning,
    evidence: record.evidence.map(({ summary, check, state, message }) => ({
      state,
      text: [summary, check && describeCheck(check), message].filter(Boolean).join(': '),
    })),
  };
}

function everything(db: Db, edges: GraphEdge[]): Set<string> {
  const isLoud = (id: string) => !findKind(splitRef(id).type)?.quiet;
  const records = new Set(db.column<string>('SELECT ref FROM records').filter(isLoud));
  return new Set([
    ...records,
    ...edges.filter(({ from, to }) => records.has(from) && isLoud(to)).map(({ to }) => to),
  ]);
}

function around(start: string, edges: GraphEdge[], depth: number): Set<string> {
  const neighbours = new Map<string, string[]>();
  for (const { from, to } of edges) {
    remember(neighbours, from, () => []).push(to);
    remember(neighbours, to, () => []).push(from);
  }
  const distances = new Map([[start, 0]]);
  for (const [id, distance] of distances) {
    for (const next of distance < depth ? (neighbours.get(id) ?? []) : []) {
      if (!distances.has(next)) distances.set(next, distance + 1);
    }
  }
  return new Set(distances.keys());
}

export const graph = operation({
  summary: 'Draw the records and their edges',
  inputs: {
    ref: optionalArgument(text('ref', 'Draw only what is around this')),
    format: orElse(
      choice('format', 'What to print', ['mermaid', 'dot', 'json', 'html']),
      'mermaid',
    ),
    depth: orElse(count('With a ref: edges to follow from it', 0), 2),
    flows: flag('Add the pathways'),
  },
  examples: ['recon graph --format html > recon.html', 'recon graph decision:2 --depth 1'],
  run: (workspace, input) =>
    readShared(workspace, async (db, snapshot): Promise<Graph> => {
      await snapshot.judge();
      const own = recordGraph(workspace, db, input);
      const drawn = input.flows
        ? await (await import('./pathways.ts')).addPathways(snapshot, own)
        : own;
      if (input.format !== 'html') return drawn;
      const { siteOf } = await import('./site.ts');
      return {
        ...drawn,
        site: await siteOf(
          workspace,
          snapshot,
          own.nodes.map(({ id }) => id),
          input.flows,
        ),
      };
    }),
});
