import { groupBy, remember, unique } from '../platform/collections.ts';
import { asGlob } from '../platform/glob.ts';
import { baseName, enclosingFolders, folderOf } from '../platform/paths.ts';
import { splitCamelCase, stemsOf, wordsOfName } from '../platform/words.ts';

/** Folders that every part of a program has, and that name none. */
const LAYOUT =
  /^(src|main|tests?|java|kotlin|scala|lib|libs|app|apps|pkg|internal|packages|modules|services|source|sources|resources|com|org)$/i;

/** Folders at most this many forks below the top are the parts that people speak of. */
const MOST_FORKS = 2;

const keyOf = (words: string[]) => words.flatMap(stemsOf).join('');

/** The parts of a program by their names. One part may have a folder in each of several source roots. */
export function componentsOf(files: string[]): Map<string, string[]> {
  const sizes = new Map<string, number>();
  for (const path of files)
    for (const folder of enclosingFolders(path)) sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
  const children = groupBy(
    [...sizes.keys()].filter((folder) => folder !== '.'),
    folderOf,
  );
  // The project's own name is in nearly every path.
  const covered = new Map(
    [...groupBy(sizes, ([folder]) => baseName(folder))].map(([name, all]) => [
      name,
      all.reduce((sum, [, size]) => sum + size, 0),
    ]),
  );
  const found = new Map<string, string[]>();
  const visit = (folder: string, forks: number, named: string[]) => {
    const own = children.get(folder) ?? [];
    const parts = own.filter((child) => !LAYOUT.test(baseName(child)));
    for (const child of own) {
      const name = baseName(child);
      const isPart =
        parts.includes(child) && own.length > 1 && (covered.get(name) ?? 0) < files.length * 0.7;
      // `shop.services.auth` and `shop-auth` go by their last words too.
      const keys = isPart
        ? unique(
            [name, name.replace(/.*\./, ''), name.replace(/^[^-_]+[-_]/, '')].map((one) =>
              keyOf(wordsOfName(one)),
            ),
          )
        : [];
      for (const key of keys.filter((one) => one.length > 1 && !named.includes(one)))
        remember(found, key, () => []).push(child);
      if (forks + Number(isPart) < MOST_FORKS)
        visit(child, forks + Number(isPart), [...named, ...keys]);
    }
  };
  visit('.', 0, []);
  const depthOf = (folder: string) =>
    enclosingFolders(`${folder}/-`).filter((one) =>
      [...found.values()].some((all) => all.includes(one)),
    ).length;
  // A name that a part has means that part, and not a folder of that name inside another.
  return new Map(
    [...found].map(([key, folders]) => {
      const least = Math.min(...folders.map(depthOf));
      return [key, folders.filter((folder) => depthOf(folder) === least)];
    }),
  );
}

/** One ref for some folders. */
export function refOfFolders(folders: string[]): string {
  if (folders.length === 1) return `package:${folders[0]}`;
  const all = folders.toSorted().map((folder) => asGlob(folder).split('/'));
  const [first = []] = all;
  const shortest = Math.min(...all.map((parts) => parts.length));
  let [start, end] = [0, 0];
  while (start < shortest - 1 && all.every((parts) => parts[start] === first[start])) start++;
  while (
    start + end < shortest - 1 &&
    all.every((parts) => parts.at(-1 - end) === first.at(-1 - end))
  )
    end++;
  const middle = `{${all.map((parts) => parts.slice(start, parts.length - end).join('/'))}}`;
  return `glob:${[...first.slice(0, start), middle, ...first.slice(first.length - end), '**'].join('/')}`;
}

/** The names of parts that a text spells, each as often as it does. A longer name takes its words. */
export function partsSpelledIn(
  text: string,
  names: ReadonlyMap<string, unknown>,
): { key: string; words: string; isCapital: boolean }[] {
  // The words of an address say nothing about this program.
  const prose = text.replace(/\bhttps?:\/\/\S+/g, ' ');
  const words = splitCamelCase(prose).match(/[\p{L}\p{N}]+/gu) ?? [];
  const found = [];
  for (let at = 0; at < words.length; at++) {
    const run = (length: number) => words.slice(at, at + length).map((word) => word.toLowerCase());
    const keysOf = (length: number) => [keyOf(run(length)), keyOf([run(length).join('')])];
    const length = [4, 3, 2, 1].find(
      (one) => at + one <= words.length && keysOf(one).some((key) => names.has(key)),
    );
    if (!length) continue;
    found.push({
      key: keysOf(length).find((key) => names.has(key)) ?? '',
      words:
        new RegExp(words.slice(at, at + length).join('[\\W_]?')).exec(prose)?.[0] ??
        words.slice(at, at + length).join(' '),
      isCapital: /^\p{Lu}/u.test(words[at] ?? ''),
    });
    at += length - 1;
  }
  return found;
}
