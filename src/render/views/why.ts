import type { Command } from '../../cli/command.ts';
import { type Answer, why as whatGoverns } from '../../operations/ask/why.ts';
import { linkedEntries } from '../../operations/flows/linked-entries.ts';
import { firstOf, type Lines, paragraphs, section } from '../parts/layout.ts';
import { governingLines, recordLines } from '../parts/record-text.ts';
import { bold, dim } from '../parts/terminal.ts';
import { unreadLines } from '../parts/unread-text.ts';

function answerLines({ ref, note, records, inside, unread }: Answer, limit: number): Lines {
  return section(bold(ref) + (note ? dim(` (${note})`) : ''), [
    records.length > 0
      ? firstOf(records, limit, (record) => governingLines(record, 8), '--limit')
      : 'No decision or pattern governs this.',
    section(
      'About parts of it:',
      firstOf(inside, limit, (record) => recordLines(record, record.via), '--limit'),
    ),
    unreadLines(unread, ref.startsWith('package:')),
  ]);
}

export const why: Command = {
  args: '<...targets>',
  about: 'A target is a path, a path:line, a symbol or a route. The nearest records come first.',
  options: { '--limit <n>': 'Records to show for each (default 15)' },
  examples: ['recon why internal/cli/root.go:42', 'recon why ExitError internal/db'],
  async run(input, { workspace }) {
    const results = await whatGoverns(workspace, input.args, linkedEntries);
    return {
      json: { results },
      text: paragraphs(...results.map((answer) => answerLines(answer, input.count('limit', 15)))),
    };
  },
};
