import { groupBy, mapInTurn, remember, unique } from '../../../platform/collections.ts';
import { TWO_WAY } from '../../../records/edges.ts';
import { describeCheck } from '../../../records/evidence.ts';
import { findKind } from '../../../records/kinds.ts';
import { splitRef } from '../../../records/refs.ts';
import { allLinks } from '../../../store/queries/edges.ts';
import { moduleFinder } from '../../../store/queries/governing.ts';
import { allRecordRefs, pathOfRecord } from '../../../store/queries/records.ts';
import { readShared } from '../../../workspace/read-variant.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';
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
async function recordGraph(
  workspace: Workspace,
  snapshot: Snapshot,
  input: { ref: string | undefined; depth: number },
): Promise<Graph> {
  const rows = await allLinks(snapshot);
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
      ? everything(snapshot, all)
      : around(
          await new TypedRefs(snapshot, workspace.repository).any(input.ref),
          all,
          input.depth,
        );
  const edges = all.filter(({ from, to }) => ids.has(from) && ids.has(to));
  const outgoing = groupBy(edges, ({ from }) => from);
  const moduleOf = await moduleFinder(snapshot);

  const nodes = await mapInTurn([...ids].sort(), async (id) => {
    if (!pathOfRecord(snapshot, id))
      return { ...refNode(id, states.get(id)), module: moduleOf(id) ?? '' };
    const targets = outgoing.get(id)?.map(({ to }) => to) ?? [];
    const packages = targets.filter((to) => to.startsWith('package:'));
    const module = [...packages, ...targets].map(moduleOf).find(Boolean) ?? '';
    return { ...(await recordNode(snapshot, id)), module };
  });
  const parts = await mapInTurn(nodes, (node) => componentGraph(snapshot, node));
  return {
    nodes: [...nodes, ...parts.flatMap((part) => part.nodes)],
    edges: [...edges, ...parts.flatMap((part) => part.edges)],
  };
}

/** An import that breaks the rule is a broken edge. */
async function componentGraph(
  snapshot: Snapshot,
  { id, module, evidence }: GraphNode,
): Promise<Graph> {
  const components = evidence?.length ? await componentsIn(snapshot, id) : [];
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

async function recordNode(snapshot: Snapshot, id: string): Promise<Omit<GraphNode, 'module'>> {
  const record = await shownRecord(snapshot, id);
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

function everything(snapshot: Snapshot, edges: GraphEdge[]): Set<string> {
  const isLoud = (id: string) => !findKind(splitRef(id).type)?.quiet;
  const records = new Set(allRecordRefs(snapshot).filter(isLoud));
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
    readShared(workspace, async (snapshot): Promise<Graph> => {
      await snapshot.judge();
      const own = await recordGraph(workspace, snapshot, input);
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
