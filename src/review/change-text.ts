import type { Tree } from '../git/tree.ts';
import { decode } from '../platform/encoding.ts';
import { isBinaryName } from '../platform/paths.ts';
import type { Facts } from '../snapshot/facts/facts.ts';
import { termsOf } from './terms.ts';

/** What a change did to the text of one file. */
export interface ChangedText {
  /** The terms of the lines that came or went, and of the headings of the blocks that those are in. */
  terms: Map<string, number>;
  /** How much of the file that is, from 0 to 1. */
  share: number;
  /** Of its longer version. */
  lines: number;
}

const MOST_FILES = 300;
const MOST_BYTES = 256 * 1024;

function readAll(tree: Tree, paths: string[]): Map<string, string[]> {
  const texts = new Map<string, string[]>();
  for (const [path, content] of tree.read(
    paths.filter((one) => tree.files.has(one)),
    MOST_BYTES,
  )) {
    if (!('unread' in content)) texts.set(path, decode(content).split('\n'));
  }
  return texts;
}

/** The positions of the lines that each text has and the other lacks, or has fewer of. Layout and order do not count. */
function differingLines(old: string[], now: string[]): [removed: number[], added: number[]] {
  let [start, end] = [0, 0];
  const shorter = Math.min(old.length, now.length);
  while (start < shorter && old[start] === now[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === now.at(-1 - end)) end++;
  const [before = [], after = []] = [old, now].map((lines) =>
    lines.slice(start, lines.length - end).map((line) => line.trim()),
  );
  const onlyIn = (lines: string[], others: string[]) => {
    const left = new Map<string, number>();
    for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
    const positions: number[] = [];
    lines.forEach((line, at) => {
      const count = left.get(line) ?? 0;
      if (count > 0) left.set(line, count - 1);
      else if (line !== '') positions.push(start + at);
    });
    return positions;
  };
  return [onlyIn(before, after), onlyIn(after, before)];
}

const HEADING = /^(?:[A-Za-z_$]|\s{1,4}(?:async |def |public |private |protected |fn |pub |fun ))/;

/** As git does for a hunk: the nearest line above that starts a declaration. */
function headingsOf(lines: string[], changed: number[]): string[] {
  const found = new Set<string>();
  let searched = -1;
  for (const changedAt of changed) {
    let at = changedAt;
    while (at > searched && !HEADING.test(lines[at] ?? '')) at--;
    if (at > searched) found.add(lines[at]?.replace(/(?<=\w)\(.*/, '') ?? '');
    searched = changedAt;
  }
  return [...found];
}

type Stored = [terms: [string, number][], share: number, lines: number] | 0;

function compared(old: string[] = [], now: string[] = []): Stored {
  if (old.length + now.length === 0) return 0;
  const [removed, added] = differingLines(old, now);
  const changed = [...removed.map((at) => old[at]), ...added.map((at) => now[at])];
  const terms = termsOf(
    [...changed, ...headingsOf(old, removed), ...headingsOf(now, added)].join('\n'),
  );
  return [
    [...terms],
    (removed.length + added.length) / (old.length + now.length),
    Math.max(old.length, now.length),
  ];
}

/** Cached by the pair of blobs, since a branch is compared again after each commit to it. */
export function changedTexts(
  { cache }: Facts,
  before: Tree,
  after: Tree,
  paths: string[],
): Map<string, ChangedText> {
  const keyOf = (path: string) => `changed ${before.files.get(path)} ${after.files.get(path)}`;
  const wanted = paths.filter((path) => !isBinaryName(path)).slice(0, MOST_FILES);
  const known = new Map(wanted.map((path) => [path, cache.get<Stored>(keyOf(path))]));
  const unknown = wanted.filter((path) => known.get(path) === undefined);
  const [olds, news] = [readAll(before, unknown), readAll(after, unknown)];
  for (const path of unknown) {
    known.set(path, compared(olds.get(path), news.get(path)));
    if (olds.has(path) === before.files.has(path) && news.has(path) === after.files.has(path))
      cache.set(keyOf(path), known.get(path));
  }
  return new Map(
    [...known].flatMap(([path, stored]) =>
      stored
        ? [
            [
              path,
              {
                terms: new Map(stored[0]),
                share: stored[1],
                lines: stored[2],
              },
            ],
          ]
        : [],
    ),
  );
}
