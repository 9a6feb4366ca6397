import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import type { Observation } from '../git/status.ts';
import type { Tree } from '../git/tree.ts';
import { currentTreeOf, TreeChanged, workTree } from '../git/work-tree.ts';
import { ReconError } from '../platform/errors.ts';
import { Budget, OverBudget } from '../snapshot/facts/budget.ts';
import type { Facts } from '../snapshot/facts/facts.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import { FactCache } from '../sqlite/fact-cache.ts';
import { lock, lockWorkTree, whenFree } from '../sqlite/lock.ts';
import { Numbers } from '../sqlite/numbers.ts';
import { findPlaces, type Places } from '../sqlite/places.ts';
import { IndexVoid } from '../sqlite/sqlite.ts';
import { indexedFiles, storedConfig } from '../store/queries/surroundings.ts';
import { inTurn } from './queue.ts';
import { Snapshot } from './snapshot/snapshot.ts';
import { StoredIndex, type SyncOptions, type SyncReport } from './stored-index.ts';

const MOST_ATTEMPTS = 8;

export type Query<T> = (snapshot: Snapshot, report: SyncReport) => T | Promise<T>;

/** A worktree with its index. All reads go through `read`, so no answer is stale or half-synced. */
export class Workspace {
  readonly places: Places;
  readonly cache: FactCache;
  readonly budget = new Budget();
  /** Whether the running operation only shows what it would write. Undefined for one that may not write. */
  dryRun: boolean | undefined;
  readonly #index: StoredIndex;
  #releaseLock: (() => void) | undefined;

  constructor(readonly repository: Repository) {
    this.places = findPlaces(repository);
    this.cache = new FactCache(this.places.shared);
    this.#index = new StoredIndex(repository, this.places, this.budget, () => this.facts());
  }

  /** The work tree as the latest sync saw it. */
  get seen(): Observation | undefined {
    return this.#index.seen;
  }

  /** For a process that is about to read: git looks at the tree while the code for that loads. */
  lookAhead(): void {
    this.#index.lookAhead(true);
  }

  /** Runs one operation, after all those of this process that were begun in the repository before it. */
  turn<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return inTurn(this.repository.commonDir, async () => {
      this.budget.signal = signal;
      try {
        return await work();
      } finally {
        this.budget.signal = undefined;
        this.dryRun = undefined;
        this.#releaseLock?.();
        this.#releaseLock = undefined;
        this.cache.settle();
      }
    });
  }

  /** Inside a turn: keeps other processes from writing to this work tree until the turn ends. */
  async lockRecords(): Promise<void> {
    // Only a look from under the lock has the records of the writer before.
    this.#index.lookAhead(false);
    this.#releaseLock ??= await lockWorkTree(this.repository, () => this.budget.spend());
  }

  /** Held by the process that parses pending code in the background. */
  lockCode(): Promise<() => void> {
    return lock(join(this.places.own, 'code.lock'), () => this.budget.spend());
  }

  /** Syncs, then runs `query` on a snapshot of the work tree. It may be run again. */
  async read<T>(query: Query<T>, options: SyncOptions = {}): Promise<T> {
    const index = this.#index;
    let { rebuild } = options;
    for (let attempt = 1, repairs = 0; ; attempt++) {
      try {
        // After a first failure, the read keeps other processes out.
        const once = () => this.#attempt(query, { ...options, rebuild }, attempt > 1);
        return await whenFree(once, () => this.budget.spend());
      } catch (error) {
        const isLast = attempt === MOST_ATTEMPTS;
        if (error instanceof TreeChanged) {
          if (isLast) throw new ReconError('busy', `${error.message}. Try again.`);
        } else if (error instanceof IndexVoid && !isLast) rebuild = true;
        else if (!(error instanceof OverBudget) && !isLast && index.explains(error, repairs++))
          await index.discard();
        else throw error;
      }
    }
  }

  async #attempt<T>(query: Query<T>, options: SyncOptions, exclusive: boolean): Promise<T> {
    try {
      const report = await this.#index.begin(options, exclusive);
      const result = await query(this.#snapshot(), report);
      this.#index.commit();
      return result;
    } finally {
      this.#index.rollBack();
      this.cache.flush();
    }
  }

  /** Reads the index again as the latest read left it, which spares a look at the work tree. */
  reread<T>(query: Query<T>): Promise<T> {
    return this.read(query, { trustLatest: true });
  }

  #snapshot(): Snapshot {
    const { repository, places } = this;
    return new Snapshot({
      db: this.#index.db,
      repository,
      head: this.seen?.head,
      openNumbers: () => new Numbers(places),
      view: () => this.view(),
      write: (change) => this.#index.write(change),
      beforeParsing: async ({ facts, tree }, paths) => {
        if (!facts.areQuick(tree, paths)) (await this.lockCode())();
      },
    });
  }

  async facts(repository = this.repository): Promise<Facts> {
    const { Facts } = await import('../snapshot/facts/facts.ts');
    const facts: Facts = new Facts(repository, this.cache, this.budget, async (tree, anchors) =>
      (await import('../store/flows/entry-states.ts')).entryStatesOfTree(facts, tree, anchors),
    );
    return facts;
  }

  /** Inside `read`: the tree that the index describes. */
  async view(repository = this.repository): Promise<TreeView> {
    const { TreeView } = await import('../snapshot/tree/tree-view.ts');
    const { seen, db } = this.#index;
    if (!seen) throw new Error('The index was read before a sync');
    return new TreeView(
      await this.facts(repository),
      workTree(repository, indexedFiles(db), seen),
      storedConfig(db),
    );
  }

  /** The work tree as it is now, without touching the index. */
  currentTree(repository = this.repository): Promise<Tree> {
    return currentTreeOf(repository);
  }

  close(): void {
    this.cache.close();
    this.#index.close();
  }
}
