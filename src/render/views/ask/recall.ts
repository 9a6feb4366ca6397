import type { Neighbor, Recalled } from '../../../operations/ask/recall.ts';
import { groupBy } from '../../../platform/collections.ts';
import { counted } from '../../../platform/wording.ts';
import { andMore, firstOf, indent, type Lines, paragraphs, section } from '../../parts/lines.ts';
import { endText, gistOf, recordLines, stateText } from '../../parts/record-text.ts';
import { dim } from '../../parts/terminal.ts';
import type { Views } from '../view.ts';

function neighborLines(neighbors: Neighbor[]): Lines {
  return [...groupBy(neighbors, ({ wording }) => wording)].map(([wording, group]) =>
    firstOf(group, 6, (near) => [
      `${wording}: ${endText(near).replace(/^package:/, '')}${stateText(near)}`,
      indent(neighborLines(near.neighbors ?? [])),
    ]),
  );
}

const countsOf = (neighbors: Neighbor[]) =>
  neighbors.length > 0 &&
  dim(
    [...groupBy(neighbors, ({ wording }) => wording)]
      .map(([wording, group]) => `${wording} ${group.length}`)
      .join(', '),
  );

/** The others get a line each, so that the answer fits a screen. */
const MOST_IN_FULL = 3;

function recalledLines({ results, total, hidden, rejected, depth }: Recalled): Lines {
  const edgeLines = depth === null ? countsOf : neighborLines;
  const inFull = depth === null ? MOST_IN_FULL : results.length;
  return paragraphs(
    ...results
      .slice(0, inFull)
      .map((record) => [
        recordLines(record),
        indent([gistOf(record, 3), !record.sections && edgeLines(record.neighbors)]),
      ]),
    results.slice(inFull).map((record) => recordLines(record)),
    section(
      'Rejected, so not to be followed:',
      rejected.map((record) => [recordLines(record), indent(gistOf(record, 3))]),
    ),
    [
      total === 0 && (rejected.length > 0 ? 'Nothing that governs matches.' : 'Nothing matches.'),
      andMore(total - results.length, '--limit'),
      hidden > 0 &&
        dim(
          `--all also shows ${counted(hidden, 'match', 'matches')} among the records that do not govern.`,
        ),
    ],
  );
}

export const views = {
  recall: recalledLines,
} satisfies Views;
