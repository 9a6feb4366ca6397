import { placeOfFile } from '../../code/languages.ts';
import {
  type Declaration,
  fullName,
  type Outline,
  type Problem,
  problemIn,
} from '../../code/model/outline.ts';
import { remember, unique } from '../../platform/collections.ts';
import { likelyAmong } from './likely-files.ts';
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
  /** The same for the files that are likely to declare some names at some places. */
  prepareFor(names: NamesByPlace): Promise<void>;
}

export type NamesByPlace = ReadonlyMap<string, string[]>;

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
  prepareFor(names: NamesByPlace, isWanted?: (path: string) => boolean): Promise<void>;
  /** Whether a file that has been read declares it. */
  hasSeen(place: string, name: string): boolean;
}

/** With fewer files to parse, choosing among them would not pay. */
const FEW_FILES = 20;

export function codeFromOutlines(view: TreeView): OutlineSource {
  const known = view.facts.outlines;
  const outlines = new Map<string, Outline>();
  /** By place: the names that it is known to declare, and the files that have yet to be looked at. */
  const seen = new Map<string, { paths: Set<string>; names: Set<string> }>();
  const keyOf = (path: string) => `${path} ${view.tree.files.get(path)}`;
  const keep = (path: string, outline: Outline) => {
    known.set(keyOf(path), outline);
    outlines.set(path, outline);
  };
  const unread = (paths: string[]) =>
    unique(paths).filter((path) => view.isReadable(path) && !outlines.has(path));
  const prepare = (paths: string[]) => view.facts.each('outline', view.tree, unread(paths), keep);
  const hasSeen = (place: string, name: string) => {
    const { paths, names } = remember(seen, place, () => ({
      paths: new Set(view.filesOfPlace(place)),
      names: new Set<string>(),
    }));
    for (const path of names.has(name) ? [] : paths) {
      const outline = outlines.get(path);
      for (const symbol of outline?.symbols ?? []) names.add(fullName(symbol));
      if (outline) paths.delete(path);
    }
    return names.has(name);
  };
  const prepareFor = async (names: NamesByPlace, isWanted = (_: string) => true) => {
    const paths = unread(
      [...names.keys()].flatMap((place) => view.filesOfPlace(place)).filter(isWanted),
    );
    const unknown = view.facts.unknownAmong('outline', view.tree, paths, keep);
    const lacking = (place: string) =>
      (names.get(place) ?? []).filter((name) => !hasSeen(place, name)).map(lastPart);
    await prepare(unknown.length > FEW_FILES ? likelyAmong(view, unknown, lacking) : unknown);
  };
  const outlineOf = async (path: string) => {
    await prepare([path]);
    return outlines.get(path);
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
    prepareFor,
    hasSeen,
    async declares(place, name) {
      if (!hasSeen(place, name)) await prepare([...(seen.get(place)?.paths ?? [])]);
      return hasSeen(place, name);
    },
    named: async (name) => preferExact(await namedIn(view.filesBelow('.'), lastPart(name)), name),
    async doubtAbout(path) {
      const outline = await outlineOf(path);
      const exclusion = !view.isReadable(path) && view.exclusionOf(path);
      return exclusion ? { reason: exclusion } : outline && problemIn(outline);
    },
    symbolsOf: async (path) => (await outlineOf(path))?.symbols ?? [],
  };
}
