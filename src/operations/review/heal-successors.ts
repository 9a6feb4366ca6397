import type { Repository } from '../../git/repository.ts';
import { unique } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { isWithin } from '../../platform/paths.ts';
import { textsAt } from '../../records/fields.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import { lookUp, resolveRefs, type Surroundings } from '../../refs/ref-states.ts';
import { storedRecords } from '../../store/queries/records.ts';
import { readRefState, refStates } from '../../store/queries/ref-states.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

/** Ref → what `heal` writes in its place: the certain moves, then each `old=new` of `map`. */
export async function successorsOf(
  snapshot: Snapshot,
  around: Surroundings,
  repository: Repository,
  map: string[],
): Promise<Map<string, string>> {
  await snapshot.with('entry states');
  const successors = new Map(
    [...refStates(snapshot, 'moved')].map(([ref, { target }]) => [ref, target]),
  );
  // Pruned links have no state of their own, but must follow their code too.
  const stateless = unique(
    storedRecords(snapshot, { having: 'unlinked' }).flatMap(({ data }) =>
      textsAt(data, 'unlinked'),
    ),
  );
  for (const [ref, { state, target }] of await resolveRefs(around, stateless)) {
    if (state === 'moved') successors.set(ref, target);
  }

  const refs = new TypedRefs(snapshot, repository);
  const held = unique([...refStates(snapshot, 'all').keys(), ...stateless]);
  for (const pair of map) {
    const [, old, typed] = /^(.+?)=(.+)$/s.exec(pair) ?? [];
    if (!old || !typed) throw badInput(`${named('map')} takes old=new, not "${pair}".`);
    const next = await refs.any(typed);
    if (refs.warnings.length > 0)
      throw badInput(`${named('map')}: ${next} does not exist in this tree.`);
    let used = false;
    for (const ref of held) {
      const successor = await mapped(snapshot, around, ref, { old, next });
      if (!successor) continue;
      successors.set(ref, successor);
      used = true;
    }
    if (!used) {
      const advice = '`recon status` lists the refs that do not resolve.';
      throw badInput(`${named('map')}: no record holds "${old}". ${advice}`);
    }
  }
  return successors;
}

/** What one `${named('map')}` makes of a ref, if it covers it. */
async function mapped(
  snapshot: Snapshot,
  around: Surroundings,
  ref: string,
  { old, next }: { old: string; next: string },
): Promise<string | undefined> {
  const name = old
    .replace(/^(package|file):/, '')
    .replaceAll('\\', '/')
    .replace(/\/$/, '');
  const { type, target } = splitRef(ref);
  const nextTarget = splitRef(next).target;
  const isLostSymbol =
    type === 'symbol' &&
    target.endsWith(`:${name}`) &&
    readRefState(snapshot, ref)?.state !== 'resolved';
  if (ref === old || target === name || isLostSymbol) {
    return type === 'import' ? `import:${nextTarget}` : next;
  }

  // Mapping a folder or a file maps all that is in it.
  if (next.startsWith('symbol:') || !isWithin(placeOf({ type, target }) ?? '', name)) {
    return undefined;
  }
  const inside = `${type}:${nextTarget}${target.slice(name.length)}`;
  return (await lookUp(around, inside)).state === 'missing' ? undefined : inside;
}
