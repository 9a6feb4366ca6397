import type { Kind } from '../../records/kinds.ts';
import { recordsLinkingTo } from '../../store/queries/mentions.ts';
import { summariesOf, summaryOf, summarySoFar, supersededBy } from '../../store/queries/summary.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { ownRecord } from '../typed/records.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { requireNoDocument } from './document-part.ts';
import { removeEdges } from './edge-edits.ts';

export type Removed = Awaited<ReturnType<typeof removeRecord>>;

export async function removeRecord(workspace: Workspace, kind: Kind, typed: string) {
  const plan = await planEdits(workspace, async (edits, snapshot) => {
    const record = await summaryOf(
      snapshot,
      ownRecord(snapshot, new TypedRefs(snapshot, workspace.repository), kind, typed).ref,
    );
    requireNoDocument(record);
    const holders = recordsLinkingTo(snapshot, record.ref);
    for (const holder of holders) await removeEdges(snapshot, edits, holder, record.ref);
    edits.remove(record.path);
    const older = supersededBy(snapshot, record.ref).filter(
      (ref) => !summarySoFar(snapshot, ref).governs,
    );
    return { record, holders, older };
  });
  const written = await applyEdits(workspace, plan, `removing a ${kind.name}`);
  const { record, holders, older } = plan.value;
  return workspace.reread(async (snapshot) => ({
    action: 'removed' as const,
    ...record,
    ...written,
    /** Records that had an edge to it, which went with it. */
    unlinked_from: await summariesOf(snapshot, holders),
    /** Records that it had superseded, and that govern again. */
    govern_again: (await summariesOf(snapshot, older)).filter(({ governs }) => governs),
  }));
}
