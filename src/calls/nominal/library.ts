import type { Library } from '../../code/model/language.ts';
import { remember } from '../../platform/collections.ts';
import type { Value, ValueOf } from '../model/value.ts';

type Collection = ValueOf<'collection'>;

const indexes = new WeakMap<object, Map<string, string>>();

export function roleIn<Role extends string>(lists: Partial<Record<Role, string>>, name: string) {
  const index = remember(indexes, lists, () => {
    const roles = new Map<string, string>();
    for (const [role, names] of Object.entries(lists))
      for (const one of String(names).split(/\s+/)) roles.set(one, role);
    return roles;
  });
  return index.get(name) as Role | undefined;
}

export function listValue(item: Value): Collection {
  return { is: 'collection', keyed: false, key: undefined, item };
}

/** A value of one of the library's generic types, if the name is that of one. */
export function libraryType({ types }: Library, name: string, args: Value[]): Value {
  const [first, second] = args;
  switch (args.length > 0 && roleIn(types, name)) {
    case 'list':
      return { ...listValue(first), named: name };
    case 'map':
      return { is: 'collection', keyed: true, key: first, item: second, named: name };
    case 'promise':
      return { is: 'promise', value: first, named: name };
    case 'function':
      return { is: 'builtin', visits: args.length > 1 ? first : undefined, result: args.at(-1) };
    case 'action':
      return { is: 'builtin', visits: first, result: undefined };
    default:
      return undefined;
  }
}

/** An entry of a map has the members of the map. */
export function elementOf(collection: Collection): Value {
  return collection.keyed ? { ...collection, named: undefined } : collection.item;
}

/** A member of such a value, as a function that gives what the member is or returns. */
export function libraryMember({ members }: Library, value: Value, name: string): Value {
  const giving = (result: Value, visits?: Value): Value => ({ is: 'builtin', result, visits });
  if (value?.is === 'builtin')
    return /^(Invoke|apply|get|call|accept|test)$/.test(name) ? value : undefined;
  if (value?.is === 'promise') {
    if (/^(Result|GetResult)$/.test(name)) return giving(value.value);
    return /^(ConfigureAwait|GetAwaiter)$/.test(name) ? giving(value) : undefined;
  }
  const role = roleIn(members, name);
  if (value?.is !== 'collection' || !role) return undefined;
  const visits = value.keyed ? undefined : value.item;
  if (role === 'mapped') return { is: 'builtin', result: undefined, visits, maps: true };
  const results = {
    item: elementOf(value),
    key: value.key,
    value: value.item,
    same: { ...value, named: undefined },
    keys: listValue(value.key),
    values: listValue(value.item),
    entries: listValue(value),
    other: undefined,
  };
  return giving(results[role], visits);
}
