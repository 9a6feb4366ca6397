import type { Kind } from '../../records/kinds.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { fieldInput } from '../lookup/field-input.ts';
import { type Summary, summaryOf } from '../lookup/summary.ts';

/** Records of one kind, those that govern first. `unlinked` keeps the ones tied to no code. */
export function listRecords(
  workspace: Workspace,
  kind: Kind,
  filter: { unlinked?: boolean; status?: string },
): Promise<Summary[]> {
  const status = fieldInput('status', kind.fields.status, filter.status);
  return workspace.read((db) =>
    db
      .column<string>(
        `SELECT ref FROM records r WHERE kind = ? AND status = coalesce(?, status)
         AND NOT (? AND EXISTS (
           SELECT 1 FROM edges WHERE from_type = r.kind AND from_id = r.number
           AND to_type IN ('package', 'file', 'symbol', 'entry')))
         ORDER BY governs DESC, number`,
        kind.name,
        status === undefined ? null : String(status),
        Number(filter.unlinked === true),
      )
      .map((ref) => summaryOf(db, ref)),
  );
}
