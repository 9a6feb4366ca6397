import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CodeAction, Diagnostic, Location, MarkupContent, Range } from 'vscode-languageserver';
import type { Mark, Spot } from '../operations/editor/marks.ts';
import type { Card } from '../operations/editor/navigation.ts';
import { markdownText, markdownVerbatim } from '../platform/markup.ts';
import { shortened } from '../platform/wording.ts';
import { forTerminal } from '../render/parts/terminal.ts';

/** Recon's data in the shapes of the protocol, whose lines and columns count from 0. */

const SEVERITIES = { error: 1, warning: 2, note: 3, hint: 4 } as const;
/** A finding has the first line of an edge or a check, and the ref may stand lower. */
const LINES_OF_AN_ITEM = 30;
const MOST_CARDS = 5;

export const uriOf = (top: string, path: string) => pathToFileURL(join(top, path)).href;

export function rangeOn(line: number, start: number, length: number): Range {
  return { start: { line, character: start }, end: { line, character: start + length } };
}

export function locationOf(top: string, { path, line }: Spot): Location {
  return { uri: uriOf(top, path), range: rangeOn(line - 1, 0, 0) };
}

/** Where a word stands whole: `src/a` is not the start of `src/app`. */
function rangeOfWord({ line, word }: Mark, lines: string[]): Range | undefined {
  if (!word) return undefined;
  for (const [below, text] of lines.slice(line - 1, line + LINES_OF_AN_ITEM).entries())
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1))
      if (!/[\w-]/.test((text[at - 1] ?? '') + (text[at + word.length] ?? '')))
        return rangeOn(line - 1 + below, at, word.length);
  return undefined;
}

export function diagnosticOf(top: string, mark: Mark, lines: string[]): Diagnostic {
  const { line, column, length = 0, rule } = mark;
  const text = lines[line - 1] ?? '';
  const range = column
    ? rangeOn(line - 1, column - 1, length)
    : (rangeOfWord(mark, lines) ??
      rangeOn(line - 1, text.length - text.trimStart().length, text.trim().length));
  return {
    range,
    severity: SEVERITIES[mark.severity],
    source: 'recon',
    code: mark.code,
    message: forTerminal(mark.message, false),
    relatedInformation: rule && [{ location: locationOf(top, rule), message: 'The rule' }],
  };
}

export const ALLOW_COMMAND = 'recon.allow';

export function fixesOf(top: string, uri: string, mark: Mark, lines: string[]): CodeAction[] {
  const range = rangeOfWord(mark, lines);
  if (mark.rule && mark.severity === 'error') {
    const title = 'Allow this one place, with a reason';
    const command = { title, command: ALLOW_COMMAND, arguments: [uri, mark.line, mark.record] };
    return [{ title, kind: 'quickfix', diagnostics: [diagnosticOf(top, mark, lines)], command }];
  }
  if (!range) return [];
  return mark.successors.map((successor) => ({
    title: `${mark.isCertain ? 'Follow the move to' : 'Point it at'} ${successor}`,
    kind: 'quickfix',
    isPreferred: mark.isCertain,
    diagnostics: [diagnosticOf(top, mark, lines)],
    edit: { changes: { [uri]: [{ range, newText: successor }] } },
  }));
}

/** A record's text stays text, so that a branch cannot put an image or a command's link in a hover. */
export function hoverOf(top: string, cards: Card[]): MarkupContent {
  const address = (path: string) => uriOf(top, path).replaceAll('(', '%28').replaceAll(')', '%29');
  const shown = cards
    .slice(0, MOST_CARDS)
    .map(({ name, standing, reason, rules, path }) =>
      [
        `**[${markdownText(name)}](${address(path)})**${standing ? ` (${standing})` : ''}`,
        reason && markdownText(reason, 700),
        ...rules.slice(0, 3).map((rule) => `Rule: ${markdownVerbatim(rule, 200)}`),
      ]
        .filter(Boolean)
        .join('\n\n'),
    );
  const more = cards.length > MOST_CARDS ? [`and ${cards.length - MOST_CARDS} more`] : [];
  return { kind: 'markdown', value: [...shown, ...more].join('\n\n---\n\n') };
}

export function lensTitle([first, ...others]: Card[]): string {
  return forTerminal(
    `Recon: ${shortened(first?.name ?? '', 70)}${others.length > 0 ? ` and ${others.length} more` : ''}`,
    false,
  );
}
