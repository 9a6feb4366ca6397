import { formatOfFile, LANGUAGES, languageOf, placeOfFile } from '../../code/languages.ts';
import type { Language } from '../../code/model/language.ts';
import { NOT_FETCHED } from '../../git/blobs.ts';
import type { Commit } from '../../git/history.ts';
import { changesOfCommit, readTogether, sideOf, walkHistory } from '../../git/history.ts';
import { commitsLeft, isAncestor } from '../../git/revisions.ts';
import { tryGit } from '../../git/run.ts';
import { stampShallow } from '../../git/status.ts';
import {
  commitTree,
  contentChanges,
  type FileChange,
  storedTree,
  type Tree,
} from '../../git/tree.ts';
import { batches, groupBy, lazy, remember, unique } from '../../platform/collections.ts';
import { ReconError } from '../../platform/errors.ts';
import { isWithin } from '../../platform/paths.ts';
import { placeOf, splitRef, splitSymbol } from '../../records/refs.ts';
import { factKey } from '../../snapshot/facts/facts.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Succession } from './choose.ts';
import type { Change } from './successors.ts';

export const UNCOMMITTED = 'uncommitted';

/** The latest commit that removed a ref's target, if any did, in the history of `head`. */
interface Removal {
  head: string;
  commit: string | null;
}

const OTHER_PEOPLES = ['vendor', 'node_modules'].map((name) => `:(exclude,glob)**/${name}/**`);

const REFS_PER_WALK = 150;
/** A copy that is older than this many commits was no first step of a move. */
const RECENT_COMMITS = 10;

/** Finds the changes that removed refs' targets. Each walk is remembered with the commit that it reached. */
export class History {
  incomplete: boolean;
  /** What is found without all the blobs may not hold once a partial clone has fetched them. */
  #lackedBlobs = false;
  readonly #shallow: string;
  readonly #commits = new Map<string, Promise<Change>>();
  readonly #recent = new Map<string, Promise<{ tree: Tree; byWord: Map<string, string[]> }>>();
  readonly #ancestry = new Map<string, boolean>();
  readonly #left = new Map<string, Set<string> | undefined>();

  /** Commits from before `since`, in seconds, are not searched. */
  constructor(
    private readonly view: TreeView,
    private readonly since = 0,
  ) {
    this.#shallow = stampShallow(view.facts.repository);
    this.incomplete = this.#shallow !== '';
  }

  /** A bounded search also leaves out the families of languages that the tree does not have. */
  readonly #languages = lazy(() => {
    if (this.since === 0) return LANGUAGES;
    const familyOf = (language?: Language) => language?.family ?? language?.name;
    const present = new Set(this.view.filesBelow('.').map((path) => familyOf(languageOf(path))));
    return LANGUAGES.filter((language) => present.has(familyOf(language)));
  });

  readonly #uncommitted = lazy(async () => {
    const { facts, tree } = this.view;
    if (tree.committed) return undefined;
    const before = commitTree(facts.repository, tree.head);
    const hadFolder = (folder: string) =>
      [...before.files.keys()].some((path) => isWithin(path, folder));
    const { Change } = await import('./successors.ts');
    return new Change(facts, contentChanges(before, tree), { before, after: tree }, hadFolder);
  });

  async #changeOf(commit: string, changes: FileChange[], isReadWhole = false): Promise<Change> {
    const { facts } = this.view;
    const { repository } = facts;
    const [before, after] = isReadWhole
      ? readTogether(repository, changes, (path) => languageOf(path) !== undefined)
      : [sideOf(repository, changes, 'before'), sideOf(repository, changes, 'after')];
    const trees = { before: this.#watched(before), after: this.#watched(after) };
    const hadFolder = (folder: string) =>
      folder === '.' || !!tryGit(repository, ['ls-tree', `${commit}^`, '--', folder]);
    const { Change } = await import('./successors.ts');
    return new Change(facts, changes, trees, hadFolder);
  }

  #watched(tree: Tree): Tree {
    const history = this;
    return {
      ...tree,
      *read(paths, maxBytes) {
        for (const file of tree.read(paths, maxBytes)) {
          history.#lackedBlobs ||= file[1] === NOT_FETCHED;
          yield file;
        }
      },
    };
  }

  async successorOf(ref: string, removal: string): Promise<Succession> {
    if (removal === UNCOMMITTED) {
      const change = await this.#uncommitted();
      return change ? this.#successorIn(change, ref, removal) : { candidates: [] };
    }
    const { cache, repository } = this.view.facts;
    const key = `successor ${removal} ${ref}`;
    const known = cache.get<Succession>(key);
    if (known) return known;
    const change = await remember(this.#commits, removal, () =>
      this.#changeOf(removal, changesOfCommit(repository, removal), true),
    );
    const found = await this.#successorIn(change, ref, removal);
    if (!this.#lackedBlobs) cache.set(key, found);
    return found;
  }

  /** A symbol that the change gives no successor may have been copied before, to a file that the commit before it has. */
  async #successorIn(change: Change, ref: string, removal: string): Promise<Succession> {
    const found = await change.successorOf(ref);
    const { type, target } = splitRef(ref);
    const { place, name } = splitSymbol(target);
    const word = lastPart(name);
    if (found.successor || type !== 'symbol' || place === undefined) return found;
    const owner = name.slice(0, -word.length - 1);
    const home = owner && (await this.successorOf(`symbol:${place}:${owner}`, removal)).successor;
    if (!home && !/^\w{4,}$/.test(word)) return found;
    const parent = removal === UNCOMMITTED ? (this.view.tree.head ?? '') : `${removal}^`;
    const earlier = await remember(this.#recent, parent, () => this.#changedBefore(parent));
    const paths = (earlier.byWord.get(word) ?? []).filter((path) => placeOfFile(path) !== place);
    // A member goes where its type was copied.
    if (home && paths.some((path) => home === `symbol:${placeOfFile(path)}:${owner}`))
      return { successor: `${home}.${word}`, candidates: [] };
    const copy =
      paths.length > 0 ? await change.copyOf(target, earlier.tree, paths) : { candidates: [] };
    if (copy.successor) return { successor: `symbol:${copy.successor}`, candidates: [] };
    return {
      candidates: unique([
        ...copy.candidates.map((one) => `symbol:${one}`),
        ...found.candidates,
      ]).slice(0, 5),
    };
  }

  /** The source files that the commits just before a removal changed, by the names that they declare. */
  async #changedBefore(commit: string) {
    const { facts } = this.view;
    const latest = new Map<string, FileChange>();
    try {
      for await (const { changes } of walkHistory(
        facts.repository,
        [`-${RECENT_COMMITS}`, '--no-merges', commit],
        [],
      )) {
        for (const change of changes.length > 100 ? [] : changes)
          if (languageOf(change.path) && !latest.has(change.path)) latest.set(change.path, change);
      }
    } catch (error) {
      if (!(error instanceof ReconError)) throw error;
      this.#lackedBlobs = true;
    }
    const tree = this.#watched(sideOf(facts.repository, [...latest.values()], 'after'));
    const { declaredIn } = await import('./items.ts');
    const declared = groupBy(
      await declaredIn(facts, tree, [...latest.keys()]),
      ({ symbol }) => symbol.name,
    );
    return {
      tree,
      byWord: new Map(
        [...declared].map(([name, all]) => [name, unique(all.map(({ path }) => path))]),
      ),
    };
  }

  /** The latest change that removed each ref's target. */
  async removalsOf(refs: string[]): Promise<Map<string, string>> {
    const { head } = this.view.tree;
    const { cache } = this.view.facts;
    const removals = new Map<string, string>();
    if (!head) return removals;
    const keyOf = (ref: string) => `removal ${this.#shallow} ${this.since} ${ref}`;
    const settle = (ref: string, commit: string | null) => {
      if (commit) removals.set(ref, commit);
      cache.set(keyOf(ref), { head, commit } satisfies Removal);
    };
    const outdated: { ref: string; known: Removal }[] = [];
    const unknown: string[] = [];
    for (const ref of refs) {
      const known = cache.get<Removal>(keyOf(ref));
      if (await (await this.#uncommitted())?.removes(ref)) removals.set(ref, UNCOMMITTED);
      else if (!known) unknown.push(ref);
      else if (known.head !== head) outdated.push({ ref, known });
      else if (known.commit) removals.set(ref, known.commit);
    }
    for (const [reached, group] of groupBy(outdated, ({ known }) => known.head)) {
      const since = await this.#search(
        [head, `^${reached}`],
        group.map(({ ref }) => ref),
      );
      for (const { ref, known } of group) {
        const commit = this.#latestOf(known, since.get(ref), head);
        if (commit === undefined) unknown.push(ref);
        else settle(ref, commit);
      }
    }
    const found = await this.#search([head], unknown);
    for (const [ref, commit] of found) settle(ref, commit);
    if (found.size < unknown.length) this.incomplete = true;
    return removals;
  }

  /** Joins an earlier answer with that of the commits since. Undefined if only a whole walk can tell. */
  #latestOf(
    { commit: earlier, head: reached }: Removal,
    since: string | null | undefined,
    head: string,
  ) {
    if (since === undefined || earlier === null) return since;
    const { repository } = this.view.facts;
    if (since !== null) {
      const follows = remember(this.#ancestry, `${earlier} ${since}`, () =>
        isAncestor(repository, earlier, since),
      );
      return follows ? since : undefined;
    }
    // Asking whether an old commit is an ancestor would walk all the history since.
    const left = remember(this.#left, reached, () => commitsLeft(repository, reached, head));
    return left?.has(earlier) === false ? earlier : undefined;
  }

  /** Null for a ref that none of the commits removed. A ref has no entry if git could not walk them. */
  async #search(range: string[], refs: string[]): Promise<Map<string, string | null>> {
    const found = new Map<string, string | null>();
    const { repository, budget } = this.view.facts;
    for (const [isSymbol, group] of groupBy(refs, (ref) => ref.startsWith('symbol:'))) {
      for (const batch of batches(group.toSorted(), REFS_PER_WALK)) {
        try {
          await this.#walk(range, batch, isSymbol, found);
        } catch (error) {
          budget.spend(5);
          // A sync never fetches the old blobs that a partial clone lacks, and a commit may be gone.
          const code = error instanceof ReconError && error.code;
          if (code !== 'git_failed' && (code !== 'not_fetched' || repository.fetches)) throw error;
        }
      }
    }
    return found;
  }

  /** One walk serves many refs. Its answer for one does not depend on the others. */
  async #walk(
    range: string[],
    refs: string[],
    isSymbol: boolean,
    found: Map<string, string | null>,
  ) {
    const { repository, budget } = this.view.facts;
    const open = new Set(refs);
    const walk = walkHistory(
      repository,
      [
        '--full-history',
        ...(this.since > 0 ? [`--max-age=${this.since}`] : []),
        '--no-merges',
        ...(isSymbol ? touchingNames(refs) : ['--diff-filter=D']),
        ...range,
      ],
      [
        ...unique(refs.flatMap((ref) => pathspecsOf(ref, this.#languages()))),
        ...(isSymbol && this.since > 0 ? OTHER_PEOPLES : []),
      ],
      { timeoutMs: budget.remainingMs, env: { GIT_LITERAL_PATHSPECS: '0' } },
    );
    if (isSymbol && budget.onLongWait) setImmediate(budget.onLongWait);
    let held: Commit[] = [];
    const settle = async () => {
      if (isSymbol) await this.#readOutlines(held.flatMap(({ changes }) => changes));
      for (const { id, changes } of held) {
        const change = await this.#changeOf(id, changes);
        const places = new Set(changes.map(({ path }) => placeOfFile(path)));
        for (const ref of open) {
          const place = isSymbol ? placeOf(splitRef(ref)) : undefined;
          if ((place !== undefined && !places.has(place)) || !(await change.removes(ref))) continue;
          found.set(ref, id);
          open.delete(ref);
        }
      }
      held = [];
    };
    for await (const commit of walk) {
      // The more refs are open, the longer the walk will be, and the more commits are worth reading at once.
      if (held.push(commit) >= Math.min(open.size, 40)) await settle();
      if (open.size === 0) return;
    }
    await settle();
    for (const ref of open) found.set(ref, null);
  }

  /** Fills the cache with both versions of many changed files, in one read. */
  async #readOutlines(changes: FileChange[]): Promise<void> {
    const { facts } = this.view;
    const versions = changes
      .filter(({ path }) => languageOf(path))
      .flatMap(({ path, before, after }) =>
        [before ?? [], after ?? []].flat().map((entry) => [`${entry}/${path}`, entry] as const),
      );
    const unknown = new Map(
      versions.filter(([path, entry]) => !facts.cache.has(factKey('outline', path, entry))),
    );
    await facts.each(
      'outline',
      storedTree(facts.repository, unknown, { head: undefined, committed: true }),
      [...unknown.keys()],
      () => {},
    );
  }
}

/** Without `--text`, git skips the files that .gitattributes marks `-diff`. */
function touchingNames(refs: string[]): string[] {
  const names = unique(
    refs.flatMap((ref) => splitSymbol(splitRef(ref).target).name.match(/[\p{L}\p{N}_]+/gu) ?? []),
  );
  return ['--text', `-G(^|[^[:alnum:]_])(${names.join('|') || '.'})($|[^[:alnum:]_])`];
}

/** The files that could have held a ref's target. A folder's symbols are not in its subfolders. */
function pathspecsOf(ref: string, languages: Language[]): string[] {
  const parts = splitRef(ref);
  const place = placeOf(parts);
  // Git matches a plain ending five times as fast as a glob.
  if (place === undefined)
    return languages.flatMap(({ dialects }) => Object.keys(dialects)).map((end) => `*${end}`);
  if (parts.type !== 'symbol' || (formatOfFile(place) && !languageOf(place)?.folderScope))
    return [`:(literal)${place}`];
  return [`:(glob)${place === '.' ? '' : `${place.replace(/[*?[\\]/g, '\\$&')}/`}*`];
}
