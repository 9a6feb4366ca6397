import { diff as compare } from '../../operations/review/diff.ts';
import { reportMarkdown } from '../../render/documents/diff-markdown.ts';
import { reportLines } from '../../render/parts/diff-text.ts';
import type { Command } from '../command.ts';

export const diff: Command = {
  args: '[range]',
  about:
    'The range is <rev>, <a>..<b> or <a>...<b>; a side may be checkpoint:<n>. Without one, HEAD against the work tree.',
  options: {
    '--staged': 'Compare with the staged files',
    '--path <path>': 'Only records about this part of the repository',
    '--format <format>': 'text (default), markdown or json',
    '--flows': 'Add the pathways and features that the change touches',
    '--exit-code': 'Exit 2 when there is a report',
  },
  examples: ['recon snapshot diff', 'recon snapshot diff origin/main...HEAD --format markdown'],
  async run(input, { workspace }) {
    const format = input.choice('format', ['text', 'markdown', 'json']);
    const report = await compare(workspace, {
      range: input.args[0],
      staged: input.has('staged'),
      path: input.text('path'),
      flows: input.has('flows'),
    });
    const raw = format === 'markdown' ? reportMarkdown(report) : undefined;
    return {
      json: report,
      text: reportLines(report),
      raw,
      exitCode: input.has('exit-code') && !report.empty ? 2 : 0,
    };
  },
};
