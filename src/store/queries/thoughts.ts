import { compareText } from '../../platform/collections.ts';
import type { RecordName } from '../../records/record.ts';
import { type Db, list } from '../../sqlite/sqlite.ts';
import { nameOfRecord } from './results.ts';

export interface Thought extends RecordName {
  number: number;
  content: string;
  created: string;
  session_id: string | null;
  chain_id: string | null;
  previous_thought_id: string | null;
  revises_thought: string | null;
  branch_from: string | null;
  confidence: number | null;
}

export const THOUGHT_COLUMNS = `'thought:' || key AS ref, key AS id, id AS number, content, created_at AS created, session_id, chain_id,
  previous_thought_id, revises_thought, branch_from, confidence`;

/** These are served, in order, by the two indexes of the table. */
export const THOUGHTS_BY = {
  session: `SELECT ${THOUGHT_COLUMNS} FROM thoughts WHERE session_id = ? ORDER BY created_at`,
  chain: `SELECT ${THOUGHT_COLUMNS} FROM thoughts WHERE chain_id = ? ORDER BY created_at`,
};

/** The thoughts that links lead to from these, and with `onwards` also those that link to them. */
export function linkedWith(db: Db, refs: string[], onwards: boolean): ThoughtRow[] {
  const found = db.all<ThoughtRow>(
    `WITH RECURSIVE reached (ref) AS (
       SELECT value FROM json_each(?)
       UNION SELECT m.ref FROM reached JOIN mentions m ON m.owner = reached.ref
             WHERE m.confidence IS NULL
       UNION SELECT m.owner FROM reached JOIN mentions m ON m.ref = reached.ref
             WHERE ? AND m.confidence IS NULL AND m.owner GLOB 'thought:*')
     SELECT ${THOUGHT_COLUMNS} FROM reached CROSS JOIN thoughts ON key = substr(reached.ref, length('thought:') + 1)
     WHERE reached.ref GLOB 'thought:*'`,
    list(refs),
    Number(onwards),
  );
  return found.sort((a, b) => compareText(a.created, b.created) || a.number - b.number);
}

/** A thought as its table has it. */
export type ThoughtRow = Omit<Thought, 'kind' | 'title' | 'path'>;

export function withNames(db: Db, rows: ThoughtRow[]): Thought[] {
  return rows.map((row) => ({ ...nameOfRecord(db, row.ref), ...row }));
}

export function leadingTo(db: Db, refs: string[]): Thought[] {
  return refs.length > 0 ? withNames(db, linkedWith(db, refs, false)) : [];
}
