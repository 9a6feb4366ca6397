import { compareText, groupBy, unique, uniqueBy } from '../platform/collections.ts';
import { shortHash } from '../platform/hash.ts';
import { counted } from '../platform/wording.ts';
import { type Check, exceptedPlaces, type Known, knownIdentity } from '../records/evidence.ts';
import { isIn, normaliseRef, type RefState, splitSymbol } from '../records/refs.ts';
import { type Gap, whatGapIs } from '../snapshot/tree/gaps.ts';
import { readTexts } from '../snapshot/tree/texts.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import { findCheckType } from './check-types.ts';
import { locate } from './hits.ts';
import type {
  CheckContext,
  CheckResult,
  CheckType,
  Found,
  Hit,
  Violation,
} from './model/check-type.ts';
import { verdict } from './model/results.ts';

/** The places that can hold a violation in `known`: its symbol, what that is a member of, and its file. */
function ownersOf({ at, path }: Hit): string[] {
  const { place, name } = splitSymbol(at);
  const parts = at.startsWith('symbol:') ? name.split('.') : [];
  return [
    ...parts.map((_, cut) => `${place}:${parts.slice(0, parts.length - cut).join('.')}`),
    `file:${path}`,
  ];
}

/** The gaps that are places, each as a hit. One of a whole file is the same only while its basis is. */
function unexplainedOf({ view }: CheckContext, gaps: Gap[]): Violation[] {
  const broken = gaps.filter((gap) => 'reason' in gap && gap.line).map(({ path }) => path);
  const texts = new Map(readTexts(view, unique(broken), []));
  return gaps.map((gap) => {
    const { path, basis } = gap;
    const line = ('line' in gap && gap.line) || 0;
    const { specifier, callee: named = specifier } = gap as { specifier?: string; callee?: string };
    const text =
      basis ?? texts.get(path)?.split('\n')[line - 1]?.trim() ?? view.tree.files.get(path);
    const what = `?${named ?? shortHash(text ?? '', 8)}`;
    return { path, line, what, mark: named, violation: whatGapIs(gap), unexplained: true };
  });
}

/** Applies `except` and `known` to what a rule found. */
export async function judged(
  context: CheckContext,
  found: Found,
  stateOf: (ref: string) => RefState | undefined,
): Promise<CheckResult> {
  const { check, type, isExempt, emptyParts } = context;
  const { known = [] } = check;
  const full = (ref: string) =>
    stateOf(ref)?.state === 'resolved' ? (stateOf(ref)?.target ?? ref) : ref;
  const excepted = exceptedPlaces(check)
    .filter((value) => value.startsWith('symbol:'))
    .map((value) => full(normaliseRef(value)));
  const bySymbol =
    type.what !== 'import' ||
    excepted.length > 0 ||
    known.some(({ at }) => at.startsWith('symbol:'));
  const applies = ({ path }: { path: string }) => path !== '' && !isExempt(path);
  const gaps = uniqueBy(found.gaps.filter(applies), (gap) => JSON.stringify(gap));
  const applying = [...found.hits.filter(applies), ...unexplainedOf(context, gaps)];
  const located = applying.length > 0 ? await locate(context, applying, bySymbol) : [];
  const gapOfHit = new Map(
    gaps.map((gap, at) => [located[located.length - gaps.length + at], gap]),
  );
  const all = located.filter(({ at }) => !excepted.some((symbol) => isIn(at, symbol)));

  const keyOf = (at: string, what: string | undefined) =>
    what === undefined || isPlaceAlone(type, at, what)
      ? at
      : `${at}\0${storedForm(type, plainForm(type, what))}`;
  const keys = known.map(({ at, what }) => keyOf(full(at), what));
  const allowed = new Map<string, number>();
  for (const [at, key] of keys.entries())
    allowed.set(key, (allowed.get(key) ?? 0) + (known[at]?.count ?? 1));
  const byEntry = groupBy(all, (hit) =>
    ownersOf(hit)
      .flatMap((at) => [keyOf(at, hit.what), at])
      .find((key) => allowed.has(key)),
  );
  const [failing, counts] = [new Map<Hit, Partial<Hit>>(), new Map<string | undefined, number>()];
  for (const [key, own] of byEntry) {
    // An entry without `what` counts the lines that a pattern matches.
    const byLine = !key?.includes('\0') && check.pattern !== undefined && type.what === undefined;
    const count = byLine
      ? unique(own.map(({ path, line }) => `${path}:${line}`)).length
      : own.length;
    const most = allowed.get(key ?? '') ?? 0;
    counts.set(key, count);
    const note = ` (${count} here, of which ${most} ${most === 1 ? 'is' : 'are'} known)`;
    const exceeds = { entry: key?.replace('\0', ' ') ?? '', count: most };
    for (const hit of count > most ? own : [])
      failing.set(hit, most > 0 ? { violation: hit.violation + note, exceeds } : {});
  }
  const placed = (hit: Hit) => (type.what === 'import' ? { ...hit, at: `file:${hit.path}` } : hit);
  const open = all.filter((hit) => failing.has(hit));
  const result = verdict(
    open.map((hit) => ({ ...placed(hit), ...failing.get(hit) })),
    [
      ...open.flatMap((hit) => gapOfHit.get(hit) ?? []),
      ...uniqueBy(
        found.gaps.filter(({ path }) => path === ''),
        (gap) => JSON.stringify(gap),
      ),
      ...emptyParts.map((fault) => ({ path: '', fault })),
    ],
  );
  if (known.length === 0) return result;
  const left = known.map(({ at, count = 1 }, index) => {
    const unclaimed = counts.get(keys[index]) ?? 0;
    counts.set(keys[index], Math.max(0, unclaimed - count));
    return stateOf(at)?.state === 'unchecked' ? count : Math.min(count, unclaimed);
  });
  const positions = new Map<string | undefined, number>(keys.map((key, at) => [key, at]));
  const entryOf = new Map(
    [...byEntry].flatMap(([key, own]) => own.map((hit) => [hit, positions.get(key)])),
  );
  const tolerated = all
    .filter((hit) => !failing.has(hit))
    .map((hit) => ({ ...placed(hit), known_by: entryOf.get(hit) }));
  // While the rule fails, a violation that looks mended may only have moved in a way that Recon could not follow.
  return {
    ...result,
    tolerated,
    left: result.state === 'passed' && (!context.focus || context.earlier) ? left : undefined,
  };
}

/** A symbol that is the violation itself is known by its place alone, so that a rename keeps it known. */
export function isPlaceAlone(type: CheckType | undefined, at: string, what: string): boolean {
  return type?.what === 'symbol' && at.startsWith('symbol:') && !what.startsWith('?');
}

/** A piece of syntax stays the same, whatever a formatter does to its quotes, commas and lines. */
export function plainForm(type: CheckType | undefined, what: string): string {
  return type?.name === 'no_syntax'
    ? what
        .replace(/[\s,;()]/g, '')
        .replace(/["`]/g, "'")
        .slice(0, 48)
    : what;
}

const DIGEST = /^sha256:[\da-f]{12}$/;

/** The text that a pattern matched may be a secret, so it is stored as its digest. A person may still write it out. */
function storedForm(type: CheckType | undefined, what: string): string {
  return type?.matchesText && what !== '' && !DIGEST.test(what)
    ? `sha256:${shortHash(what, 12)}`
    : what;
}

/** Whether a violation may be written down. One that is in a private file, or leads through one, may not. */
export function isShared(view: TreeView, { path, what, via = [] }: Hit): boolean {
  return ![path, what, ...via].some((one) => view.privateFiles().has(one));
}

/** The `known` list that lets these hits of a rule pass. An entry that was given a reason keeps it. */
export function knownOf(view: TreeView, check: Check, hits: Hit[]): Known[] {
  const type = findCheckType(check.type);
  const entries = hits
    .filter((hit) => isShared(view, hit))
    .map(({ at, what }) => ({ at, what: storedForm(type, what) || undefined }));
  const reasons = new Map(check.known?.map((entry) => [knownIdentity(entry), entry.reason]));
  return [...groupBy(entries, knownIdentity)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([identity, same]) => ({
      ...(same[0] as Known),
      count: same.length,
      reason: reasons.get(identity),
    }));
}

/** Says why some violations were not taken on. */
export function noteOnPrivate(view: TreeView, hits: Hit[]): string[] {
  const left = hits.filter((hit) => !isShared(view, hit));
  if (left.length === 0) return [];
  return [
    `${counted(left.length, 'violation')} with an untracked file, as at ${left[0]?.path}:${left[0]?.line}, ${left.length > 1 ? 'were' : 'was'} not accepted, since a record would name that file. Have git ignore it, or add it and accept again.`,
  ];
}
