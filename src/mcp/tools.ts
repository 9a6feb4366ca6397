import type { InputFor, OperationName, ResultOf } from '../operations/catalogue.ts';
import { RELATIONS } from '../records/edges.ts';

/**
 * A tool offers some inputs of one operation, or of a few that a parameter chooses between. The
 * types and meanings of its parameters come from those inputs.
 */
export interface Tool {
  name: string;
  description: string;
  /** The first is the default. */
  uses: Use[];
  /** A parameter whose value names the use. Without one, the use is the first that takes all that was given. */
  chosenBy?: string;
  /** What the schema says beyond the input's declaration. */
  schema?: Record<
    string,
    { type?: 'string'; enum?: readonly string[]; description?: string; required?: true }
  >;
  writes?: true;
  /** Served only when `--tools` names it. */
  optional?: true;
}

export interface Use {
  operation: OperationName;
  choice?: string;
  /** Parameter → input. */
  inputs: Record<string, string>;
  /** Inputs that are always given. */
  fixed?: object;
  /** Replaces the operation's text. */
  answer?(result: never): Record<string, unknown>;
}

type InputName<Name extends OperationName> = keyof InputFor<Name> & string;

function use<Name extends OperationName>(
  operation: Name,
  same: InputName<Name>[],
  more: {
    renamed?: Record<string, InputName<Name>>;
    choice?: string;
    fixed?: Partial<InputFor<Name>>;
    answer?(result: ResultOf<Name>): Record<string, unknown>;
  } = {},
): Use {
  return {
    ...more,
    operation,
    inputs: { ...more.renamed, ...Object.fromEntries(same.map((name) => [name, name])) },
  };
}

const RECORD_INPUTS = [
  'title',
  'reasoning',
  'affects',
  'supersedes',
  'confidence',
  'status',
] as const;

export const TOOLS: Tool[] = [
  {
    name: 'orient',
    description:
      'Start here: the modules of this repository, the decisions and patterns that govern them, and what is broken.',
    uses: [use('orient', ['budget', 'path'])],
  },
  {
    name: 'why',
    description:
      'Call before changing code: the decisions and patterns that govern it, nearest first, with their reasons.',
    uses: [use('why', ['targets'])],
  },
  {
    name: 'find',
    description:
      "A symbol's place, source and governing records, and on request its callers and callees.",
    uses: [use('find', ['symbol', 'package', 'callers', 'callees', 'limit'])],
    schema: { symbol: { required: true } },
  },
  {
    name: 'recall',
    description: 'Search the decisions, patterns and entities by words or by a plain question.',
    uses: [use('recall', ['all', 'path', 'limit'], { renamed: { query: 'text' } })],
    schema: { query: { type: 'string' } },
  },
  {
    name: 'impact',
    description:
      'What depends on some code, by distance, with the tests, records and features that it reaches.',
    uses: [use('impact', ['targets', 'since', 'limit'])],
  },
  {
    name: 'review_diff',
    description:
      'Call before committing: what a change breaks in the recorded knowledge, and which records need a second look.',
    uses: [use('diff', ['range', 'staged', 'path'])],
  },
  {
    name: 'record',
    description:
      'Record a decision (why the code is as it is) or a pattern (how to write more of it) as a YAML file to commit. Call recall first.',
    writes: true,
    chosenBy: 'kind',
    uses: [
      use('decide', [...RECORD_INPUTS], { choice: 'decision' }),
      use('pattern', [...RECORD_INPUTS], { choice: 'pattern' }),
    ],
    schema: {
      title: { required: true },
      confidence: { enum: ['high', 'medium', 'low'] },
      status: {
        enum: ['active', 'proposed'],
        description: 'Use proposed if a person has yet to agree',
      },
    },
  },
  {
    name: 'link',
    description: 'Add an edge from a record to code or to another record.',
    writes: true,
    uses: [
      use('edges', ['from', 'relation', 'to'], {
        fixed: { create: true },
        answer(result) {
          if (!('edge' in result)) return result;
          const { from, relation, to, state } = result.edge;
          return { action: result.action, from: from.ref, relation, to: to.ref, state };
        },
      }),
    ],
    schema: {
      from: { required: true, description: "A record's ref" },
      relation: { required: true, description: 'What the edge says', enum: RELATIONS },
      to: { required: true, description: "A path, a symbol or a record's ref" },
    },
  },
  {
    name: 'flows',
    description:
      'Pathways from entry points (routes, commands, jobs) to outcomes (writes, responses, requests).',
    optional: true,
    uses: [use('flows list', ['from', 'to', 'through']), use('flows show', ['id'])],
  },
  {
    name: 'entity',
    description: 'Show or record a person, org, project, place, event, topic or skill.',
    optional: true,
    writes: true,
    chosenBy: 'action',
    uses: [
      use('entity show', ['name'], { choice: 'show' }),
      use('entity neighbors', ['name'], { choice: 'neighbors' }),
      use('entity add', ['name', 'type', 'notes'], { choice: 'add' }),
      use('entity relate', [], {
        choice: 'relate',
        renamed: { name: 'from', relation: 'type', target: 'to' },
      }),
    ],
  },
  {
    name: 'think',
    description: 'Record one step of reasoning, linked to earlier ones.',
    optional: true,
    writes: true,
    uses: [
      use('think', ['confidence'], {
        renamed: {
          content: 'text',
          session_id: 'session',
          chain_id: 'chain',
          previous_thought_id: 'previous',
          revises_thought: 'revises',
          branch_from: 'branchFrom',
        },
        answer: ({ id, links, telemetry }) => ({ id, links, telemetry }),
      }),
    ],
  },
];
