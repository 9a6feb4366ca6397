import { badInput } from '../../platform/errors.ts';
import type { Kind } from '../../records/kinds.ts';
import { type Summary, summarySoFar } from '../../store/queries/summary.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { TypedRefs } from './typed-refs.ts';

/** The record of one kind that was typed. */
export function ownRecord(snapshot: Snapshot, refs: TypedRefs, kind: Kind, typed: string): Summary {
  const record = summarySoFar(snapshot, refs.record(typed, [kind.name]));
  if (record.kind !== kind.name) {
    throw badInput(`${record.ref} is a ${record.kind}, not a ${kind.name}.`);
  }
  return record;
}
