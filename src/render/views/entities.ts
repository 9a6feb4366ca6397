import type { ResultOf } from '../../operations/catalogue.ts';
import type { EntityChange } from '../../operations/record/entities.ts';
import { counted } from '../../platform/wording.ts';
import type { Relation } from '../../store/memory/entities.ts';
import { valueText } from '../parts/diff-text.ts';
import {
  andMore,
  columns,
  excerpt,
  firstOf,
  indent,
  type Lines,
  paragraphs,
  section,
  table,
} from '../parts/lines.ts';
import { edgeRows, nameOf } from '../parts/record-text.ts';
import { bold, dim } from '../parts/terminal.ts';
import type { Views } from './view.ts';

function relationText({ type, direction, strength, entity }: Relation): string {
  const arrow = { out: `─${type}→`, in: `←${type}─`, both: `←${type}→` }[direction];
  return `${arrow} ${entity.name} ${dim(`(${entity.type}${strength < 1 ? `, strength ${strength}` : ''})`)}`;
}

function entityLines(entity: ResultOf<'entity show'>): Lines {
  const facts = [
    ['id', entity.id],
    ['confidence', `${entity.confidence}`],
    [
      'mentions',
      `${entity.mention_count}${entity.last_mentioned ? `, last on ${entity.last_mentioned.slice(0, 10)}` : ''}`,
    ],
    ['changed', entity.last_seen?.slice(0, 10) ?? ''],
    ...Object.entries(entity.metadata).map(([key, value]) => [key, valueText(value ?? null)]),
  ];
  return paragraphs(
    [`${nameOf(entity)}: ${bold(entity.name)} (${entity.type})`, indent(columns(facts))],
    entity.notes || undefined,
    section(bold('Relations'), firstOf(entity.relations, 100, relationText)),
    section(bold('Edges'), columns(edgeRows(entity))),
  );
}

function changeLines(change: EntityChange, detail = ''): Lines {
  const { action, entity, also_changed, checkpoint } = change;
  const verb =
    action === 'unchanged'
      ? 'No change to'
      : action.replace(/^./, (letter) => letter.toUpperCase());
  const undo =
    (action === 'removed' || action === 'merged') &&
    dim(`undo with \`recon snapshot restore ${checkpoint}\``);
  return [
    `${verb} ${nameOf(entity)}: ${entity.title}${detail}`,
    indent([dim(entity.path), firstOf(also_changed, 10, (path) => `also changed ${path}`), undo]),
  ];
}

export const views = {
  'entity show': entityLines,
  'entity list': ({ entities }, { limit }) =>
    table(
      entities.map(({ number, name, type, notes }) => [
        `#${number}`,
        name,
        type,
        dim(excerpt(notes, 1, 60).join()),
      ]),
      limit,
      'No entities.',
    ),
  'entity neighbors'({ entity, neighbors }, { limit }) {
    const shown = neighbors.slice(0, limit);
    const below = (number: number): Lines =>
      indent(
        shown
          .filter(({ from }) => from === number)
          .map((step) => [relationText(step), below(step.entity.number)]),
      );
    return [
      bold(entity.name),
      below(entity.number),
      andMore(neighbors.length - shown.length, '--limit'),
    ];
  },
  'entity path': ({ from, path }) => [bold(from.name), indent(path.map(relationText))],
  'entity stats'(result) {
    const counts = (byType: Record<string, number>) =>
      indent(
        columns(
          Object.entries(byType)
            .slice(0, 20)
            .map(([type, number]) => [type, `${number}`]),
        ),
      );
    return paragraphs(
      [counted(result.entities, 'entity', 'entities'), counts(result.entities_by_type)],
      [counted(result.relations, 'relation'), counts(result.relations_by_type)],
      section(
        'Most connected',
        columns(result.most_connected.map(({ name, rel_count }) => [name, `${rel_count}`])),
      ),
    );
  },
  'entity log': ({ entries }, { limit }) =>
    table(
      entries.map(({ ts, action, detail }) => [ts.slice(0, 16).replace('T', ' '), action, detail]),
      limit,
      'No entity has changed in the last 90 days.',
    ),
  'entity add': (change) => changeLines(change),
  'entity relate': (change, { type }) => changeLines(change, ` ${type} ${change.other?.title}`),
  'entity unrelate': (change, { type }) =>
    changeLines(change, ` no longer ${type} ${change.other?.title}`),
  'entity merge': (change) => changeLines(change, `, which now includes ${change.other?.title}`),
  'entity remove': (change) => changeLines(change),
} satisfies Views;
