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
import { perBlob } from '../../tree/per-blob.ts';
import { readTexts } from '../../tree/texts.ts';
import type { CheckContext } from '../model/check-type.ts';

/** Whether a file has the word, or else a word that looks like a slip for it. */
type Spelling = 0 | 1 | string;

/** The first step of accounting for a name: the files that have it at all. Cached by blob, so it costs what changed. */
export async function filesSpelling(
  context: CheckContext,
  paths: string[],
  word: string,
  gaps: Gap[],
): Promise<{ paths: string[]; slips: string[] }> {
  const { view } = context;
  const [exact, loose] = [wordPattern([word]), slipPattern(word)];
  const found = await perBlob<Spelling>(
    context,
    `spelling ${word}`,
    paths,
    async (unknown, keep) => {
      for (const [path, text] of readTexts(view, unknown, gaps)) {
        view.facts.budget.spend();
        const isThere = languageOf(path)?.linking?.caseless
          ? text.search(wordPattern([word], true)) >= 0
          : text.includes(word) && text.search(exact) >= 0;
        keep(path, isThere ? 1 : (loose.exec(text)?.[1] ?? 0));
      }
    },
  );
  return {
    paths: paths.filter((path) => found.get(path) === 1),
    slips: unique([...found.values()].filter((one) => typeof one === 'string')),
  };
}

/** The second step: where the words stand in those files, outside comments and strings. */
export async function occurrencesIn(
  context: CheckContext,
  path: string,
  words: string[],
  gaps: Gap[],
): Promise<Occurrence[]> {
  const { view } = context;
  const key = `occurrences ${shortHash(words.join(' '), 16)} ${dialectOf(path)} ${view.tree.files.get(path)}`;
  const cached = view.facts.cache.get<Occurrence[]>(key);
  if (cached) return cached;
  const [[, text] = []] = readTexts(view, [path], gaps);
  if (text === undefined) return [];
  const found = await occurrencesOf(path, text, words);
  if (!(await context.code.doubtAbout(path))) view.facts.cache.set(key, found);
  return found;
}
