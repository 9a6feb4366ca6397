import { shallowWarnings } from '../../git/revisions.ts';
import { log as history } from '../../operations/review/log.ts';
import { changeLines } from '../../render/parts/diff-text.ts';
import { firstOf, paragraphs, section } from '../../render/parts/layout.ts';
import { dim, yellow } from '../../render/parts/terminal.ts';
import type { Command } from '../command.ts';

export const log: Command = {
  args: '[ref]',
  options: { '--limit <n>': 'Commits to show (default 20)' },
  examples: ['recon snapshot log', 'recon snapshot log decision:2'],
  async run(input, { workspace }) {
    const result = await history(workspace, {
      ref: input.args[0],
      limit: input.count('limit', 20),
    });
    const entries = result.entries.map(({ commit, date, author, subject, changes }) =>
      section(
        commit
          ? `${yellow(commit.slice(0, 8))} ${date?.slice(0, 10)} ${author}: ${subject}`
          : yellow('Uncommitted'),
        firstOf(changes, 10, (change) => changeLines(change)),
      ),
    );
    return {
      json: result,
      warnings: shallowWarnings(workspace.repository),
      text:
        entries.length > 0
          ? paragraphs(...entries, result.more && dim('There are older changes (--limit).'))
          : 'No record has changed yet.',
    };
  },
};
