import { named, ReconError } from '../../platform/errors.ts';
import { counted } from '../../platform/wording.ts';
import { type Check, describeCheck } from '../../records/evidence.ts';
import { CONFIG_PATH } from '../../records/record-paths.ts';
import { isShared, knownOf, noteOnPrivate } from '../../rules/known.ts';
import type { CheckResult } from '../../rules/model/check-type.ts';
import { describeHit, MOST_HITS } from '../../rules/model/results.ts';
import type { RecordEdit } from '../record/record.ts';
import { noteOnPass } from './doubts.ts';
import { tryCheck } from './typed-rule.ts';

const SHOWN = 10;

/** A rule as it was stored, and how it stands. */
export interface Proven {
  check: string;
  state: string;
  message: string;
  known?: number;
}

/** Runs a rule that is about to be stored. One that fails is refused, unless its record is only proposed. */
export async function prove(
  { snapshot, refs, status }: Pick<RecordEdit, 'snapshot' | 'refs' | 'status'>,
  check: Check,
  acceptExisting: boolean,
): Promise<Proven> {
  let outcome = await tryCheck(snapshot, check);
  let isAccepted = false;
  if (acceptExisting && outcome.hits.length > 0) {
    const view = await snapshot.view();
    refs.notes.push(...noteOnPrivate(view, outcome.hits));
    const known = knownOf(view, check, [...outcome.hits, ...(outcome.tolerated ?? [])]);
    check.known = known.length > 0 ? known : undefined;
    outcome = await tryCheck(snapshot, check);
    isAccepted = !outcome.cause && outcome.hits.every((hit) => !isShared(view, hit));
  }
  const { state, message, cause, tolerated } = outcome;
  if (state === 'failed' && status !== 'proposed' && !isAccepted) throw refusal(check, outcome);
  const note = state !== 'failed' && !cause && (await noteOnPass(snapshot, check));
  if (note) refs.notes.push(note);
  if (status !== 'active')
    refs.notes.push(`Its record is ${status}, so this rule is not in force.`);
  return {
    check: describeCheck(check),
    state: cause === 'idle' ? cause : state,
    message,
    known: tolerated?.length,
  };
}

function refusal(check: Check, { hits, state, message, unread, cause }: CheckResult): ReconError {
  const places = hits.slice(0, SHOWN).map(describeHit);
  if (hits.length > SHOWN) places.push(`and ${hits.length - SHOWN} more`);
  const failure =
    hits.length > 0
      ? ` in ${counted(hits.length, 'place')}:\n  ${places.join('\n  ')}\nNothing was written. ${named('acceptExisting')} lets these pass, and fails on any new one. Or mend`
      : `: ${message}. Nothing was written. Mend`;
  const forOthers =
    cause === 'empty_scope'
      ? ` If these rules are for other repositories, put "shared: true" in ${CONFIG_PATH}.`
      : '';
  const what = cause ? 'the rule' : `the code or the rule, or set ${named('status')} to proposed`;
  return new ReconError(
    'check_failed',
    `The rule ${describeCheck(check)} fails${failure} ${what}.${forOthers}`,
    { check, state, message, unread, cause, hits: hits.slice(0, MOST_HITS) },
  );
}
