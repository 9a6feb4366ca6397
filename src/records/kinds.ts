import { CONFIDENCES, EDGES_FIELD } from './edges.ts';
import { ENTITY } from './entity.ts';
import { CHECK_KEYS, EVIDENCE_FIELD, knownIdentity } from './evidence.ts';
import { CONFIRMED, CREATED, canonical, type Data, type Fields, textAt } from './fields.ts';
import { ANNOTATION, CONNECTION, ENDPOINT, FEATURE } from './flow-kinds.ts';
import { THOUGHT } from './thought.ts';

/** Everything that sets one kind of record apart. The rest of Recon treats all kinds alike. */
export interface Kind {
  name: string;
  /** Its folder in `.recon/`. */
  folder: string;
  fields: Fields;
  /** The key that names a record in lists. */
  titleKey: string;
  /** The keys that hold its prose, the main one first. */
  proseKeys: string[];
  /** Whether an active record of this kind binds the code that it affects. */
  governs?: true;
  /** It does not govern, but is flagged like a record that does when its code changes. */
  reviewed?: true;
  /** Left out of `orient`, `recall` and `why`, and folded in a diff. */
  quiet?: true;
  /** Two records of the kind with the same value here are an error. It can be typed by its title. */
  uniqueAs?(data: Data): string;
  /** Brings data to the kind's own rules, and returns a note for each thing that it changed. */
  tidy?(data: Data, id: string): string[];
}

export const STATUSES = ['active', 'proposed', 'rejected', 'archived'] as const;

function governingFields(prose: Fields): Fields {
  return {
    document: {
      type: 'text',
      about: 'The document that this is the record of. It gives the title, status and text',
    },
    upstream: {
      type: 'text',
      about: "The upstream's record, as org/<id>, for which this holds the repository's own part",
    },
    title: {
      type: 'title',
      required: true,
      unless: ['document', 'upstream'],
      about: 'One line that states it',
    },
    status: {
      type: 'choice',
      values: STATUSES,
      aliases: { accepted: 'active', deprecated: 'archived', superseded: 'archived' },
      default: 'active',
      about: 'Only an active record governs',
    },
    confidence: {
      type: 'choice',
      values: CONFIDENCES,
      default: 'medium',
      about: 'How sure the team is',
    },
    created: CREATED,
    confirmed: CONFIRMED,
    imported_from: { type: 'text', about: 'The document that it was imported from' },
    ...prose,
    evidence: EVIDENCE_FIELD,
    except: {
      ...CHECK_KEYS.except,
      item: { type: 'text', about: 'A glob or a ref' },
      about: "With upstream: where that record's rules do not apply",
    },
    known: {
      ...CHECK_KEYS.known,
      about: "With upstream: the violations of that record's rules that were here when they came",
      identity: (item) => `${textAt(item, 'rule') ?? ''} ${knownIdentity(item)}`,
      item: {
        ...CHECK_KEYS.known.item,
        fields: {
          ...CHECK_KEYS.known.item.fields,
          rule: {
            type: 'text',
            about: 'Which rule: its type, then what it is about. Without it, any of the record',
          },
        },
      },
    },
    waivers: {
      type: 'list',
      identity: canonical,
      about: 'Why a change was allowed to weaken a rule of this record',
      item: {
        type: 'map',
        about: 'One waiver. It counts for the change that adds it',
        fields: {
          date: { type: 'time', about: 'When it was given' },
          reason: { type: 'prose', required: true, about: 'Why' },
          once: {
            type: 'flag',
            about:
              "With upstream: it only settles its change, and does not opt out of the record's rules",
          },
        },
      },
    },
    edges: EDGES_FIELD,
    unlinked: {
      type: 'list',
      item: { type: 'ref', about: 'A ref' },
      identity: String,
      sorted: true,
      about: 'Targets that Recon must not link by itself, whatever a document or a comment says',
    },
  };
}

export const DECISION: Kind = {
  name: 'decision',
  folder: 'decisions',
  titleKey: 'title',
  proseKeys: ['reasoning'],
  governs: true,
  fields: governingFields({ reasoning: { type: 'prose', about: 'Why' } }),
};

export const PATTERN: Kind = {
  name: 'pattern',
  folder: 'patterns',
  titleKey: 'title',
  proseKeys: ['description', 'example'],
  governs: true,
  fields: governingFields({
    description: { type: 'prose', about: 'What to do, and why' },
    example: { type: 'prose', about: 'Code that shows it' },
  }),
};

export const KINDS: Kind[] = [
  DECISION,
  PATTERN,
  ENTITY,
  THOUGHT,
  FEATURE,
  ANNOTATION,
  CONNECTION,
  ENDPOINT,
];

export function findKind(name: string): Kind | undefined {
  return KINDS.find((kind) => kind.name === name);
}

/** For a name that came from `KINDS` in the first place. */
export function kindNamed(name: string): Kind {
  const kind = findKind(name);
  if (!kind) throw new Error(`Unknown kind of record: ${name}`);
  return kind;
}
