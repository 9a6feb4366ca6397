import { badInput, named, ReconError } from '../../platform/errors.ts';
import { CONFIDENCES } from '../../records/edges.ts';
import { kindNamed } from '../../records/kinds.ts';
import { splitRef } from '../../records/refs.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { type EdgeView, edgesWhere } from '../../store/queries/edges.ts';
import { readWritten } from '../../workspace/read-variant.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planEdits, type Written } from '../../workspace/write.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { addManualEdge, pathOfRecord, removeEdges } from './edge-edits.ts';
import { heldTarget, knownRelation } from './edge-targets.ts';

export interface EdgeChange extends Written {
  action: 'created' | 'deleted' | 'unchanged';
  edge: EdgeView;
}

export interface EdgeFilter {
  from?: string;
  to?: string;
  relation?: string;
  unresolved?: boolean;
}

function allThree({ from, to, relation }: EdgeFilter) {
  if (from === undefined || to === undefined || relation === undefined) {
    throw badInput(`Name the edge with ${named('from')}, ${named('relation')} and ${named('to')}.`);
  }
  return { from, to, relation };
}

function edgeBetween(db: Db, from: string, relation: string, to: string): EdgeView {
  const [edge] = edgesWhere(
    db,
    'r.ref = ? AND e.relation = ? AND e.target = ?',
    from,
    relation,
    to,
  );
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
  const plan = await planEdits(workspace, (edits, db) => {
    const refs = new TypedRefs(db, workspace.repository);
    const [from, to] = [refs.record(typed.from), refs.any(typed.to)];
    if (!kindNamed(splitRef(from).type).fields.edges) {
      throw badInput(`An edge cannot start from a ${splitRef(from).type}.`);
    }
    addManualEdge(db, from, edits.open(pathOfRecord(db, from) ?? ''), {
      relation,
      to,
      confidence,
    });
    return { from, to, warnings: refs.remarks };
  });
  const written = await applyEdits(workspace, plan, 'adding an edge');
  const { from, to, warnings } = plan.value;
  return readWritten(workspace, plan, async (db) => {
    return {
      action: plan.files.length > 0 ? 'created' : 'unchanged',
      edge: edgeBetween(db, from, relation, to),
      ...written,
      warnings: [...warnings, ...written.warnings],
    };
  });
}

export async function deleteEdge(
  workspace: Workspace,
  input: EdgeFilter & { number?: string },
): Promise<EdgeChange> {
  const find = (db: Db): EdgeView => {
    if (input.number === undefined) {
      const refs = new TypedRefs(db, workspace.repository);
      const typed = allThree(input);
      const from = refs.record(typed.from);
      return edgeBetween(db, from, typed.relation, heldTarget(db, refs, from, typed.to));
    }
    const [edge] = edgesWhere(db, 'e.id = ?', input.number.replace(/^#/, ''));
    if (!edge) {
      throw new ReconError(
        'not_found',
        `There is no edge #${input.number}. \`recon edges --list\` shows their numbers.`,
      );
    }
    return edge;
  };
  const plan = await planEdits(workspace, async (edits, db) => {
    const edge = find(db);
    removeEdges(db, edits, edge.from.ref, edge.to.ref, edge.relation);
    return edge;
  });
  return {
    action: 'deleted',
    edge: plan.value,
    ...(await applyEdits(workspace, plan, 'deleting an edge')),
  };
}
