import { compareText } from '../../platform/collections.ts';
import type { RecordName } from '../../records/record.ts';
import { list } from '../../sqlite/sqlite.ts';
import type { Stored } from '../model/index.ts';
import { nameOfRecord } from '../queries/records.ts';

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

const THOUGHT_COLUMNS = `'thought:' || key AS ref, key AS id, id AS number, content, created_at AS created, session_id, chain_id,
  previous_thought_id, revises_thought, branch_from, confidence`;

/** These are served, in order, by the two indexes of the table. */
export const THOUGHTS_BY = {
  session: `SELECT ${THOUGHT_COLUMNS} FROM thoughts WHERE session_id = ? ORDER BY created_at`,
  chain: `SELECT ${THOUGHT_COLUMNS} FROM thoughts WHERE chain_id = ? ORDER BY created_at`,
};

/** The thoughts of a chain, or else of a session, or else all, oldest first. */
export function thoughtsOf(
  { db }: Stored,
  { chain, session }: { chain?: string; session?: string },
): ThoughtRow[] {
  if (chain !== undefined) return db.all(THOUGHTS_BY.chain, chain);
  if (session !== undefined) return db.all(THOUGHTS_BY.session, session);
  return db.all(`SELECT ${THOUGHT_COLUMNS} FROM thoughts ORDER BY created_at, number`);
}

/** The thoughts that links lead to from these, and with `onwards` also those that link to them. */
export function linkedWith({ db }: Stored, refs: string[], onwards: boolean): ThoughtRow[] {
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

export function withNames(stored: Stored, rows: ThoughtRow[]): Thought[] {
  return rows.map((row) => ({ ...nameOfRecord(stored, row.ref), ...row }));
}

export function leadingTo(stored: Stored, refs: string[]): Thought[] {
  return refs.length > 0 ? withNames(stored, linkedWith(stored, refs, false)) : [];
}
