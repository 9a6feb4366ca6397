import type { KnownRecord } from '../../knowledge/records/knowledge.ts';
import { groupBy, remember } from '../../platform/collections.ts';
import { firstSentence } from '../../platform/wording.ts';
import {
  type Check,
  countOfKnown,
  describeCheck,
  describeExceptions,
  ruleOf,
} from '../../records/evidence.ts';
import { noteOnSlip, reasonOf } from '../../records/record.ts';
import { CHECK_TYPE_NAMES, findCheckType } from '../../rules/check-types.ts';
import type { Hit, Ruling } from '../../rules/model/check-type.ts';
import {
  describeHits,
  describeResult,
  MOST_HITS,
  sharedEndOf,
  violationsIn,
} from '../../rules/model/results.ts';
import { describeUnread } from '../../snapshot/tree/gaps.ts';
import { about, type Finding, type Remedy, shellWord } from './finding.ts';
import { typo } from './of-files.ts';

/** What a finding says of a rule with these violations. */
export function aboutHits(
  check: Check,
  hits: Hit[],
): Pick<Finding, 'message' | 'hits' | 'hit_count' | 'check_type'> {
  return {
    check_type: check.type,
    message:
      check.message && !hits[0]?.unexplained
        ? `${describeHits(hits)}: ${check.message}`
        : describeResult(check, hits[0]?.unexplained ? 'unchecked' : 'failed', describeHits(hits)),
    hits: hits.slice(0, MOST_HITS),
    hit_count: hits.length,
  };
}

export function reasonForRule(record: KnownRecord, { message }: Check): string | undefined {
  return message ?? (firstSentence(reasonOf(record)) || undefined);
}

const byRule = new WeakMap<KnownRecord['checks'], Map<string, unknown[]>>();

/** Tells a rule from the others of its record, whatever it lets pass. */
function subjectOfRule({ checks }: KnownRecord, check: Check): string {
  const rule = ruleOf(check);
  const all = remember(byRule, checks, () => groupBy(checks, (one) => ruleOf(one.check)));
  const twins = all.get(rule) ?? [];
  return twins.length > 1 ? `${rule} ${describeExceptions(check)}` : rule;
}

/** Of a rule's hits, those of the kind that a finding is about. */
export const hitsOfKind = (hits: Hit[], { code }: Pick<Finding, 'code'>) =>
  hits.filter(({ unexplained = false }) => unexplained === (code === 'unchecked_evidence'));

/** How to mend the code and, last, how to let one place pass. */
function remedyAt(hits: Hit[], mend: string, check: Check): Remedy {
  if (findCheckType(check.type)?.judge) return { edit: mend };
  const end = sharedEndOf(hits);
  return {
    edit: `${end ? `All of these lead through ${end}, so look there first.` : mend} If it has to stay, allow this one place, with a reason.`,
    command: `recon rule allow ${shellWord(end ?? `${hits[0]?.path}:${hits[0]?.line}`)} --reason <why>`,
  };
}

const EXPLAIN = 'Write this so that Recon can tell whether it keeps the rule.';

/** A rule that fails, one that could not be checked, or both. Each is an error. */
export function findingsOfRule(record: KnownRecord, ruling: Ruling): Finding[] {
  const { check, line, state, message, hits, unread, cause } = ruling;
  const slip = cause === 'unknown_type' && noteOnSlip(line, 'type', check.type, CHECK_TYPE_NAMES);
  if (slip) return [about(record, { ...typo(slip), type: 'check', severity: 'error' })];
  const ofKind = (code: string, why: string, mend: string, mendRule: string): Finding => {
    const own = hitsOfKind(hits, { code });
    const described =
      why && describeResult(check, code === 'failing_evidence' ? 'failed' : 'unchecked', why);
    return about(record, {
      type: 'check',
      severity: 'error',
      code,
      line,
      subject: subjectOfRule(record, check),
      check: describeCheck(check),
      ...(own.length > 0 ? aboutHits(check, own) : { message: described, hits: own }),
      ...(described && { message: described }),
      reason: reasonForRule(record, check),
      remedy: own[0]
        ? remedyAt(own, mend, check)
        : { edit: cause ? remedyForCause(cause, line) : mendRule },
    });
  };
  if (state === 'passed') return mendedEntries(record, ruling);
  const mend = findCheckType(check.type)?.mend ?? 'Mend the code.';
  const hasViolations = violationsIn(hits).length > 0;
  const isOpen =
    state === 'unchecked' || unread.length > 0 || hits.some(({ unexplained }) => unexplained);
  const why = unread.map(describeUnread).join('; ') || (hits.length > 0 ? '' : message);
  return [
    ...(state === 'failed'
      ? [ofKind('failing_evidence', hasViolations ? '' : message, mend, mend)]
      : []),
    ...(isOpen
      ? [
          {
            ...ofKind('unchecked_evidence', why, EXPLAIN, `Correct the rule at line ${line}.`),
            unread,
          },
        ]
      : []),
  ];
}

/** Whether a rule's `known` lists more than there is. */
export const hasSlack = ({ check, left }: Ruling) =>
  left !== undefined && left.reduce((sum, count) => sum + count, 0) < countOfKnown(check);

function mendedEntries(record: KnownRecord, ruling: Ruling): Finding[] {
  const { check, line, left = [] } = ruling;
  const gone = hasSlack(ruling)
    ? (check.known ?? []).filter(({ count = 1 }, at) => (left[at] ?? 0) < count)
    : [];
  const places = gone
    .slice(0, 3)
    .map(({ at }) => at)
    .join(', ');
  return gone.slice(0, 1).map(() =>
    about(record, {
      type: 'check',
      severity: 'warning',
      code: 'mended_violation',
      line,
      subject: subjectOfRule(record, check),
      check: describeCheck(check),
      message: `"known" lists violations that are gone, at ${places}${gone.length > 3 ? ', …' : ''}`,
      remedy: { command: 'recon heal', edit: 'Strike them off, so that they cannot come back.' },
    }),
  );
}

function remedyForCause(cause: NonNullable<Ruling['cause']>, line: number): string {
  return {
    idle: '',
    empty_scope: `If that file or folder was renamed, put its new name at line ${line}. If it is gone for good, take it out there.`,
    bad_rule: `Correct the rule at line ${line}.`,
    bad_example: `Correct the rule at line ${line}, or its example.`,
    unknown_type: 'Upgrade Recon.',
  }[cause];
}
