import { formatOfFile, languageOf, placeOfFile } from '../../code/languages.ts';
import type { Declaration } from '../../code/model/outline.ts';
import { fullName } from '../../code/model/outline.ts';
import { familyOf } from '../../code/unread-languages.ts';
import type { Tree } from '../../git/tree.ts';
import { groupBy, lazy, unique } from '../../platform/collections.ts';
import { baseName, extensionOf, folderOf } from '../../platform/paths.ts';
import type { Facts } from '../../snapshot/facts/facts.ts';
import type { Profile } from './similarity.ts';
import { profileOf, tokensOf, tokensOfSymbol } from './similarity.ts';

/** A file or a symbol on one side of a change. */
export interface Item {
  target: string;
  /** What a move keeps: a file's base name, a symbol's own name. */
  name: string;
  /** The name as `folded` gives it. A file's is without its ending. */
  key: string;
  /** Only items of one family can succeed each other. */
  family: string;
  /** `function`, `value` or `type`. A file has none. */
  sort: string;
  path: string;
  place: string;
  receiver: string;
  profile(): Profile;
  /** A file's blob id. */
  entry?: string;
}

export interface Sides {
  removed: Item[];
  added: Item[];
}

export interface ComparedSymbol {
  path: string;
  symbol: Declaration;
  target: string;
}

export async function declaredIn(
  facts: Facts,
  tree: Tree,
  paths: string[],
): Promise<ComparedSymbol[]> {
  const present = paths.filter((path) => tree.files.has(path)).sort();
  const outlines = await facts.all('outline', tree, present);
  return present.flatMap((path) =>
    (outlines.get(path)?.symbols ?? []).map((symbol) => ({
      path,
      symbol,
      target: `${placeOfFile(path)}:${fullName(symbol)}`,
    })),
  );
}

/** What every file of a project starts with says nothing about which file it is. */
const BOILERPLATE = /^(import|package|using|from|use|require|#|namespace|\/|'use|"use)$/;

export async function fileItems(facts: Facts, tree: Tree, paths: string[]): Promise<Item[]> {
  facts.budget.spend(paths.length);
  const lists = await tokensOf(tree, paths);
  const tokens = (path: string) => {
    const { texts = [], lines = [] } = lists.get(path) ?? {};
    const headings = new Set(
      languageOf(path)
        ? lines.filter(
            (line, at) =>
              line !== lines[at - 1] &&
              BOILERPLATE.test(texts[at] ?? '') &&
              (texts[at] !== '#' || texts[at + 1] === 'include'),
          )
        : [],
    );
    const own = texts.filter((_, at) => !headings.has(lines[at] ?? 0));
    // A file of nothing but imports is known by them.
    return own.length > 0 ? own : texts;
  };
  return paths.map((path) => ({
    target: path,
    path,
    name: baseName(path),
    key: folded(baseName(path).replace(/(?<=.)\.\w+$/, '')),
    place: folderOf(path),
    receiver: '',
    sort: '',
    entry: tree.files.get(path),
    family: familyOf(path) ?? extensionOf(path).replace('yml', 'yaml'),
    profile: lazy(() => profileOf(tokens(path))),
  }));
}

export async function symbolItems(
  facts: Facts,
  tree: Tree,
  declared: ComparedSymbol[],
): Promise<Item[]> {
  const paths = unique(declared.map(({ path }) => path));
  facts.budget.spend(paths.length);
  const lists = await tokensOf(tree, paths);
  return [...groupBy(declared, ({ target }) => target)].flatMap(([target, twins]): Item[] => {
    const { path, symbol } = twins[0] ?? {};
    if (!path || !symbol) return [];
    const masks = new Map([
      [symbol.receiver, '§§'],
      [symbol.name, '§'],
    ]);
    const tokens = () =>
      twins
        .flatMap((twin) => tokensOfSymbol(lists.get(twin.path), twin.symbol))
        .filter((token) => token !== 'export');
    // Every file may have a default export, so that goes by its file.
    const name =
      symbol.name === 'default' && !symbol.receiver
        ? `default ${baseName(path).replace(/\..*/, '')}`
        : symbol.name;
    return [
      {
        target,
        path,
        name,
        key: folded(name),
        family: familyOf(path) ?? formatOfFile(path)?.name ?? '',
        sort: sortOf(symbol),
        receiver: symbol.receiver,
        place: placeOfFile(path),
        profile: lazy(() => profileOf(tokens().map((token) => masks.get(token) ?? token))),
      },
    ];
  });
}

function sortOf({ kind }: Declaration): string {
  if (kind === 'func' || kind === 'method') return 'function';
  return kind === 'var' || kind === 'const' || kind === 'property' ? 'value' : 'type';
}

/** `FeedPrefix`, `feedPrefix` and `feed_prefix` are one name. */
export function folded(name: string): string {
  return name.replace(/[_#-]/g, '').toLowerCase();
}
