/** How the keys of a record are declared. Reading, writing, merging and the schemas follow this. */

export type Value = string | number | boolean | null | Value[] | Data;
export type Data = { [key: string]: Value | undefined };

interface Common {
  about: string;
  required?: true;
  /** With this key, the one that is required may be left out. */
  unless?: string[];
  /** What an absent key means. */
  default?: string | number | boolean;
  /** When two branches changed it, this side wins. `spelling` forgives a difference of case. */
  merge?: 'earlier' | 'later' | 'smaller' | 'spelling';
}

export type Field = Common &
  /** `bare` writes digits without quotes. */
  (
    | { type: 'text'; bare?: true }
    | { type: 'title' | 'prose' | 'pattern' | 'time' | 'flag' }
    /** Any keys and values or, with `orText`, one text in their place. */
    | { type: 'metadata'; orText?: true }
    /** A word in snake case, however it is written, from a list that a higher layer keeps. */
    | { type: 'name' }
    /** `open` keeps a value that this version does not know. */
    | { type: 'choice'; values: readonly string[]; aliases?: Record<string, string>; open?: true }
    /** A number from 0 to 1. */
    | { type: 'unit'; clamp?: true }
    | { type: 'ref'; of?: string }
    /** A record of one kind, by its bare id. */
    | { type: 'id'; of: string }
    /** One text, or several in an order that matters. It merges as a whole. */
    | { type: 'texts' }
    | { type: 'count' }
    /** A map that has only its `shorthand` key may be written as that key's value. */
    | { type: 'map'; fields: Fields; shorthand?: string }
    | ListShape
  );

/** A set. */
export interface ListShape {
  type: 'list';
  item: Field;
  /** Says which items are the same, and gives the order if `sorted`. */
  identity(item: Value): string;
  sorted?: true;
  /** An item that one side removed stays removed, whatever the other did to it. */
  shrinks?: true;
  /** Where an edit changes an item's identity: how alike two items are. At 0, one is no edit of the other. */
  likeness?(a: Value, b: Value): number;
  /** When two branches add the same item: one side's, with what the other's overrules. */
  yieldTo?(item: Value, other: Value): Value;
}

/** When a record was made. Every kind has it. */
export const CREATED: Field = { type: 'time', merge: 'earlier', about: 'When it was recorded' };

export const CONFIRMED: Field = {
  type: 'time',
  merge: 'later',
  about: 'When someone last found it still true',
};

/** In canonical order. */
export type Fields = Record<string, Field>;

export function fieldAt(fields: Fields | undefined, key: string): Field | undefined {
  return fields && Object.hasOwn(fields, key) ? fields[key] : undefined;
}

export function isData(value: Value | undefined): value is Data {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Keys come from files, so `constructor` must not find what every object inherits. */
export function valueAt(data: Data, key: string): Value | undefined {
  return Object.hasOwn(data, key) ? data[key] : undefined;
}

export function textAt(data: Value | undefined, key: string): string | undefined {
  const value = isData(data) ? data[key] : undefined;
  return typeof value === 'string' ? value : undefined;
}

export function listAt(data: Data, key: string): Value[] {
  const value = data[key];
  return Array.isArray(value) ? value : [];
}

export function textsAt(data: Data | undefined, key: string): string[] {
  return [data?.[key] ?? []].flat().map(String);
}

/** A text that is equal for equal values, whatever the order of their keys. */
export function canonical(value: Value | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (!isData(value)) return JSON.stringify(value) ?? '';
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const pairs = keys.sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`);
  return `{${pairs.join(',')}}`;
}

export function sameValue(a: Value | undefined, b: Value | undefined): boolean {
  // Most values that are compared were written alike, which spares sorting their keys.
  return a === b || JSON.stringify(a) === JSON.stringify(b) || canonical(a) === canonical(b);
}

/** Adds an item to a list field: in sorted position if the field has one, else at the end. */
export function withItem(field: Field | undefined, items: Value[], item: Value): Value[] {
  if (field?.type !== 'list' || !field.sorted) return [...items, item];
  const identity = field.identity(item);
  const at = items.findIndex((other) => field.identity(other) > identity);
  return items.toSpliced(at < 0 ? items.length : at, 0, item);
}

/** What a record means: defaults filled in, and sets in one order without repeats. */
export function meaningOf(fields: Fields, data: Data): Data {
  const meaning: Data = { ...data };
  for (const [key, field] of Object.entries(fields)) {
    const value = data[key] ?? field.default;
    meaning[key] = value === undefined ? undefined : meaningOfValue(field, value);
  }
  return meaning;
}

function meaningOfValue(field: Field, value: Value): Value {
  if (field.type === 'map' && isData(value)) return meaningOf(field.fields, value);
  if (field.type !== 'list' || !Array.isArray(value)) return value;
  const items = value.map((item) => meaningOfValue(field.item, item));
  const byText = new Map(items.map((item) => [canonical(item), item]));
  return [...byText.keys()].sort().map((text) => byText.get(text) ?? null);
}

export function setAt(data: Data, at: (string | number)[], value: Value): void {
  const parent = at
    .slice(0, -1)
    .reduce<unknown>((inner, key) => (inner as Record<string, unknown>)[key], data);
  (parent as Data)[String(at.at(-1))] = value;
}
