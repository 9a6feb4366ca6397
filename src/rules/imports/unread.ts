import { problemIn } from '../../code/model/outline.ts';
import { wordPattern } from '../../code/occurrences.ts';
import { familyOf, mayHoldCode, unreadLanguageOf } from '../../code/unread-languages.ts';
import { lazy, unique } from '../../platform/collections.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { headsOf } from '../../snapshot/tree/heads.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { gapOf } from '../model/scope.ts';

/** The files whose imports are not all known. */
export async function filesInDoubt(view: TreeView, paths: string[]): Promise<Gap[]> {
  const heads = await headsOf(view, paths);
  return paths.flatMap((path) => {
    const head = heads.get(path);
    const problem = head && problemIn(head);
    return (head ? problem && { path, ...problem } : gapOf(path, undefined)) ?? [];
  });
}

/** The words by which an import could name some files: those of their folders, and their own. */
export function wordsForFiles(paths: string[]): string[] {
  return unique(
    paths.flatMap((path) => [baseName(folderOf(path)), baseName(path).replace(/\.\w+$/, '')]),
  ).filter((word) => word !== '.');
}

/**
 * Of files that were not read, those that could import what is forbidden, each with the lines that could.
 * With `families`, that is the repository's own code. An alias can stand for that, so a file of its family
 * need not spell it. One that needs no import has to spell one of the names that it declares.
 */
export function ableToImport(
  view: TreeView,
  unread: Gap[],
  words: string[],
  families: Set<unknown>,
  declared = () => words,
): Gap[] {
  const isLocal = families.size > 0;
  const able = unread.filter(
    ({ path }) => !isLocal || families.has(familyOf(path)) || mayHoldCode(path),
  );
  const texts = new Map(
    readTexts(
      view,
      able.map(({ path }) => path),
      [],
    ),
  );
  const [spells, names] = [
    lazy(() => speller(words)),
    lazy(() => speller([...words, ...declared()])),
  ];
  return able.flatMap((gap) => {
    const lines = texts.get(gap.path)?.split('\n');
    const { implicitImports } = unreadLanguageOf(gap.path) ?? {};
    if (!lines || 'reason' in gap || (implicitImports && !isLocal)) return gap;
    const isSuspect = (line: string) => {
      if (implicitImports) return names()(line);
      if (mayHoldCode(gap.path)) return IMPORTING.test(line) && spells()(line);
      return (isLocal && IMPORTING.test(line)) || spells()(line);
    };
    const suspects = lines.filter(isSuspect);
    const [first] = suspects;
    return first === undefined
      ? []
      : {
          ...gap,
          line: lines.indexOf(first) + 1,
          basis: suspects.map((line) => line.trim()).join('\n'),
        };
  });
}

const MOST_WORDS = 2000;

/** Has a word by which any language imports. */
const IMPORTING = /\b(c?import|include|require\w*|use|using|from|open|load|source|new|src=)\b|::/i;

/** Tests a line for some words, in any case and with or without `_` and `-`. An empty word is in every line. */
function speller(words: string[]): (line: string) => boolean {
  const plain = (text: string) => text.toLowerCase().replace(/[-_]/g, '');
  if (words.length > MOST_WORDS || words.includes('')) return (line) => line.trim() !== '';
  const pattern = wordPattern(words.map(plain));
  return (line) => plain(line).search(pattern) >= 0;
}
