import { languageOf, placeOfFile } from '../../code/languages.ts';
import { groupBy } from '../../platform/collections.ts';
import { readTexts } from './texts.ts';
import type { TreeView } from './tree-view.ts';

/** With more names at one place, nearly all its files declare one. */
const MOST_WORDS = 100;

/** Where a folder is one scope, the files of it in which some words look declared. It is a guess, so the caller reads the others if it fails. */
export function likelyAmong(
  view: TreeView,
  paths: string[],
  wordsAt: (place: string) => string[],
): string[] {
  const patterns = new Map<string, RegExp>();
  const likely: string[] = [];
  for (const [place, files] of groupBy(paths, placeOfFile)) {
    const words = wordsAt(place).filter((word) => /^\w{1,200}$/.test(word));
    for (const path of files) {
      const lead = languageOf(path)?.beforeDeclaredName;
      if (!lead || words.length > MOST_WORDS) likely.push(path);
      else if (words.length > 0) patterns.set(path, new RegExp(`${lead}(?:${words.join('|')})\\b`));
    }
  }
  for (const [path, text] of readTexts(view, [...patterns.keys()], []))
    if (patterns.get(path)?.test(text)) likely.push(path);
  return likely;
}
