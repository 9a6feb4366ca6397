import { ReconError } from '../../platform/errors.ts';
import { didYouMean } from '../../platform/suggest.ts';
import type { Check } from '../../records/evidence.ts';
import type { RefState } from '../../records/refs.ts';
import type { Surroundings } from '../refs/ref-states.ts';
import { clockOf, OutOfTime } from './check-time.ts';
import type { CheckResult } from './check-type.ts';
import { result } from './results.ts';
import { EmptyScope } from './scope.ts';
import { CHECK_TYPE_NAMES, findCheckType, refOfCheck } from './types.ts';

/** Checks are data: none runs a command, leaves the tree or backtracks. */
export async function runCheck(
  around: Surroundings,
  check: Check,
  stateOf: (ref: string) => RefState | undefined,
): Promise<CheckResult> {
  const type = findCheckType(check.type);
  if (!type) {
    const hint = didYouMean(check.type, CHECK_TYPE_NAMES);
    return result(
      'unchecked',
      `this version of Recon has no check "${check.type}"${hint && `.${hint}`}`,
      'unknown_type',
    );
  }
  if (check[type.needs] === undefined)
    return result('failed', `a ${type.name} check needs "${type.needs}"`);
  const ref = refOfCheck(check)?.ref;
  const subject =
    ref === undefined ? undefined : (stateOf(ref) ?? { state: 'missing' as const, target: ref });
  try {
    return await type.run({ ...around, check, subject });
  } catch (error) {
    if (error instanceof EmptyScope) return result('failed', error.message, 'empty_scope');
    if (error instanceof ReconError && error.code === 'bad_input')
      return result('failed', error.message);
    if (!(error instanceof OutOfTime)) throw error;
    const { isPatient, limitMs } = clockOf(around.view);
    const reason = `not run: the checks of this tree take over ${Math.round(limitMs / 1000)} s`;
    if (isPatient) return result('failed', reason, 'out_of_time');
    return result('unchecked', `${reason}; \`recon verify\` waits longer`, 'out_of_time');
  }
}
