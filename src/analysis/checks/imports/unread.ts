import { languageOf, MINIFIED } from '../../../code/languages.ts';
import { wordPattern } from '../../../code/occurrences.ts';
import { familyOf, mayHoldCode, unreadLanguageOf } from '../../../code/unread-languages.ts';
import { unique } from '../../../platform/collections.ts';
import { baseName, folderOf } from '../../../platform/paths.ts';
import type { Gap } from '../../tree/gaps.ts';
import { readTexts } from '../../tree/texts.ts';
import type { TreeView } from '../../tree/tree-view.ts';
import type { CheckContext } from '../model/check-type.ts';
import { gapsIn } from '../model/scope.ts';

/**
 * The files whose imports are not all known. A syntax error hides none where the reader accounts for
 * every sign of an import, and knows the file's namespace.
 */
export async function filesInDoubt(context: CheckContext, paths: string[]): Promise<Gap[]> {
  const gaps: Gap[] = [];
  for (const gap of await gapsIn(context, paths)) {
    const { signs, outlines } = languageOf(gap.path)?.imports ?? {};
    const outline =
      'line' in gap && gap.line && signs ? await context.code.outlineOf(gap.path) : undefined;
    if (!outline || outline.skipped || (outlines === 'all' && !outline.package)) gaps.push(gap);
  }
  return gaps;
}

/** The words by which an import could name some files: those of their folders, and their own. */
export function wordsForFiles(paths: string[]): string[] {
  return unique(
    paths.flatMap((path) => [baseName(folderOf(path)), baseName(path).replace(/\.\w+$/, '')]),
  ).filter((word) => word !== '.');
}

/**
 * Of files that were not read, those that could import what is forbidden. With `families`, that is
 * the repository's own code, which an alias can stand for, so a file of its family need not spell it.
 */
export function ableToImport(
  view: TreeView,
  unread: Gap[],
  words: string[],
  families: Set<unknown>,
): Gap[] {
  const isLocal = families.size > 0;
  const able = unread.filter(
    ({ path }) => !isLocal || families.has(familyOf(path)) || mayHoldCode(path),
  );
  const mustSpell = (gap: Gap) =>
    mayHoldCode(gap.path) ||
    ('reason' in gap
      ? gap.reason === MINIFIED || view.mayBeOwn(gap.path)
      : !(isLocal || unreadLanguageOf(gap.path)?.implicitImports));
  const plain = (text: string) => text.toLowerCase().replaceAll('-', '_');
  const wanted = words.slice(0, MOST_WORDS).map(plain);
  const pattern = words.length > MOST_WORDS || wanted.includes('') ? /^/ : wordPattern(wanted);
  const silent = new Set<string>();
  for (const [path, text] of readTexts(
    view,
    able.filter(mustSpell).map((gap) => gap.path),
    [],
  ))
    if (
      !(mayHoldCode(path) ? linesThatImport(text) : [text]).some(
        (part) => plain(part).search(pattern) >= 0,
      )
    )
      silent.add(path);
  return able.filter(({ path }) => !silent.has(path));
}

const MOST_WORDS = 2000;

/** In a file of unknown type, the lines that have a word by which any language imports. */
function linesThatImport(text: string): string[] {
  return text
    .split('\n')
    .filter((line) =>
      /\b(import|include|require\w*|use|using|from|open|load|source|new|src=)\b|::/i.test(line),
    );
}
