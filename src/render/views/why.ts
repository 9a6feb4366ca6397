import type { Answer } from '../../operations/ask/why.ts';
import { oneLine } from '../../platform/markup.ts';
import { firstOf, indent, type Lines, paragraphs, section } from '../parts/layout.ts';
import { governingLines, recordLines } from '../parts/record-text.ts';
import { bold, dim } from '../parts/terminal.ts';
import { unreadLines } from '../parts/unread-text.ts';
import type { Views } from './view.ts';

function answerLines(
  { ref, note, records, inside, unread, commits }: Answer,
  limit: number,
): Lines {
  return section(bold(ref) + (note ? dim(` (${note})`) : ''), [
    records.length > 0
      ? firstOf(records, limit, (record) => governingLines(record, 8), '--limit')
      : 'No decision or pattern governs this.',
    section(
      'About parts of it:',
      firstOf(inside, limit, (record) => recordLines(record, record.via), '--limit'),
    ),
    section(
      'Commits that may explain it:',
      commits.map(({ id, date, subject, explanation }) => [
        `${id.slice(0, 8)} ${dim(date.slice(0, 10))} ${oneLine(subject)}`,
        explanation && indent(dim(oneLine(explanation).replace(/(?<=^.{200,}) .*/, ' …'))),
      ]),
    ),
    unreadLines(unread, ref.startsWith('package:')),
  ]);
}

export const views = {
  why: ({ results }, { limit }) =>
    paragraphs(...results.map((answer) => answerLines(answer, limit))),
} satisfies Views;
