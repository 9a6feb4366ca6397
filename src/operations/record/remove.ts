import type { Kind } from '../../records/kinds.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { changeRecords } from '../../workspace/write.ts';
import { ownRecord, type Summary, summaryOf, supersededBy } from '../lookup/summary.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';
import { removeEdges } from './edge-edits.ts';

export interface Removed extends Summary {
  action: 'removed';
  dry_run: boolean;
  /** Records that had an edge to it, which went with it. */
  unlinked_from: Summary[];
  /** Records that it had superseded, and that govern again. */
  govern_again: Summary[];
  checkpoint: number | null;
  warnings: string[];
}

export function removeRecord(
  workspace: Workspace,
  kind: Kind,
  typed: string,
  dryRun: boolean,
): Promise<Removed> {
  return changeRecords(
    workspace,
    { reason: `removing a ${kind.name}`, dryRun },
    (edits, db) => {
      const record = ownRecord(db, new TypedRefs(db, workspace.repository), kind, typed);
      const holders = db.column<string>(
        `SELECT DISTINCT owner FROM mentions
         WHERE ref = ? AND owner <> ref AND confidence IS NOT NULL ORDER BY owner`,
        record.ref,
      );
      for (const holder of holders) removeEdges(db, edits, holder, record.ref);
      edits.remove(record.path);
      const older = supersededBy(db, record.ref).filter((ref) => !summaryOf(db, ref).governs);
      return { record, holders, older };
    },
    ({ plan, undo, warnings }, db) => ({
      action: 'removed',
      ...plan.record,
      dry_run: dryRun,
      unlinked_from: plan.holders.map((ref) => summaryOf(db, ref)),
      govern_again: plan.older.map((ref) => summaryOf(db, ref)).filter(({ governs }) => governs),
      checkpoint: undo ?? null,
      warnings,
    }),
  );
}
