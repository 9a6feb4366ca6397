import type { Command } from '../../cli/command.ts';
import * as entities from '../../operations/ask/entities.ts';
import * as walk from '../../operations/ask/entity-walk.ts';
import { counted } from '../../platform/wording.ts';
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
} from '../parts/layout.ts';
import { edgeRows, nameOf } from '../parts/record-text.ts';
import { bold, dim } from '../parts/terminal.ts';

const LIMIT = { '--limit <n>': 'Entries to show (default 50)' };

function relationText({ type, direction, strength, entity }: entities.Relation): string {
  const arrow = { out: `─${type}→`, in: `←${type}─`, both: `←${type}→` }[direction];
  return `${arrow} ${entity.name} ${dim(`(${entity.type}${strength < 1 ? `, strength ${strength}` : ''})`)}`;
}

function entityLines(entity: Awaited<ReturnType<typeof entities.showEntity>>): Lines {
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

export const show: Command = {
  args: '<name>',
  examples: ['recon entity show Payments'],
  async run(input, { workspace }) {
    const entity = await entities.showEntity(workspace, input.args[0] ?? '');
    return { json: entity, text: entityLines(entity) };
  },
};

export const list: Command = {
  args: '[text]',
  options: {
    '--type <type>': 'Only this type',
    '--meta <key=value>...': 'Only those with this metadata',
    '--stale <days>': 'Only those neither changed nor mentioned for this long',
    ...LIMIT,
  },
  examples: ['recon entity list --type person', 'recon entity list billing --stale 90'],
  async run(input, { workspace }) {
    const staleDays = input.has('stale') ? input.count('stale', 0, 0) : undefined;
    const found = await entities.listEntities(workspace, {
      text: input.args[0],
      type: input.text('type'),
      meta: input.list('meta'),
      staleDays,
    });
    const rows = found.map(({ number, name, type, notes }) => [
      `#${number}`,
      name,
      type,
      dim(excerpt(notes, 1, 60).join()),
    ]);
    return {
      json: { entities: found },
      text: table(rows, input.count('limit', 50), 'No entities.'),
    };
  },
};

export const neighbors: Command = {
  args: '<name>',
  options: { '--depth <n>': 'Relations to follow (default 1)', ...LIMIT },
  examples: ['recon entity neighbors Payments --depth 2'],
  async run(input, { workspace }) {
    const result = await walk.neighbors(workspace, input.args[0] ?? '', input.count('depth', 1));
    const shown = result.neighbors.slice(0, input.count('limit', 50));
    const below = (number: number): Lines =>
      indent(
        shown
          .filter(({ from }) => from === number)
          .map((step) => [relationText(step), below(step.entity.number)]),
      );
    return {
      json: result,
      text: [
        bold(result.entity.name),
        below(result.entity.number),
        andMore(result.neighbors.length - shown.length, '--limit'),
      ],
    };
  },
};

export const path: Command = {
  args: '<from> <to>',
  examples: ['recon entity path Payments Postgres'],
  async run(input, { workspace }) {
    const result = await walk.pathBetween(workspace, input.args[0] ?? '', input.args[1] ?? '');
    return { json: result, text: [bold(result.from.name), indent(result.path.map(relationText))] };
  },
};

export const stats: Command = {
  examples: ['recon entity stats'],
  async run(_, { workspace }) {
    const result = await entities.entityStats(workspace);
    const counts = (byType: Record<string, number>) =>
      indent(
        columns(
          Object.entries(byType)
            .slice(0, 20)
            .map(([type, number]) => [type, `${number}`]),
        ),
      );
    const text = paragraphs(
      [counted(result.entities, 'entity', 'entities'), counts(result.entities_by_type)],
      [counted(result.relations, 'relation'), counts(result.relations_by_type)],
      section(
        'Most connected',
        columns(result.most_connected.map(({ name, rel_count }) => [name, `${rel_count}`])),
      ),
    );
    return { json: result, text };
  },
};

export const log: Command = {
  args: '[name]',
  options: LIMIT,
  examples: ['recon entity log Payments'],
  async run(input, { workspace }) {
    const entries = await entities.entityLog(workspace, input.args[0]);
    const rows = entries.map(({ ts, action, detail }) => [
      ts.slice(0, 16).replace('T', ' '),
      action,
      detail,
    ]);
    return {
      json: { entries },
      text: table(rows, input.count('limit', 50), 'No entity has changed in the last 90 days.'),
    };
  },
};
