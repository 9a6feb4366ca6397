import type { Command } from '../../cli/command.ts';
import { type Neighbor, type Recalled, recall as search } from '../../operations/ask/recall.ts';
import { groupBy } from '../../platform/collections.ts';
import { counted } from '../../platform/wording.ts';
import { andMore, firstOf, indent, type Lines, paragraphs } from '../parts/layout.ts';
import { endText, gistOf, recordLines, stateText } from '../parts/record-text.ts';
import { dim } from '../parts/terminal.ts';

function neighborLines(neighbors: Neighbor[]): Lines {
  return [...groupBy(neighbors, ({ wording }) => wording)].map(([wording, group]) =>
    firstOf(group, 6, (near) => [
      `${wording}: ${endText(near).replace(/^package:/, '')}${stateText(near)}`,
      indent(neighborLines(near.neighbors ?? [])),
    ]),
  );
}

function recalledLines({ results, total, hidden }: Recalled): Lines {
  return paragraphs(
    ...results.map((record) => [
      recordLines(record),
      indent([gistOf(record, 3), neighborLines(record.neighbors)]),
    ]),
    [
      total === 0 && 'Nothing matches.',
      andMore(total - results.length, '--limit'),
      hidden > 0 &&
        dim(
          `--all also shows ${counted(hidden, 'match', 'matches')} among the records that do not govern.`,
        ),
    ],
  );
}

export const recall: Command = {
  args: '<...text>',
  options: {
    '--kind <kind>': 'Only this kind of record',
    '--path <path>': 'Only records about this part of the repository',
    '--limit <n>': 'Records to show (default 10)',
    '--depth <n>': 'Edges to follow from each: 1 (default) or 2',
    '--all': 'Include records that do not govern',
  },
  examples: ['recon recall "error handling"', 'recon recall why do we use sqlite --depth 2'],
  async run(input, { workspace }) {
    const result = await search(workspace, {
      text: input.args.join(' '),
      kind: input.text('kind'),
      path: input.text('path'),
      all: input.has('all'),
      depth: input.count('depth', 1, 0),
      limit: input.count('limit', 10),
    });
    return { json: result, text: recalledLines(result) };
  },
};
