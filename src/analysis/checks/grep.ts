import { badInput, messageOf } from '../../platform/errors.ts';
import type { Gap } from '../tree/gaps.ts';
import { type CheckClock, clockOf } from './check-time.ts';
import type { CheckContext, CheckResult, Hit } from './check-type.ts';
import { result, verdict } from './results.ts';
import { filesInScope } from './scope.ts';
import { readTexts } from './texts.ts';

const MAX_PATTERN = 1000;
/** Matching takes time in proportion to this, and `(a{1,30}){30}` makes it huge. */
const MAX_PROGRAM = 400;
/** Instructions × characters beyond which one search can take a noticeable time. */
const LONG_SEARCH = 2_000_000;

type Matcher = (text: string, most: number) => number[];

/** Blob → the lines that match. */
type Matches = Record<string, number[]>;

export async function matchesSomewhere(context: CheckContext): Promise<CheckResult> {
  const { hits, gaps } = await search(context, true);
  if (hits.length > 0) return result('passed');
  return gaps.length > 0 ? verdict([], gaps) : result('failed', 'nothing in its scope matches');
}

export async function matchesNowhere(context: CheckContext): Promise<CheckResult> {
  const { hits, gaps } = await search(context, false);
  return verdict(hits, gaps);
}

async function search(context: CheckContext, oneIsEnough: boolean) {
  const paths = await filesInScope(context);
  return clockOf(context.view).run(() => grep(context, paths, oneIsEnough));
}

/** Searches files for a check's pattern. Matches are cached by blob id. */
async function grep(
  { view, check: { pattern = '', scope } }: CheckContext,
  paths: string[],
  oneIsEnough: boolean,
): Promise<{ hits: Hit[]; gaps: Gap[] }> {
  const key = `grep ${JSON.stringify([oneIsEnough, pattern, scope])}`;
  const known = view.facts.cache.get<Matches>(key) ?? {};
  const idOf = (path: string) => view.tree.files.get(path)?.slice(0, 16) ?? '';
  const hits = () =>
    paths.flatMap((path) =>
      (known[idOf(path)] ?? []).map((line) => ({ path, line, violation: 'matches' })),
    );
  const gaps: Gap[] = [];

  if (oneIsEnough && paths.some((path) => known[idOf(path)]?.length)) return { hits: hits(), gaps };

  const unknown = paths.filter((path) => !known[idOf(path)]);

  if (unknown.length === 0) return { hits: hits(), gaps };
  const required = requiredText(pattern);
  const clock = clockOf(view);
  // A pattern with cached matches is valid, so the engine need only load for a file that may match.
  let match = Object.keys(known).length > 0 ? undefined : await compile(pattern, clock);
  try {
    for (const [path, text] of readTexts(view, unknown, gaps)) {
      clock.tick();
      let lines: number[] = [];
      if (text.includes(required)) {
        match ??= await compile(pattern, clock);
        lines = match(text, oneIsEnough ? 1 : Number.POSITIVE_INFINITY);
      }
      known[idOf(path)] = lines;
      if (oneIsEnough && lines.length > 0) break;
    }
  } finally {
    // Keep what other branches need, but not every version there ever was.
    const crowded = Object.keys(known).length > 2 * paths.length + 200;
    const current = () => Object.fromEntries(paths.map((path) => [idOf(path), known[idOf(path)]]));
    view.facts.cache.set(key, crowded ? current() : known);
  }
  return { hits: hits(), gaps };
}

/** Text that every match starts with: the pattern's leading letters, but for one that a quantifier follows. */
function requiredText(pattern: string): string {
  return pattern.includes('|') ? '' : (/^(?:\^|\\b)?((?:\w(?![*?{]))*)/.exec(pattern)?.[1] ?? '');
}

async function compile(pattern: string, clock: CheckClock): Promise<Matcher> {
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
