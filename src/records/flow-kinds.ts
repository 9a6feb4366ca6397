import { EDGES_FIELD } from './edges.ts';
import { CONFIRMED, CREATED, type Field, textAt } from './fields.ts';
import type { Kind } from './kinds.ts';

/** What only a person or an agent can say about flows. They anchor by refs, never by derived ids. */

export const DIMENSIONS = ['data', 'auth', 'logic', 'ui', 'config', 'side_effects'] as const;

function refs(about: string, of: string): Field {
  return {
    type: 'list',
    item: { type: 'ref', of, about: 'A ref' },
    identity: String,
    sorted: true,
    about,
  };
}

export const CONNECTION: Kind = {
  name: 'connection',
  folder: 'connections',
  titleKey: 'title',
  proseKeys: ['note'],
  fields: {
    title: { type: 'title', required: true, about: 'One line that states it' },
    type: {
      type: 'text',
      required: true,
      about: "The kind of link, such as event; or the answered question's type",
    },
    from: {
      type: 'ref',
      required: true,
      about: 'The code that causes the call, or that the question was about',
    },
    to: { type: 'ref', about: 'The symbol that runs. An answer without a link has none' },
    key: { type: 'text', about: 'What the answered question was about' },
    created: CREATED,
    note: { type: 'prose', about: 'How it works' },
  },
};

export const ANNOTATION: Kind = {
  name: 'annotation',
  folder: 'annotations',
  titleKey: 'text',
  proseKeys: ['text'],
  reviewed: true,
  fields: {
    text: { type: 'prose', required: true, about: 'What a reader should know' },
    dimension: { type: 'choice', values: DIMENSIONS, required: true, about: 'What it is about' },
    entry: { type: 'ref', of: 'entry', about: 'The entry point whose pathways it is on' },
    at: {
      type: 'ref',
      about: 'The code that it describes. It is on the pathways through that code',
    },
    created: CREATED,
    confirmed: CONFIRMED,
  },
};

export const FEATURE: Kind = {
  name: 'feature',
  folder: 'features',
  titleKey: 'name',
  proseKeys: ['description'],
  uniqueAs: (data) => textAt(data, 'code') ?? '',
  fields: {
    name: { type: 'title', required: true, about: 'What the system achieves' },
    code: {
      type: 'text',
      required: true,
      about: 'F-001, F-001.01 or F-001.01.01. Its depth is the tier',
    },
    parent: { type: 'id', of: 'feature', about: 'The feature one tier up' },
    created: CREATED,
    description: { type: 'prose', about: 'The outcome, not the implementation' },
    entry_points: refs(
      'Its entry points. A behaviour without any has those of its parent',
      'entry',
    ),
    through: refs('Only the pathways through this code are its own', 'symbol'),
    edges: EDGES_FIELD,
  },
};

/** The categories of entry points, each with its word in a ref. */
export const ENTRY_KINDS: Record<string, string> = {
  http_route: 'http',
  cli_command: 'cli',
  scheduled_job: 'job',
  message_consumer: 'consumer',
  server_action: 'action',
  main: 'main',
};

export const ENDPOINT: Kind = {
  name: 'endpoint',
  folder: 'endpoints',
  titleKey: 'label',
  proseKeys: ['note'],
  fields: {
    label: {
      type: 'title',
      required: true,
      about: 'Such as "POST /orders", or what an outcome writes to',
    },
    end: {
      type: 'choice',
      values: ['entry', 'outcome'],
      required: true,
      about: 'Which end of a pathway it is',
    },
    category: { type: 'text', required: true, about: 'Such as http_route or db_write' },
    at: {
      type: 'ref',
      of: 'symbol',
      required: true,
      about: 'The function that handles it, or that causes it',
    },
    created: CREATED,
    note: { type: 'prose', about: 'How it works' },
  },
};
