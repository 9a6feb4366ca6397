import * as entities from '../../operations/record/entities.ts';
import { mergeEntities, removeEntity } from '../../operations/record/retire-entities.ts';
import { ENTITY_TYPES } from '../../records/entity.ts';
import { firstOf, indent } from '../../render/parts/layout.ts';
import { nameOf } from '../../render/parts/record-text.ts';
import { dim } from '../../render/parts/terminal.ts';
import type { Command, Output } from '../command.ts';

const META = { '--meta <key=value>...': 'Metadata; an empty value removes the key' };

function output(change: entities.EntityChange, detail = ''): Output {
  const { action, entity, also_changed, checkpoint } = change;
  const verb =
    action === 'unchanged'
      ? 'No change to'
      : action.replace(/^./, (letter) => letter.toUpperCase());
  const undo =
    (action === 'removed' || action === 'merged') &&
    dim(`undo with \`recon snapshot restore ${checkpoint}\``);
  const text = [
    `${verb} ${nameOf(entity)}: ${entity.title}${detail}`,
    indent([dim(entity.path), firstOf(also_changed, 10, (path) => `also changed ${path}`), undo]),
  ];
  return { json: change, text, warnings: change.warnings };
}

export const add: Command = {
  args: '<name>',
  options: {
    '--type <type>': ENTITY_TYPES.join(', '),
    '--notes <text>': 'Free text; - reads stdin',
    '--confidence <number>': 'From 0 to 1 (default 1)',
    ...META,
  },
  examples: ['recon entity add Payments --type org --notes "Owns billing" --meta channel=payments'],
  async run(input, { workspace, readStdin }) {
    const notes = input.text('notes') === '-' ? readStdin() : input.text('notes');
    return output(
      await entities.addEntity(workspace, {
        name: input.args[0] ?? '',
        type: input.text('type'),
        notes,
        confidence: input.text('confidence'),
        meta: input.list('meta'),
      }),
    );
  },
};

export const relate: Command = {
  args: '<from> <type> <to>',
  options: {
    '--strength <number>': 'From 0 to 1 (default 1)',
    '--bidirectional': 'It holds both ways',
    ...META,
  },
  examples: ['recon entity relate Payments owns Checkout --strength 0.8'],
  async run(input, { workspace }) {
    const [from = '', type = '', to = ''] = input.args;
    const change = await entities.relate(workspace, {
      from,
      type,
      to,
      strength: input.text('strength'),
      bidirectional: input.has('bidirectional'),
      meta: input.list('meta'),
    });
    return output(change, ` ${type} ${change.other?.title}`);
  },
};

export const unrelate: Command = {
  args: '<from> <type> <to>',
  examples: ['recon entity unrelate Payments owns Checkout'],
  async run(input, { workspace }) {
    const [from = '', type = '', to = ''] = input.args;
    const change = await entities.unrelate(workspace, { from, type, to });
    return output(change, ` no longer ${type} ${change.other?.title}`);
  },
};

export const merge: Command = {
  args: '<from> <into>',
  about: 'The first is deleted, and all that pointed at it points at the second.',
  examples: ['recon entity merge Billing Payments'],
  async run(input, { workspace }) {
    const change = await mergeEntities(workspace, input.args[0] ?? '', input.args[1] ?? '');
    return output(change, `, which now includes ${change.other?.title}`);
  },
};

export const remove: Command = {
  args: '<name>',
  examples: ['recon entity remove Checkout'],
  run: async (input, { workspace }) => output(await removeEntity(workspace, input.args[0] ?? '')),
};
