import { unique } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { didYouMean } from '../../platform/suggest.ts';
import { RELATIONS } from '../../records/edges.ts';
import type { Kind } from '../../records/kinds.ts';
import { splitRef } from '../../records/refs.ts';
import { refsHeldBy } from '../../store/queries/mentions.ts';
import { readRefState } from '../../store/queries/ref-states.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { TypedRefs } from '../typed/typed-refs.ts';

export interface EdgeRequest {
  relation: string;
  to: string;
  /** What the target is, if the flag says: `symbol` or a kind of record. */
  type?: string;
}

/** What a typed target most likely means, given the relation. */
export async function targetOf(
  refs: TypedRefs,
  kind: Kind,
  { relation, to, type }: EdgeRequest,
): Promise<string> {
  if (type === 'symbol') return refs.symbol(to);
  if (type) return refs.recordOrDangling(to, [type]);
  if (relation === 'affects' || relation === 'evidenced_by') return refs.any(to, [kind.name]);
  // These usually join records. A bare number is one of the command's own kind.
  const kinds = relation === 'reinforces' ? ['decision'] : [kind.name];
  const record =
    refs.findRecord(to, kinds) ?? (/^#?\d+$/.test(to) ? undefined : refs.findRecord(to));
  if (record) return record;
  return /^[\w#-]+$/.test(to) && !refs.findPath(to) && !(await refs.findSymbol(to))
    ? refs.recordOrDangling(to, kinds)
    : refs.any(to, kinds);
}

/** The edge is found by what the record holds, so that a target that is gone can be unlinked too. */
export async function heldTarget(
  snapshot: Snapshot,
  refs: TypedRefs,
  from: string,
  typed: string,
): Promise<string> {
  const held = unique(refsHeldBy(snapshot, from).map(({ ref }) => ref));
  const literal = held.filter(
    (ref) => ref === typed || (ref.endsWith(`:${typed}`) && !/^\d+$/.test(typed)),
  );
  if (literal[0] && literal.length === 1) return literal[0];
  const warned = refs.warnings.length;
  const to = await refs.any(typed, /^#?\d+$/.test(typed) ? [splitRef(from).type] : undefined);
  refs.warnings.length = warned;
  if (to.startsWith('entry:')) await snapshot.with('entry states');
  const follows = (ref: string) => readRefState(snapshot, ref)?.target === to;
  return held.includes(to) ? to : (held.find(follows) ?? to);
}

export function knownRelation(relation: string): string {
  const name = relation.toLowerCase().replaceAll('-', '_');
  if (RELATIONS.some((known) => known === name)) return name;
  throw badInput(
    `The relation must be one of ${RELATIONS.join(', ')}.${didYouMean(name, RELATIONS)}`,
  );
}
