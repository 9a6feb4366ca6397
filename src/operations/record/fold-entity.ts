import { ENTITY } from '../../records/entity.ts';
import type { Data, Field, Fields, Value } from '../../records/fields.ts';
import { fieldAt, isData, listAt, sameValue, withItem } from '../../records/fields.ts';

/** Folds what one entity says into another. Where the two differ, `ours` stands, and the other value goes to `lost`. */

function foldValues(
  fields: Fields | undefined,
  ours: Data,
  theirs: Data,
  lost: string[],
  place = '',
): void {
  for (const [key, value] of Object.entries(theirs)) {
    const field = fieldAt(fields, key);
    const own = Object.hasOwn(ours, key) ? ours[key] : undefined;
    if (value === undefined || sameValue(own ?? field?.default, value)) continue;
    if (field?.type === 'list') {
      for (const item of listAt(theirs, key))
        ours[key] = foldItem(field, listAt(ours, key), item, lost, place);
    } else if (isData(own) && isData(value)) {
      foldValues(undefined, own, value, lost, key === 'metadata' ? place : `${place}${key}.`);
    } else if (own === undefined && field?.default === undefined) {
      Object.defineProperty(ours, key, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
    } else if (field?.type === 'time') {
      ours[key] = [String(own), String(value)].sort().at(field.merge === 'later' ? -1 : 0);
    } else lost.push(`${place}${key}: ${JSON.stringify(value)}`);
  }
}

/** Adds a relation or an edge to a list, or folds it into the one that has the same ends. */
export function foldItem(
  field: Extract<Field, { type: 'list' }>,
  items: Value[],
  item: Value,
  lost: string[],
  place = '',
): Value[] {
  const twin = items.find((other) => field.identity(other) === field.identity(item));
  if (twin === undefined) return withItem(field, items, item);
  if (isData(twin) && isData(item) && field.item.type === 'map')
    foldValues(field.item.fields, twin, item, lost, `${place}${field.identity(item)}, `);
  return items;
}

/** `refs` are those of both entities. A link between the two has nowhere to lead, so it is only noted. */
export function foldEntity(ours: Data, theirs: Data, refs: string[], lost: string[]): void {
  const { name: _, notes: __, ...rest } = theirs;
  for (const data of [ours, rest])
    for (const key of ['edges', 'relations']) {
      const inner = listAt(data, key).filter(
        (item) => isData(item) && refs.includes(String(item.to)),
      );
      data[key] = listAt(data, key).filter((item) => !inner.includes(item));
      lost.push(...inner.map((item) => `Between the two: ${JSON.stringify(item)}`));
    }
  foldValues(ENTITY.fields, ours, rest, lost);
}
