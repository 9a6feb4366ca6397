import { groupBy, lazy, remember } from '../../platform/collections.ts';
import { folderOf, isWithin } from '../../platform/paths.ts';
import type { Fit, Succession } from './choose.ts';
import { choose, LEAD, sharedEnding } from './choose.ts';
import type { Item, Sides } from './items.ts';
import { similarity } from './similarity.ts';

/** The similarities that make a successor certain. docs/review.md explains them. */
const SAME_NAME = 0.4;
const RENAMED = 0.6;
/** Code shorter than this looks alike by chance. */
export const TELLING_TOKENS = 20;
const EMPTY_BLOB = /^(e69de29b|473a0f4c)/;

const stemOf = ({ key }: Item) => key;

/** Which added file each removed one became, and which folder each folder. */
export class FileMoves {
  readonly #known = new Map<string, Succession>();
  readonly #byPath: Map<string, Item>;

  constructor(private readonly sides: Sides) {
    this.#byPath = new Map(sides.removed.map((item) => [item.target, item]));
  }

  readonly #removedByStem = lazy(() => groupBy(this.sides.removed, stemOf));
  readonly #addedByStem = lazy(() => groupBy(this.sides.added, stemOf));

  /** How many files went from one folder to another under their own names. */
  readonly #routes = lazy(() => {
    const pairs = this.sides.removed.flatMap((from) =>
      (this.#addedByStem().get(stemOf(from)) ?? [])
        .slice(0, 20)
        .filter((to) => alike(from, to) >= SAME_NAME)
        .map((to) => `${from.place}\0${to.place}`),
    );
    return groupBy(pairs, (pair) => pair);
  });

  ofFile(path: string): Succession {
    const gone = this.#byPath.get(path);
    if (!gone) return { candidates: [] };
    return remember(this.#known, path, () => {
      const among = (sides: Sides) => choose(sides, gone, (from, to) => this.#fit(from, to));
      // No file of another name beats one that keeps it, and most do.
      const found = among({
        removed: this.#removedByStem().get(gone.key) ?? [],
        added: this.#addedByStem().get(gone.key) ?? [],
      });
      return found.successor ? found : among(this.sides);
    });
  }

  #fit(from: Item, to: Item): Fit {
    const value = alike(from, to);
    if (stemOf(from) !== stemOf(to)) {
      const isTelling =
        from.profile().size >= TELLING_TOKENS ||
        (from.entry === to.entry && !EMPTY_BLOB.test(from.entry ?? ''));
      // With a new file of the old name beside it, the old one was split.
      const isPart = this.#addedByStem()
        .get(stemOf(from))
        ?.some(({ place }) => place === to.place);
      return { strength: value, qualifies: isTelling && !isPart && value >= RENAMED };
    }
    const isInPlace = from.place === to.place;
    const hasCompany =
      (this.#routes().get(`${from.place}\0${to.place}`)?.length ?? 0) > Number(value >= SAME_NAME);
    const qualifies = isInPlace || value >= SAME_NAME || (hasCompany && value >= 0.15);
    return {
      qualifies,
      strength:
        value +
        (qualifies ? 1 : 0.3) +
        Number(isInPlace) +
        (sharedEnding(from.place, to.place) + Number(hasCompany)) * LEAD * 1.1,
    };
  }

  /** A folder moved if most of its files went, with their layout, to one folder that is new. */
  ofFolder(folder: string, hadFolder: (folder: string) => boolean): Succession {
    const inside = this.sides.removed.filter(({ target }) => isWithin(target, folder));
    const sample = inside.filter((_, index) => index % Math.ceil(inside.length / 40) === 0);
    const homes = sample.flatMap(({ target }) => {
      const { successor } = this.ofFile(target);
      const below = folderOf(target).slice(folder.length);
      const home = successor && folderOf(successor);
      return home?.endsWith(below) ? [home.slice(0, home.length - below.length)] : [];
    });
    const ranked = [...groupBy(homes, (home) => home)].sort((a, b) => b[1].length - a[1].length);
    const [best, votes = []] = ranked[0] ?? [];
    const isCertain =
      best &&
      votes.length > sample.length / 2 &&
      votes.length >= homes.length * 0.8 &&
      !hadFolder(best);
    return isCertain
      ? { successor: best, candidates: [] }
      : { candidates: ranked.slice(0, 5).map(([home]) => home) };
  }
}

function alike(a: Item, b: Item): number {
  return a.entry === b.entry ? 1 : similarity(a.profile(), b.profile());
}
