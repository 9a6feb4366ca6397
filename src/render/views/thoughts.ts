import type { Command } from '../../cli/command.ts';
import { listThoughts } from '../../operations/lookup/thoughts.ts';
import { indent } from '../parts/layout.ts';
import { nameOf } from '../parts/record-text.ts';
import { dim } from '../parts/terminal.ts';
import { thoughtTree } from '../parts/thought-tree.ts';

export const think: Command = {
  args: '<text>',
  about: 'A text of - reads stdin. A link that does not resolve is stored as typed.',
  options: {
    '--session <id>': 'The session that it belongs to',
    '--chain <id>': 'The line of reasoning that it belongs to',
    '--previous <ref>': 'The thought that it follows',
    '--revises <ref>': 'The thought that it corrects',
    '--branch-from <ref>': 'The thought that it is an alternative from',
    '--confidence <number>': 'From 0 to 1',
    '--id <id>': 'Its id, instead of a generated one',
  },
  examples: [
    'recon think "The cache misses come from the key" --chain cache',
    'recon think "No, from the TTL" --chain cache --revises 1',
  ],
  async run(input, { workspace, readStdin }) {
    const [text = ''] = input.args;
    const result = await (await import('../../operations/record/think.ts')).think(workspace, {
      content: text === '-' ? readStdin() : text,
      id: input.text('id'),
      confidence: input.text('confidence'),
      session_id: input.text('session'),
      chain_id: input.text('chain'),
      previous_thought_id: input.text('previous'),
      revises_thought: input.text('revises'),
      branch_from: input.text('branch-from'),
    });
    const unresolved = result.telemetry.unresolved.map(
      (key) => `${key} "${result.links[key]}" does not resolve yet.`,
    );
    const lines = [
      `Created ${nameOf(result)}: ${result.title}`,
      indent([dim(result.path), result.telemetry.notes]),
    ];
    return { json: result, text: lines, warnings: [...unresolved, ...result.warnings] };
  },
};

export const thoughts: Command = {
  args: '[ref]',
  about: 'With a ref: all the thoughts linked with that one.',
  options: {
    '--session <id>': 'Those of one session',
    '--chain <id>': 'Those of one chain',
    '--limit <n>': 'The newest to show (default 100)',
  },
  examples: ['recon thoughts --chain cache', 'recon thoughts 3'],
  async run(input, { workspace }) {
    const result = await listThoughts(workspace, {
      ref: input.args[0],
      session: input.text('session'),
      chain: input.text('chain'),
      limit: input.count('limit', 100),
    });
    const older = result.total - result.thoughts.length;
    return {
      json: result,
      text:
        result.total > 0
          ? [
              older > 0 && dim(`${older} older ones are left out (--limit)`),
              thoughtTree(result.thoughts),
            ]
          : 'No thoughts.',
    };
  },
};
