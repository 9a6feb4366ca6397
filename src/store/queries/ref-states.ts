import { placeOfFile } from '../../code/languages.ts';
import type { RefState, Resolution } from '../../records/refs.ts';
import type { Stored } from '../model/index.ts';

/** How refs resolve. Those to entry points are `unchecked` until a query has waited for the part `entry states`. */

interface Row {
  ref: string;
  state: Resolution;
  target: string;
  note: string | null;
  candidates: string | null;
  cause: RefState['cause'] | null;
}

const HELD_BY_LIVE =
  'EXISTS (SELECT 1 FROM mentions m JOIN records r ON r.ref = owner WHERE m.ref = ref_states.ref AND live)';
/** A known violation whose place is gone was mended. */
const ONLY_KNOWN = `NOT EXISTS (SELECT 1 FROM mentions m WHERE m.ref = ref_states.ref AND role <> 'check')
  AND EXISTS (SELECT 1 FROM evidence_lines, json_each(spec, '$.known') WHERE value ->> 'at' = ref_states.ref)`;
/** What only an upstream holds cannot be mended here. */
const HELD_HERE = `EXISTS (SELECT 1 FROM mentions m WHERE m.ref = ref_states.ref
  AND (owner NOT LIKE '%/%' OR (source <> 'declared' AND role <> 'check')))`;

const SELECTIONS = {
  all: '1',
  live: HELD_BY_LIVE,
  moved: `state <> 'resolved' AND state = 'moved'`,
  open: `state <> 'resolved' AND ${HELD_BY_LIVE}`,
  'to mend': `state <> 'resolved' AND (state = 'moved' OR NOT (${ONLY_KNOWN})) AND ${HELD_HERE}
    ORDER BY state = 'unchecked', state, ref`,
};

function statesWhere(
  { db }: Stored,
  condition: string,
  ...params: string[]
): Map<string, RefState> {
  const rows = db.all<Row>(
    `SELECT ref, state, target, note, candidates, cause FROM ref_states WHERE ${condition}`,
    ...params,
  );
  return new Map(
    rows.map(({ ref, state, target, note, candidates, cause }) => [
      ref,
      {
        state,
        target,
        note: note ?? undefined,
        candidates: candidates ? JSON.parse(candidates) : undefined,
        cause: cause ?? undefined,
      },
    ]),
  );
}

export function refStates(stored: Stored, which: keyof typeof SELECTIONS): Map<string, RefState> {
  return statesWhere(stored, SELECTIONS[which]);
}

export function readRefState(stored: Stored, ref: string): RefState | undefined {
  return statesWhere(stored, 'ref = ?', ref).get(ref);
}

/** The places that records' refs lead to now, of those that start so. */
export function targetsStarting({ db }: Stored, prefix: string): string[] {
  const sql =
    'SELECT DISTINCT target FROM ref_states WHERE target >= ? AND target < ? ORDER BY target';
  return db.column(sql, prefix, `${prefix}\u{10ffff}`);
}

/** The symbol refs that a file which was not read may hold the targets of. */
export function uncheckedIn({ db }: Stored, path: string): string[] {
  const sql = `SELECT target FROM ref_states WHERE place = ? AND state = 'unchecked' ORDER BY ref`;
  return db.column(sql, placeOfFile(path));
}
