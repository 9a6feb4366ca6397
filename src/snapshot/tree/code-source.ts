import { placeOfFile } from '../../code/languages.ts';
import {
  type Declaration,
  fullName,
  type Outline,
  type Problem,
  problemIn,
  skippedOutline,
} from '../../code/model/outline.ts';
import { remember, unique } from '../../platform/collections.ts';
import type { TreeView } from './tree-view.ts';

/**
 * What refs and checks need to know of a tree's code. The work tree's comes from the index, which
 * is faster; any other tree's comes from outlines.
 */
export interface CodeSource {
  declares(place: string, name: string): Promise<boolean>;
  /** Every `<place>:<name>` that a bare name could mean. */
  named(name: string): Promise<string[]>;
  /** Why a file's symbols and imports may be incomplete. */
  doubtAbout(path: string): Promise<Problem | undefined>;
  outlineOf(path: string): Promise<Outline | undefined>;
  symbolsOf(path: string): Promise<Declaration[]>;
  /** Lets many files be read in one go. */
  prepare(paths: string[]): Promise<void>;
}

/** A symbol's `<place>:<name>`. */
export interface Named {
  ref: string;
  minor?: boolean | number;
}

/** A plain name means the top-level symbols of that name, then members, and then prototypes and parts of data files. */
export function preferExact(found: Named[], name: string): string[] {
  const among = (some: Named[]) =>
    exactAmong(
      some.map(({ ref }) => ref),
      name,
    );
  const major = among(found.filter(({ minor }) => !minor));
  return major.length > 0 ? major : among(found);
}

function exactAmong(targets: string[], name: string): string[] {
  const exact = targets.filter((target) => target.endsWith(`:${name}`));
  return unique(
    exact.length > 0 ? exact : targets.filter((target) => target.endsWith(`.${name}`)),
  ).sort();
}

/** The last part of `Store.Open`. A computed name such as `[Symbol.iterator]` is one part. */
export function lastPart(name: string): string {
  const afterDot = name.lastIndexOf('.') + 1;
  const bracket = name.endsWith(']') ? name.indexOf('[') : -1;
  return name.slice(bracket < 0 ? afterDot : Math.min(bracket, afterDot));
}

export interface OutlineSource extends CodeSource {
  /** The symbols of some files whose own name is this. */
  namedIn(paths: string[], name: string): Promise<Named[]>;
}

export function codeFromOutlines(view: TreeView): OutlineSource {
  const known = view.facts.outlines;
  const outlines = new Map<string, Outline>();
  const places = new Map<string, Promise<Set<string>>>();
  const prepare = async (paths: string[]) => {
    const wanted = unique(paths).filter((path) => view.isReadable(path) && !outlines.has(path));
    const keyOf = (path: string) => `${path} ${view.tree.files.get(path)}`;
    const unknown = wanted.filter((path) => !known.has(keyOf(path)));
    await view.facts.each('outline', view.tree, unknown, (path, outline) =>
      known.set(keyOf(path), outline),
    );
    for (const path of wanted) outlines.set(path, known.get(keyOf(path)) ?? skippedOutline('gone'));
  };
  const outlineOf = async (path: string) => {
    await prepare([path]);
    return outlines.get(path);
  };
  const namesAt = async (place: string) => {
    const paths = view.filesOfPlace(place);
    await prepare(paths);
    return new Set(paths.flatMap((path) => outlines.get(path)?.symbols.map(fullName) ?? []));
  };
  const namedIn = async (paths: string[], name: string) => {
    const indexed = paths.filter((path) => view.tree.files.has(path) && view.isIndexed(path));
    await prepare(indexed);
    return indexed.flatMap((path) =>
      (outlines.get(path)?.symbols ?? [])
        .filter((symbol) => symbol.name === name)
        .map((symbol) => ({
          ref: `${placeOfFile(path)}:${fullName(symbol)}`,
          minor: symbol.minor,
        })),
    );
  };
  return {
    prepare,
    outlineOf,
    namedIn,
    declares: async (place, name) =>
      (await remember(places, place, () => namesAt(place))).has(name),
    named: async (name) => preferExact(await namedIn(view.filesBelow('.'), lastPart(name)), name),
    async doubtAbout(path) {
      const outline = await outlineOf(path);
      const exclusion = !view.isReadable(path) && view.exclusionOf(path);
      return exclusion ? { reason: exclusion } : outline && problemIn(outline);
    },
    symbolsOf: async (path) => (await outlineOf(path))?.symbols ?? [],
  };
}
