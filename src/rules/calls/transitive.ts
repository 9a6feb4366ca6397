import { isTestFile, placeOfFile } from '../../code/languages.ts';
import { fullName } from '../../code/model/outline.ts';
import { exceptedPlaces } from '../../records/evidence.ts';
import { isIn, splitSymbol } from '../../records/refs.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { isCode } from '../model/scope.ts';
import { ableToCall, dotted } from './callee.ts';

const MOST_FUNCTIONS = 150;

/** A function outside the scope from which the banned symbol is reached. */
interface Carrier {
  ref: string;
  way: string[];
  isCertain: boolean;
}

/** Each function that reaches the symbol is banned in its turn, and accounted for in the same way. One in `except` is a gateway. */
export async function callsThroughOthers(
  context: CheckContext,
  scope: string[],
  callsIn: (context: CheckContext, paths: string[]) => Promise<Found>,
): Promise<Found> {
  const { view, code, check, isExempt } = context;
  const inScope = new Set(scope);
  const able = ableToCall(context);
  const others = view
    .filesBelow('.')
    .filter(
      (path) =>
        !inScope.has(path) &&
        isCode(path) &&
        able(path) &&
        view.isSearched(path) &&
        !isExempt(path) &&
        !isTestFile(path),
    );
  const banned = context.subject
    ? splitSymbol(context.subject.target).name
    : dotted(String(check.symbol));
  const found: Found = { hits: [], gaps: [] };
  const carriers = new Map<string, Carrier>();
  const certain: Carrier[] = [{ ref: '', way: [banned], isCertain: true }];
  const possible: Carrier[] = [];
  for (let next = certain.shift(); next; next = certain.shift() ?? possible.shift()) {
    const { ref, way, isCertain } = next;
    if (ref && carriers.get(ref) !== next) continue;
    const own = ref
      ? { ...context, subject: { state: 'resolved' as const, target: ref } }
      : context;
    const { hits, gaps } = await callsIn(own, ref ? [...scope, ...others] : others);
    for (const hit of hits.filter(({ path }) => inScope.has(path))) {
      if (isCertain)
        found.hits.push({ ...hit, what: banned, violation: `reaches ${banned}`, via: way });
      else found.gaps.push({ path: hit.path, line: hit.line, callee: way.join(' → ') });
    }
    found.gaps.push(
      ...gaps.filter((gap) => inScope.has(gap.path) || (gap.path !== '' && !('callee' in gap))),
    );
    for (const use of [...hits, ...gaps.filter((gap) => 'callee' in gap)].filter(
      ({ path }) => !inScope.has(path),
    )) {
      const holder = (await code.symbolsOf(use.path)).findLast(
        ({ start, end }) => start <= use.line && use.line <= end,
      );
      if (!holder) continue;
      const carrier = {
        ref: `symbol:${placeOfFile(use.path)}:${fullName(holder)}`,
        way: [fullName(holder), ...way],
        isCertain: isCertain && 'violation' in use,
      };
      const isKnown =
        carriers.get(carrier.ref)?.isCertain ?? (carriers.has(carrier.ref) || undefined);
      if (
        isKnown ||
        (isKnown === false && !carrier.isCertain) ||
        exceptedPlaces(check).some((one) => isIn(carrier.ref, one))
      )
        continue;
      carriers.set(carrier.ref, carrier);
      (carrier.isCertain ? certain : possible).push(carrier);
    }
    if (carriers.size > MOST_FUNCTIONS) {
      found.gaps.push({
        path: '',
        fault: `over ${MOST_FUNCTIONS} functions may reach ${banned}, and the rest were not followed`,
      });
      break;
    }
  }
  return found;
}
