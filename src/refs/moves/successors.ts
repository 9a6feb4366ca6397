import { formatOfFile, isTestFile, languageOf, placeOfFile } from '../../code/languages.ts';
import type { FileChange, Tree } from '../../git/tree.ts';
import { groupBy, lazy, remember, unique } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { splitRef, splitSymbol } from '../../records/refs.ts';
import type { Facts } from '../../snapshot/facts/facts.ts';
import { preferExact } from '../../snapshot/tree/code-source.ts';
import type { Succession } from './choose.ts';
import { choose } from './choose.ts';
import { FileMoves, TELLING_TOKENS } from './file-moves.ts';
import type { ComparedSymbol, Item } from './items.ts';
import { declaredIn, fileItems, symbolItems } from './items.ts';
import { similarity, tokensOf } from './similarity.ts';
import { switchedCallers } from './switched-callers.ts';
import { SEVERAL_WORDS, SymbolMoves } from './symbol-moves.ts';

const looksLikeTest = (path: string) => /(^|[/_.])tests?\.\w+$/.test(path);

/** One commit, or the uncommitted work: what it removed, and what it added in its stead. */
export class Change {
  readonly #byPlace = lazy(() =>
    groupBy(
      this.changes.map(({ path }) => path).filter((path) => formatOfFile(path)),
      placeOfFile,
    ),
  );
  readonly #lost = new Map<string, Promise<Set<string>>>();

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
    const paths = this.#byPlace().get(place);
    return (
      paths !== undefined &&
      (
        await remember(
          this.#lost,
          place,
          async () => new Set((await this.#differing(paths)).removed.map((one) => one.target)),
        )
      ).has(target)
    );
  }

  async #differing(paths: string[]): Promise<{
    removed: ComparedSymbol[];
    added: ComparedSymbol[];
    before: ComparedSymbol[];
    after: ComparedSymbol[];
  }> {
    const [before, after] = [
      await declaredIn(this.facts, this.trees.before, paths),
      await declaredIn(this.facts, this.trees.after, paths),
    ];
    const onlyIn = (own: ComparedSymbol[], other: ComparedSymbol[]) => {
      const kept = new Set(other.map(({ target }) => target));
      return own.filter(({ target }) => !kept.has(target));
    };
    // One more overload of a name is an addition too.
    const [had, has] = [
      groupBy(before, ({ target }) => target),
      groupBy(after, ({ target }) => target),
    ];
    const isOverload = ({ target, symbol }: ComparedSymbol) => {
      const olds = had.get(target) ?? [];
      return (
        /^(func|method)$/.test(symbol.kind) &&
        olds.length > 0 &&
        olds.length < (has.get(target)?.length ?? 0) &&
        !olds.some((old) => old.symbol.signature === symbol.signature)
      );
    };
    return {
      before,
      after,
      removed: onlyIn(before, after),
      added: [...onlyIn(after, before), ...after.filter(isOverload)],
    };
  }

  readonly #code = lazy(() =>
    this.#differing(this.changes.map(({ path }) => path).filter((path) => languageOf(path))),
  );

  /** The one symbol that a bare name meant, if this change leaves none of that name. */
  async #bareTarget(name: string): Promise<string | undefined> {
    const { before, after } = await this.#code();
    const meant = (side: ComparedSymbol[]) =>
      preferExact(
        side.map(({ target, symbol }) => ({ ref: target, minor: symbol.minor })),
        name,
      );
    const [only, other] = meant(before);
    return only && !other && meant(after).length === 0 ? only : undefined;
  }

  /** Old name → new name, for the symbols with one of these names that moved or were renamed. */
  async movedNames(names: ReadonlySet<string>): Promise<Map<string, string>> {
    const removed = (await this.#code()).removed.filter(({ symbol }) => names.has(symbol.name));
    const moved = new Map<string, string>();
    for (const { symbol, target } of removed) {
      const item = (await this.#symbols()).successorItem(target);
      if (item) moved.set(symbol.name, item.name);
    }
    return moved;
  }

  async successorOf(ref: string): Promise<Succession> {
    const { type, target } = splitRef(ref);
    const found = await this.#succession(type, target);
    const typed = (name: string) => `${type}:${name}`;
    const stem = target.replace(/\.\w+$/, '');
    const isSplit =
      type === 'file' &&
      !found.successor &&
      this.changes.some(({ path, before }) => !before && path.startsWith(`${stem}/`));
    return {
      successor: found.successor && typed(found.successor),
      candidates: [...(isSplit ? [`package:${stem}`] : []), ...found.candidates.map(typed)],
    };
  }

  async #succession(type: string, target: string): Promise<Succession> {
    if (type === 'symbol') {
      const full = target.includes(':') ? target : await this.#bareTarget(target);
      const { place = '' } = splitSymbol(target);
      const isPart = formatOfFile(place) && !languageOf(place);
      return (await (isPart ? this.#parts() : this.#symbols())).ofSymbol(full ?? target);
    }
    const files = await this.#files();
    if (type !== 'file' && !(type === 'import' && this.trees.before.files.has(target)))
      return files.ofFolder(target, this.hadFolder);
    const found = files.ofFile(target);
    const { successor, candidates } =
      found.successor || !languageOf(target) ? found : await this.#byItsSymbols(target, found);
    // A file that is split often gives most of its lines to its tests.
    const isToTests = successor !== undefined && !looksLikeTest(target) && looksLikeTest(successor);
    return isToTests
      ? { successor: undefined, candidates: [successor, ...candidates] }
      : { successor, candidates };
  }

  /** A file that was split or merged has its parts as candidates. If all its code went to one new file, that is the file. */
  async #byItsSymbols(path: string, { candidates }: Succession): Promise<Succession> {
    const { before, after } = await this.#code();
    const moves = await this.#symbols();
    const homes = new Map(after.map((one) => [one.target, one.path]));
    const own = before.filter(
      (one) =>
        one.path === path &&
        !before.some(
          ({ target }) =>
            target === `${placeOfFile(path)}:${one.symbol.receiver}` &&
            !languageOf(path)?.detachedMembers,
        ),
    );
    const went = own.flatMap(
      ({ target }) => homes.get(target) ?? moves.successorItem(target)?.path ?? [],
    );
    const parts = [...groupBy(went, (home) => home)].sort((a, b) => b[1].length - a[1].length);
    const [only = '', all = []] = parts[0] ?? [];
    const isWhole =
      parts.length === 1 &&
      all.length > own.length / 2 &&
      !this.trees.before.files.has(only) &&
      after.filter((one) => one.path === only && one.symbol.receiver === '').length <=
        all.length * 2;
    return isWhole
      ? { successor: only, candidates: [] }
      : { candidates: unique([...parts.map(([home]) => home), ...candidates]).slice(0, 5) };
  }

  /** The symbol of some other files that a removed one was copied to earlier. */
  async copyOf(target: string, tree: Tree, paths: string[]): Promise<Succession> {
    const [gone] = await symbolItems(
      this.facts,
      this.trees.before,
      (await this.#code()).removed.filter((one) => one.target === target),
    );
    const namesakes = (await declaredIn(this.facts, tree, paths)).filter(
      ({ symbol, path }) =>
        symbol.name === gone?.name && symbol.receiver === gone.receiver && !isTestFile(path),
    );
    if (!gone || namesakes.length === 0) return { candidates: [] };
    return choose(
      { removed: [gone], added: await symbolItems(this.facts, tree, namesakes) },
      gone,
      (from, to) => {
        const strength = similarity(from.profile(), to.profile());
        const isTelling = from.profile().size >= TELLING_TOKENS;
        const isAlike = isTelling
          ? strength >= 0.85
          : strength === 1 && from.receiver === '' && SEVERAL_WORDS.test(from.name);
        return { strength, qualifies: isAlike && namesakes.length === 1 };
      },
    );
  }

  readonly #files = lazy(async () => {
    const side = (tree: Tree, other: 'before' | 'after') =>
      fileItems(
        this.facts,
        tree,
        this.changes.filter((change) => change[other] === undefined).map(({ path }) => path),
      );
    return new FileMoves({
      removed: await side(this.trees.before, 'after'),
      added: await side(this.trees.after, 'before'),
    });
  });

  readonly #symbols = lazy(async () => this.#movesAmong(await this.#code()));

  /** Kept apart, so that following code never reads a lock file's keys. */
  readonly #parts = lazy(async () =>
    this.#movesAmong(
      await this.#differing(
        this.changes
          .map(({ path }) => path)
          .filter((path) => formatOfFile(path) && !languageOf(path)),
      ),
    ),
  );

  async #movesAmong({
    removed,
    added,
    before,
    after,
  }: Record<'removed' | 'added' | 'before' | 'after', ComparedSymbol[]>): Promise<SymbolMoves> {
    const { facts, trees } = this;
    const sides = {
      removed: await symbolItems(facts, trees.before, removed),
      added: await symbolItems(facts, trees.after, added),
    };
    const files = await this.#files();
    const fileAfter = (path: string) => files.ofFile(path).successor;
    const paths = this.changes
      .filter(({ path, before: entry }) => entry && languageOf(path) && added.length > 0)
      .map(({ path }) => path);
    const pairs = paths
      .map((path) => [path, trees.after.files.has(path) ? path : fileAfter(path)] as const)
      .filter(([, now]) => now);
    facts.budget.spend(pairs.length);
    const versions = async (tree: Tree, declared: ComparedSymbol[], own: string[]) => {
      const [lists, byPath] = [await tokensOf(tree, own), groupBy(declared, ({ path }) => path)];
      return own.map((path) => ({
        tokens: lists.get(path) ?? { texts: [], lines: [] },
        declaring: new Set(
          byPath
            .get(path)
            ?.filter(({ symbol }) => symbol.kind === 'method')
            .map(({ symbol }) => symbol.start),
        ),
      }));
    };
    const [olds, news] = [
      await versions(
        trees.before,
        before,
        pairs.map(([old]) => old),
      ),
      await versions(
        trees.after,
        after,
        pairs.map(([, now = '']) => now),
      ),
    ];
    const namesOf = (side: Item[]) => new Set(side.map(({ name }) => name));
    const switches = lazy(() =>
      switchedCallers(
        olds.map((old, at) => [old, news[at] ?? old]),
        namesOf(sides.removed),
        namesOf(sides.added),
      ),
    );
    return new SymbolMoves(sides, { fileAfter, switches });
  }
}
