import { badInput, named, ReconError } from '../../platform/errors.ts';
import { CONFIDENCES } from '../../records/edges.ts';
import { kindNamed } from '../../records/kinds.ts';
import { splitRef } from '../../records/refs.ts';
import type { EdgeFilter } from '../../store/queries/edges.ts';
import { type EdgeView, edgesMatching } from '../../store/queries/edges.ts';
import { pathOfRecord } from '../../store/queries/records.ts';
import { readWritten } from '../../workspace/read-variant.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planEdits, type Written } from '../../workspace/write.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { addManualEdge, removeEdges } from './edge-edits.ts';
import { heldTarget, knownRelation } from './edge-targets.ts';

export interface EdgeChange extends Written {
  action: 'created' | 'deleted' | 'unchanged';
  edge: EdgeView;
}

function allThree({ from, to, relation }: EdgeFilter) {
  if (from === undefined || to === undefined || relation === undefined) {
    throw badInput(`Name the edge with ${named('from')}, ${named('relation')} and ${named('to')}.`);
  }
  return { from, to, relation };
}

async function edgeBetween(
  snapshot: Snapshot,
  from: string,
  relation: string,
  to: string,
): Promise<EdgeView> {
  const [edge] = await edgesMatching(snapshot, { from, relation, to });
  if (edge) return edge;
  throw new ReconError(
    'not_found',
    `${from} has no ${relation} edge to ${to}. See \`recon edges --from ${from}\`.`,
  );
}

export async function createEdge(
  workspace: Workspace,
  input: EdgeFilter & { confidence?: string },
): Promise<EdgeChange> {
  const typed = allThree(input);
  const relation = knownRelation(typed.relation);
  const confidence = input.confidence?.toLowerCase();
  if (confidence !== undefined && !CONFIDENCES.some((known) => known === confidence)) {
    throw badInput(`The confidence must be one of ${CONFIDENCES.join(', ')}.`);
  }
  const plan = await planEdits(workspace, async (edits, snapshot) => {
    const refs = new TypedRefs(snapshot, workspace.repository);
    const [from, to] = [refs.record(typed.from), await refs.any(typed.to)];
    if (!kindNamed(splitRef(from).type).fields.edges) {
      throw badInput(`An edge cannot start from a ${splitRef(from).type}.`);
    }
    addManualEdge(snapshot, from, edits.open(pathOfRecord(snapshot, from) ?? ''), {
      relation,
      to,
      confidence,
    });
    return { from, to, warnings: refs.remarks };
  });
  const written = await applyEdits(workspace, plan, 'adding an edge');
  const { from, to, warnings } = plan.value;
  return readWritten(workspace, plan, async (snapshot) => ({
    action: plan.files.length > 0 ? 'created' : 'unchanged',
    edge: await edgeBetween(snapshot, from, relation, to),
    ...written,
    warnings: [...warnings, ...written.warnings],
  }));
}

export async function deleteEdge(
  workspace: Workspace,
  input: EdgeFilter & { number?: string },
): Promise<EdgeChange> {
  const find = async (snapshot: Snapshot): Promise<EdgeView> => {
    if (input.number === undefined) {
      const refs = new TypedRefs(snapshot, workspace.repository);
      const typed = allThree(input);
      const from = refs.record(typed.from);
      return edgeBetween(
        snapshot,
        from,
        typed.relation,
        await heldTarget(snapshot, refs, from, typed.to),
      );
    }
    const [edge] = await edgesMatching(snapshot, { number: input.number.replace(/^#/, '') });
    if (!edge) {
      throw new ReconError(
        'not_found',
        `There is no edge #${input.number}. \`recon edges --list\` shows their numbers.`,
      );
    }
    return edge;
  };
  const plan = await planEdits(workspace, async (edits, snapshot) => {
    const edge = await find(snapshot);
    await removeEdges(snapshot, edits, edge.from.ref, edge.to.ref, edge.relation);
    return edge;
  });
  return {
    action: 'deleted',
    edge: plan.value,
    ...(await applyEdits(workspace, plan, 'deleting an edge')),
  };
}
