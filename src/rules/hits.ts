import { languageOf, placeOfFile } from '../code/languages.ts';
import { type Declaration, fullName } from '../code/model/outline.ts';
import { groupBy } from '../platform/collections.ts';
import type { Surroundings } from '../refs/ref-states.ts';
import { readTexts } from '../snapshot/tree/texts.ts';
import type { Hit, Violation } from './model/check-type.ts';

const MOST_SHOWN = 200;

/** Gives each violation its place, its column and its line of source. */
export async function locate(
  { view, code }: Surroundings,
  violations: Violation[],
  bySymbol: boolean,
): Promise<Hit[]> {
  const byFile = groupBy(violations, ({ path }) => path);
  const hasSymbols = (path: string) =>
    bySymbol && languageOf(path) !== undefined && view.isReadable(path);
  await code.prepare([...byFile.keys()].filter(hasSymbols));
  const hits = new Map<Violation, Hit>();
  const place = async (path: string, text: string) => {
    const own = byFile.get(path) ?? [];
    const lines = text.split('\n');
    const innermost: Declaration[] = [];
    const symbols =
      hasSymbols(path) && own.some(({ line }) => line > 0) ? await code.symbolsOf(path) : [];
    for (const symbol of symbols)
      for (let line = symbol.start; line <= symbol.end; line++) innermost[line] = symbol;
    for (const violation of own) {
      const symbol = violation.symbol ?? innermost[violation.line];
      const at = symbol ? `symbol:${placeOfFile(path)}:${fullName(symbol)}` : `file:${path}`;
      hits.set(violation, hitOf(violation, at, lines[violation.line - 1] ?? ''));
    }
    byFile.delete(path);
  };
  for (const [path, text] of readTexts(view, [...byFile.keys()], [])) await place(path, text);
  for (const path of [...byFile.keys()]) await place(path, '');
  return violations.flatMap((violation) => hits.get(violation) ?? []);
}

function hitOf({ mark = '', symbol: _, ...violation }: Violation, at: string, text: string): Hit {
  const marked = mark === '' ? -1 : text.indexOf(mark);
  const start =
    (violation.column ?? 0) > 0
      ? (violation.column ?? 1) - 1
      : Math.max(marked < 0 ? text.search(/\S/) : marked, 0);
  const length = violation.length ?? (marked < 0 ? text.trimEnd().length - start : mark.length);
  const from = text.length > MOST_SHOWN ? Math.max(0, start - MOST_SHOWN / 4) : 0;
  return {
    ...violation,
    line: violation.line || 1,
    column: start + 1,
    length: Math.min(length, text.length - start),
    at,
    excerpt: text.slice(from, from + MOST_SHOWN).trimEnd(),
    excerpt_column: from > 0 ? from + 1 : undefined,
  };
}
