import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { Reader, Scanner } from '../model/language.ts';
import { lineCounter } from '../model/lexed.ts';

/** A notebook's code cells. Each line of code stands on the line of the file that holds it, where that is free. */
function codeOf(source: string): string {
  const tree = parseTree(source);
  const [lines, lineOf] = [[] as string[], lineCounter(source)];
  for (const cell of (tree && findNodeAtLocation(tree, ['cells'])?.children) ?? []) {
    const text = findNodeAtLocation(cell, ['source']);
    const parts = text?.children ?? (text ? [text] : []);
    const isOtherLanguage = /^%%(?!time|capture|prun)/.test(parts[0]?.value ?? '');
    if (findNodeAtLocation(cell, ['cell_type'])?.value !== 'code' || isOtherLanguage) continue;
    for (const { offset, value } of parts) {
      while (lines.length < lineOf(offset) - 1) lines.push('');
      for (const line of String(value)
        .replace(/\r?\n$/, '')
        .split('\n'))
        lines.push(
          line
            .replace(/^(\s*)%time(?:it)? /, '$1')
            .replace(/^(\s*)(?:\w+\s*=\s*)?[%!].*/, '$1pass'),
        );
    }
  }
  const widths = source.split('\n').map(({ length }) => length);
  return widths
    .concat(lines.slice(widths.length).map(() => 0))
    .map((width, at) => (lines[at] ?? '').padEnd(width))
    .join('\n');
}

export const notebookScanner = ({ head }: Scanner): Scanner => ({
  head: (source) => head(codeOf(source)),
  embedded: (source) => ({ code: () => codeOf(source), grammar: 'python', isEscaped: true }),
});

export const notebookReader = ({ outline, detail, mask, tokens }: Reader): Reader => ({
  outline: (source) => outline(codeOf(source)),
  detail: detail && ((source, ends) => detail(codeOf(source), ends)),
  mask: (source, names) => mask?.(codeOf(source), names),
  tokens: (source) => tokens(codeOf(source)),
});
