import { badInput, messageOf } from '../../platform/errors.ts';
import type { CheckClock } from './check-time.ts';

const MAX_PATTERN = 1000;
/** Matching takes time in proportion to this, and `(a{1,30}){30}` makes it huge. */
const MAX_PROGRAM = 400;
/** Instructions × characters beyond which one search can take a noticeable time. */
const LONG_SEARCH = 2_000_000;

/** Gives the lines that match, up to `most` of them. */
export type Matcher = (text: string, most: number) => number[];

/** Text that every match starts with: the pattern's leading letters, but for one that a quantifier follows. */
export function requiredText(pattern: string): string {
  return pattern.includes('|') ? '' : (/^(?:\^|\\b)?((?:\w(?![*?{]))*)/.exec(pattern)?.[1] ?? '');
}

export async function compilePattern(pattern: string, clock: CheckClock): Promise<Matcher> {
  if (pattern.length > MAX_PATTERN) throw badInput(`its pattern is over ${MAX_PATTERN} characters`);
  if (/^(?:[^\\.*+?()[\]{}|^$]|\\[^\w\s])+$/.test(pattern)) {
    const literal = pattern.replace(/\\(.)/g, '$1');
    return (text, most) => linesOf(text, most, (from) => text.indexOf(literal, from));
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
    return linesOf(text, most, (from) => (matcher.find(from) ? matcher.start() : -1));
  };
  return (text, most) =>
    size * text.length < LONG_SEARCH
      ? match(text, most)
      : clock.interruptibly(() => match(text, most));
}

function linesOf(text: string, most: number, search: (from: number) => number): number[] {
  const lines: number[] = [];
  let [line, lineStart] = [1, 0];
  while (lines.length < most && lineStart < text.length) {
    const at = search(lineStart);
    if (at < 0) break;
    let feed = text.indexOf('\n', lineStart);
    for (; feed >= 0 && feed < at; feed = text.indexOf('\n', feed + 1)) line++;
    lines.push(line++);
    lineStart = feed < 0 ? text.length : feed + 1;
  }
  return lines;
}

/** Tests short texts, such as names. Without a pattern, all pass. */
export async function testerOf(
  pattern: string | undefined,
  clock: CheckClock,
): Promise<(text: string) => boolean> {
  const match = pattern === undefined ? undefined : await compilePattern(pattern, clock);
  return (text) => !match || match(text, 1).length > 0;
}
