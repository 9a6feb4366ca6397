import { type Data, type Field, isData, listAt, textAt, type Value } from './fields.ts';

export const RELATIONS = [
  'affects',
  'evidenced_by',
  'supersedes',
  'amends',
  'contradicts',
  'related',
  'reinforces',
] as const;

/** Written once, and true from both ends. */
export const TWO_WAY = ['contradicts', 'related'];

export const CONFIDENCES = ['high', 'medium', 'low'] as const;
/** The firmest first. A file holds none that is derived from a document or a comment. */
const SOURCES = ['manual', 'declared', 'cited', 'inferred', 'auto'];
const STORED_SOURCES = ['manual', 'inferred', 'auto'];

export interface Edge {
  relation: string;
  to: string;
  source: string;
  confidence: string;
  created: string;
  /** Its position in the record's `edges`. */
  index: number;
}

export function edgeIdentity(edge: Value): string {
  return `${textAt(edge, 'relation')} ${textAt(edge, 'to')}`;
}

export function hasEdge(data: Data, edge: { relation: string; to: string }): boolean {
  return listAt(data, 'edges').some((other) => edgeIdentity(other) === edgeIdentity(edge));
}

function sourceOf(edge: Value): string {
  return textAt(edge, 'source') ?? 'manual';
}

function withFirmerSource(edge: Value, other: Value): Value {
  const yields = outranks({ source: sourceOf(other) }, { source: sourceOf(edge) });
  return yields && isData(edge) ? { ...edge, source: textAt(other, 'source') } : edge;
}

export const EDGES_FIELD: Field = {
  type: 'list',
  about: 'Links from this record to code and to other records',
  sorted: true,
  identity: edgeIdentity,
  yieldTo: withFirmerSource,
  item: {
    type: 'map',
    about: 'One edge',
    fields: {
      relation: {
        type: 'choice',
        values: RELATIONS,
        open: true,
        required: true,
        about: 'What the edge says',
      },
      to: { type: 'ref', required: true, about: 'A ref, such as package:internal/cli' },
      source: {
        type: 'choice',
        values: STORED_SOURCES,
        default: 'manual',
        about: 'Who made the edge',
      },
      confidence: {
        type: 'choice',
        values: CONFIDENCES,
        about: 'Defaults to high for a manual edge, else medium',
      },
      created: { type: 'time', merge: 'earlier', about: "Defaults to the record's" },
    },
  },
};

/** Whether someone made an edge of this source on purpose. */
export function isStated(source: string): boolean {
  return outranks({ source }, { source: 'inferred' });
}

/** Of two edges that say the same, whether the first one counts. */
export function outranks(a: { source: string }, b: { source: string }): boolean {
  return SOURCES.indexOf(a.source) < SOURCES.indexOf(b.source);
}

/** A record's edges with their defaults. Duplicates fold into one, and a manual one wins. */
export function edgesOf(data: Data): Edge[] {
  const edges = new Map<string, Edge>();
  for (const [index, item] of listAt(data, 'edges').entries()) {
    const source = sourceOf(item);
    const known = edges.get(edgeIdentity(item));
    if (known && !outranks({ source }, known)) continue;
    edges.set(edgeIdentity(item), {
      relation: textAt(item, 'relation') ?? '',
      to: textAt(item, 'to') ?? '',
      source,
      confidence: textAt(item, 'confidence') ?? (isStated(source) ? 'high' : 'medium'),
      created: textAt(item, 'created') ?? textAt(data, 'created') ?? '',
      index,
    });
  }
  return [...edges.values()];
}

const FROM_THE_OTHER_SIDE = new Map([
  ['affects', 'affected by'],
  ['evidenced_by', 'evidence for'],
  ['supersedes', 'superseded by'],
  ['amends', 'amended by'],
  ['reinforces', 'reinforced by'],
]);

export function wordingOf(relation: string, direction: 'out' | 'in'): string {
  if (direction === 'out') return relation.replaceAll('_', ' ');
  return FROM_THE_OTHER_SIDE.get(relation) ?? `${relation} from`;
}
