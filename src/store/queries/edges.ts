import { TWO_WAY } from '../../records/edges.ts';
import { splitRef } from '../../records/refs.ts';
import type { Db } from '../../sqlite/sqlite.ts';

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

function endOf(db: Db, ref: string): End {
  const row = db.get<{
    kind: string;
    path: string;
    id: string;
    number: number;
    title: string;
    label: string | null;
    current: number;
  }>(
    `SELECT kind, path, key AS id, number, title, label, governs OR status = '' AS current
     FROM records WHERE ref = ?`,
    ref,
  );
  return {
    ref,
    kind: row?.kind ?? null,
    path: row?.path ?? null,
    id: row?.id ?? null,
    number: row?.number ?? null,
    title: row?.title ?? null,
    label: row?.label ?? null,
    current: row?.current !== 0,
  };
}

/** The edges that meet a condition on `e` (the edge), `r` (its record) and `s` (its target's state). */
export function edgesWhere(db: Db, condition: string, ...params: (string | number)[]): EdgeView[] {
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
export function edgesAround(db: Db, ref: string): { outgoing: EdgeView[]; incoming: EdgeView[] } {
  const number = String(db.value('SELECT number FROM records WHERE ref = ?', ref));
  const incoming = edgesWhere(db, 'e.to_type = ? AND e.to_ref = ?', splitRef(ref).type, number);
  return {
    outgoing: edgesWhere(db, 'r.ref = ?', ref),
    incoming: incoming.filter(({ relation }) => !TWO_WAY.includes(relation)),
  };
}
