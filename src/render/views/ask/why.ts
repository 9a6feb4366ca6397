import type { Answer } from '../../../operations/ask/why/why.ts';
import { oneLine } from '../../../platform/markup.ts';
import { ALL, firstOf, indent, type Lines, paragraphs, section } from '../../parts/lines.ts';
import { governingLines, recordLines } from '../../parts/record-text.ts';
import { bold, dim } from '../../parts/terminal.ts';
import { unreadLines } from '../../parts/unread-text.ts';
import type { Views } from '../view.ts';

/** Documents are many and wide, so only the nearest come with their text. */
const IN_FULL = 5;

function answerLines(
  { ref, note, records, owners, inside, rejected, mentioned, unread, commits }: Answer,
  limit: number,
): Lines {
  return section(bold(ref) + (note ? dim(` (${note})`) : ''), [
    records.length > 0
      ? firstOf(
          records,
          limit,
          (record) =>
            governingLines(record, record.document && records.indexOf(record) >= IN_FULL ? 0 : 8),
          '--limit',
        )
      : 'No decision or pattern governs this.',
    section(
      'About parts of it:',
      firstOf(inside, limit, (record) => recordLines(record, record.via), '--limit'),
    ),
    section(
      'Rejected here, so not to be followed:',
      firstOf(rejected, Math.min(limit, IN_FULL), (record) => governingLines(record, 3), '--limit'),
    ),
    section(
      'Mentioned in:',
      firstOf(
        mentioned,
        Math.min(limit, IN_FULL),
        (record) => recordLines(record, record.document ?? ''),
        ALL,
      ),
    ),
    section(
      'Commits that may explain it:',
      commits.map(({ id, date, subject, explanation }) => [
        `${id.slice(0, 8)} ${dim(date.slice(0, 10))} ${oneLine(subject)}`,
        explanation && indent(dim(oneLine(explanation).replace(/(?<=^.{200,}) .*/, ' …'))),
      ]),
    ),
    owners.length > 0 && dim(oneLine(`Owned by ${owners.join(', ')}`)),
    unreadLines(unread, ref.startsWith('package:')),
  ]);
}

export const views = {
  why: ({ results }, { limit }) =>
    paragraphs(...results.map((answer) => answerLines(answer, limit))),
} satisfies Views;
