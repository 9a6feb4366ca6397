import { groupBy } from '../../platform/collections.ts';
import { counted } from '../../platform/wording.ts';
import { shellWord } from '../../review/findings/finding.ts';
import { toCodeQuality, toSarif } from '../documents/code-scanning.ts';
import { reportMarkdown } from '../documents/diff-markdown.ts';
import { changeLines, reportLines } from '../parts/diff-text.ts';
import type { Lines } from '../parts/lines.ts';
import { ALL, firstOf, indent, paragraphs, section } from '../parts/lines.ts';
import { bold, dim, safeJson, yellow } from '../parts/terminal.ts';
import { githubLines, staleLines, verdictLines } from '../parts/verify-text.ts';
import type { Views } from './view.ts';

function byRecord<Item extends { title: string; path: string }>(
  items: Item[],
  render: (item: Item) => Lines,
): Lines {
  return firstOf(
    [...groupBy(items, ({ path }) => path).values()],
    50,
    (own) => section(own[0]?.title ?? '', firstOf(own, 20, render)),
    ALL,
  );
}

export const views = {
  heal(result) {
    const text = paragraphs(
      section(
        bold(result.dry_run ? 'Would rewrite' : 'Rewrote'),
        byRecord(result.rewritten, ({ from, to }) => `${from} → ${to}`),
      ),
      section(
        bold(result.dry_run ? 'Would unlink' : 'Unlinked'),
        byRecord(result.dropped, ({ ref }) => ref),
      ),
      section(
        bold(result.dry_run ? 'Would lower' : 'Lowered'),
        byRecord(
          result.lowered,
          ({ check, from, to }) => `${check}: ${from} → ${counted(to, 'known violation')}`,
        ),
      ),
      section(
        bold('Left alone; settle with --map old=new or --drop-missing <path>'),
        byRecord(result.unresolved, ({ ref, state, note, candidates }) => [
          `${ref} is ${state}${note ? dim(` (${note})`) : ''}`,
          indent(
            firstOf(candidates, 3, (candidate) =>
              dim(`perhaps --map ${shellWord(`${ref}=${candidate}`)}`),
            ),
          ),
        ]),
      ),
    );
    return text.length > 0 ? text : 'Nothing to heal.';
  },

  diff: (report, { format, context }) =>
    format === 'markdown' ? { raw: reportMarkdown(report, context) } : reportLines(report),
  verify(verdict, { format }) {
    if (format === 'sarif' || format === 'gitlab')
      return {
        raw: `${safeJson((format === 'sarif' ? toSarif : toCodeQuality)(verdict))}\n`,
        warnings: verdict.notes,
      };
    const ranking = verdict.stale && staleLines(verdict.stale);
    const text =
      format === 'github'
        ? githubLines(verdict, ranking)
        : paragraphs(ranking, verdictLines(verdict));
    return { text, warnings: verdict.notes };
  },
  'snapshot log'(result) {
    const entries = result.entries.map(({ commit, date, author, subject, changes }) =>
      section(
        commit
          ? `${yellow(commit.slice(0, 8))} ${date?.slice(0, 10)} ${author}: ${subject}`
          : yellow('Uncommitted'),
        firstOf(changes, 10, (change) => changeLines(change)),
      ),
    );
    return entries.length > 0
      ? paragraphs(...entries, result.more && dim('There are older changes (--limit).'))
      : 'No record has changed yet.';
  },
} satisfies Views;
