import { dialectOf, languageOf } from '../../../code/languages.ts';
import {
  type Occurrence,
  occurrencesOf,
  slipPattern,
  wordPattern,
} from '../../../code/occurrences.ts';
import { unique } from '../../../platform/collections.ts';
import { shortHash } from '../../../platform/hash.ts';
import type { Gap } from '../../tree/gaps.ts';
import { readTexts } from '../../tree/texts.ts';
import type { CheckContext } from '../model/check-type.ts';

/** Blob → whether it has the word, or else a word that looks like a slip for it. */
type Spellings = Record<string, 0 | 1 | string>;

/** The first step of accounting for a name: the files that have it at all. Cached by blob, so it costs what changed. */
export async function filesSpelling(
  { view, clock }: CheckContext,
  paths: string[],
  word: string,
  gaps: Gap[],
): Promise<{ paths: string[]; slips: string[] }> {
  const key = `spelling ${word}`;
  const known = view.facts.cache.get<Spellings>(key) ?? {};
  const idOf = (path: string) => view.tree.files.get(path)?.slice(0, 16) ?? '';
  const unknown = paths.filter((path) => known[idOf(path)] === undefined);
  const [exact, loose] = [wordPattern([word]), slipPattern(word)];
  await clock.reading(() => {
    for (const [path, text] of readTexts(view, unknown, gaps)) {
      view.facts.budget.spend();
      const slip = loose.exec(text)?.[1];
      const isThere = languageOf(path)?.linking?.caseless
        ? text.search(wordPattern([word], true)) >= 0
        : text.includes(word) && text.search(exact) >= 0;
      known[idOf(path)] = isThere ? 1 : (slip ?? 0);
    }
  });
  // Keep what other branches need, but not every version there ever was.
  const isCrowded = Object.keys(known).length > 2 * view.tree.files.size + 200;
  if (unknown.length > 0)
    view.facts.cache.set(
      key,
      isCrowded ? Object.fromEntries(paths.map((path) => [idOf(path), known[idOf(path)]])) : known,
    );
  const found = paths.map((path) => known[idOf(path)]);
  return {
    paths: paths.filter((_, at) => found[at] === 1),
    slips: unique(found.filter((one) => typeof one === 'string')),
  };
}

/** The second step: where the words stand in those files, outside comments and strings. */
export async function occurrencesIn(
  context: CheckContext,
  path: string,
  words: string[],
  gaps: Gap[],
): Promise<Occurrence[]> {
  const { view, clock } = context;
  const key = `occurrences ${shortHash(words.join(' '), 16)} ${dialectOf(path)} ${view.tree.files.get(path)}`;
  const cached = view.facts.cache.get<Occurrence[]>(key);
  if (cached) return cached;
  const [[, text] = []] = readTexts(view, [path], gaps);
  if (text === undefined) return [];
  const found = await clock.run(() => clock.parsing(path, () => occurrencesOf(path, text, words)));
  if (!(await context.code.doubtAbout(path))) view.facts.cache.set(key, found);
  return found;
}
