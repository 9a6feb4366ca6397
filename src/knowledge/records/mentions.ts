import { cleanPath } from '../../platform/paths.ts';
import { edgesOf } from '../../records/edges.ts';
import { evidenceOf } from '../../records/evidence.ts';
import { type Field, isData, textAt, type Value } from '../../records/fields.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { normaliseTarget } from '../../records/refs.ts';
import { refsOfCheck } from '../../rules/held-refs.ts';

/** A place where a record holds a ref. */
export interface Mention {
  ref: string;
  /** The keys that lead to it in the record's data. */
  at: (string | number)[];
  line: number;
  /** The document or the code that has that line, if not the record's own file. */
  path?: string;
  /** The last line that a citation is about. */
  end?: number;
  /** Only an edge can be other than manual. */
  source: string;
  /** An edge's relation, `check`, or the key that holds the ref. */
  role: string;
  /** An upstream holds it. It is followed here, but nobody here can mend it. */
  isUpstreams?: boolean;
  /** What to write in its place, if that is not the successor's ref itself. */
  spell?(successor: string): string;
}

export function mentionsOf({
  kind,
  data,
  lines,
  document,
}: Omit<LoadedRecord, 'id' | 'path'>): Mention[] {
  const mentions: Mention[] = [];
  const add = (ref: string, at: Mention['at'], role: string, more?: Partial<Mention>) => {
    const line = lines[at.slice(0, 2).join('.')] ?? lines[String(at[0])] ?? 1;
    mentions.push({ ref, at, line, role, source: 'manual', ...more });
  };
  const visit = (field: Field, value: Value | undefined, at: Mention['at']): void => {
    if (field.type === 'ref' && typeof value === 'string') {
      add(value, at, String(at[0]));
    } else if (field.type === 'id' && typeof value === 'string') {
      add(value.startsWith(`${field.of}:`) ? value : `${field.of}:${value}`, at, String(at[0]));
    } else if (field.type === 'list' && Array.isArray(value)) {
      for (const [index, item] of value.entries()) visit(field.item, item, [...at, index]);
    } else if (field.type === 'map' && isData(value)) {
      for (const [key, inner] of Object.entries(field.fields)) {
        visit(inner, value[key], [...at, key]);
      }
    }
  };

  for (const [key, field] of Object.entries(kind.fields)) {
    if (!/^(edges|unlinked|evidence|known)$/.test(key)) visit(field, data[key], [key]);
  }
  for (const { to, index, relation, source } of kind.fields.edges ? edgesOf(data) : []) {
    const declared = source === 'declared' && {
      path: document?.path,
      isUpstreams: Boolean(data.upstream),
    };
    add(to, ['edges', index, 'to'], relation, { source, ...declared });
  }
  for (const { check, index } of kind.fields.evidence ? evidenceOf(data) : []) {
    for (const { ref, at, spell } of check ? refsOfCheck(check) : []) {
      const isUpstreams = Boolean(check?.upstream) && at[0] !== 'known';
      add(ref, ['evidence', index, 'check', ...at], 'check', { spell, isUpstreams });
    }
  }
  // A renamed document is healed like any other file.
  const named = textAt(document?.own, 'document');
  if (named && !data.upstream && named !== document?.path && cleanPath(named) !== document?.path)
    add(normaliseTarget('file', named), ['document'], 'document');
  return mentions;
}
