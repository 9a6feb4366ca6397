import { type Db, list } from '../../db/sqlite.ts';
import { compareText } from '../../platform/collections.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { TypedRefs } from './typed-refs.ts';

export interface Thought {
  id: string;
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

const COLUMNS = `key AS id, id AS number, content, created_at AS created, session_id, chain_id,
  previous_thought_id, revises_thought, branch_from, confidence`;

/** These are served, in order, by the two indexes of the table. */
export const THOUGHTS_BY = {
  session: `SELECT ${COLUMNS} FROM thoughts WHERE session_id = ? ORDER BY created_at`,
  chain: `SELECT ${COLUMNS} FROM thoughts WHERE chain_id = ? ORDER BY created_at`,
};

/** The thoughts that links lead to from these, and with `onwards` also those that link to them. */
function linkedWith(db: Db, refs: string[], onwards: boolean): Thought[] {
  const found = db.all<Thought>(
    `WITH RECURSIVE reached (ref) AS (
       SELECT value FROM json_each(?)
       UNION SELECT m.ref FROM reached JOIN mentions m ON m.owner = reached.ref
             WHERE m.confidence IS NULL
       UNION SELECT m.owner FROM reached JOIN mentions m ON m.ref = reached.ref
             WHERE ? AND m.confidence IS NULL AND m.owner GLOB 'thought:*')
     SELECT ${COLUMNS} FROM reached CROSS JOIN thoughts ON key = substr(ref, length('thought:') + 1)
     WHERE ref GLOB 'thought:*'`,
    list(refs),
    Number(onwards),
  );
  return found.sort((a, b) => compareText(a.created, b.created) || a.number - b.number);
}

export function leadingTo(db: Db, refs: string[]): Thought[] {
  return refs.length > 0 ? linkedWith(db, refs, false) : [];
}

/** Oldest first. Past the limit, the newest are kept. */
export function listThoughts(
  workspace: Workspace,
  filter: { ref?: string; session?: string; chain?: string; limit: number },
): Promise<{ thoughts: Thought[]; total: number }> {
  const { ref, session, chain } = filter;
  return workspace.read((db) => {
    const select = () => {
      if (ref !== undefined) {
        return linkedWith(
          db,
          [new TypedRefs(db, workspace.repository).record(ref, ['thought'])],
          true,
        );
      }
      if (chain !== undefined) return db.all<Thought>(THOUGHTS_BY.chain, chain);
      return session === undefined
        ? db.all<Thought>(`SELECT ${COLUMNS} FROM thoughts ORDER BY created_at, 2`)
        : db.all<Thought>(THOUGHTS_BY.session, session);
    };
    const all = select().filter(
      (thought) =>
        (session ?? thought.session_id) === thought.session_id &&
        (chain ?? thought.chain_id) === thought.chain_id,
    );
    return { thoughts: all.slice(-filter.limit), total: all.length };
  });
}
