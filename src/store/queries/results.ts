import type { Check } from '../../records/evidence.ts';
import { countOfKnown, describeCheck } from '../../records/evidence.ts';
import type { RecordName } from '../../records/record.ts';
import type { CheckResult, Hit, Ruling } from '../../rules/model/check-type.ts';
import { MOST_HITS } from '../../rules/model/results.ts';
import type { Index, Stored } from '../model/index.ts';
import { nameOfRecord } from './records.ts';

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

const SELECTIONS = {
  all: '1',
  live: 'live',
  governing: 'governs',
  'with hits': `live AND (hits <> '[]' OR known > 0)`,
  'with known': `live AND spec ->> 'known' IS NOT NULL`,
  'failing or indebted': `live AND (state <> 'passed' OR known > 0)`,
  /** Those that a finding may be about: they do not pass, or a known violation is gone. */
  open: `live AND (state <> 'passed' OR known < (SELECT total(coalesce(value ->> 'count', 1)) FROM json_each(spec, '$.known')))`,
};

/** Some of all rules, those of one record, or those with one check. */
type Rules = keyof typeof SELECTIONS | { owner: string; failing?: true } | { spec: string };

function conditionOf(rules: Rules): [condition: string, ...params: string[]] {
  if (typeof rules === 'string') return [SELECTIONS[rules]];
  if ('spec' in rules) return ['spec = ?', rules.spec];
  return [rules.failing ? `owner = ? AND state <> 'passed'` : 'owner = ?', rules.owner];
}

/** The checks of some rules that have not been run yet. */
export function deferredChecks({ db }: Stored, rules: Rules): string[] {
  const [condition, ...params] = conditionOf(rules);
  return db.column(
    `SELECT DISTINCT spec ${FROM} WHERE state = 'deferred' AND ${condition}`,
    ...params,
  );
}

/** Some rules, as far as they have been run. */
export function rulingsSoFar({ db }: Stored, rules: Rules): Ruling[] {
  const [condition, ...params] = conditionOf(rules);
  const rows = db.all<Row>(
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

/** Runs those of the rules that have no verdict yet, and no others. */
export async function rulings(index: Index, rules: Rules): Promise<Ruling[]> {
  await index.withSome('results', deferredChecks(index, rules));
  return rulingsSoFar(index, rules);
}

/** Every rule that a record holds, whether or not it is in force. */
export function storedChecks({ db }: Stored): Check[] {
  return db
    .column<string>('SELECT DISTINCT spec FROM evidence_lines WHERE spec IS NOT NULL')
    .map((spec) => JSON.parse(spec) as Check);
}

/** One text for each rule in force, which changes with all that makes the rule as strict as it is. */
export function rulesAsText({ db }: Stored): string[] {
  return db.column(
    `SELECT owner || spec || coalesce(data ->> 'waivers', '') FROM evidence_lines JOIN records ON ref = owner WHERE live AND spec IS NOT NULL`,
  );
}

/** For each entry of a rule's `known`, how many of its violations remain. Undefined while that is not certain. */
export function remainsOf({ db }: Stored, spec: string): number[] | undefined {
  const remains = db.value<string | null>('SELECT remains FROM check_results WHERE spec = ?', spec);
  return remains ? JSON.parse(remains) : undefined;
}

/** The upstreams' rules that this repository has opted out of. */
export function optedOutRules({ db }: Stored): { label: string; title: string; rule: string }[] {
  return db.all(
    `SELECT label, title, value AS rule FROM records, json_each(origin, '$.opted_out') WHERE origin IS NOT NULL AND governs ORDER BY ref`,
  );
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
export async function knownViolations(index: Index): Promise<Debt[]> {
  return (await rulings(index, 'with known')).flatMap(({ owner, check, tolerated }) =>
    tolerated
      ? {
          record: nameOfRecord(index, owner),
          check: describeCheck(check),
          listed: countOfKnown(check),
          remaining: tolerated.length,
          hits: tolerated.slice(0, MOST_HITS),
        }
      : [],
  );
}
