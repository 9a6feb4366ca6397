import { type Declaration, fullName, lineFinder } from '../../code/model/outline.ts';
import { badInput, messageOf } from '../../platform/errors.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import type { Budget } from '../../snapshot/facts/budget.ts';
import type { Violation } from './check-type.ts';

const MAX_PATTERN = 1000;
/** Matching takes time in proportion to this, and `(a{1,30}){30}` makes it huge. */
const MAX_PROGRAM = 400;
/** Instructions × characters beyond which one search can take a noticeable time. */
const LONG_SEARCH = 2_000_000;

/** And beyond which a file is not searched. A pattern of 100 instructions covers the largest file. */
const MOST_WORK = 100 * MAX_SOURCE_BYTES;

/** Where each match starts and ends, up to `most` of them. */
export type Matcher = ((text: string, most: number) => Span[]) & { longest?: number };
export type Span = [start: number, end: number];

/** A pattern such as `.` would make a violation of every letter. */
const MOST_IN_A_LINE = 20;

/** Text that every match starts with: the pattern's leading letters, but for one that a quantifier follows. */
export function requiredText(pattern: string): string {
  return pattern.includes('|') ? '' : (/^(?:\^|\\b)?((?:\w(?![*?{]))*)/.exec(pattern)?.[1] ?? '');
}

export async function compilePattern(pattern: string, budget: Budget): Promise<Matcher> {
  if (pattern.length > MAX_PATTERN) throw badInput(`its pattern is over ${MAX_PATTERN} characters`);
  if (/^(?:[^\\.*+?()[\]{}|^$]|\\[^\w\s])+$/.test(pattern)) {
    const literal = pattern.replace(/\\(.)/g, '$1');
    return (text, most) =>
      spansOf(text, most, (from) => {
        const at = text.indexOf(literal, from);
        return at < 0 ? undefined : [at, at + literal.length];
      });
  }
  const { RE2JS } = await import('re2js');
  let expression: ReturnType<typeof RE2JS.compile>;
  try {
    expression = RE2JS.compile(pattern, RE2JS.MULTILINE);
  } catch (error) {
    throw badInput(`its pattern is not RE2 syntax (${messageOf(error)})`);
  }
  const size = expression.programSize();
  if (size > MAX_PROGRAM) throw badInput('its pattern is too complex');
  const match: Matcher = (text, most) => {
    if (!expression.test(text)) return [];
    const matcher = expression.matcher(text);
    return spansOf(text, most, (from) =>
      matcher.find(from) ? [matcher.start(), matcher.end()] : undefined,
    );
  };
  const guarded: Matcher = (text, most) =>
    size * text.length < LONG_SEARCH
      ? match(text, most)
      : budget.interruptibly(() => match(text, most));
  return Object.assign(guarded, { longest: MOST_WORK / size });
}

/** After a match that is empty or runs over the end of its line, the search goes on at the next line. */
function spansOf(text: string, most: number, search: (from: number) => Span | undefined): Span[] {
  const spans: Span[] = [];
  for (let [from, lineEnd, inLine] = [0, -1, 0]; spans.length < most && from < text.length; ) {
    const span = search(from);
    if (!span) break;
    const [start, end] = span;
    if (start > lineEnd)
      [lineEnd, inLine] = [(text.indexOf('\n', start) + 1 || text.length + 1) - 1, 0];
    spans.push(span);
    from = end > start && end < lineEnd && ++inLine < MOST_IN_A_LINE ? end : lineEnd + 1;
  }
  return spans;
}

/** Tests short texts, such as names. Without a pattern, all pass. */
export async function testerOf(
  pattern: string | undefined,
  budget: Budget,
): Promise<(text: string) => boolean> {
  const match = pattern === undefined ? undefined : await compilePattern(pattern, budget);
  return (text) => !match || match(text, 1).length > 0;
}

/** Whether a symbol's name, its declaration or one of its decorators passes a test. */
export function isChosen(symbol: Declaration, test: (text: string) => boolean): boolean {
  const decorators = (symbol.decorators ?? []).map((one) => one.replace(/^(?![@#[])/, '@'));
  return [symbol.name, fullName(symbol), symbol.signature, ...decorators].some(test);
}

export type Match = Required<Pick<Violation, 'line' | 'column' | 'length' | 'what'>>;

const MOST_OF_A_MATCH = 80;

/** With `reach`, more of a match is read, so that its indentation does not decide where it is cut. */
export function matchesOf(text: string, spans: Span[], reach = MOST_OF_A_MATCH): Match[] {
  const lineAt = spans.length > 0 ? lineFinder(text) : () => 0;
  return spans.map(([start, end]) => ({
    line: lineAt(start),
    column: start - (start > 0 ? text.lastIndexOf('\n', start - 1) : -1),
    length: end - start,
    what: text
      .slice(start, Math.min(end, start + reach))
      .replace(/\s+/g, ' ')
      .slice(0, MOST_OF_A_MATCH)
      .replace(/\p{Cs}/gu, '')
      .trim(),
  }));
}
