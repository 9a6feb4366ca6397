import { badInput, named } from '../../platform/errors.ts';
import { RELATIONS } from '../../records/edges.ts';
import type { EdgeFilter } from '../../store/queries/edges.ts';
import { type EdgeView, edgesMatching } from '../../store/queries/edges.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { oneOf } from '../contract/check-input.ts';
import { DRY_RUN, flag, limit, optionalArgument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { knownRelation } from './edge-targets.ts';

export const edges = operation({
  summary: 'List, create or delete edges',
  inputs: {
    number: optionalArgument(text('ref', 'With --delete: the number of the edge')),
    list: flag('List edges (the default)'),
    from: text('ref', 'The record that they start from'),
    to: text('ref', 'What they point at'),
    relation: text('name', RELATIONS.join(', ')),
    unresolved: flag('Only those whose target is not resolved'),
    limit: limit('Edges to show as text', 200),
    create: flag('Add the edge that --from, --relation and --to name'),
    confidence: text('level', 'With --create: high (default), medium or low'),
    delete: flag('Delete the edge with this number, or the one that those three name'),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon edges --from decision:2',
    'recon edges --create --from decision:2 --relation affects --to internal/cli',
    'recon edges --delete 7',
  ],
  async run(workspace, input) {
    const mode = oneOf(input, 'list', 'create', 'delete') ?? 'list';
    if (input.number !== undefined && mode !== 'delete')
      throw badInput(`An edge's number goes with ${named('delete')}.`);
    if (mode === 'list') return { edges: await listEdges(workspace, input) };
    const { createEdge, deleteEdge } = await import('./edge-changes.ts');
    return (mode === 'create' ? createEdge : deleteEdge)(workspace, input);
  },
});

function listEdges(workspace: Workspace, filter: EdgeFilter): Promise<EdgeView[]> {
  return workspace.read(async (snapshot) => {
    const refs = new TypedRefs(snapshot, workspace.repository);
    const { from, to, relation, unresolved } = filter;
    const isInUse =
      relation === undefined || (await edgesMatching(snapshot, { relation })).length > 0;
    return edgesMatching(snapshot, {
      from: from === undefined ? undefined : refs.record(from),
      leadsTo: to === undefined ? undefined : await refs.any(to),
      relation: isInUse ? relation : knownRelation(relation),
      unresolved,
    });
  });
}
