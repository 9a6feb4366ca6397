import { nearWords } from '../platform/suggest.ts';
import { fewOf } from '../platform/wording.ts';
import { type Data, textAt } from './fields.ts';
import type { Kind } from './kinds.ts';
import { splitRef } from './refs.ts';
import { upstreamOfRef } from './upstream-paths.ts';

export interface Note {
  line: number;
  message: string;
  /** A word that looks mistyped, and the one that was probably meant. */
  slip?: { wrong: string; right: string };
  /** In a document: its status is absent, or not clear. */
  status?: 'absent' | 'unclear' | 'disputed';
}

/** A note on an unknown word, if it looks like a slip for a known one. */
export function noteOnSlip(
  line: number,
  what: string,
  wrong: string,
  known: readonly string[],
): Note | undefined {
  const [right] = nearWords(wrong, known);
  return right === undefined
    ? undefined
    : {
        line,
        message: `Unknown ${what} "${wrong}". Did you mean "${right}"?`,
        slip: { wrong, right },
      };
}

/** The fact that a record's file gives. */
export type Parsed = Content | { error: Note };

export interface Content {
  /** Normalised, without defaults, and with unknown keys kept. */
  data: Data;
  /** The line of each key and of each list item, as in `title` and `edges.2`. */
  lines: Record<string, number>;
  warnings: Note[];
}

export interface LoadedRecord extends Content {
  kind: Kind;
  id: string;
  /** Its YAML file or, if it has none, its document. */
  path: string;
  document?: DocumentPart;
  origin?: Origin;
}

/** Where an upstream's record comes from. */
export interface Origin {
  /** The upstream's name here, and its address. */
  name: string;
  url: string;
  commit: string;
  /** The record's file or document there, and its copy here. */
  path: string;
  copy: string;
  /** How people know it: `org/ADR-0007`, or else its id. */
  label: string;
  /** The rules that a waiver of this repository switches off, in short. */
  opted_out: string[];
}

export function labelOfRecord({ origin, document }: LoadedRecord): string | undefined {
  return origin?.label ?? document?.label;
}

/** A title that says which upstream the record is from, if it is from one. */
export function markedTitle({ ref, title }: Pick<RecordName, 'ref' | 'title'>): string {
  const upstream = upstreamOfRef(ref);
  return upstream ? `${title} (from ${upstream})` : title;
}

/** For example `ADR-7 Use Redis (amended by ADR-9)`. */
export function labelledTitle(
  record: Pick<RecordName, 'ref' | 'title'> & { label: string | null; amended_by: string[] },
): string {
  const amended = amendmentOf(record.amended_by);
  return [record.label, markedTitle(record), amended && `(${amended})`].filter(Boolean).join(' ');
}

/** For example `amended by ADR-9`, or nothing. */
export const amendmentOf = (labels: string[]) =>
  labels.length > 0 ? `amended by ${fewOf(labels, 5)}` : '';

export type Heading = [text: string, level: number, line: number];

/** What a record has from its document, beside the keys in its `data`. */
export interface DocumentPart {
  path: string;
  /** Such as `ADR-0007`. */
  label?: string;
  /** What was decided, in a few lines of plain text. */
  summary: string;
  /** The paths and names that its text has, which may be those of code. */
  names: string[];
  /** Set for a guide: its headings. */
  guide?: Heading[];
  /** What was not clear, and what was made of it. */
  doubts: Note[];
  /** The line of each key that the document gives. */
  lines: Record<string, number>;
  /** All that the YAML file says, if there is one. */
  own?: Data;
}

export function refOfRecord({ kind, id }: { kind: Kind; id: string }): string {
  return `${kind.name}:${id}`;
}

const MAX_DERIVED_TITLE = 100;

/** One line. A kind that is named by its prose, like a thought, gets the start of it. */
export function titleOf({ kind, data }: Pick<LoadedRecord, 'kind' | 'data'>): string {
  const text = textAt(data, kind.titleKey) ?? '';
  if (kind.fields[kind.titleKey]?.type === 'title') return text;
  const characters = [
    ...text
      .slice(0, MAX_DERIVED_TITLE * 4)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  const cut = characters.length > MAX_DERIVED_TITLE;
  return characters.slice(0, MAX_DERIVED_TITLE).join('') + (cut ? '…' : '');
}

/** Empty for a kind that never governs. */
export function statusOf({ kind, data }: Pick<LoadedRecord, 'kind' | 'data'>): string {
  return kind.governs ? (textAt(data, 'status') ?? 'active') : '';
}

/** An edge that points at a record, with the status of the record that has it. */
export interface IncomingEdge {
  from: string;
  relation: string;
  status: string;
}

/**
 * The one definition of governing: active, and not superseded by a record that is or was in force.
 * A record is live when its broken refs and failing checks matter: it governs, or it is of a kind
 * that has no status.
 */
export function standingOf(
  { kind, ref, status }: { kind: Kind; ref: string; status: string },
  incoming: IncomingEdge[],
) {
  const supersededBy = incoming
    .filter(
      (edge) =>
        edge.relation === 'supersedes' &&
        edge.from !== ref &&
        /^(active|archived)$/.test(edge.status),
    )
    .map(({ from }) => from);
  const governs = status === 'active' && supersededBy.length === 0;
  return { supersededBy, governs, live: kind.governs ? governs : !kind.quiet };
}

/** What names a record in every result. */
export interface RecordName {
  ref: string;
  kind: string;
  id: string;
  title: string;
  path: string;
}

export function recordNamed({
  ref,
  title,
  path,
}: Pick<RecordName, 'ref' | 'title' | 'path'>): RecordName {
  const { type: kind, target: id } = splitRef(ref);
  return { ref, kind, id, title, path };
}

/** A record's main prose or, of a document, what was decided. */
export function reasonOf({
  kind,
  data,
  document,
}: Pick<LoadedRecord, 'kind' | 'data' | 'document'>): string {
  const key = kind.proseKeys[0] ?? '';
  return (document ? (textAt(document.own, key) ?? document.summary) : textAt(data, key)) ?? '';
}
