import { firstSentence } from '../../platform/wording.ts';
import { type Check, describeCheck, ruleOf } from '../../records/evidence.ts';
import { noteOnSlip, reasonOf } from '../../records/record.ts';
import { CHECK_TYPE_NAMES, findCheckType } from '../checks/check-types.ts';
import type { Hit, Ruling } from '../checks/model/check-type.ts';
import { describeHits, describeResult, MOST_HITS } from '../checks/model/results.ts';
import type { KnownRecord } from '../records/knowledge.ts';
import { describeUnread, type Unread } from '../tree/gaps.ts';
import { about, type Finding, shellWord } from './finding.ts';
import { typo } from './of-files.ts';

/** What a finding says of a rule with these violations. */
export function aboutHits(
  check: Check,
  hits: Hit[],
): Pick<Finding, 'message' | 'hits' | 'hit_count' | 'check_type'> {
  return {
    check_type: check.type,
    message: check.message
      ? `${describeHits(hits)}: ${check.message}`
      : describeResult(check, 'failed', describeHits(hits)),
    hits: hits.slice(0, MOST_HITS),
    hit_count: hits.length,
  };
}

export function reasonForRule(record: KnownRecord, { message }: Check): string | undefined {
  return message ?? (firstSentence(reasonOf(record)) || undefined);
}

/** A rule that fails, one that could not be checked, or both. */
export function findingsOfRule(record: KnownRecord, ruling: Ruling): Finding[] {
  const { check, line, state, message, hits, unread, cause } = ruling;
  const slip = cause === 'unknown_type' && noteOnSlip(line, 'type', check.type, CHECK_TYPE_NAMES);
  if (slip) return [about(record, { ...typo(slip), type: 'check' })];
  const common = {
    type: 'check',
    line,
    subject: ruleOf(check),
    check: describeCheck(check),
  } as const;
  const unchecked = (why: string) =>
    about(record, {
      ...common,
      severity: 'warning',
      code: 'unchecked_evidence',
      message: describeResult(check, 'unchecked', why),
      unread,
      remedy: check.upstream
        ? {
            edit: 'Look at those places. Mend them or, if they keep the rule, exempt them.',
            command: `recon rule add --to ${shellWord(record.id)} --except <path>`,
          }
        : { edit: cause ? remedyForCause(cause, line) : remedyForGaps(unread, line) },
    });
  if (state === 'unchecked') return [unchecked(message)];
  const failure = about(record, {
    ...common,
    severity: 'error',
    code: 'failing_evidence',
    ...(hits.length > 0
      ? aboutHits(check, hits)
      : { message: describeResult(check, state, message), hits }),
    reason: reasonForRule(record, check),
    remedy: {
      edit: cause
        ? remedyForCause(cause, line)
        : (findCheckType(check.type)?.mend ?? 'Mend the code.'),
    },
  });
  // Beside old violations, which `--since` lets pass, there may be new ones in what was not read.
  return unread.length > 0
    ? [failure, unchecked(unread.map(describeUnread).join('; '))]
    : [failure];
}

function remedyForGaps(unread: Unread[], line: number): string {
  return unread.every(({ files }) => files.length === 0)
    ? `Correct the rule at line ${line}.`
    : `Look at those places. Mend them or, if they keep the rule, add them to "except" at line ${line}.`;
}

function remedyForCause(cause: NonNullable<Ruling['cause']>, line: number): string {
  return {
    idle: '',
    empty_scope: `If that file or folder was renamed, put its new name in the scope at line ${line}.`,
    out_of_time: 'Narrow the scopes or simplify the patterns of the slowest rules.',
    bad_rule: `Correct the rule at line ${line}.`,
    bad_example: `Correct the rule at line ${line}, or its example.`,
    unknown_type: 'Upgrade Recon.',
  }[cause];
}
