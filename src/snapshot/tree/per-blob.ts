import { remember } from '../../platform/collections.ts';
import { extensionOf } from '../../platform/paths.ts';
import type { Facts } from '../facts/facts.ts';
import type { TreeView } from './tree-view.ts';

/** Fewer files are scanned faster than the cache is read. Those of a commit are slower to come by. */
export const worthCaching = ({ tree }: TreeView) => (tree.isStored ? 20 : 100);

/** What one run has of a key: its values by blob, how many it has asked for, and how many are not stored. */
interface Shelf {
  known: Record<string, unknown>;
  asked: number;
  unstored: number;
  /** Trees differ in what is worth caching, so `asked` does not tell this. */
  isLoaded: boolean;
}

const shelves = new WeakMap<Facts, Map<string, Shelf>>();

/**
 * Something that follows from the content of each file, such as a pattern's matches. It is cached by
 * blob, so it costs what changed. `derive` keeps what it can, even if it is cut short. A run that needs
 * fewer values than `worthStoring` leaves the cache alone.
 */
export async function perBlob<T>(
  { view }: { view: TreeView },
  key: string,
  paths: string[],
  derive: (unknown: string[], keep: (path: string, value: T) => void, known: T[]) => Promise<void>,
  worthStoring = 1,
): Promise<Map<string, T>> {
  const { cache } = view.facts;
  // What is stored at once is not also held, since each of thousands of rules may have a key.
  const held = worthStoring > 1 ? remember(shelves, view.facts, () => new Map()) : new Map();
  const shelf = remember<string, Shelf>(
    held,
    key,
    (): Shelf => ({ known: {}, asked: 0, unstored: 0, isLoaded: false }),
  );
  shelf.asked += paths.length;
  if (!shelf.isLoaded && shelf.asked >= worthStoring) {
    shelf.known = Object.assign(cache.get<Shelf['known']>(key) ?? {}, shelf.known);
    shelf.isLoaded = true;
  }
  const known = shelf.known as Record<string, T>;
  const idOf = (path: string) =>
    (view.tree.files.get(path)?.slice(0, 16) ?? '') + extensionOf(path);
  const [values, unknown] = [new Map<string, T>(), [] as string[]];
  for (const path of paths) {
    const value = known[idOf(path)];
    if (value === undefined) unknown.push(path);
    else values.set(path, value);
  }
  const keep = (path: string, value: T) => {
    known[idOf(path)] = value;
    values.set(path, value);
    shelf.unstored++;
  };
  // Keep what other branches need, but not every version there ever was.
  const worthKeeping = () =>
    Object.keys(known).length > 2 * view.tree.files.size + 200
      ? Object.fromEntries(view.filesBelow('.').map((path) => [idOf(path), known[idOf(path)]]))
      : known;
  try {
    await derive(unknown, keep, [...values.values()]);
  } finally {
    if (worthStoring === 1 && shelf.unstored > 0) cache.set(key, worthKeeping());
    else if (shelf.unstored >= worthStoring) cache.setAtFlush(key, worthKeeping);
  }
  if (unknown.length === 0) return values;
  // The order must not tell what was cached.
  return new Map(
    paths.filter((path) => values.has(path)).map((path) => [path, values.get(path) as T]),
  );
}
