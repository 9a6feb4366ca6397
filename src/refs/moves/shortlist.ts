import { remember, unique } from '../../platform/collections.ts';
import type { Item } from './items.ts';

/** Up to this many items, each is compared with every other. */
const FEW_ITEMS = 300;
/** A trait that more items have tells nothing. */
const MOST_HOLDERS = 40;

function traitsOf({ key, receiver, place, path, profile }: Item): string[] {
  const ending = path.split('/').slice(-2).join('/');
  return [
    `\0${key}`,
    `\0${receiver}.${key}`,
    `\0in ${place}`,
    `\0at ${ending}`,
    ...profile().counts.keys(),
  ];
}

const holders = new WeakMap<Item[], Map<string, Item[]>>();

/**
 * Those of one side's items that are worth comparing with an item of the other. In a large change they
 * must share a rare name, place or run of tokens with it, so that the work does not grow with the square.
 */
export function shortlist(side: Item[], item: Item): Item[] {
  if (side.length <= FEW_ITEMS) return side;
  const byTrait = remember(holders, side, () => {
    const all = new Map<string, Item[]>();
    for (const one of side)
      for (const trait of traitsOf(one)) remember(all, trait, () => []).push(one);
    return all;
  });
  const lists = traitsOf(item).map((trait) => byTrait.get(trait) ?? []);
  return unique(lists.filter(({ length }) => length <= MOST_HOLDERS).flat());
}
