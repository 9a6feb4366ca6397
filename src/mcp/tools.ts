import type { InputFor, OperationName, ResultOf } from '../operations/catalogue.ts';
import { RELATIONS } from '../records/edges.ts';
import { ENTITY_TYPES } from '../records/entity.ts';
import { STATUSES } from '../records/kinds.ts';
import { CHECK_TYPE_NAMES } from '../rules/check-types.ts';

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
    { type?: 'string' | 'object'; enum?: readonly string[]; description?: string; required?: true }
  >;
  /** `replaces` may overwrite or remove what a record says. */
  writes?: 'adds' | 'replaces';
  /** Served only when `--tools` names it. */
  optional?: true;
}

export interface Use {
  operation: OperationName;
  choice?: string;
  /** Parameter → input. */
  inputs: Record<string, string>;
  /** The use to take in its place, where the values decide that. */
  instead?(values: Record<string, unknown>): Use | undefined;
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

const RECORD_INPUTS = ['title', 'affects', 'supersedes', 'confidence', 'status'] as const;

const CHECK = {
  type: 'object',
  description: `A rule to enforce: {type, pattern | path | symbol | layers | allow | match, scope, where, except}. Types: ${CHECK_TYPE_NAMES.join(', ')}`,
} as const;

/** The same inputs change a decision or a pattern, whichever the ref names. */
function changing(choice: 'update' | 'confirm' | 'archive', same: InputName<'decide'>[] = []): Use {
  const decision = use('decide', same, { choice, renamed: { ref: choice } });
  const inputs = { ...decision.inputs, reasoning: 'description' };
  const pattern: Use = { ...decision, operation: 'pattern', inputs };
  return {
    ...decision,
    instead: ({ ref }) => (String(ref).startsWith('pattern:') ? pattern : undefined),
  };
}

export const TOOLS: Tool[] = [
  {
    name: 'orient',
    description: 'Start here: the modules, the records that govern them, and what is broken.',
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
    description: 'Search the records by words or by a plain question.',
    uses: [use('recall', ['all', 'path', 'limit'], { renamed: { query: 'text' } })],
    schema: { query: { type: 'string' } },
  },
  {
    name: 'impact',
    description: 'What depends on some code, with the tests, records and features that it reaches.',
    uses: [use('impact', ['targets', 'since', 'limit'])],
  },
  {
    name: 'review_diff',
    description:
      'Call before committing: what a change breaks, and which records need a second look.',
    uses: [use('diff', ['range', 'staged', 'path'])],
  },
  {
    name: 'show',
    description: 'One record whole.',
    uses: [use('show', ['ref'])],
  },
  {
    name: 'verify',
    description: 'Check that refs resolve and rules hold.',
    uses: [use('verify', ['since'])],
  },
  {
    name: 'record',
    description:
      'Record a decision (why the code is as it is) or a pattern (how to write more of it). Where ADRs exist, write an adr. Call recall first.',
    writes: 'adds',
    chosenBy: 'kind',
    uses: [
      use('decide', [...RECORD_INPUTS, 'reasoning'], { choice: 'decision' }),
      use('pattern', [...RECORD_INPUTS], {
        choice: 'pattern',
        renamed: { reasoning: 'description' },
      }),
      use('adr new', ['title', 'affects', 'supersedes', 'status'], {
        choice: 'adr',
        renamed: { reasoning: 'decision' },
      }),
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
    name: 'update',
    description: 'Correct a record rather than making a second one, confirm it, or archive it.',
    writes: 'replaces',
    chosenBy: 'action',
    uses: [
      changing('update', ['title', 'reasoning', 'status', 'affects', 'unlink']),
      changing('confirm'),
      changing('archive'),
    ],
    schema: {
      ref: { required: true, description: "The record's ref" },
      title: { description: undefined },
      reasoning: { description: undefined },
      status: { enum: STATUSES, description: undefined },
      affects: { description: 'Code to link' },
      unlink: { description: 'Targets to unlink' },
    },
  },
  {
    name: 'try_rule',
    description: 'Run a rule without storing it.',
    uses: [use('rule try', [], { renamed: { check: 'spec' } })],
    schema: {
      check: { ...CHECK, required: true },
    },
  },
  {
    name: 'add_rule',
    description: 'Store a rule that was tried.',
    writes: 'adds',
    uses: [
      use('rule add', ['title', 'reason', 'to', 'acceptExisting'], { renamed: { check: 'spec' } }),
    ],
    schema: {
      check: { type: 'object', required: true, description: 'As in try_rule' },
      title: { description: undefined },
      reason: { description: undefined },
      to: { description: 'An existing record' },
      acceptExisting: { description: undefined },
    },
  },
  {
    name: 'heal',
    description: 'Rewrite refs to follow code that moved, and strike off mended violations.',
    writes: 'replaces',
    uses: [use('heal', ['map'])],
  },
  {
    name: 'link',
    description: 'Add an edge from a record to code or to another record.',
    writes: 'adds',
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
    description: `Search, show, record or remove an entity: ${ENTITY_TYPES.join(', ')}.`,
    optional: true,
    writes: 'replaces',
    chosenBy: 'action',
    uses: [
      use('entity show', ['name'], { choice: 'show' }),
      use('entity neighbors', ['name'], { choice: 'neighbors' }),
      use('entity add', ['name', 'type', 'notes', 'confidence', 'meta'], { choice: 'add' }),
      use('entity relate', ['strength', 'bidirectional', 'meta'], {
        choice: 'relate',
        renamed: { name: 'from', relation: 'type', target: 'to' },
      }),
      use('entity list', ['type', 'meta'], { choice: 'search', renamed: { query: 'text' } }),
      use('entity unrelate', [], {
        choice: 'unrelate',
        renamed: { name: 'from', relation: 'type', target: 'to' },
      }),
      use('entity remove', ['name'], { choice: 'remove' }),
    ],
  },
  {
    name: 'think',
    description: 'Record one step of reasoning, linked to earlier ones.',
    optional: true,
    writes: 'adds',
    uses: [
      use('think', ['confidence', 'affects', 'follow'], {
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
  {
    name: 'thoughts',
    description: 'Search earlier thoughts, or read a chain of them.',
    optional: true,
    uses: [use('thoughts', ['search', 'chain', 'session', 'path', 'limit'])],
  },
];
