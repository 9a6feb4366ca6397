import { edgesOf } from '../../records/edges.ts';
import { evidenceOf } from '../../records/evidence.ts';
import { type Field, isData, type Value } from '../../records/fields.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { refOfCheck } from '../checks/types.ts';

/** A place where a record holds a ref. */
export interface Mention {
  ref: string;
  /** The keys that lead to it in the record's data. */
  at: (string | number)[];
  line: number;
  /** `manual`, `auto` or `inferred`. Only an edge can be other than manual. */
  source: string;
  /** An edge's relation, `check`, or the key that holds the ref. */
  role: string;
}

export function mentionsOf({ kind, data, lines }: Omit<LoadedRecord, 'id' | 'path'>): Mention[] {
  const mentions: Mention[] = [];
  const add = (ref: string, at: Mention['at'], role: string, source = 'manual') => {
    const line = lines[at.slice(0, 2).join('.')] ?? lines[String(at[0])] ?? 1;
    mentions.push({ ref, at, line, role, source });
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
    if (key !== 'edges' && key !== 'unlinked') visit(field, data[key], [key]);
  }
  for (const { to, index, relation, source } of kind.fields.edges ? edgesOf(data) : []) {
    add(to, ['edges', index, 'to'], relation, source);
  }
  for (const { check, index } of kind.fields.evidence ? evidenceOf(data) : []) {
    const held = check && refOfCheck(check);
    if (held) add(held.ref, ['evidence', index, 'check', held.key], 'check');
  }
  return mentions;
}
