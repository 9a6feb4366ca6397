import { ReconError } from '../../platform/errors.ts';
import { compileGlobs } from '../../platform/glob.ts';
import { didYouMean } from '../../platform/suggest.ts';
import type { Check } from '../../records/evidence.ts';
import type { RefState } from '../../records/refs.ts';
import type { Surroundings } from '../refs/ref-states.ts';
import { clockOf, OutOfTime } from './check-time.ts';
import type { CheckResult } from './check-type.ts';
import { followed, refsOfCheck } from './held-refs.ts';
import { result } from './results.ts';
import { EmptyScope } from './scope.ts';
import { CHECK_TYPE_NAMES, faultOf, findCheckType } from './types.ts';

export interface RunOptions {
  /** Only violations in these files are asked for. */
  only?: ReadonlySet<string>;
}

/** Checks are data: none runs a command, leaves the tree or backtracks. */
export async function runCheck(
  around: Surroundings,
  written: Check,
  stateOf: (ref: string) => RefState | undefined,
  { only }: RunOptions = {},
): Promise<CheckResult> {
  const type = findCheckType(written.type);
  if (!type) {
    const hint = didYouMean(written.type, CHECK_TYPE_NAMES);
    return result(
      'unchecked',
      `this version of Recon has no check "${written.type}"${hint && `.${hint}`}`,
      'unknown_type',
    );
  }
  const fault = faultOf(written, type, (key) => `"${key}"`);
  if (fault) return result('failed', fault, 'bad_rule');
  const check = followed(written, stateOf);
  const ref = refsOfCheck(written).find(({ at }) => at[0] === 'path' || at[0] === 'symbol')?.ref;
  const subject =
    ref === undefined ? undefined : (stateOf(ref) ?? { state: 'missing' as const, target: ref });
  try {
    const files = (check.except ?? []).filter((value) => !value.startsWith('symbol:'));
    const isExempt = compileGlobs(
      files.map((value) => value.replace(/^glob:/, '').replace(/^(file|package):/, './')),
    );
    const context = { ...around, check, subject, isExempt, only };
    const found = await type.run(context);
    if ('state' in found) return found;

    return await (await import('./known.ts')).judged(context, found, stateOf);
  } catch (error) {
    if (error instanceof EmptyScope) return result('failed', error.message, 'empty_scope');
    if (error instanceof ReconError && error.code === 'bad_input')
      return result('failed', error.message, 'bad_rule');
    if (!(error instanceof OutOfTime)) throw error;
    const { isPatient, limitMs } = clockOf(around.view);
    const reason = `not run: the checks of this tree take over ${Math.round(limitMs / 1000)} s`;
    if (isPatient) return result('failed', reason, 'out_of_time');
    return result('unchecked', `${reason}; \`recon verify\` waits longer`, 'out_of_time');
  }
}
