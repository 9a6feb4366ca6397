import type { Output } from '../cli/command.ts';
import type { EdgeChange } from '../operations/record/edge-changes.ts';
import type { Thinking } from '../operations/record/think.ts';

/** A tool runs a command of the CLI. Each of its parameters is that command's argument or one of its flags. */
export interface Parameter {
  type: 'string' | 'integer' | 'number' | 'boolean' | 'array';
  description: string;
  required?: true;
  enum?: string[];
  /** The flag, if it is not the parameter's own name. `''` makes it an argument; null only steers the tool. */
  flag?: string | null;
}

export interface Tool {
  name: string;
  description: string;
  command(values: Record<string, unknown>): string;
  parameters: Record<string, Parameter>;
  /** Flags that are always given. */
  flags?: string[];
  writes?: true;
  /** Served only when `--tools` names it. */
  optional?: true;
  /** Replaces the command's text. */
  answer?(output: Output): Record<string, unknown>;
}

const text = (description: string, more: Partial<Parameter> = {}): Parameter => ({
  type: 'string',
  description,
  ...more,
});
const argument = (description: string): Parameter =>
  text(description, { flag: '', required: true });
const list = (description: string, more: Partial<Parameter> = {}): Parameter => ({
  type: 'array',
  description,
  ...more,
});
const flag = (description: string): Parameter => ({ type: 'boolean', description });
const LIMIT: Parameter = { type: 'integer', description: 'How many entries to show' };
const PATH = text('Only this part of the repository');

export const TOOLS: Tool[] = [
  {
    name: 'orient',
    description:
      'Start here: the modules of this repository, the decisions and patterns that govern them, and what is broken.',
    command: () => 'orient',
    parameters: {
      budget: { type: 'integer', description: 'About how many tokens to use' },
      path: PATH,
    },
  },
  {
    name: 'why',
    description:
      'Call before changing code: the decisions and patterns that govern it, nearest first, with their reasons.',
    command: () => 'why',
    parameters: {
      targets: list('Paths, path:line, or symbol names', { flag: '', required: true }),
    },
  },
  {
    name: 'find',
    description:
      "A symbol's place, source and governing records, and on request its callers and callees.",
    command: () => 'find',
    parameters: {
      symbol: argument('Name, Type.Method or a ref'),
      package: text('Only in this package'),
      callers: flag('List its callers'),
      callees: flag('List what it calls'),
      limit: LIMIT,
    },
  },
  {
    name: 'recall',
    description: 'Search the decisions, patterns and entities by words or by a plain question.',
    command: () => 'recall',
    parameters: {
      query: argument('What to look for'),
      all: flag('Include records that no longer govern'),
      path: PATH,
      limit: LIMIT,
    },
  },
  {
    name: 'impact',
    description:
      'What depends on some code, by distance, with the tests, records and features that it reaches.',
    command: () => 'impact',
    parameters: {
      targets: list('Paths or symbol names', { flag: '' }),
      since: text('Take what changed since this revision instead'),
      limit: LIMIT,
    },
  },
  {
    name: 'review_diff',
    description:
      'Call before committing: what a change breaks in the recorded knowledge, and which records need a second look.',
    command: () => 'snapshot diff',
    parameters: {
      range: text('<rev>, <a>..<b> or <a>...<b>. Default: the uncommitted changes', { flag: '' }),
      staged: flag('Review the staged files'),
      path: PATH,
    },
  },
  {
    name: 'record',
    description:
      'Record a decision (why the code is as it is) or a pattern (how to write more of it) as a YAML file to commit. Call recall first.',
    writes: true,
    command: ({ kind }) => (kind === 'pattern' ? 'pattern' : 'decide'),
    parameters: {
      kind: text('Default: decision', { enum: ['decision', 'pattern'], flag: null }),
      title: argument('One line that states it'),
      reasoning: text('Why, and what was rejected'),
      affects: list('The folders, files or symbols that it governs'),
      supersedes: list('Refs of the records that it replaces'),
      confidence: text('Default: medium', { enum: ['high', 'medium', 'low'] }),
      status: text('Use proposed if a person has yet to agree', { enum: ['active', 'proposed'] }),
    },
  },
  {
    name: 'link',
    description: 'Add an edge from a record to code or to another record.',
    writes: true,
    command: () => 'edges',
    flags: ['create'],
    parameters: {
      from: text("A record's ref", { required: true }),
      relation: text('What the edge says', {
        required: true,
        enum: ['affects', 'evidenced_by', 'supersedes', 'contradicts', 'related', 'reinforces'],
      }),
      to: text("A path, a symbol or a record's ref", { required: true }),
    },
    answer({ json }) {
      const { action, edge } = json as EdgeChange;
      return {
        action,
        from: edge.from.ref,
        relation: edge.relation,
        to: edge.to.ref,
        state: edge.state,
      };
    },
  },
  {
    name: 'flows',
    description:
      'Pathways from entry points (routes, commands, jobs) to outcomes (writes, responses, requests).',
    optional: true,
    command: ({ id }) => (id === undefined ? 'flows list' : 'flows show'),
    parameters: {
      id: text('Show this pathway or entry point in full', { flag: '' }),
      from: text('An entry point'),
      to: text('An outcome or its category'),
      through: text('A path or symbol'),
    },
  },
  {
    name: 'entity',
    description: 'Show or record a person, org, project, place, event, topic or skill.',
    optional: true,
    writes: true,
    command: ({ action }) => `entity ${action ?? 'show'}`,
    parameters: {
      action: text('Default: show', { enum: ['show', 'neighbors', 'add', 'relate'], flag: null }),
      name: argument("The entity's name"),
      relation: text('To relate: the type of relation', { flag: '' }),
      target: text('To relate: the other entity', { flag: '' }),
      type: text('To add: its type'),
      notes: text('To add: free text'),
    },
  },
  {
    name: 'think',
    description: 'Record one step of reasoning, linked to earlier ones.',
    optional: true,
    writes: true,
    command: () => 'think',
    parameters: {
      content: argument('The thought'),
      session_id: text('The session that it belongs to', { flag: 'session' }),
      chain_id: text('The line of reasoning that it belongs to', { flag: 'chain' }),
      previous_thought_id: text('The thought that it follows', { flag: 'previous' }),
      revises_thought: text('The thought that it corrects', { flag: 'revises' }),
      branch_from: text('The thought that it is an alternative from', { flag: 'branch-from' }),
      confidence: { type: 'number', description: 'Clamped to 0–1' },
    },
    answer({ json }) {
      const { id, links, telemetry } = json as Thinking;
      return { id, links, telemetry };
    },
  },
];
