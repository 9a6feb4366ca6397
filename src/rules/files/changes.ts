import type { FileChange } from '../../git/tree.ts';
import { remember, uniqueBy } from '../../platform/collections.ts';
import { compileGlobs } from '../../platform/glob.ts';
import { isReconPath } from '../../records/record-paths.ts';
import type { CheckContext, Found, Violation } from '../model/check-type.ts';
import { EmptyScope, filesInScope, unfocused } from '../model/scope.ts';
import { globsOfCheck } from '../model/spelling.ts';
import { existenceIn, partnerFinder } from './companion.ts';

/** No tree breaks a rule about changes. It only has to be able to fail. */
export async function ableToJudge(context: CheckContext): Promise<Found> {
  const { view, check } = context;
  const paths = filesInScope(unfocused(context));
  if (check.path === undefined) return { hits: [], gaps: [] };
  const partnerOf = partnerFinder(check);
  const partners = uniqueBy(
    paths.flatMap((path) => partnerOf(path) ?? []),
    ({ shown }) => shown,
  );
  if (!partners.some(existenceIn(view)))
    throw new EmptyScope(`its path ${check.path} matches no file`);
  const isIdle = paths.every((path) => partnerOf(path)?.glob.matches(path));
  return {
    hits: [],
    gaps: isIdle
      ? [{ path: '', fault: `${check.path} covers its whole scope, so nothing can fail it` }]
      : [],
  };
}

function inScope({ check, isExempt }: CheckContext, changes: FileChange[]): FileChange[] {
  const matches = compileGlobs(globsOfCheck(check));
  return changes.filter(({ path }) => matches(path) && !isExempt(path) && !isReconPath(path));
}

function verbOf({ before, after }: FileChange): string {
  if (!before) return 'added';
  return after ? 'changed' : 'removed';
}

export function changedAlone(context: CheckContext, changes: FileChange[]): Violation[] {
  const partnerOf = partnerFinder(context.check);
  const hasChanged = new Map<string, boolean>();
  return inScope(context, changes).flatMap((change) => {
    const { shown = '', glob } = partnerOf(change.path) ?? {};
    if (!glob || remember(hasChanged, shown, () => changes.some(({ path }) => glob.matches(path))))
      return [];
    return {
      path: change.path,
      line: 0,
      what: '',
      violation: `was ${verbOf(change)}, and ${shown} was not changed`,
    };
  });
}

export function rewritten(context: CheckContext, changes: FileChange[]): Violation[] {
  return inScope(context, changes)
    .filter(({ before }) => before)
    .map((change) => ({
      path: change.path,
      line: 0,
      what: '',
      violation: `is frozen, and was ${verbOf(change)}`,
    }));
}
