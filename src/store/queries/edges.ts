import { TWO_WAY } from '../../records/edges.ts';
import { splitRef } from '../../records/refs.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { Index, Stored } from '../model/index.ts';

export interface End {
  ref: string;
  /** A record's. Code has none of these. */
  kind: string | null;
  path: string | null;
  id: string | null;
  number: number | null;
  title: string | null;
  label: string | null;
  /** False for a record that is proposed, rejected, archived or superseded. */
  current: boolean;
}

export interface EdgeView {
  number: number;
  relation: string;
  from: End;
  to: End;
  source: string;
  confidence: string;
  state: string;
  moved_to: string | null;
}

interface Row extends Omit<EdgeView, 'from' | 'to'> {
  from: string;
  to: string;
}

const NO_RECORD = { kind: null, path: null, id: null, number: null, title: null, label: null };

function endOf(db: Db, ref: string): End {
  const row = db.get<Omit<End, 'ref' | 'current'> & { current: number }>(
    `SELECT kind, path, key AS id, number, title, label, governs OR status = '' AS current
     FROM records WHERE ref = ?`,
    ref,
  );
  return { ref, ...NO_RECORD, ...row, current: row?.current !== 0 };
}

export interface EdgeFilter {
  number?: string;
  from?: string;
  /** The ref as the edge holds it. `leadsTo` also takes where that has moved. */
  to?: string;
  leadsTo?: string;
  relation?: string;
  unresolved?: boolean;
}

export async function edgesMatching(index: Index, filter: EdgeFilter): Promise<EdgeView[]> {
  const given = Object.entries({
    'e.id = ?': filter.number,
    'r.ref = ?': filter.from,
    'e.target = ?': filter.to,
    '? IN (e.target, s.target)': filter.leadsTo,
    'e.relation = ?': filter.relation,
    's.state <> ?': filter.unresolved ? 'resolved' : undefined,
  }).flatMap(([sql, value]) => (value === undefined ? [] : { sql, value }));
  return edgesWhere(
    await index.with('entry states', 'derived edges'),
    given.map(({ sql }) => sql).join(' AND ') || '1',
    ...given.map(({ value }) => value),
  );
}

/** The edges that meet a condition on `e` (the edge), `r` (its record) and `s` (its target's state). */
function edgesWhere(db: Db, condition: string, ...params: string[]): EdgeView[] {
  const rows = db.all<Row>(
    `SELECT e.id AS number, e.relation, r.ref AS "from", e.target AS "to", e.source, e.confidence,
            iif(s.state = 'missing' AND e.source = 'declared' AND r.origin IS NOT NULL, 'idle', coalesce(s.state, 'resolved')) AS state, iif(s.state = 'moved', s.target, NULL) AS moved_to
     FROM edges e JOIN records r ON r.kind = e.from_type AND r.number = e.from_id
     LEFT JOIN ref_states s ON s.ref = e.target
     WHERE ${condition} ORDER BY r.kind, r.number, e.relation, e.target`,
    ...params,
  );
  return rows.map((row) => ({ ...row, from: endOf(db, row.from), to: endOf(db, row.to) }));
}

/** A record's own edges, and the one-way edges that point at it. */
export async function edgesAround(
  index: Index,
  ref: string,
): Promise<{ outgoing: EdgeView[]; incoming: EdgeView[] }> {
  const db = await index.with('entry states', 'derived edges');
  const number = String(db.value('SELECT number FROM records WHERE ref = ?', ref));
  const incoming = edgesWhere(db, 'e.to_type = ? AND e.to_ref = ?', splitRef(ref).type, number);
  return {
    outgoing: edgesWhere(db, 'r.ref = ?', ref),
    incoming: incoming.filter(({ relation }) => !TWO_WAY.includes(relation)),
  };
}

/** Every link but those of rules and of names in a text, leading to where its target is now. */
export async function allLinks(
  index: Index,
): Promise<Record<'from' | 'to' | 'relation' | 'state', string>[]> {
  return (await index.with('entry states', 'derived edges')).all(
    `SELECT owner AS "from", target AS "to", role AS relation, iif(state = 'missing' AND source = 'declared' AND owner LIKE '%/%', 'idle', state) AS state FROM mentions JOIN ref_states USING (ref) WHERE role <> 'check'
     UNION ALL SELECT ref, target, relation, 'resolved' FROM edges JOIN records ON kind = from_type AND number = from_id
     WHERE derived AND source = 'cited' ORDER BY 1, 3, 2`,
  );
}

/** Whether there is anything to derive edges from, or any such edge to take away. */
export function mayDeriveEdges({ db }: Stored): boolean {
  return ['document_names', 'citations', 'edges WHERE derived'].some((rows) =>
    db.value(`SELECT 1 FROM ${rows}`),
  );
}
