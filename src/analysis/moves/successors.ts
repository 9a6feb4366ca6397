import { formatOfFile, languageOf, placeOfFile } from '../../code/languages.ts';
import { type Declaration, fullName } from '../../code/model/outline.ts';
import type { FileChange, Tree } from '../../git/tree.ts';
import { groupBy, lazy, remember, uniqueBy } from '../../platform/collections.ts';
import { baseName, extensionOf, folderOf, isWithin } from '../../platform/paths.ts';
import { splitRef, splitSymbol } from '../../records/refs.ts';
import { preferExact } from '../tree/code-source.ts';
import type { Facts } from '../tree/facts.ts';
import { type Profile, profileOf, similarity, tokensOf, tokensOfSymbol } from './similarity.ts';

/** The similarities that make a successor certain. docs/review.md explains them. */
const SAME_NAME = 0.4;
const RENAMED_FILE = 0.6;
const RENAMED_SYMBOL = 0.7;
const WORTH_LISTING = 0.3;
/** A rival must be this much less similar, or neither is certain. */
const LEAD = 0.15;
/** Bodies shorter than this look alike by chance, so they must be equal and stay in their place. */
const TELLING_TOKENS = 20;

export interface Succession {
  successor?: string;
  candidates: string[];
}

interface Item {
  target: string;
  /** What a move keeps: a file's base name, a symbol's own name. */
  name: string;
  /** Only items of one family can succeed each other. */
  family: string;
  place: string;
  receiver: string;
  profile(): Profile;
  /** A file's blob id. */
  entry?: string;
}

interface Sides {
  removed: Item[];
  added: Item[];
}

/** One commit, or the uncommitted work: what it removed, and what it added in its stead. */
export class Change {
  constructor(
    private readonly facts: Facts,
    private readonly changes: FileChange[],
    private readonly trees: { before: Tree; after: Tree },
    private readonly hadFolder: (folder: string) => boolean,
  ) {}

  async removes(ref: string): Promise<boolean> {
    const { type, target } = splitRef(ref);
    if (type !== 'symbol') {
      const covers = (path: string) =>
        path === target ? type !== 'package' : type !== 'file' && isWithin(path, target);
      return this.changes.some(({ path, after }) => after === undefined && covers(path));
    }
    const { place } = splitSymbol(target);
    if (place === undefined) return (await this.#bareTarget(target)) !== undefined;
    const paths = this.changes
      .map(({ path }) => path)
      .filter((path) => formatOfFile(path) && placeOfFile(path) === place);
    const has = async (tree: Tree) =>
      (await this.#declared(tree, paths)).some((item) => item.target === target);
    return (await has(this.trees.before)) && !(await has(this.trees.after));
  }

  /** The one symbol that a bare name meant, if this change leaves none of that name. */
  async #bareTarget(name: string): Promise<string | undefined> {
    const paths = this.changes.map(({ path }) => path).filter((path) => languageOf(path));
    const meant = async (tree: Tree) =>
      preferExact(
        (await this.#declared(tree, paths)).map(({ target, symbol }) => ({
          ref: target,
          minor: symbol.minor,
        })),
        name,
      );
    const [only, other] = await meant(this.trees.before);
    return only && !other && (await meant(this.trees.after)).length === 0 ? only : undefined;
  }

  /** Old name → new name, for the symbols with one of these names that moved or were renamed. */
  async movedNames(names: ReadonlySet<string>): Promise<Map<string, string>> {
    const sides = await this.#symbols();
    const moved = new Map<string, string>();
    for (const { name, target } of sides.removed.filter((item) => names.has(item.name))) {
      const { successor } = this.#ofSymbol(sides, target);
      const item = sides.added.find((added) => added.target === successor);
      if (item) moved.set(name, item.name);
    }
    return moved;
  }

  async successorOf(ref: string): Promise<Succession> {
    const { type, target } = splitRef(ref);
    const found = await this.#succession(type, target);
    const typed = (name: string) => `${type}:${name}`;
    return {
      successor: found.successor && typed(found.successor),
      candidates: found.candidates.map(typed),
    };
  }

  async #succession(type: string, target: string): Promise<Succession> {
    if (type === 'symbol') {
      const full = target.includes(':') ? target : await this.#bareTarget(target);
      const { place = '' } = splitSymbol(target);
      const isPart = formatOfFile(place) && !languageOf(place);
      return this.#ofSymbol(await (isPart ? this.#parts() : this.#symbols()), full ?? target);
    }
    const isFile = type === 'file' || (type === 'import' && this.trees.before.files.has(target));
    return isFile ? this.#ofFile(await this.#files(), target) : this.#ofFolder(target);
  }

  #ofFile(sides: Sides, path: string): Succession {
    const gone = sides.removed.find(({ target }) => target === path);
    const score = (a: Item, b: Item) =>
      a.entry === b.entry ? 1 : similarity(a.profile(), b.profile());
    return choose(sides, gone, score, (from, to, value) => {
      if (from.name === to.name) return value >= SAME_NAME;
      const telling =
        from.profile().size >= TELLING_TOKENS ||
        (from.entry === to.entry && !/^e69de29b|^473a0f4c/.test(from.entry ?? ''));
      return telling && value >= RENAMED_FILE;
    });
  }

  /** A folder moved if most of its files went, with their layout, to one folder that is new. */
  async #ofFolder(folder: string): Promise<Succession> {
    const sides = await this.#files();
    const inside = sides.removed.filter(({ target }) => isWithin(target, folder));
    const sample = inside.filter((_, index) => index % Math.ceil(inside.length / 40) === 0);
    const homes = sample.flatMap(({ target }) => {
      const successor = this.#ofFile(sides, target).successor;
      const below = folderOf(target).slice(folder.length);
      const home = successor && folderOf(successor);
      return home?.endsWith(below) ? [home.slice(0, home.length - below.length)] : [];
    });
    const ranked = [...groupBy(homes, (home) => home)].sort((a, b) => b[1].length - a[1].length);
    const [best, votes = []] = ranked[0] ?? [];
    const certain =
      best &&
      votes.length > sample.length / 2 &&
      votes.length >= homes.length * 0.8 &&
      !this.hadFolder(best);
    return certain
      ? { successor: best, candidates: [] }
      : { candidates: ranked.slice(0, 5).map(([home]) => home) };
  }

  #ofSymbol(sides: Sides, target: string): Succession {
    const gone = sides.removed.find((item) => item.target === target);
    if (!gone) return { candidates: [] };
    // A member goes where its type went.
    const owner =
      gone.receiver && this.#ofSymbol(sides, `${gone.place}:${gone.receiver}`).successor;
    const along = owner && sides.added.find((item) => item.target === `${owner}.${gone.name}`);
    if (along) return { successor: along.target, candidates: [] };

    const score = (a: Item, b: Item) => similarity(a.profile(), b.profile());
    return choose(sides, gone, score, (from, to, value) => {
      const telling = from.profile().size >= TELLING_TOKENS;
      const sameOwner = from.receiver === to.receiver;
      if (from.name === to.name && (sameOwner || telling)) {
        return value >= (sameOwner ? SAME_NAME : RENAMED_SYMBOL);
      }
      const beside = from.place === to.place && sameOwner;
      return telling
        ? value >= (beside ? RENAMED_SYMBOL : 0.85)
        : beside && value === 1 && from.profile().size > 3;
    });
  }

  readonly #files = lazy(async (): Promise<Sides> => {
    const side = async (tree: Tree, other: 'before' | 'after') => {
      const paths = this.changes
        .filter((change) => change[other] === undefined)
        .map(({ path }) => path);
      const profiles = await this.#profiles(tree, paths);
      return paths.map((path) => ({
        target: path,
        name: baseName(path),
        place: folderOf(path),
        receiver: '',
        entry: tree.files.get(path),
        family: languageOf(path)?.name ?? extensionOf(path).replace('yml', 'yaml'),
        profile: lazy(() => profileOf(profiles.get(path)?.texts ?? [])),
      }));
    };
    return {
      removed: await side(this.trees.before, 'after'),
      added: await side(this.trees.after, 'before'),
    };
  });

  readonly #symbols = lazy(() => this.#symbolsIn(languageOf));
  /** Kept apart, so that following code never reads a lock file's keys. */
  readonly #parts = lazy(() => this.#symbolsIn((path) => formatOfFile(path) && !languageOf(path)));

  async #symbolsIn(counts: (path: string) => unknown): Promise<Sides> {
    const paths = this.changes.map(({ path }) => path).filter(counts);
    const [before, after] = [
      await this.#declared(this.trees.before, paths),
      await this.#declared(this.trees.after, paths),
    ];
    const side = async (tree: Tree, own: typeof before, other: typeof before) => {
      const kept = new Set(other.map(({ target }) => target));
      const only = groupBy(
        own.filter(({ target }) => !kept.has(target)),
        ({ target }) => target,
      );
      const lists = await this.#profiles(tree, [
        ...new Set([...only.values()].flat().map(({ path }) => path)),
      ]);
      return [...only].flatMap(([target, twins]): Item[] => {
        const { path, symbol } = twins[0] ?? {};
        if (!path || !symbol) return [];
        const masks = new Map([
          [symbol.receiver, '§§'],
          [symbol.name, '§'],
        ]);
        const masked = (token: string) => masks.get(token) ?? token;
        const tokens = () =>
          twins.flatMap((twin) => tokensOfSymbol(lists.get(twin.path), twin.symbol));
        const family = `${formatOfFile(path)?.name} ${familyOf(symbol)}`;
        const profile = lazy(() =>
          profileOf(
            tokens()
              .filter((token) => token !== 'export')
              .map(masked),
          ),
        );
        return [
          {
            target,
            family,
            profile,
            name: symbol.name,
            receiver: symbol.receiver,
            place: placeOfFile(path),
          },
        ];
      });
    };
    return {
      removed: await side(this.trees.before, before, after),
      added: await side(this.trees.after, after, before),
    };
  }

  #profiles(tree: Tree, paths: string[]) {
    this.facts.budget.spend(paths.length);
    return tokensOf(tree, paths);
  }

  async #declared(tree: Tree, paths: string[]) {
    const present = paths.filter((path) => tree.files.has(path)).sort();
    const outlines = await this.facts.all('outline', tree, present);
    return present.flatMap((path) =>
      (outlines.get(path)?.symbols ?? []).map((symbol) => ({
        path,
        symbol,
        target: `${placeOfFile(path)}:${fullName(symbol)}`,
      })),
    );
  }
}

function familyOf({ kind }: Declaration): string {
  if (kind === 'func' || kind === 'method') return 'function';
  return kind === 'var' || kind === 'const' || kind === 'property' ? 'value' : 'type';
}

/**
 * A successor is certain when it qualifies, clearly beats every other addition, and no other
 * removed item has as good a claim to it. Keeping the name counts as a clear lead.
 */
function choose(
  { removed, added }: Sides,
  gone: Item | undefined,
  score: (from: Item, to: Item) => number,
  qualifies: (from: Item, to: Item, value: number) => boolean,
): Succession {
  if (!gone) return { candidates: [] };
  const scores = new Map<string, number>();
  const plain = (from: Item, to: Item) =>
    remember(scores, `${from.target}\0${to.target}`, () => score(from, to));
  const strength = (from: Item, to: Item) => {
    const value = from.family === to.family ? plain(from, to) : 0;
    const keepsName =
      from.name === to.name && from.receiver === to.receiver && qualifies(from, to, value);
    return keepsName ? value + 1 + sharedEnding(from.place, to.place) * LEAD * 1.1 : value;
  };
  const ranked = added
    .map((item) => ({ item, value: strength(gone, item) }))
    .filter(
      ({ item, value }) =>
        value >= WORTH_LISTING || (item.name === gone.name && item.family === gone.family),
    )
    .sort((a, b) => b.value - a.value);
  const [best, second] = ranked;
  const clear = (rival: number) =>
    best !== undefined &&
    (best.value - rival >= LEAD || (best.value % 1 === 0 && rival < best.value - 0.02));
  const certain =
    best &&
    qualifies(gone, best.item, plain(gone, best.item)) &&
    clear(second?.value ?? 0) &&
    removed.every((other) => other === gone || clear(strength(other, best.item)));
  if (certain) return { successor: best.item.target, candidates: [] };
  return {
    candidates: uniqueBy(ranked, ({ item }) => item.target)
      .slice(0, 5)
      .map(({ item }) => item.target),
  };
}

/** How many trailing folder or file names two paths share, up to two. */
function sharedEnding(a: string, b: string): number {
  const [first, second] = [a.split('/').reverse(), b.split('/').reverse()];
  if (first[0] !== second[0]) return 0;
  return first[1] === second[1] ? 2 : 1;
}
