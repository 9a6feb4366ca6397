import { folderOf } from '../../../platform/paths.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';
import type { Graph } from './graph.ts';

/** Each entry point becomes a card, with an edge to each of its outcomes. */
export async function addPathways(snapshot: Snapshot, { nodes, edges }: Graph): Promise<Graph> {
  const { pathways } = await snapshot.flows();
  const all = new Map(nodes.map((node) => [node.id, node]));
  for (const { entry, outcome, steps } of pathways) {
    const route = `${steps.map(({ name }) => name).join(' → ')} → ${outcome.label}`;
    const text = [all.get(entry.ref)?.text, route].filter(Boolean).join('\n');
    all.set(entry.ref, {
      id: entry.ref,
      kind: 'entry',
      label: entry.label,
      status: 'active',
      broken: false,
      module: folderOf(entry.file),
      text,
    });
    all.set(outcome.id, {
      id: outcome.id,
      kind: 'outcome',
      label: outcome.label,
      status: 'resolved',
      broken: false,
      module: folderOf(outcome.file),
    });
  }
  return {
    nodes: [...all.values()],
    edges: [
      ...edges,
      ...pathways.map(({ entry, outcome }) => ({
        from: entry.ref,
        to: outcome.id,
        relation: 'reaches',
        broken: false,
      })),
    ],
  };
}
