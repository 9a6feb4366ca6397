import type { Check } from '../../records/evidence.ts';
import { describeCheck } from '../../records/evidence.ts';
import { describeUnread, type Gap, summarise } from '../../snapshot/tree/gaps.ts';
import type { CheckResult, Hit } from './check-type.ts';

/** How many of a check's hits are stored and shown. */
export const MOST_HITS = 50;

export function result(
  state: CheckResult['state'],
  message = '',
  cause?: CheckResult['cause'],
): CheckResult {
  return { state, message, hits: [], unread: [], cause };
}

export function whatHitDoes({ violation, via }: Hit): string {
  const way = via && via.length > 8 ? [...via.slice(0, 4), '…', ...via.slice(-3)] : via;
  return `${violation}${way ? `: ${way.join(' → ')}` : ''}`;
}

export function describeHit(hit: Hit): string {
  return `${hit.path}:${hit.line} ${whatHitDoes(hit)}`;
}

export function describeHits([first, ...others]: Hit[]): string {
  return first
    ? describeHit(first) + (others.length > 0 ? ` (and ${others.length} more)` : '')
    : '';
}

/** The one way to a pass for a check that searches: nothing was found, and nothing was left unread. */
export function verdict(hits: Hit[], gaps: Gap[]): CheckResult {
  const [unread, violations] = [summarise(gaps), violationsIn(hits)];
  if (violations.length > 0)
    return { state: 'failed', message: describeHits(violations), hits, unread };
  if (unread.length + hits.length === 0) return result('passed');
  const message = unread.map(describeUnread).join('; ') || describeHits(hits);
  return { state: 'unchecked', message, hits, unread };
}

export const violationsIn = (hits: Hit[]) => hits.filter(({ unexplained }) => !unexplained);

/** Failing or known. */
export const allHitsOf = (found: Pick<CheckResult, 'hits' | 'tolerated'> | undefined) => [
  ...(found?.hits ?? []),
  ...(found?.tolerated ?? []),
];

export function describeResult(check: Check, state: string, message: string): string {
  return `rule ${describeCheck(check)} ${state === 'failed' ? 'fails' : 'is unchecked'}: ${message}`;
}

/** The `path:line` of the last step, if there are several hits and all are reached through that one. */
export function sharedEndOf(hits: Hit[]): string | undefined {
  const end = hits[0]?.via?.at(-1) ?? '';
  const isShared = hits.length > 1 && hits.every(({ via }) => via?.at(-1) === end);
  return isShared && /:\d+$/.test(end) ? end : undefined;
}

/** The files that have a rule's hits. Undefined if its result says more than its hits do. */
export function placesOfHits(found: CheckResult | undefined): string[] | undefined {
  const isPlain =
    found &&
    !found.cause &&
    found.unread.length === 0 &&
    (found.state === 'passed' || found.hits.length > 0);
  return isPlain ? allHitsOf(found).map(({ path }) => path) : undefined;
}
