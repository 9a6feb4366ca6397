import type { Repository } from '../../git/repository.ts';
import { unique } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { isWithin } from '../../platform/paths.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import { lookUp, resolveRefs, type Surroundings } from '../../refs/ref-states.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { readRefState } from '../../store/queries/surroundings.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

/** Ref → what `heal` writes in its place: the certain moves, then each `old=new` of `map`. */
export async function successorsOf(
  db: Db,
  around: Surroundings,
  repository: Repository,
  map: string[],
): Promise<Map<string, string>> {
  const successors = db.map<string, string>(
    `SELECT ref, target FROM ref_states WHERE state = 'moved'`,
  );
  const stateless = statelessRefs(db);
  for (const [ref, { state, target }] of await resolveRefs(around, stateless)) {
    if (state === 'moved') successors.set(ref, target);
  }

  const refs = new TypedRefs(db, repository);
  const held = unique([...db.column<string>('SELECT ref FROM ref_states'), ...stateless]);
  for (const pair of map) {
    const [, old, typed] = /^(.+?)=(.+)$/s.exec(pair) ?? [];
    if (!old || !typed) throw badInput(`${named('map')} takes old=new, not "${pair}".`);
    const next = refs.any(typed);
    if (refs.warnings.length > 0)
      throw badInput(`${named('map')}: ${next} does not exist in this tree.`);
    let used = false;
    for (const ref of held) {
      const successor = await mapped(db, around, ref, { old, next });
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

/** Pruned links have no state of their own, but must follow their code too. */
function statelessRefs(db: Db): string[] {
  return db.column<string>(`SELECT DISTINCT value FROM records, json_each(data, '$.unlinked')`);
}

/** What one `${named('map')}` makes of a ref, if it covers it. */
async function mapped(
  db: Db,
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
    type === 'symbol' && target.endsWith(`:${name}`) && readRefState(db, ref)?.state !== 'resolved';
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
