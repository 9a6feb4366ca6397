import { shellWord } from '../../analysis/review/findings.ts';
import type { Command } from '../../cli/command.ts';
import { heal as follow } from '../../operations/review/heal.ts';
import { groupBy } from '../../platform/collections.ts';
import { firstOf, indent, type Lines, paragraphs, section } from '../parts/layout.ts';
import { bold, dim } from '../parts/terminal.ts';

function byRecord<Item extends { title: string; path: string }>(
  items: Item[],
  render: (item: Item) => Lines,
): Lines {
  return firstOf(
    [...groupBy(items, ({ path }) => path).values()],
    50,
    (own) => section(own[0]?.title ?? '', firstOf(own, 20, render)),
    '--json lists all',
  );
}

export const heal: Command = {
  about: 'Only certain successors are followed. The rest is listed and left alone.',
  options: {
    '--dry-run': 'Show the plan and write nothing',
    '--map <old=new>...': 'Settle where a ref, or all in a folder, went',
    '--drop-missing <path>...': 'Unlink missing code at or below this path',
  },
  examples: [
    'recon snapshot heal --dry-run',
    'recon snapshot heal --map internal/db=internal/store --drop-missing legacy',
  ],
  reportsProblems: true,
  async run(input, { workspace }) {
    const result = await follow(workspace, {
      map: input.list('map'),
      dropMissing: input.list('drop-missing'),
      dryRun: input.has('dry-run'),
    });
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
    return {
      json: result,
      text: text.length > 0 ? text : 'Nothing to heal.',
      warnings: result.warnings,
    };
  },
};
