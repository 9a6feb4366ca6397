import type { FileChange } from '../git/tree.ts';
import { remember, unique } from '../platform/collections.ts';
import { ReconError } from '../platform/errors.ts';
import { compileGlobs, globIfValid } from '../platform/glob.ts';
import { shortHash } from '../platform/hash.ts';
import { didYouMean } from '../platform/suggest.ts';
import type { Check } from '../records/evidence.ts';
import { exceptedPlaces } from '../records/evidence.ts';
import { canonical } from '../records/fields.ts';
import { isReconPath } from '../records/record-paths.ts';
import type { RefState } from '../records/refs.ts';
import { resolveRefs, type Surroundings } from '../refs/ref-states.ts';
import { sightOf, type TreeView } from '../snapshot/tree/tree-view.ts';
import { CHECK_TYPE_NAMES, faultOf, findCheckType } from './check-types.ts';
import { followed, refsOfCheck } from './held-refs.ts';
import type { Change, CheckContext, CheckResult, CheckType, Hit } from './model/check-type.ts';
import { result } from './model/results.ts';
import { EmptyScope, filesMatching, isCode, isCodeOrUnknown, isShared } from './model/scope.ts';
import { globsOfCheck } from './model/spelling.ts';
import { reachOf } from './reach.ts';

export type StateOf = (ref: string) => RefState | undefined;

/** Which of a rule's hits are wanted, if not all. */
export type Narrowing = Pick<CheckContext, 'focus' | 'changes' | 'earlier'>;

/**
 * Runs a rule as far as a change can have altered its hits, which with the files of all its earlier
 * hits gives the whole verdict. Where the reach is `nowhere`, the earlier verdict stands.
 */
export async function runWithinReach(
  around: Surroundings,
  written: Check,
  stateOf: StateOf,
  all: Change[],
  { earlier, before }: { earlier?: string[]; before?: TreeView },
): Promise<CheckResult> {
  const { view } = around;
  const [type, check] = [findCheckType(written.type), followed(written, stateOf)];
  const reachBy = (some: Change[]) => (type ? reachOf(view, check, type, some) : 'anywhere');
  let [changes, reach] = [all, reachBy(all)];
  const isCostly =
    reach === 'anywhere' || (reach === 'changed' && (check.transitive || type?.spreads));
  if (isCostly && type?.dependsOn === 'imports' && all.some((one) => one.before)) {
    const { seesOnlyHeads, withAlterations } = await import('./alterations.ts');
    // A hit has a line and an excerpt, and the way of a transitive one leads through other files.
    const showsHit = ({ path }: Change) =>
      earlier?.includes(path) || (check.transitive && earlier?.length && isCodeOrUnknown(path));
    changes = (await withAlterations(view, all, before)).filter(
      (one) => !one.alters || one.alters === 'imports' || showsHit(one) || !seesOnlyHeads(check),
    );
    reach = reachBy(changes);
  }
  if (reach === 'nowhere') return { ...result('passed'), reach };
  const narrowing =
    reach === 'changed'
      ? {
          focus: new Set([...changes.map(({ path }) => path), ...(earlier ?? [])]),
          changes,
          earlier,
        }
      : {};
  return { ...(await runCheck(around, written, stateOf, narrowing)), reach };
}

/** For checks that no record of the tree holds, so that their refs have no state yet. */
export async function tryChecks(around: Surroundings, checks: Check[]): Promise<CheckResult[]> {
  const states = await resolveRefs(
    around,
    unique(checks.flatMap(refsOfCheck).map(({ ref }) => ref)),
  );
  const results: CheckResult[] = [];
  for (const check of checks) results.push(await runCheck(around, check, (ref) => states.get(ref)));
  return results;
}

/** The files to which a rule applies. Undefined for a check that has no scope. */
export async function filesOfRule(
  around: Surroundings,
  check: Check,
): Promise<string[] | undefined> {
  const type = findCheckType(check.type);
  if (!type || ![...type.needs, ...type.takes].includes('scope')) return undefined;
  const context = contextOf(around, check, type, () => undefined);
  const isOfCode = type.what !== undefined || type.dependsOn === 'calls';
  const isWritten =
    check.language && (await import('../code/snippets.ts')).writtenIn(check.language);
  const counts = (path: string) => (isWritten ? isWritten(path) : !isOfCode || isCode(path));
  const globs = globsOfCheck(check);
  const files: string[][] = [];
  for (const glob of globs.length > 0 ? globs : ['.'])
    files.push(filesMatching(context, glob, counts, 'scope'));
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
  const context = contextOf(around, check, type, () => undefined);
  return (await import('./hits.ts')).locate(around, await type.judge(context, changes), false);
}

function contextOf(
  around: Surroundings,
  written: Check,
  type: CheckType,
  stateOf: StateOf,
): CheckContext {
  const check = followed(written, stateOf);
  const held = refsOfCheck(written).filter(({ at }) => at[0] === 'path' || at[0] === 'symbol');
  const files = exceptedPlaces(check).filter((value) => !value.startsWith('symbol:'));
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
    emptyParts: [],
  };
}

const FEW_FILES = 20;

/** Runs a rule to its end. Rules are data: none runs a command, leaves the tree or backtracks. */
export async function runCheck(
  around: Surroundings,
  written: Check,
  stateOf: StateOf,
  { focus, ...narrowing }: Narrowing = {},
): Promise<CheckResult> {
  await around.view.facts.budget.pause();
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
    const { view } = around;
    const { cache } = view.facts;
    // A narrowed run that has all hits gives the whole verdict. It is worth a key where a branch may be come back to.
    const isWhole = !focus || (narrowing.earlier && focus.size > FEW_FILES);
    const key =
      type.dependsOn === 'layout' || !isWhole
        ? undefined
        : `check ${keyOfRule(written, stateOf)} ${codeOf(view, type, written, stateOf)}`;
    const known = key && cache.get<CheckResult>(key);
    if (known) return known;
    const context = {
      ...contextOf(around, written, type, stateOf),
      focus: type.isWhole ? undefined : focus,
      ...narrowing,
    };
    const { check } = context;
    const found = await type.run(context);
    if (isShared(around.view, written)) context.emptyParts.length = 0;
    let outcome =
      'state' in found ? found : await (await import('./known.ts')).judged(context, found, stateOf);
    const [empty] = context.emptyParts;
    if (empty && outcome.hits.length === 0) throw new EmptyScope(empty);
    if (check.examples && !focus)
      outcome = await (await import('./examples.ts')).withExamples(context, outcome, stateOf);
    if (key && isLasting(outcome)) cache.set(key, outcome);
    return outcome;
  } catch (error) {
    // What the focus lacks may be in the rest of the scope.
    if (error instanceof EmptyScope && focus) return runCheck(around, written, stateOf);
    if (error instanceof EmptyScope && isShared(around.view, written))
      return result('passed', error.message, 'idle');
    if (error instanceof EmptyScope) return result('failed', error.message, 'empty_scope');
    if (error instanceof ReconError && error.code === 'bad_input')
      return result('failed', error.message, 'bad_rule');
    throw error;
  }
}

const digests = new WeakMap<TreeView, { settings: string; byRoot: Map<string, string> }>();

function digestBelow(view: TreeView, root: string): string {
  const { settings, byRoot } = remember(digests, view, () => ({
    settings: shortHash(sightOf(view.config), 32),
    byRoot: new Map<string, string>(),
  }));
  return remember(byRoot, root, () => {
    const parts = [settings];
    for (const path of view.filesBelow(root))
      if (!isReconPath(path)) parts.push(path, view.tree.files.get(path) ?? '');
    return shortHash(parts.join('\0'), 32);
  });
}

/** Names a rule with the states of its refs. Beside those, only the code decides its result. */
export const keyOfRule = (written: Check, stateOf: StateOf) =>
  shortHash(canonical(written) + statesOfRule(written, stateOf), 32);

export function statesOfRule(written: Check, stateOf: StateOf): string {
  const held = refsOfCheck(written);
  const hasMoved = held.some(({ ref }) => stateOf(ref)?.state === 'moved');
  const later = hasMoved ? refsOfCheck(followed(written, stateOf)) : [];
  const refs = unique([...held, ...later].map(({ ref }) => ref));
  return JSON.stringify(refs.map(stateOf).map((found) => [found?.state, found?.target]));
}

/** Names the code around a rule's scope or, where it follows imports or calls, all of it. */
function codeOf(view: TreeView, type: CheckType, written: Check, stateOf: StateOf): string {
  const globs = type.dependsOn === 'scope' ? globsOfCheck(followed(written, stateOf)) : [];
  const roots =
    globs.length > 0 ? unique(globs.map((glob) => globIfValid(glob)?.root ?? '.')) : ['.'];
  return roots.map((root) => digestBelow(view, root)).join();
}

/** A file that could not be read may be there next time. */
function isLasting({ unread, cause }: CheckResult): boolean {
  return unread.length === 0 && cause === undefined;
}
