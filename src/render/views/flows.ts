import { resolve } from 'node:path';
import type { Command, Output } from '../../cli/command.ts';
import {
  listEntries,
  listOutcomes,
  listPathways,
  openQuestions,
  showPathways,
} from '../../operations/flows/queries.ts';
import { importStatements, state } from '../../operations/flows/statements.ts';
import { APPLICATION_CODE, unreadCode } from '../../operations/lookup/unread.ts';
import { readInput } from '../../platform/input.ts';
import { DIMENSIONS } from '../../records/flow-kinds.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { pathwayDetails, pathwayList, statedOutput, where } from '../parts/flow-text.ts';
import type { Lines } from '../parts/layout.ts';
import { andMore, paragraphs, table } from '../parts/layout.ts';
import { unreadLines } from '../parts/unread-text.ts';

const LIMIT = { '--limit <n>': 'Entries to show (default 100)' };
const MOST_SHOWN = 20;

/** Code that is not read may have routes and outcomes of its own. */
async function withUnread(workspace: Workspace, json: object, text: Lines): Promise<Output> {
  const unread = await workspace.read((db) => unreadCode(db, APPLICATION_CODE));
  return { json: { ...json, unread }, text: [text, unreadLines(unread, false)] };
}

export const list: Command = {
  options: {
    '--from <entry>': 'An entry point, by id, category or label',
    '--to <outcome>': 'An outcome, by id, category or label',
    '--through <code>': 'A path or a symbol on the route',
    ...LIMIT,
  },
  examples: ['recon flows list --to db_write', 'recon flows list --from "POST /api/orders"'],
  async run(input, { workspace }) {
    const pathways = await listPathways(workspace, {
      from: input.text('from'),
      to: input.text('to'),
      through: input.text('through'),
    });
    return withUnread(workspace, { pathways }, pathwayList(pathways, input.count('limit', 100)));
  },
};

export const show: Command = {
  args: '<id>',
  about: 'Give a pathway, an outcome or an entry point.',
  examples: ['recon flows show "POST /api/orders"'],
  async run(input, { workspace }) {
    const pathways = await showPathways(workspace, input.args[0] ?? '');
    return {
      json: { pathways },
      text: paragraphs(
        pathwayDetails(pathways.slice(0, MOST_SHOWN)),
        andMore(pathways.length - MOST_SHOWN, 'recon flows list'),
      ),
    };
  },
};

export const entries: Command = {
  options: LIMIT,
  examples: ['recon flows entries'],
  async run(input, { workspace }) {
    const found = await listEntries(workspace);
    return withUnread(
      workspace,
      { entries: found },
      table(
        found.map((entry) => [entry.id, entry.category, entry.label, where(entry)]),
        input.count('limit', 100),
        'No entry points.',
      ),
    );
  },
};

export const outcomes: Command = {
  options: LIMIT,
  examples: ['recon flows outcomes'],
  async run(input, { workspace }) {
    const found = await listOutcomes(workspace);
    return withUnread(
      workspace,
      { outcomes: found },
      table(
        found.map((outcome) => [outcome.id, outcome.label, where(outcome)]),
        input.count('limit', 100),
        'No outcomes.',
      ),
    );
  },
};

export const questions: Command = {
  about: 'Answer one with `flows connect` or `flows resolve`.',
  options: LIMIT,
  examples: ['recon flows questions'],
  async run(input, { workspace }) {
    const open = await openQuestions(workspace);
    return withUnread(
      workspace,
      { questions: open },
      table(
        open.map((one) => [one.id, one.type, one.key, where(one)]),
        input.count('limit', 100),
        'No open questions.',
      ),
    );
  },
};

export const connect: Command = {
  args: '<from> <to>',
  options: {
    '--type <type>': 'The kind of link, such as event or dispatch',
    '--note <text>': 'How it works',
  },
  examples: ['recon flows connect runJob sendInvoice --type dispatch'],
  run: async (input, { workspace }) =>
    statedOutput(
      await state(workspace, [
        {
          kind: 'connection',
          from: input.args[0],
          to: input.args[1],
          type: input.required('type'),
          note: input.text('note'),
        },
      ]),
    ),
};

export const resolveQuestion: Command = {
  args: '<question>',
  options: { '--note <text>': 'The answer' },
  examples: ['recon flows resolve Q-1a2b3c4d --note "Only plugins listen to this"'],
  run: async (input, { workspace }) =>
    statedOutput(
      await state(workspace, [
        { kind: 'answer', question: input.args[0], note: input.required('note') },
      ]),
    ),
};

export const annotate: Command = {
  args: '<entry> <text>',
  about: 'The entry may also be given by one of its pathways.',
  options: {
    '--dimension <name>': DIMENSIONS.join(', '),
    '--at <code>': 'The symbol or file that it describes (default: the handler)',
  },
  examples: ['recon flows annotate "POST /api/orders" "Stock is reserved first" --dimension logic'],
  run: async (input, { workspace }) =>
    statedOutput(
      await state(workspace, [
        {
          kind: 'annotation',
          entry: input.args[0],
          text: input.args[1],
          dimension: input.required('dimension'),
          at: input.text('at'),
        },
      ]),
    ),
};

export const importLines: Command = {
  args: '<...files>',
  about:
    'Each line is a JSON object whose "kind" is connection, annotation or feature. Bad lines are named, the rest are kept, and the exit code is 2.',
  examples: ['recon flows import notes/*.jsonl'],
  async run(input, { workspace, cwd }) {
    const files = input.args.map((name) => ({ name, bytes: readInput(resolve(cwd, name), name) }));
    const result = await importStatements(workspace, files);
    return {
      ...statedOutput(result),
      warnings: [...result.bad_lines, ...result.warnings],
      exitCode: result.bad_lines.length > 0 ? 2 : 0,
    };
  },
};
