import { maskOf } from '../../code/comments.ts';
import { dialectOf, languageOf } from '../../code/languages.ts';
import {
  computedMemberPattern,
  type Occurrence,
  occurrencesOf,
  slipPattern,
  wordPattern,
} from '../../code/occurrences.ts';
import { familyOf } from '../../code/unread-languages.ts';
import { unique } from '../../platform/collections.ts';
import { lineAt } from '../../platform/encoding.ts';
import { shortHash } from '../../platform/hash.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { perBlob } from '../../snapshot/tree/per-blob.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { CheckContext, Violation } from '../model/check-type.ts';
import type { Callee } from './callee.ts';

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

/** Where a member of the callee's owner is chosen when the code runs, as in `console[level]` or `getattr(os, name)`. */
export async function computedMembers(
  context: CheckContext,
  { name, form }: Callee,
  paths: string[],
): Promise<Gap[]> {
  const { view } = context;
  const owner = name.split('.').at(-2) ?? '';
  if (form !== 'qualified' || !/^\w+$/.test(owner)) return [];
  const pattern = computedMemberPattern(owner);
  const dynamic = paths.filter((path) => /^(typescript|python)$/.test(familyOf(path) ?? ''));
  const lines = await perBlob<number[]>(
    context,
    `computed ${owner}`,
    dynamic,
    async (unknown, keep) => {
      for (const [path, text] of readTexts(view, unknown, [])) {
        const found = text.includes(owner) ? [...text.matchAll(pattern)] : [];
        const masked = found.length > 0 ? await maskOf(path, text) : undefined;
        const isSubscript = (index: number) =>
          familyOf(path) === 'python' && text.startsWith(owner, index);
        keep(
          path,
          found.flatMap(({ index }) =>
            masked?.code[index] === ' ' || isSubscript(index) ? [] : lineAt(text, index),
          ),
        );
      }
    },
  );
  return [...lines].flatMap(([path, own]) =>
    own.map((line) => ({ path, line, callee: `${owner}[…]` })),
  );
}

/** Where an operator calls the callee, as PHP's backticks call `shell_exec`. The search for its name reports the unread files. */
export async function callsByOperator(
  { view }: CheckContext,
  { name }: Callee,
  paths: string[],
): Promise<Violation[]> {
  const operatorIn = (path: string) =>
    languageOf(path)?.linking?.operators?.get(name.toLowerCase());
  const hits: Violation[] = [];
  for (const [path, text] of readTexts(view, paths.filter(operatorIn), [])) {
    const pattern = operatorIn(path);
    if (!pattern || text.search(pattern) < 0) continue;
    for (const { index } of ((await maskOf(path, text))?.code ?? text).matchAll(pattern))
      hits.push({ path, line: lineAt(text, index), what: name, violation: `calls ${name}` });
  }
  return hits;
}
