import { badInput } from '../../platform/errors.ts';
import type { Kind } from '../../records/kinds.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { type Summary, summaryOf } from '../../store/queries/summary.ts';
import type { TypedRefs } from './typed-refs.ts';

/** The record of one kind that was typed. */
export function ownRecord(db: Db, refs: TypedRefs, kind: Kind, typed: string): Summary {
  const record = summaryOf(db, refs.record(typed, [kind.name]));
  if (record.kind !== kind.name) {
    throw badInput(`${record.ref} is a ${record.kind}, not a ${kind.name}.`);
  }
  return record;
}
