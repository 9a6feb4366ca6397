import { pathwayDetails, pathwayList, statedLines, where } from '../parts/flow-text.ts';
import { andMore, paragraphs, table } from '../parts/lines.ts';
import { unreadLines } from '../parts/unread-text.ts';
import type { Views } from './view.ts';

const MOST_SHOWN = 20;

export const views = {
  'flows list': ({ pathways, unread }, { limit }) => [
    pathwayList(pathways, limit),
    unreadLines(unread, false),
  ],
  'flows show': ({ pathways }) =>
    paragraphs(
      pathwayDetails(pathways.slice(0, MOST_SHOWN)),
      andMore(pathways.length - MOST_SHOWN, 'recon flows list'),
    ),
  'flows entries': ({ entries, unread }, { limit }) => [
    table(
      entries.map((entry) => [
        entry.id,
        entry.category,
        entry.label,
        entry.handler?.name ?? '',
        where(entry),
      ]),
      limit,
      'No entry points.',
    ),
    unreadLines(unread, false),
  ],
  'flows outcomes': ({ outcomes, unread }, { limit }) => [
    table(
      outcomes.map((outcome) => [outcome.id, outcome.label, where(outcome)]),
      limit,
      'No outcomes.',
    ),
    unreadLines(unread, false),
  ],
  'flows questions': ({ questions, unread }, { limit }) => [
    table(
      questions.map((one) => [one.id, one.type, one.key, where(one)]),
      limit,
      'No open questions.',
    ),
    unreadLines(unread, false),
  ],
  'flows connect': statedLines,
  'flows resolve': statedLines,
  'flows annotate': statedLines,
  'flows declare': statedLines,
  'flows import': (result) => ({
    text: statedLines(result),
    warnings: [...result.bad_lines, ...result.warnings],
  }),
} satisfies Views;
