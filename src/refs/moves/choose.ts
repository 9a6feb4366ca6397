import type { Item, Sides } from './items.ts';
import { folded } from './items.ts';
import { shortlist } from './shortlist.ts';
import { similarity } from './similarity.ts';

export interface Succession {
  successor?: string;
  candidates: string[];
}

/** How well an added item fits a removed one. */
export interface Fit {
  /** Similarity, plus a bonus for each other piece of evidence. */
  strength: number;
  /** Enough to be certain, if nothing else fits nearly as well. */
  qualifies: boolean;
}

const WORTH_LISTING = 0.3;
/** A rival must fit this much less, or neither is certain. */
export const LEAD = 0.15;

/** A successor is certain when it qualifies, clearly beats every other addition, and no other removed item has as good a claim to it. */
export function choose(
  { removed, added }: Sides,
  gone: Item,
  fitOf: (from: Item, to: Item) => Fit,
  isRival = (_: Item) => true,
): Succession {
  const ranked = shortlist(added, gone)
    .filter(({ family }) => family === gone.family)
    .map((item) => ({ item, ...fitOf(gone, item) }))
    .filter(({ strength }) => strength >= WORTH_LISTING)
    .sort((a, b) => b.strength - a.strength);
  const [best, second] = ranked;
  if (!best) return { candidates: [] };
  const isExact =
    similarity(gone.profile(), best.item.profile()) === 1 ||
    (gone.entry !== undefined && gone.entry === best.item.entry);
  const leads = (rival: number) => best.strength - rival >= (isExact ? 0.02 : LEAD);
  const isCertain =
    best.qualifies &&
    leads(second?.strength ?? 0) &&
    shortlist(removed, best.item)
      .filter((other) => other !== gone && other.family === gone.family && isRival(other))
      .every((other) => leads(fitOf(other, best.item).strength));
  return isCertain
    ? { successor: best.item.target, candidates: [] }
    : { candidates: ranked.slice(0, 5).map(({ item }) => item.target) };
}

/** How many trailing folder or file names two paths share, up to three. Endings do not count. */
export function sharedEnding(a: string, b: string): number {
  const [first, second] = [a, b].map((path) =>
    path
      .replace(/\.\w+$/, '')
      .split('/')
      .reverse(),
  ) as [string[], string[]];
  const differs = [0, 1, 2].find(
    (at) => first[at] === undefined || folded(first[at]) !== folded(second[at] ?? ''),
  );
  return differs ?? 3;
}
