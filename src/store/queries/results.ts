import { countOfKnown, describeCheck } from '../../records/evidence.ts';
import { type RecordName, recordNamed } from '../../records/record.ts';
import type { CheckResult, Hit, Ruling } from '../../rules/model/check-type.ts';
import { MOST_HITS } from '../../rules/model/results.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { NotLoaded } from '../model/pending.ts';

interface Row extends Pick<Ruling, 'owner' | 'line' | 'state' | 'message'> {
  spec: string;
  cause: CheckResult['cause'] | null;
  remains: string | null;
  hits: string;
  tolerated: string | null;
  unread: string;
}

const FROM =
  'FROM evidence_lines CROSS JOIN check_results USING (spec) CROSS JOIN records r ON r.ref = owner';

/** The checks, among those that meet a condition, that have not been run yet. */
export function deferredChecks(db: Db, condition: string, ...params: string[]): string[] {
  return db.asIs.column(
    `SELECT DISTINCT spec ${FROM} WHERE state = 'deferred' AND ${condition}`,
    ...params,
  );
}

/** The rules that meet a condition on their record and result, as far as they have been run. */
export function rulingsSoFar(db: Db, condition: string, ...params: string[]): Ruling[] {
  const rows = db.asIs.all<Row>(
    `SELECT owner, line, spec, state, message, cause, remains, hits, tolerated, unread ${FROM}
     WHERE ${condition} ORDER BY path, position`,
    ...params,
  );
  const parsed = (text: string | null) => (text === null ? undefined : JSON.parse(text));
  return rows.map(({ spec, cause, remains, hits, tolerated, unread, ...row }) => ({
    ...row,
    check: parsed(spec),
    cause: cause ?? undefined,
    left: parsed(remains),
    hits: parsed(hits),
    tolerated: parsed(tolerated),
    unread: parsed(unread),
  }));
}

/** Only the rules that meet the condition are waited for. */
export function rulings(db: Db, condition: string, ...params: string[]): Ruling[] {
  const found = rulingsSoFar(db, condition, ...params);
  if (found.every(({ state }) => state !== 'deferred')) return found;
  throw new NotLoaded('results', deferredChecks(db, condition, ...params));
}

export interface Debt {
  record: RecordName;
  check: string;
  listed: number;
  remaining: number;
  /** The first of those that remain. */
  hits: Hit[];
}

/** For each rule with a `known` list: how many violations that lists, and which of them remain. */
export function knownViolations(db: Db): Debt[] {
  return rulings(db, `live AND spec ->> 'known' IS NOT NULL`).flatMap(
    ({ owner, check, tolerated }) =>
      tolerated
        ? {
            record: nameOfRecord(db, owner),
            check: describeCheck(check),
            listed: countOfKnown(check),
            remaining: tolerated.length,
            hits: tolerated.slice(0, MOST_HITS),
          }
        : [],
  );
}
export function nameOfRecord(db: Db, ref: string): RecordName {
  const row = db.get<{ title: string; path: string }>(
    'SELECT title, path FROM records WHERE ref = ?',
    ref,
  );
  return recordNamed({ ref, title: '', path: '', ...row });
}
