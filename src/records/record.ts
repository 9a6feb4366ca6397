import { type Data, textAt } from './fields.ts';
import type { Kind } from './kinds.ts';

export interface Note {
  line: number;
  message: string;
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
  path: string;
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

export function statusOf({ data }: Pick<LoadedRecord, 'data'>): string {
  return textAt(data, 'status') ?? 'active';
}

/** Whether a record with this status puts aside the records that it supersedes. */
export const SUPERSEDING_STATUSES = ['active', 'archived'];

/**
 * The one definition of governing: active and not superseded. A record is live when its broken
 * refs and failing checks matter: it governs, or it is of a kind that has no status.
 */
export function standingOf(kind: Kind, status: string, superseded: boolean) {
  const governs = kind.governs === true && status === 'active' && !superseded;
  return { governs, live: kind.governs ? governs : !kind.quiet };
}
