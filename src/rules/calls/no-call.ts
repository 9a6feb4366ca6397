import { languageOf } from '../../code/languages.ts';
import { textsAt } from '../../records/fields.ts';
import { type RefState, splitRef } from '../../records/refs.ts';
import { lookUp } from '../../refs/ref-states.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { filesInScope, isShared, unfocused } from '../model/scope.ts';
import { usesIn } from './accounting.ts';
import { ableToCall, type Callee, calleeOf } from './callee.ts';
import { callsByOperator, computedMembers, occurrencesIn } from './token-pass.ts';

export async function neverCalled(context: CheckContext): Promise<Found> {
  const all: Found[] = [];
  for (const [at, symbol] of textsAt(context.check, 'symbol').entries()) {
    const own = { ...context, check: { ...context.check, symbol }, subject: context.subjects[at] };
    const scope = () => filesInScope(unfocused({ ...own, emptyParts: [] }), ableToCall(own));
    const paths = filesInScope(own, ableToCall(own));
    all.push(await callsIn(own, paths, scope));
    if (context.check.transitive)
      all.push(await (await import('./transitive.ts')).callsThroughOthers(own, scope(), callsIn));
  }
  return { hits: all.flatMap(({ hits }) => hits), gaps: all.flatMap(({ gaps }) => gaps) };
}

/** Whether a change can give a name in another file a new meaning: through a type of the repository, or through an alias. */
function reachesOthers(
  { changes }: CheckContext,
  { form, meant, others, aliases }: Callee,
): boolean {
  const isDeclared = form === 'own' || meant.length + others.length > 0;
  return (changes ?? []).some(
    ({ path, before }) =>
      (isDeclared && before && languageOf(path)) ||
      [...meant, ...aliases.filter(({ isShared }) => isShared)].some((one) => one.path === path),
  );
}

/** The uses of one symbol in some files or, where a change reaches further, in all of the scope. */
async function callsIn(
  context: CheckContext,
  inFocus: string[],
  scope = () => inFocus,
): Promise<Found> {
  const unsearched: Gap[] = [];
  const callee = await calleeOf(context, String(context.check.symbol), unsearched);
  const paths = reachesOthers(context, callee) ? scope() : inFocus;
  const idleness = whyIdle(
    isShared(context.view, context.check) ? { ...callee, slips: [] } : callee,
  );
  const isGone = (idleness || callee.form === 'bare') && (await isNamedNowhere(context, callee));
  const successor = isGone && callee.form === 'bare' && (await renamedTo(context, callee.word));
  if (successor) {
    const found = await callsIn({ ...context, subject: successor }, paths);
    const fault = `${callee.word} was renamed, so write ${splitRef(successor.target).target} in its place`;
    return { ...found, gaps: [...found.gaps, { path: '', fault }] };
  }
  const inScope = new Set(['', ...paths]);
  const found: Found = { hits: [], gaps: unsearched.filter(({ path }) => inScope.has(path)) };
  await context.code.prepare(
    paths.filter((path) => callee.spelledIn.has(path) && languageOf(path)),
  );
  // What is meant may use itself.
  const isInside = (path: string, line: number) =>
    callee.form !== 'bare' &&
    callee.meant.some((one) => one.path === path && one.start <= line && line <= one.end);
  for (const path of paths) {
    const uses = (await usesIn(context, callee, path, found.gaps)).filter(
      ({ line }) => !isInside(path, line),
    );
    for (const { answer, line, column, word, isCalled, qualifier } of uses) {
      if (answer === 'maybe')
        found.gaps.push({ path, line, callee: [...qualifier, word].filter(Boolean).join('.') });
      else
        found.hits.push({
          path,
          line,
          column,
          length: word.length,
          what: callee.name,
          violation: `${isCalled ? 'calls' : 'uses'} ${callee.name}`,
        });
    }
  }
  found.hits.push(...(await callsByOperator(context, callee, paths)));
  found.gaps.push(...(await computedMembers(context, callee, paths)));
  const fault = isGone && idleness;
  return fault ? { ...found, gaps: [...found.gaps, { path: '', fault }] } : found;
}

const MOST_MENTIONS = 5;

/** A name that is left only in a few comments is gone too. */
async function isNamedNowhere(
  context: CheckContext,
  { form, word, spelledIn, others }: Callee,
): Promise<boolean> {
  if (form === 'own' || others.length > 0 || spelledIn.size > MOST_MENTIONS) return false;
  for (const path of spelledIn)
    if ((await occurrencesIn(context, path, [word], [])).length > 0) return false;
  return true;
}

/** The function that history shows a name to have become. */
async function renamedTo(context: CheckContext, word: string): Promise<RefState | undefined> {
  const { followAll } = await import('../../refs/moves/follow.ts');
  const exists = async (ref: string) => (await lookUp(context, ref)).state === 'resolved';
  const [found] = (await followAll(context.view, [`symbol:${word}`], exists)).values();
  return found?.state === 'moved' ? found : undefined;
}

/** Why a rule on a name that no code has may be unable to match anything. Without a sign of that, it simply holds. */
function whyIdle({ name, word, slips: [slip] }: Callee): string | undefined {
  if (!/^[\p{L}\p{N}_$.@-]+$/u.test(name)) return `"${name}" is no name, so nothing can match it`;
  return slip && `no code names ${word}. Did you mean ${slip}?`;
}
