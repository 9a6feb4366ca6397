import { formatOfFile, LANGUAGES, languageOf } from '../../code/languages.ts';
import { NOT_FETCHED } from '../../git/blobs.ts';
import { changesOfCommit, sideOf, walkHistory } from '../../git/history.ts';
import { isAncestor } from '../../git/revisions.ts';
import { tryGit } from '../../git/run.ts';
import { stampShallow } from '../../git/status.ts';
import { commitTree, contentChanges, type FileChange, type Tree } from '../../git/tree.ts';
import { batches, groupBy, lazy, remember, unique } from '../../platform/collections.ts';
import { ReconError } from '../../platform/errors.ts';
import { isWithin } from '../../platform/paths.ts';
import { placeOf, splitRef, splitSymbol } from '../../records/refs.ts';
import type { TreeView } from '../tree/tree-view.ts';
import type { Change, Succession } from './successors.ts';

export const UNCOMMITTED = 'uncommitted';

/** The latest commit that removed a ref's target, if any did, in the history of `head`. */
interface Removal {
  head: string;
  commit: string | null;
}

const REFS_PER_WALK = 150;

/** Finds the changes that removed refs' targets. Each walk is remembered with the commit that it reached. */
export class History {
  incomplete: boolean;
  /** What is found without all the blobs may not hold once a partial clone has fetched them. */
  #lackedBlobs = false;
  readonly #shallow: string;
  readonly #commits = new Map<string, Promise<Change>>();
  readonly #ancestry = new Map<string, boolean>();

  constructor(private readonly view: TreeView) {
    this.#shallow = stampShallow(view.facts.repository);
    this.incomplete = this.#shallow !== '';
  }

  readonly #uncommitted = lazy(async () => {
    const { facts, tree } = this.view;
    if (tree.committed) return undefined;
    const before = commitTree(facts.repository, tree.head);
    const hadFolder = (folder: string) =>
      [...before.files.keys()].some((path) => isWithin(path, folder));
    const { Change } = await import('./successors.ts');
    return new Change(facts, contentChanges(before, tree), { before, after: tree }, hadFolder);
  });

  async #changeOf(commit: string, changes: FileChange[]): Promise<Change> {
    const { facts } = this.view;
    const { repository } = facts;
    const trees = {
      before: this.#watched(sideOf(repository, changes, 'before')),
      after: this.#watched(sideOf(repository, changes, 'after')),
    };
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
      return (await this.#uncommitted())?.successorOf(ref) ?? { candidates: [] };
    }
    const { cache, repository } = this.view.facts;
    const key = `successor ${removal} ${ref}`;
    const known = cache.get<Succession>(key);
    if (known) return known;
    const change = await remember(this.#commits, removal, () =>
      this.#changeOf(removal, changesOfCommit(repository, removal)),
    );
    const found = await change.successorOf(ref);
    if (!this.#lackedBlobs) cache.set(key, found);
    return found;
  }

  /** The latest change that removed each ref's target. */
  async removalsOf(refs: string[]): Promise<Map<string, string>> {
    const { head } = this.view.tree;
    const { cache } = this.view.facts;
    const removals = new Map<string, string>();
    if (!head) return removals;
    const keyOf = (ref: string) => `removal ${this.#shallow} ${ref}`;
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
        const commit = this.#latestOf(known.commit, since.get(ref), head);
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
  #latestOf(earlier: string | null, since: string | null | undefined, head: string) {
    if (since === undefined || earlier === null) return since;
    const newer = since ?? head;
    const holds = remember(this.#ancestry, `${earlier} ${newer}`, () =>
      isAncestor(this.view.facts.repository, earlier, newer),
    );
    return holds ? (since ?? earlier) : undefined;
  }

  /** Null for a ref that none of the commits removed. A ref has no entry if git could not walk them. */
  async #search(range: string[], refs: string[]): Promise<Map<string, string | null>> {
    const found = new Map<string, string | null>();
    const { repository, budget } = this.view.facts;
    for (const [isSymbol, group] of groupBy(refs, (ref) => ref.startsWith('symbol:'))) {
      for (const batch of batches(group, REFS_PER_WALK)) {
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
        '--no-merges',
        ...(isSymbol ? touchingNames(refs) : ['--diff-filter=D']),
        ...range,
      ],
      unique(refs.flatMap(pathspecsOf)),
      { timeoutMs: budget.remainingMs, env: { GIT_LITERAL_PATHSPECS: '0' } },
    );
    for await (const { id, changes } of walk) {
      const change = await this.#changeOf(id, changes);
      for (const ref of open) {
        if (!(await change.removes(ref))) continue;
        found.set(ref, id);
        open.delete(ref);
      }
      if (open.size === 0) return;
    }
    for (const ref of open) found.set(ref, null);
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
function pathspecsOf(ref: string): string[] {
  const parts = splitRef(ref);
  const place = placeOf(parts);
  if (place === undefined) {
    return LANGUAGES.flatMap(({ dialects }) => Object.keys(dialects)).map(
      (end) => `:(glob)**/*${end}`,
    );
  }
  if (parts.type !== 'symbol' || (formatOfFile(place) && !languageOf(place)?.folderScope))
    return [`:(literal)${place}`];
  return [`:(glob)${place === '.' ? '' : `${place.replace(/[*?[\\]/g, '\\$&')}/`}*`];
}
