import { findCheckType } from '../../analysis/checks/check-types.ts';
import { describeHit, MOST_HITS, verdict } from '../../analysis/checks/model/results.ts';
import { describeUnread } from '../../analysis/tree/gaps.ts';
import { unique } from '../../platform/collections.ts';
import { badInput, named, ReconError } from '../../platform/errors.ts';
import { counted } from '../../platform/wording.ts';
import {
  type Check,
  describeCheck,
  evidenceIdentity,
  evidenceOf,
  ruleOf,
} from '../../records/evidence.ts';
import { type Data, listAt } from '../../records/fields.ts';
import { CONFIG_PATH } from '../../records/record-paths.ts';
import { tidyProse } from '../../records/scalars.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { givenIn } from '../contract/check-input.ts';
import type { TypedRefs } from '../typed/typed-refs.ts';
import type { CheckInput } from './check-input.ts';

const SHOWN = 10;

export interface EvidenceInput {
  evidenceSummary?: string;
  check?: CheckInput;
  removeCheck?: boolean;
  acceptExisting?: boolean;
  /** The record's, from its file or its document. */
  status?: string;
}

export interface EvidenceEdit {
  /** The check that was added, and how it went. */
  check?: Check;
  result: { check: string; state: string; message: string; known?: number } | null;
  removed: string | null;
}

/** Inside a read. A check that fails is refused, unless the record is only proposed. */
export async function editEvidence(
  snapshot: Snapshot,
  refs: TypedRefs,
  data: Data,
  input: EvidenceInput,
): Promise<EvidenceEdit> {
  const { check: typed = {}, evidenceSummary: summary, removeCheck, acceptExisting } = input;
  const isGiven = givenIn({ ...typed, isPlain: false }).length > 0;
  const checks = isGiven || acceptExisting ? await import('./check-input.ts') : undefined;
  const given = isGiven ? checks?.checkFrom(typed, refs) : undefined;
  if (removeCheck) return { result: null, removed: removeEvidence(data, given, summary) };
  const added = addEvidence(data, given, summary);
  const edits: EvidenceEdit[] = [];
  for (const check of acceptExisting && !added ? rulesOf(data) : [added ?? []].flat())
    if (checks) edits.push(await proven(checks, snapshot, refs, check, input));
  const [first, ...others] = edits;
  refs.notes.push(
    ...others.map(
      ({ result }) => `${result?.check}: ${counted(result?.known ?? 0, 'known violation')}.`,
    ),
  );
  return first ?? { result: null, removed: null };
}

async function proven(
  checks: typeof import('./check-input.ts'),
  snapshot: Snapshot,
  refs: TypedRefs,
  check: Check,
  input: EvidenceInput,
): Promise<EvidenceEdit> {
  const { acceptExisting } = input;
  let outcome = await checks.tryCheck(snapshot, check);
  if (acceptExisting && outcome.hits.length > 0) {
    const { isShared, knownOf, noteOnPrivate } = await import('../../analysis/checks/known.ts');
    const view = await snapshot.view();
    const tolerated = [...outcome.hits, ...(outcome.tolerated ?? [])].filter((hit) =>
      isShared(view, hit),
    );
    refs.notes.push(...noteOnPrivate(view, outcome.hits));
    check.known = tolerated.length > 0 ? knownOf(view, check, tolerated) : undefined;
    const { unread } = outcome;
    const message = unread.map(describeUnread).join('; ');
    const hits = outcome.hits.filter((hit) => !isShared(view, hit));
    // An example that is wrong is no violation to accept.
    outcome = check.examples
      ? await checks.tryCheck(snapshot, check)
      : {
          ...verdict(hits, []),
          ...(hits.length === 0 && unread.length > 0 && { state: 'unchecked', message }),
          unread,
          tolerated,
        };
  }
  const { state, message, hits, tolerated, left: _, ...rest } = outcome;
  if (
    state === 'failed' &&
    input.status !== 'proposed' &&
    !(acceptExisting && hits.length > 0 && !rest.cause)
  ) {
    const listed =
      hits
        .slice(0, SHOWN)
        .map((hit) => `\n  ${describeHit(hit)}`)
        .join('') + (hits.length > SHOWN ? `\n  and ${hits.length - SHOWN} more` : '');
    const failure = `The rule ${describeCheck(check)} fails${hits.length > 0 ? ` in ${counted(hits.length, 'place')}:${listed}\n` : `: ${message}. `}`;
    const accept =
      hits.length > 0
        ? `${named('acceptExisting')} lets these pass, and fails on any new one. Or mend`
        : 'Mend';
    const advice = `Nothing was written. ${accept} the code or the rule, or set ${named('status')} to proposed.${rest.cause === 'empty_scope' ? ` If these rules are for other repositories, put "shared: true" in ${CONFIG_PATH}.` : ''}`;
    throw new ReconError('check_failed', failure + advice, {
      check,
      state,
      message,
      ...rest,
      hits: hits.slice(0, MOST_HITS),
    });
  }
  const note = state === 'passed' && !rest.cause && (await checks.noteOnPass(snapshot, check));
  if (note) refs.notes.push(note);
  return {
    check,
    result: {
      check: describeCheck(check),
      state: rest.cause === 'idle' ? 'idle' : state,
      message,
      known: tolerated?.length,
    },
    removed: null,
  };
}

function rulesOf(data: Data): Check[] {
  const rules = evidenceOf(data).flatMap(({ check }) =>
    check && findCheckType(check.type)?.takes.includes('known') ? check : [],
  );
  if (rules.length > 0) return rules;
  throw badInput(
    `The record has no rule whose violations ${named('acceptExisting')} could accept.`,
  );
}

/** Returns the check as the record has it. A rule that is there already gains the exceptions, and keeps its `known`. */
function addEvidence(
  data: Data,
  check: Check | undefined,
  typedSummary: string | undefined,
): Check | undefined {
  const summary = tidyProse(typedSummary ?? '') || undefined;
  if (!check && !summary) return undefined;
  const items = listAt(data, 'evidence');
  const same = evidenceOf(data).find((other) =>
    check
      ? other.check && ruleOf(other.check) === ruleOf(check)
      : other.identity === evidenceIdentity({ summary }),
  );
  if (!same) data.evidence = [...items, { summary, check }];
  else if (summary) Object.assign(items[same.index] ?? {}, { summary });
  if (!same?.check) return check;
  if (check?.except) same.check.except = unique([...(same.check.except ?? []), ...check.except]);
  for (const key of ['known', 'message', 'examples'])
    same.check[key] = check?.[key] ?? same.check[key];
  return same.check;
}

/** Removes the evidence that the flags describe or, with no flags, the record's only check. */
function removeEvidence(data: Data, check: Check | undefined, summary: string | undefined): string {
  const all = evidenceOf(data);
  const isMeant = (evidence: (typeof all)[0]) => {
    if (check) return evidence.check && ruleOf(evidence.check) === ruleOf(check);
    return summary ? evidence.summary === summary : evidence.check;
  };
  const [meant, other] = all.filter(isMeant);
  const listed = all
    .map((evidence) => `\n  ${evidence.check ? describeCheck(evidence.check) : evidence.summary}`)
    .join('');
  if (!meant) {
    throw new ReconError(
      'not_found',
      `The record has no such rule.${listed && ` It has:${listed}`}`,
    );
  }
  if (other) {
    throw new ReconError(
      'ambiguous',
      `Say which rule, by ${named('checkType')} with its keys, or by ${named('evidenceSummary')}:${listed}`,
    );
  }
  data.evidence = listAt(data, 'evidence').filter(
    (item) => evidenceIdentity(item) !== meant.identity,
  );
  return meant.check ? describeCheck(meant.check) : meant.summary;
}
