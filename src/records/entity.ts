import { shortHash } from '../platform/hash.ts';
import { EDGES_FIELD } from './edges.ts';
import { CREATED, type Field, textAt } from './fields.ts';
import type { Kind } from './kinds.ts';
import { slugOf } from './slug.ts';

export const ENTITY_TYPES = [
  'person',
  'org',
  'project',
  'place',
  'event',
  'topic',
  'skill',
  'team',
  'service',
] as const;

export const RELATION_FIELDS = {
  type: { type: 'text', required: true, about: 'Any word, such as works_at' },
  to: { type: 'ref', of: 'entity', required: true, about: 'The other entity' },
  strength: { type: 'unit', default: 1, about: 'From 0 to 1' },
  bidirectional: { type: 'flag', default: false, about: 'Whether it holds both ways' },
  last_confirmed: { type: 'time', merge: 'later', about: 'When it was last stated' },
  metadata: { type: 'metadata', about: 'Any keys and values' },
} satisfies Record<string, Field>;

export const ENTITY: Kind = {
  name: 'entity',
  folder: 'entities',
  titleKey: 'name',
  proseKeys: ['notes'],
  uniqueAs: (data) => `${textAt(data, 'type')} ${foldName(textAt(data, 'name') ?? '')}`,
  fields: {
    name: {
      type: 'title',
      required: true,
      merge: 'spelling',
      about: 'Unique within its type, ignoring case',
    },
    type: { type: 'choice', values: ENTITY_TYPES, required: true, about: 'What it is' },
    confidence: { type: 'unit', default: 1, about: 'From 0 to 1' },
    created: CREATED,
    notes: { type: 'prose', about: 'Free text' },
    metadata: { type: 'metadata', about: 'Any keys and values' },
    relations: {
      type: 'list',
      about: 'Links to other entities',
      sorted: true,
      identity: (item) => `${textAt(item, 'type')} ${textAt(item, 'to')}`,
      item: { type: 'map', about: 'One relation', fields: RELATION_FIELDS },
    },
    edges: EDGES_FIELD,
  },
};

/** Case-folds in any script: `É` is `é`, and `ß` is `ss`. */
export function foldName(name: string): string {
  return name
    .normalize('NFC')
    .toUpperCase()
    .toLowerCase()
    .normalize('NFC')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The same on every branch, so that two that add one entity meet in one file. */
export function entityId(type: string, name: string): string {
  const folded = foldName(name);
  return [type, slugOf(folded), shortHash(`${type} ${folded}`, 6)].filter(Boolean).join('-');
}
