/** A `Map` or a `WeakMap`. */
interface Table<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

/** The map's value for the key, made and stored on first use. */
export function remember<K, V>(map: Table<K, V>, key: K, make: () => V): V {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as V;
  const value = make();
  map.set(key, value);
  return value;
}

/** A function that is called once for each object, which must not change afterwards. */
export function oncePer<K extends object, V>(make: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => remember(known, key, () => make(key));
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) remember(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The first item of each key, in order. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  const first = new Map<unknown, T>();
  for (const item of items) remember(first, keyOf(item), () => item);
  return [...first.values()];
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function* batches<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}

/** Orders by code unit, so that results are the same in every locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export function lazy<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** Like `map`, but each item waits for the one before it. */
export async function mapInTurn<T, U>(
  items: readonly T[],
  work: (item: T, at: number) => U | Promise<U>,
): Promise<U[]> {
  const results: U[] = [];
  for (const [at, item] of items.entries()) results.push(await work(item, at));
  return results;
}

export async function flatMapInTurn<T, U>(
  items: readonly T[],
  work: (item: T) => Promise<U | U[]>,
): Promise<U[]> {
  return (await mapInTurn(items, work)).flat() as U[];
}
