import { DECISION, type Kind } from '../../records/kinds.ts';
import { REF_TYPES } from '../../records/refs.ts';
import { type Db, list } from '../../sqlite/sqlite.ts';
import { fieldInput } from './field-input.ts';

const TYING = REF_TYPES.filter(({ ties }) => ties).map(({ name }) => `'${name}'`);

const IS_LINKED = `EXISTS (
  SELECT 1 FROM edges WHERE from_type = r.kind AND from_id = r.number
    AND to_type IN (${TYING}) AND NOT (derived AND relation = 'related'))`;

/** Records of some kinds, a log in its own order and then the others, those that govern first. `unlinked` keeps the ones tied to no code. */
export function listRecords(
  db: Db,
  kinds: Kind[],
  filter: { unlinked: boolean; status: string | undefined },
): string[] {
  const status = fieldInput('status', DECISION.fields.status, filter.status);
  return db.column<string>(
    `SELECT ref FROM json_each(?) wanted CROSS JOIN records r ON r.kind = wanted.value
     WHERE status = coalesce(?, status) AND NOT ${filter.unlinked ? IS_LINKED : 0}
     ORDER BY wanted.key, governs OR label IS NOT NULL DESC, label IS NULL, iif(label IS NULL, '', rtrim(label, '0123456789')),
       CAST(substr(label, length(rtrim(label, '0123456789')) + 1) AS INTEGER), number`,
    list(kinds.map(({ name }) => name)),
    status === undefined ? null : String(status),
  );
}
