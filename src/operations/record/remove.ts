import type { Kind } from '../../records/kinds.ts';
import { type Summary, summaryOf, supersededBy } from '../../store/queries/summary.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planEdits, type Written } from '../../workspace/write.ts';
import { ownRecord } from '../typed/records.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { requireNoDocument } from './document-part.ts';
import { removeEdges } from './edge-edits.ts';

export interface Removed extends Summary, Written {
  action: 'removed';
  /** Records that had an edge to it, which went with it. */
  unlinked_from: Summary[];
  /** Records that it had superseded, and that govern again. */
  govern_again: Summary[];
}

export async function removeRecord(
  workspace: Workspace,
  kind: Kind,
  typed: string,
): Promise<Removed> {
  const plan = await planEdits(workspace, (edits, db) => {
    const record = ownRecord(db, new TypedRefs(db, workspace.repository), kind, typed);
    requireNoDocument(record);
    const holders = db.column<string>(
      `SELECT DISTINCT owner FROM mentions
         WHERE ref = ? AND owner <> ref AND confidence IS NOT NULL ORDER BY owner`,
      record.ref,
    );
    for (const holder of holders) removeEdges(db, edits, holder, record.ref);
    edits.remove(record.path);
    const older = supersededBy(db, record.ref).filter((ref) => !summaryOf(db, ref).governs);
    return { record, holders, older };
  });
  const written = await applyEdits(workspace, plan, `removing a ${kind.name}`);
  const { record, holders, older } = plan.value;
  return workspace.reread((db) => ({
    action: 'removed',
    ...record,
    ...written,
    unlinked_from: holders.map((ref) => summaryOf(db, ref)),
    govern_again: older.map((ref) => summaryOf(db, ref)).filter(({ governs }) => governs),
  }));
}
