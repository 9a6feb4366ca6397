import { badInput } from '../../platform/errors.ts';
import { didYouMean } from '../../platform/suggest.ts';
import { RELATIONS } from '../../records/edges.ts';
import type { Kind } from '../../records/kinds.ts';
import { splitRef } from '../../records/refs.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { TypedRefs } from '../typed/typed-refs.ts';

export interface EdgeRequest {
  relation: string;
  to: string;
  /** What the target is, if the flag says: `symbol` or a kind of record. */
  type?: string;
}

/** What a typed target most likely means, given the relation. */
export function targetOf(refs: TypedRefs, kind: Kind, { relation, to, type }: EdgeRequest): string {
  if (type === 'symbol') return refs.symbol(to);
  if (type) return refs.recordOrDangling(to, [type]);
  if (relation === 'affects' || relation === 'evidenced_by') return refs.any(to, [kind.name]);
  // These usually join records. A bare number is one of the command's own kind.
  const kinds = relation === 'reinforces' ? ['decision'] : [kind.name];
  const record =
    refs.findRecord(to, kinds) ?? (/^#?\d+$/.test(to) ? undefined : refs.findRecord(to));
  if (record) return record;
  return /^[\w#-]+$/.test(to) && !refs.findPath(to) && !refs.findSymbol(to)
    ? refs.recordOrDangling(to, kinds)
    : refs.any(to, kinds);
}

/** The edge is found by what the record holds, so that a target that is gone can be unlinked too. */
export function heldTarget(db: Db, refs: TypedRefs, from: string, typed: string): string {
  const held = db.column<string>('SELECT DISTINCT ref FROM mentions WHERE owner = ?', from);
  const literal = held.filter(
    (ref) => ref === typed || (ref.endsWith(`:${typed}`) && !/^\d+$/.test(typed)),
  );
  if (literal[0] && literal.length === 1) return literal[0];
  const warned = refs.warnings.length;
  const to = refs.any(typed, /^#?\d+$/.test(typed) ? [splitRef(from).type] : undefined);
  refs.warnings.length = warned;
  const follows = (ref: string) =>
    db.value('SELECT 1 FROM ref_states WHERE ref = ? AND target = ?', ref, to);
  return held.includes(to) ? to : (held.find(follows) ?? to);
}

export function knownRelation(relation: string): string {
  const name = relation.toLowerCase().replaceAll('-', '_');
  if (RELATIONS.some((known) => known === name)) return name;
  throw badInput(
    `The relation must be one of ${RELATIONS.join(', ')}.${didYouMean(name, RELATIONS)}`,
  );
}
