import { isTestFile, placeOfFile } from '../../code/languages.ts';
import { groupBy, lazy, remember } from '../../platform/collections.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import { wordsOfName } from '../../platform/words.ts';
import { choose, type Fit, LEAD, type Succession, sharedEnding } from './choose.ts';
import { TELLING_TOKENS } from './file-moves.ts';
import { folded, type Item, type Sides } from './items.ts';
import { similarity } from './similarity.ts';
import type { Switches } from './switched-callers.ts';

/** The similarities that make a successor certain. docs/moves.md explains them. */
const SAME_NAME = 0.4;
const RENAMED = 0.7;
const RENAMED_AND_MOVED = 0.85;
const WITH_CALLERS = 0.35;
const LONGER_NAME = 0.3;
const SIMILAR_NAME = 0.5;

const TIE_BREAK = LEAD * 1.1;
/** Enough to be listed as a candidate. */
const MERE_NAMESAKE = 0.35;

export const SEVERAL_WORDS = /[a-z\d][A-Z]|[A-Z]{2}[a-z]|[a-z]_[a-z]|[A-Z]_[A-Z]/;
const routeOf = (from: Item, to: Item) =>
  [from.path, from.receiver, to.path, to.receiver].join('\0');
const depthOf = ({ receiver }: Item) => (receiver === '' ? 0 : receiver.split('.').length);
const fullNameOf = ({ receiver, name }: Item) => folded(`${receiver}.${name}`);

/** What the rest of a change says about its symbols. */
export interface Evidence {
  /** Where a removed file went. */
  fileAfter(path: string): string | undefined;
  switches(): Switches;
}

/** Which added symbol each removed one became, by the evidence that a person would use. */
export class SymbolMoves {
  readonly #known = new Map<string, Succession>();
  readonly #fits = new Map<Item, Map<Item, Fit>>();
  readonly #removed: Map<string, Item>;
  readonly #added: Map<string, Item>;

  constructor(
    private readonly sides: Sides,
    private readonly evidence: Evidence,
  ) {
    this.#removed = new Map(sides.removed.map((item) => [item.target, item]));
    this.#added = new Map(sides.added.map((item) => [item.target, item]));
  }

  readonly #namesakes = lazy(() =>
    [this.sides.removed, this.sides.added].map((side) => groupBy(side, ({ name }) => folded(name))),
  );

  /** The names of each type's members that came or went. */
  readonly #members = lazy(() =>
    [this.sides.removed, this.sides.added].map((side) =>
      groupBy(side, ({ place, receiver }) => `${place}:${receiver}`),
    ),
  );

  /** How many symbols went from one place to another under their own names. */
  readonly #routes = lazy(() => {
    const pairs = this.sides.removed.flatMap((from) =>
      (this.#namesakes()[1]?.get(folded(from.name)) ?? [])
        .slice(0, 20)
        .filter(
          (to) =>
            (from.receiver === '') === (to.receiver === '') &&
            similarity(from.profile(), to.profile()) >= SAME_NAME,
        )
        .map((to) => ({ route: routeOf(from, to), from })),
    );
    return groupBy(pairs, ({ route }) => route);
  });

  ofSymbol(target: string): Succession {
    const gone = this.#removed.get(target);
    if (!gone) return { candidates: [] };
    return remember(this.#known, target, () => {
      // A member goes where its type went.
      const owner = gone.receiver && this.ofSymbol(`${gone.place}:${gone.receiver}`).successor;
      const namesakes =
        (owner &&
          this.#members()[1]
            ?.get(owner)
            ?.filter(({ name }) => folded(name) === folded(gone.name))) ||
        [];
      // `random()` and `RANDOM` are two members, so another spelling counts only where it can mean no other.
      const hasRival = (this.#members()[0]?.get(`${gone.place}:${gone.receiver}`) ?? []).some(
        (other) => other !== gone && other.key === gone.key,
      );
      const along =
        namesakes.find(({ name }) => name === gone.name) ??
        (namesakes.length === 1 && !hasRival
          ? namesakes.find(({ sort, name }) => sort === gone.sort && !owner?.endsWith(name))
          : undefined);
      // A symbol goes where its file went.
      const file = this.evidence.fileAfter(gone.path);
      const twin =
        along ||
        (file && this.#added.get(`${placeOfFile(file)}${target.slice(gone.place.length)}`));
      if (twin) return { successor: twin.target, candidates: [] };
      // Members are judged by where their owners went, so they are no rivals of those.
      const isRival = (item: Item) => depthOf(item) <= depthOf(gone);
      const fitOf = (from: Item, to: Item) =>
        remember(
          remember(this.#fits, from, () => new Map()),
          to,
          () => this.#fit(from, to),
        );
      return choose(this.sides, gone, fitOf, isRival);
    });
  }

  successorItem(target: string): Item | undefined {
    return this.#added.get(this.ofSymbol(target).successor ?? '');
  }

  #fit(from: Item, to: Item): Fit {
    const keepsName = from.key === to.key;
    if (from.sort !== to.sort && !keepsName) return { strength: 0, qualifies: false };
    const value = similarity(from.profile(), to.profile());
    const isTelling = from.profile().size >= TELLING_TOKENS;
    const ownerAfter =
      from.receiver &&
      (this.#removed.has(`${from.place}:${from.receiver}`)
        ? this.ofSymbol(`${from.place}:${from.receiver}`).successor
        : undefined);
    const ownerStays =
      from.receiver !== '' &&
      from.place !== to.place &&
      !this.#removed.has(`${from.place}:${from.receiver}`);
    const keepsOwner =
      (folded(from.receiver) === folded(to.receiver) && !ownerStays) ||
      ownerAfter === `${to.place}:${to.receiver}`;
    // A test's stand-in looks like the method that it overrides.
    if (!keepsOwner && isTestFile(to.path) && !isTestFile(from.path))
      return { strength: 0, qualifies: false };
    const isBeside =
      keepsOwner &&
      (from.place === to.place ||
        this.evidence.fileAfter(from.path) === to.path ||
        ownerAfter === `${to.place}:${to.receiver}`);
    const switches = this.evidence.switches();
    const callers =
      (
        switches.get(`${baseName(from.place).replace(/\..*/, '')}.${from.name}`) ??
        switches.get(from.name)
      )?.get(to.name) ?? 0;
    const members = from.sort === 'type' ? this.#sharedMembers(from, to) : 0;

    if (keepsName) {
      const [removed, added] = this.#namesakes().map((side) => side.get(folded(from.name)) ?? []);
      const isAlone = (side: Item[] = []) =>
        side.filter((item) => !keepsOwner || fullNameOf(item) === fullNameOf(from)).length <= 1;
      const company =
        this.#routes()
          .get(routeOf(from, to))
          ?.filter((pair) => pair.from !== from).length ?? 0;
      const hasCompany = company > 0;
      const isRare = isAlone(removed) && isAlone(added) && from.sort === to.sort;
      const qualifies = keepsOwner
        ? isBeside ||
          members > 0 ||
          value >= SAME_NAME ||
          (from.sort === to.sort && hasCompany) ||
          (isRare && value >= 0.15 && (SEVERAL_WORDS.test(from.name) || callers > 0))
        : (isTelling && value >= RENAMED) ||
          // It went the way of its siblings.
          (company > 1 && from.sort === to.sort && from.name === to.name && value >= 0.15) ||
          (isRare &&
            value >= (isTelling ? SAME_NAME : RENAMED) &&
            (callers > 0 || from.path === to.path)) ||
          (isRare && from.place === to.place && SEVERAL_WORDS.test(from.name) && value >= 0.2);
      const hints =
        sharedEnding(from.path, to.path) + Math.min(company, 2) + Number(from.name === to.name);
      // A kept name outweighs any likeness, and each hint is just enough to decide between two namesakes.
      const bonus = (1 + Number(keepsOwner) + Number(isBeside)) / 2 + hints * TIE_BREAK;
      return { qualifies, strength: value + members + (qualifies ? bonus : MERE_NAMESAKE) };
    }
    // A default export is known by its file, and a member by its name or its owner.
    const isKnowable =
      !from.name.startsWith('default ') &&
      (keepsOwner ||
        from.receiver === '' ||
        to.receiver === '' ||
        (value >= RENAMED_AND_MOVED && from.sort === 'function'));
    const isAlike = isTelling
      ? value >= (isBeside ? RENAMED : RENAMED_AND_MOVED)
      : isBeside && value === 1 && from.profile().size > 3;
    const hasCallers =
      callers > 0 &&
      value >= (isBeside ? 0.2 : WITH_CALLERS) &&
      (isTelling || isBeside || callers > 1);
    const [old, now] = [wordsOfName(from.name), wordsOfName(to.name)];
    const shared = old.filter((word) => now.includes(word)).length;
    // `Like` became `likeStreamSuffix`, or `html.NotFound` became `HTMLNotFound`.
    const isLonger = shared === old.length && (now.length > shared || callers > 0);
    const isSpelledOut =
      isLonger && now.length === shared + 1 && now.includes(folded(baseName(from.place)));
    // `handleExceptions` became `expectExceptions`. A type's file is renamed with it, so there the folder counts.
    const isReworded =
      isTelling &&
      old.at(-1) === now.at(-1) &&
      shared * 2 >= old.length &&
      (isBeside ||
        (from.sort === 'type' && shared > 2 && folderOf(from.path) === folderOf(to.path)));
    const leastForLonger = isTelling ? LONGER_NAME : SAME_NAME;
    const hasName =
      (isLonger && (isBeside || isSpelledOut) && value >= (callers > 0 ? 0.1 : leastForLonger)) ||
      (isReworded && value >= SIMILAR_NAME);
    const strength =
      value +
      members +
      (callers > 0 ? 0.4 : 0) +
      (shared / Math.max(old.length, now.length)) * 0.4 +
      (Number(isLonger) + Number(isSpelledOut) + Number(isBeside && value >= 0.2)) * 0.2;
    return { qualifies: isKnowable && (isAlike || hasCallers || hasName || members > 0), strength };
  }

  /** The share of a type's members that another has under the same names, if that is three or more and most of them. */
  #sharedMembers(from: Item, to: Item): number {
    const [old = [], now = []] = [from, to].map(({ target }, side) =>
      this.#members()
        [side]?.get(target)
        ?.map(({ name }) => folded(name)),
    );
    const shared =
      old.length < 3 || now.length < 3 ? 0 : old.filter((name) => now.includes(name)).length;
    return shared >= 3 && shared >= old.length * 0.6 && shared >= now.length * 0.4
      ? shared / old.length
      : 0;
  }
}
