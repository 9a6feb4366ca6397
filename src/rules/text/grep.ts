import { maskOf } from '../../code/comments.ts';
import { languageOf, loadScannerFor } from '../../code/languages.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { isBinaryName } from '../../platform/paths.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { perBlob } from '../../snapshot/tree/per-blob.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { CheckContext, CheckResult, Found } from '../model/check-type.ts';
import type { Match } from '../model/patterns.ts';
import { compilePattern, matchesOf, requiredText, type Span } from '../model/patterns.ts';
import { result, verdict } from '../model/results.ts';
import { EmptyScope, filesInScope, ignores } from '../model/scope.ts';

export async function matchesSomewhere(context: CheckContext): Promise<CheckResult> {
  const { lines, gaps } = await grep(context, context.check.pattern, filesInScope(context), 'one');
  if ([...lines.values()].some((found) => found.length > 0)) return result('passed');
  return gaps.length > 0 ? verdict([], gaps) : result('failed', 'nothing in its scope matches');
}

export async function matchesNowhere(context: CheckContext): Promise<Found> {
  const { lines, gaps } = await grep(context, context.check.pattern, filesInScope(context), 'all');
  return {
    hits: [...lines].flatMap(([path, found]) =>
      found.map((match) => ({ path, ...match, violation: 'matches' })),
    ),
    gaps,
  };
}

export async function matchesEverywhere(context: CheckContext): Promise<Found> {
  const { pattern, where } = context.check;
  const all = filesInScope(context, (path) => !isBinaryName(path));
  const chosen = where === undefined ? undefined : await grep(context, where, all, 'first');
  const paths = all.filter((path) => !chosen || chosen.lines.get(path)?.length);
  if (paths.length + (chosen?.gaps.length ?? 0) === 0)
    throw new EmptyScope(`no file in its scope matches /${where}/`);
  const { lines, gaps } = await grep(context, pattern, paths, 'first');
  const unmatched = paths.filter((path) => lines.get(path)?.length === 0);
  // A binary file has no text, whatever it is called.
  const lacking = [...context.view.tree.read(unmatched, MAX_SOURCE_BYTES)]
    .flatMap(([path, bytes]) => ('unread' in bytes || !decode(bytes).includes('\0') ? path : []))
    .sort();
  return {
    hits: lacking.map((path) => ({ path, line: 0, violation: `lacks /${pattern}/`, what: '' })),
    gaps: [...(chosen?.gaps ?? []), ...gaps],
  };
}

/** The matches of each file that could be searched: all, each file's first, or one at all. They are cached by blob id. */
async function grep(
  context: CheckContext,
  pattern = '',
  paths: string[],
  wanted: 'all' | 'first' | 'one',
) {
  const { view, check } = context;
  const { budget } = view.facts;
  const key = `grep ${JSON.stringify([wanted === 'all', pattern, check.scope, check.ignore])}`;
  const gaps: Gap[] = [];
  const required = requiredText(pattern);
  const lines = await perBlob<Match[]>(context, key, paths, async (unknown, keep, known) => {
    if (wanted === 'one' && known.some((found) => found.length > 0)) return;
    // A pattern with cached matches is valid, so the engine need only load for a file that may match.
    let match = known.length > 0 ? undefined : await compilePattern(pattern, budget);
    for (const [path, whole] of readTexts(view, unknown, gaps)) {
      budget.spend();
      const mayMatch = whole !== '' && whole.includes(required);
      const text =
        mayMatch && check.ignore ? await withoutIgnored(context, path, whole, gaps) : whole;
      if (text === undefined) continue;
      if (mayMatch) match ??= await compilePattern(pattern, budget);
      if (mayMatch && text.length > (match?.longest ?? text.length)) {
        gaps.push({ path, reason: 'too long for so complex a pattern' });
        continue;
      }
      const most = wanted === 'all' || check.ignore ? Number.POSITIVE_INFINITY : 1;
      const spans = mayMatch && match ? match(text, most) : [];
      const kept =
        match && spans.length > 0 && text !== whole
          ? overlapping(spans, match(whole, most))
          : spans;
      keep(path, matchesOf(whole, kept.slice(0, wanted === 'all' ? undefined : 1)));
      if (wanted === 'one' && kept.length > 0) break;
    }
  });
  return { lines, gaps };
}

/** Undefined, with a gap, where comments and strings cannot be told from code. */
async function withoutIgnored(
  context: CheckContext,
  path: string,
  source: string,
  gaps: Gap[],
): Promise<string | undefined> {
  const masked = await maskOf(path, source);
  const problem = masked
    ? languageOf(path) &&
      !(await loadScannerFor(path))?.hidden &&
      context.view.isReadable(path) &&
      (await context.code.doubtAbout(path))
    : { reason: 'of a kind whose comments Recon does not know' };
  if (problem) gaps.push({ path, ...problem });
  if (!masked || problem) return undefined;
  if (ignores(context, 'comments')) return ignores(context, 'strings') ? masked.code : masked.text;
  return masked.code.replace(/ +/g, (run, start: number) =>
    run.replace(/ /g, (_, at: number) =>
      masked.text[start + at] === ' ' ? (source[start + at] ?? ' ') : ' ',
    ),
  );
}

/** A blanked comment can match where its text does not, and ignoring must never add a match. */
function overlapping(masked: Span[], original: Span[]): Span[] {
  let next = 0;
  return masked.flatMap(([start, end]): Span[] => {
    while ((original[next]?.[1] ?? start) < start) next++;
    const [from = end + 1] = original[next] ?? [];
    return from < end || from === start ? [[Math.max(start, from), end]] : [];
  });
}
