import type { FileChange } from '../../git/tree.ts';
import { remember, unique } from '../../platform/collections.ts';
import { ReconError } from '../../platform/errors.ts';
import { compileGlobs, globIfValid } from '../../platform/glob.ts';
import { shortHash } from '../../platform/hash.ts';
import { didYouMean } from '../../platform/suggest.ts';
import type { Check } from '../../records/evidence.ts';
import { canonical } from '../../records/fields.ts';
import { isReconPath } from '../../records/record-paths.ts';
import type { RefState } from '../../records/refs.ts';
import { resolveRefs, type Surroundings } from '../refs/ref-states.ts';
import type { TreeView } from '../tree/tree-view.ts';
import { CHECK_TYPE_NAMES, faultOf, findCheckType } from './check-types.ts';
import { followed, refsOfCheck } from './held-refs.ts';
import type { CheckContext, CheckResult, CheckType, Hit } from './model/check-type.ts';
import { CheckClock, OutOfTime, type Pace } from './model/clock.ts';
import { result } from './model/results.ts';
import { EmptyScope, isShared } from './model/scope.ts';
import { globsOfCheck } from './model/spelling.ts';

type StateOf = (ref: string) => RefState | undefined;

/**
 * Runs checks on one tree, in the time that they share. A slow one is set aside until the others
 * have had their turn, so that it cannot keep a cheap one from running.
 */
export async function runChecks(
  around: Surroundings,
  checks: Check[],
  stateOf: StateOf,
  pace: Pace,
): Promise<CheckResult[]> {
  const clock = new CheckClock(around.view, pace);
  const results: CheckResult[] = [];
  const slow: number[] = [];
  for (const [at, check] of checks.entries()) {
    const left = checks.length - at;
    clock.allow(1 / (slow.length > 0 ? left + 1 : Math.min(left, 2)));
    results[at] = await runCheck(around, check, stateOf, clock);
    if (results[at].cause === 'out_of_time') slow.push(at);
  }
  for (const [turn, at] of slow.entries()) {
    clock.allow(1 / Math.min(slow.length - turn, 2));
    results[at] = await runCheck(around, checks[at] as Check, stateOf, clock);
  }
  return results;
}

/** For checks that no record of the tree holds, so that their refs have no state yet. */
export async function tryChecks(around: Surroundings, checks: Check[]): Promise<CheckResult[]> {
  const states = await resolveRefs(
    around,
    unique(checks.flatMap(refsOfCheck).map(({ ref }) => ref)),
  );
  return runChecks(around, checks, (ref) => states.get(ref), 'patient');
}

/** The files to which a rule applies. Undefined for a check that has no scope. */
export async function filesOfRule(
  around: Surroundings,
  check: Check,
): Promise<string[] | undefined> {
  const type = findCheckType(check.type);
  if (!type || ![...type.needs, ...type.takes].includes('scope')) return undefined;
  const { filesMatching, isCode } = await import('./model/scope.ts');
  const clock = new CheckClock(around.view, 'patient');
  clock.allow(1);
  const context = contextOf(around, check, type, () => undefined, clock);
  const isOfCode = type.what !== undefined || type.dependsOn === 'calls';
  const counts = check.language
    ? (await import('../../code/snippets.ts')).writtenIn(check.language)
    : (path: string) => !isOfCode || isCode(path);
  const globs = globsOfCheck(check);
  const files: string[][] = [];
  for (const glob of globs.length > 0 ? globs : ['.'])
    files.push(await filesMatching(context, glob, counts, 'scope'));
  return unique(files.flat()).filter((path) => !context.isExempt(path));
}

/** The violations of a rule about changes. */
export async function judgeChange(
  around: Surroundings,
  check: Check,
  changes: FileChange[],
): Promise<Hit[]> {
  const type = findCheckType(check.type);
  if (!type?.judge) return [];
  const context = contextOf(
    around,
    check,
    type,
    () => undefined,
    new CheckClock(around.view, 'patient'),
  );
  return (await import('./hits.ts')).locate(around, await type.judge(context, changes), false);
}

function contextOf(
  around: Surroundings,
  written: Check,
  type: CheckType,
  stateOf: StateOf,
  clock: CheckClock,
): CheckContext {
  const check = followed(written, stateOf);
  const held = refsOfCheck(written).filter(({ at }) => at[0] === 'path' || at[0] === 'symbol');
  const files = (check.except ?? []).filter((value) => !value.startsWith('symbol:'));
  const subjects: CheckContext['subjects'] = [];
  for (const { ref, at } of held)
    subjects[Number(at[1] ?? 0)] = stateOf(ref) ?? { state: 'missing', target: ref };
  return {
    ...around,
    check,
    type,
    subject: subjects[0],
    subjects,
    isExempt: compileGlobs(
      files.map((value) => value.replace(/^glob:/, '').replace(/^(file|package):/, './')),
    ),
    clock,
    emptyParts: [],
  };
}

/** Checks are data: none runs a command, leaves the tree or backtracks. */
async function runCheck(
  around: Surroundings,
  written: Check,
  stateOf: StateOf,
  clock: CheckClock,
): Promise<CheckResult> {
  const type = findCheckType(written.type);
  if (!type) {
    const hint = didYouMean(written.type, CHECK_TYPE_NAMES);
    return result(
      'unchecked',
      `this version of Recon has no rule of the type "${written.type}"${hint && `.${hint}`}`,
      'unknown_type',
    );
  }
  const fault = faultOf(written, type, (key) => `"${key}"`);
  if (fault) return result('failed', fault, 'bad_rule');
  try {
    const context = contextOf(around, written, type, stateOf, clock);
    const { check } = context;
    const { cache } = around.view.facts;
    const key =
      type.dependsOn === 'layout'
        ? undefined
        : resultKey(around.view, type, [written, check], stateOf);
    const known = key && cache.get<CheckResult>(key);
    if (known) return known;
    const found = await type.run(context);
    if (isShared(around.view, written)) context.emptyParts.length = 0;
    let outcome =
      'state' in found ? found : await (await import('./known.ts')).judged(context, found, stateOf);
    const [empty] = context.emptyParts;
    if (empty && outcome.hits.length === 0) throw new EmptyScope(empty);
    if (check.examples)
      outcome = await (await import('./examples.ts')).withExamples(context, outcome, stateOf);
    if (key && isLasting(outcome)) cache.set(key, outcome);
    return outcome;
  } catch (error) {
    if (error instanceof EmptyScope && isShared(around.view, written))
      return result('passed', error.message, 'idle');
    if (error instanceof EmptyScope) return result('failed', error.message, 'empty_scope');
    if (error instanceof ReconError && error.code === 'bad_input')
      return result('failed', error.message, 'bad_rule');
    if (!(error instanceof OutOfTime)) throw error;
    const { isPatient, limitMs } = clock;
    const reason = `not run: the rules of this tree take over ${Math.round(limitMs / 1000)} s`;
    if (isPatient) return result('failed', reason, 'out_of_time');
    return result('unchecked', `${reason}; \`recon verify\` waits longer`, 'out_of_time');
  }
}

const digests = new WeakMap<TreeView, { settings: string; byRoot: Map<string, string> }>();

function digestBelow(view: TreeView, root: string): string {
  const { settings, byRoot } = remember(digests, view, () => ({
    settings: shortHash(
      JSON.stringify([view.config.exclude, view.config.marks, view.config.data.shared]),
      32,
    ),
    byRoot: new Map<string, string>(),
  }));
  return remember(byRoot, root, () => {
    const parts = [settings];
    for (const path of view.filesBelow(root))
      if (!isReconPath(path)) parts.push(path, view.tree.files.get(path) ?? '');
    return shortHash(parts.join('\0'), 32);
  });
}

/**
 * Names all that a check's result depends on: the rule, the states of its refs, and the code.
 * That is the code around its scope or, where it follows imports or calls, all of it.
 */
function resultKey(
  view: TreeView,
  type: CheckType,
  [written, followed]: [Check, Check],
  stateOf: StateOf,
): string {
  const globs = type.dependsOn === 'scope' ? globsOfCheck(followed) : [];
  const roots =
    globs.length > 0 ? unique(globs.map((glob) => globIfValid(glob)?.root ?? '.')) : ['.'];
  const refs = unique([written, followed].flatMap(refsOfCheck).map(({ ref }) => ref));
  const states = refs.map(stateOf).map((found) => [found?.state, found?.target]);
  const code = roots.map((root) => digestBelow(view, root));
  return `check ${shortHash(JSON.stringify([canonical(written), states, code]), 32)}`;
}

/** A file that could not be read may be there next time, as may the time that was lacking. */
function isLasting({ unread, cause }: CheckResult): boolean {
  return unread.length === 0 && cause === undefined;
}
