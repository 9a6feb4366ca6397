import { languageOf, placeOfFile } from '../../code/languages.ts';
import { fullName } from '../../code/model/outline.ts';
import { groupBy } from '../../platform/collections.ts';
import { countOfKnown } from '../../records/evidence.ts';
import type { RefState } from '../../records/refs.ts';
import { normaliseRef, splitSymbol } from '../../records/refs.ts';
import type { Surroundings } from '../refs/ref-states.ts';
import type { CheckContext, CheckResult, Found, Hit } from './check-type.ts';
import { verdict } from './results.ts';

/** The innermost symbol that has a hit, or else its file. A rule about a whole file is broken at line 0. */
export async function placesOfHits(
  { view, code }: Surroundings,
  hits: Hit[],
): Promise<Map<Hit, string>> {
  const places = new Map<Hit, string>();
  await code.prepare(hits.map(({ path }) => path).filter((path) => languageOf(path)));
  for (const [path, own] of groupBy(hits, (hit) => hit.path)) {
    const symbols = languageOf(path) && view.isReadable(path) ? await code.symbolsOf(path) : [];
    for (const hit of own) {
      const symbol = symbols.findLast(({ start, end }) => start <= hit.line && hit.line <= end);
      places.set(hit, symbol ? `symbol:${placeOfFile(path)}:${fullName(symbol)}` : `file:${path}`);
    }
  }
  return places;
}

/** Whether a symbol is another, or a member of it. */
const isIn = (ref: string | undefined, owner: string) =>
  ref === owner || ref?.startsWith(`${owner}.`) === true;

/** Applies `except` and `known` to what a rule found. */
export async function judged(
  context: CheckContext,
  found: Found,
  stateOf: (ref: string) => RefState | undefined,
): Promise<CheckResult> {
  const { check, isExempt, only } = context;
  const { known = [], except = [] } = check;
  const full = (ref: string) =>
    stateOf(ref)?.state === 'resolved' ? (stateOf(ref)?.target ?? ref) : ref;
  const symbols = except
    .filter((value) => value.startsWith('symbol:'))
    .map((value) => full(normaliseRef(value)));
  const applying = found.hits.filter(({ path }) => !isExempt(path) && only?.has(path) !== false);
  const needsSymbols = symbols.length > 0 || known.some(({ at }) => at.startsWith('symbol:'));
  const places = needsSymbols ? await placesOfHits(context, applying) : new Map<Hit, string>();
  const allowed = new Map(
    [...groupBy(known, ({ at }) => full(at))].map(([at, same]) => [
      at,
      countOfKnown({ ...check, known: same }),
    ]),
  );
  const ownerOf = (hit: Hit) => {
    const { place, name } = splitSymbol(places.get(hit) ?? '');
    const owners = name
      .split('.')
      .map((_, cut, parts) => `${place}:${parts.slice(0, parts.length - cut).join('.')}`);
    return owners.find((ref) => allowed.has(ref)) ?? `file:${hit.path}`;
  };
  const byPlace = groupBy(
    applying.filter((hit) => !symbols.some((symbol) => isIn(places.get(hit), symbol))),
    ownerOf,
  );
  const [hits, tolerated]: [Hit[], Hit[]] = [[], []];
  for (const [at, own] of byPlace) {
    const most = allowed.get(at) ?? 0;
    const note =
      most > 0 ? ` (${own.length} here, of which ${most} ${most === 1 ? 'is' : 'are'} known)` : '';
    for (const hit of own) {
      if (own.length <= most) tolerated.push(hit);
      else hits.push({ ...hit, violation: hit.violation + note });
    }
  }
  const result = verdict(
    hits.map((hit) => ({ ...hit, line: hit.line || 1 })),
    found.gaps.filter(({ path }) => !isExempt(path)),
  );
  if (known.length === 0) return result;
  const unclaimed = new Map([...byPlace].map(([at, own]) => [at, own.length]));
  const left = known.map(({ at, count = 1 }) => {
    const taken = Math.min(count, unclaimed.get(full(at)) ?? 0);
    unclaimed.set(full(at), (unclaimed.get(full(at)) ?? 0) - taken);
    return stateOf(at)?.state === 'unchecked' ? count : taken;
  });
  // While the rule fails, a violation that looks mended may only have moved in a way that Recon could not follow.
  return { ...result, tolerated, left: result.state === 'passed' && !only ? left : undefined };
}
