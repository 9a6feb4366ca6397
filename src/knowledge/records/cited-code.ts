import { withoutComments } from '../../code/comments.ts';
import { placeOfFile } from '../../code/languages.ts';
import { fullName, lineFinder } from '../../code/model/outline.ts';
import { uniqueBy } from '../../platform/collections.ts';
import { ADDRESS } from '../../records/refs.ts';
import { textOf } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Citation } from './citations.ts';

const MOST_LINES = 30;
const DECORATION = /^\s*(@|\[|#\[)/;

/** The citations in one file's comments, each with the code that it is about. */
export async function citationsOf(
  view: TreeView,
  path: string,
  vocabulary: string,
): Promise<Citation[]> {
  const source = textOf(view, path) ?? '';
  const code = await withoutComments(path, source);
  const matches = [...source.matchAll(new RegExp(vocabulary, 'gi'))]
    // In lower case, `adr1` and `adr 27` are addresses.
    .filter(({ 0: token, index }) => code[index] === ' ' && !/^[a-z]+ ?[1-9]\d*$/.test(token))
    .slice(0, 1000);
  if (matches.length === 0) return [];
  const outlines = view.isIndexed(path)
    ? await view.facts.all('outline', view.tree, [path])
    : undefined;
  const symbols = outlines?.get(path)?.symbols ?? [];
  const [lineOf, lines, codeLines] = [lineFinder(source), source.split('\n'), code.split('\n')];
  const hasText = (all: string[], line: number) => /\S/.test(all[line - 1] ?? '');
  const citations = matches.map(({ 0: matched, index }) => {
    const line = lineOf(index);
    // A path or an address starts before its last folder.
    const start = /^recon:/i.test(matched)
      ? ''
      : /[\w:/.%~@-]*$/.exec(source.slice(Math.max(0, index - 300), index))?.[0];
    const token =
      (/[/.]/.test(matched) || ADDRESS.test(start ?? '')
        ? (start?.replace(/^\/+/, '') ?? '')
        : '') + matched;
    let first = line;
    while (
      hasText(lines, first) &&
      (!hasText(codeLines, first) || DECORATION.test(codeLines[first - 1] ?? '')) &&
      first < line + 200
    )
      first++;
    let last = first;
    while (
      first > line &&
      hasText(lines, last) &&
      hasText(lines, last + 1) &&
      last < first + MOST_LINES
    )
      last++;
    const on = symbols.find(
      ({ start: from }) => from >= line && from <= first && hasText(lines, first),
    );
    const symbol = on ?? symbols.findLast(({ start: from, end }) => from <= line && line <= end);
    const target = symbol ? `symbol:${placeOfFile(path)}:${fullName(symbol)}` : `file:${path}`;
    // A comment that heads a file is about all of it.
    const isHeading = !symbol && !codeLines.slice(0, line).some((text) => /\S/.test(text));
    return { path, token, line, last: on?.end ?? (isHeading ? lines.length : last), target };
  });
  return uniqueBy(citations, ({ token, line }) => `${line} ${token}`);
}
