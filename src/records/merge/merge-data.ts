import { groupBy, unique, uniqueBy } from '../../platform/collections.ts';
import {
  canonical,
  type Data,
  type Field,
  type Fields,
  fieldAt,
  isData,
  type ListShape,
  sameValue,
  type Value,
  valueAt,
  withItem,
} from '../fields.ts';
import { fieldsOf } from '../yaml/render.ts';

type Maybe = Value | undefined;

export interface Three<T> {
  base: T;
  ours: T;
  theirs: T;
}

export type Side = keyof Three<unknown>;

export function eachSide<T, R>(sides: Three<T>, change: (side: T) => R): Three<R> {
  return { base: change(sides.base), ours: change(sides.ours), theirs: change(sides.theirs) };
}

/**
 * Merges two sides' data field by field, and lists as sets that honour deletions. Where the sides
 * clash, the result has the value of the side named `winner`.
 */
export function mergeData(fields: Fields | undefined, sides: Three<Data>, winner: Side): Data {
  const keys = unique([sides.ours, sides.theirs, sides.base].flatMap((side) => Object.keys(side)));
  const entries = keys.map((key) => {
    const values = eachSide(sides, (side) => valueAt(side, key));
    return [key, mergeValue(fieldAt(fields, key), values, winner)] as const;
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function mergeValue(field: Field | undefined, sides: Three<Maybe>, winner: Side): Maybe {
  const { base, ours, theirs } = sides;
  const same = (a: Maybe, b: Maybe) => sameValue(a ?? field?.default, b ?? field?.default);
  if (same(base, theirs) || same(ours, theirs)) return sameValue(base, ours) ? theirs : ours;
  if (same(base, ours)) return theirs;

  if (field?.merge === 'smaller')
    return Math.min(...[ours, theirs].map((side) => Number(side ?? field.default)));
  if (field?.merge && typeof ours === 'string' && typeof theirs === 'string') {
    const differInCase = ours.toUpperCase() === theirs.toUpperCase();
    if (field.merge === 'spelling') return differInCase ? [ours, theirs].sort()[0] : sides[winner];
    return Date.parse(ours) < Date.parse(theirs) === (field.merge === 'earlier') ? ours : theirs;
  }
  if (field?.type === 'list') return mergeSets(field, sides, winner);
  const orEmpty = (side: Maybe) => (side === undefined && field?.type === 'metadata' ? {} : side);
  const [left, right] = [orEmpty(ours), orEmpty(theirs)];
  if (!isData(left) || !isData(right)) return sides[winner];
  const merged = mergeData(
    fieldsOf(field),
    { base: isData(base) ? base : {}, ours: left, theirs: right },
    winner,
  );
  return field && Object.keys(merged).length === 0 ? undefined : merged;
}

function mergeSets(field: Extract<Field, ListShape>, sides: Three<Maybe>, winner: Side): Maybe {
  const items = eachSide(sides, (side) => uniqueBy(Array.isArray(side) ? side : [], canonical));
  const groups = eachSide(items, (side) => {
    const origins = originsOf(field, items.base, side);
    return groupBy(side, (item) => origins.get(field.identity(item)) ?? field.identity(item));
  });
  let merged: Value[] = [];
  for (const key of unique([...groups.ours.keys(), ...groups.theirs.keys()])) {
    const twins = eachSide(groups, (group) => group.get(key) ?? []);
    for (const item of mergeTwins(field, twins, winner)) {
      if (groups.ours.has(key)) merged.push(item);
      else merged = withItem(field, merged, item);
    }
  }
  return merged.length > 0 ? uniqueBy(merged, canonical) : undefined;
}

/** Beyond this many pairs of a removed and an added item, a side has replaced the list rather than edited it. */
const MOST_PAIRS = 250_000;

/** For each item that a side edited: its identity now → its identity in the base. The closest pairs go first. */
function originsOf(
  { identity, likeness }: ListShape,
  base: Value[],
  side: Value[],
): Map<string, string> {
  const onlyIn = (items: Value[], others: Value[]) => {
    const known = new Set(others.map(identity));
    return items.filter((item) => !known.has(identity(item)));
  };
  const origins = new Map<string, string>();
  if (!likeness) return origins;
  const [removed, added] = [onlyIn(base, side), onlyIn(side, base)];
  if (removed.length * added.length > MOST_PAIRS) return origins;
  const pairs = removed.flatMap((old) =>
    added.map((now) => ({ old, now, score: likeness(old, now) })),
  );
  const taken = new Set<string>();
  for (const { old, now } of pairs
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)) {
    if (taken.has(identity(old)) || origins.has(identity(now))) continue;
    origins.set(identity(now), identity(old));
    taken.add(identity(old));
  }
  return origins;
}

/** Merges the items of one identity. A side has several where two summaries share a check. */
function mergeTwins(field: ListShape, twins: Three<Value[]>, winner: Side): Value[] {
  if (Object.values(twins).some((items) => items.length > 1)) return mergeWhole(twins, winner);
  const sides = eachSide(twins, ([item]) => item);
  const { base, ours, theirs } = sides;
  if (field.shrinks && base !== undefined && (ours === undefined || theirs === undefined))
    return [];
  if (field.yieldTo && base === undefined && ours !== undefined && theirs !== undefined) {
    sides.ours = field.yieldTo(ours, theirs);
    sides.theirs = field.yieldTo(theirs, ours);
  }
  const item = mergeValue(field.item, sides, winner);
  return item === undefined ? [] : [item];
}

/** Items that cannot be paired up merge whole. Two sides that both changed or removed one clash. */
function mergeWhole(twins: Three<Value[]>, winner: Side): Value[] {
  const { base, ours, theirs } = eachSide(twins, (items) => new Set(items.map(canonical)));
  const all = uniqueBy([...twins.ours, ...twins.theirs], canonical);
  const isShared = (text: string) => ours.has(text) && theirs.has(text);
  const bothTouched = [...base].some((text) => !ours.has(text) && !theirs.has(text));
  const addsAlone = all.map(canonical).some((text) => !base.has(text) && !isShared(text));
  if (bothTouched && addsAlone) return twins[winner];
  return all.filter((item) => !base.has(canonical(item)) || isShared(canonical(item)));
}
