import { join } from 'node:path';
import { Budget, OverBudget } from '../analysis/tree/budget.ts';
import type { Facts } from '../analysis/tree/facts.ts';
import type { LoadedConfig, TreeView } from '../analysis/tree/tree-view.ts';
import { FactCache } from '../db/fact-cache.ts';
import {
  beginWriting,
  closeIndex,
  discardIndex,
  isCurrent,
  openIndex,
  readJson,
  readMetadata,
  resetIndex,
  writeJson,
  writeMetadata,
} from '../db/index-file.ts';
import { lock } from '../db/lock.ts';
import { findPlaces, type Places } from '../db/places.ts';
import { Damaged, type Db, isBusy, isDamage } from '../db/sqlite.ts';
import type { Repository } from '../git/repository.ts';
import {
  type Memory,
  type Observation,
  observe,
  type Status,
  stampIndex,
  startStatus,
} from '../git/status.ts';
import { type Listing, listIndex, observedTree, TreeChanged, workTree } from '../git/work-tree.ts';
import { explain, ReconError, systemCode } from '../platform/errors.ts';
import { CodeNeeded, pendingCode } from '../tables/pending-code.ts';
import { inTurn } from './queue.ts';

export interface SyncReport {
  changedFiles: number;
  rebuilt: boolean;
}

interface SyncOptions {
  /** The query calls `requireCode` for the symbols that it needs, so the others may be read later. */
  deferCode?: boolean;
  rebuild?: boolean;
  /** Lets git list its index while it looks for changes, rather than afterwards. */
  expectChanges?: boolean;
  /** Skips the sync if no other process has changed the index since the latest read. */
  trustLatest?: boolean;
}

const NO_MEMORY: Memory = { hidden: [], hashed: {} };
const MOST_ATTEMPTS = 8;

/** A worktree with its index. All reads go through `read`, so no answer is stale or half-synced. */
export class Workspace {
  readonly places: Places;
  readonly cache: FactCache;
  readonly budget = new Budget();
  /** The work tree as the latest sync saw it. */
  seen: Observation | undefined;
  #db: Db | undefined;
  /** Whether this read keeps the write lock from start to end, so that nothing can overtake it. */
  #exclusive = false;
  /** The index's version at the end of the latest read. */
  #version: string | undefined;
  /** Whether the latest read let code wait. */
  #defersCode = false;
  #releaseLock: (() => void) | undefined;
  #headStart: Status | undefined;

  constructor(readonly repository: Repository) {
    this.places = findPlaces(repository);
    this.cache = new FactCache(this.places.shared);
  }

  get db(): Db {
    this.#db ??= openIndex(this.places);
    return this.#db;
  }

  get hasSynced(): boolean {
    return this.seen !== undefined;
  }

  /** For a process that is about to read: git looks at the tree while the code for that loads. */
  lookAhead(): void {
    this.#headStart = startStatus(this.repository);
  }

  /** Runs one operation, after all those of this process that were begun in the repository before it. */
  turn<T>(work: () => Promise<T>): Promise<T> {
    return inTurn(this.repository.commonDir, async () => {
      try {
        return await work();
      } finally {
        this.#releaseLock?.();
        this.#releaseLock = undefined;
        this.cache.flush();
      }
    });
  }

  /** Inside a turn: keeps other processes from writing records here until the turn ends. */
  async lockRecords(): Promise<void> {
    // Only a look from under the lock has the records of the writer before.
    this.#headStart = undefined;
    this.#releaseLock ??= await lock(join(this.places.own, 'write.lock'));
  }

  /** Syncs, then runs `query` on one consistent state of the index. It may be run again. */
  async read<T>(
    query: (db: Db, report: SyncReport) => T | Promise<T>,
    options: SyncOptions = {},
  ): Promise<T> {
    let { rebuild = false } = options;
    this.#defersCode = options.deferCode === true;
    let repairs = 0;
    for (let attempt = 1; ; attempt++) {
      this.#exclusive = attempt > 1;
      try {
        const report = await this.#sync({ ...options, rebuild });
        if (!options.deferCode) await this.#readCode(pendingCode(this.db));
        const result = await this.#withCode(() => query(this.db, report));
        this.#version = versionOf(this.db);
        if (this.#exclusive) this.db.exec('COMMIT');
        return result;
      } catch (error) {
        if (error instanceof OverBudget || error instanceof ReconError) throw error;
        if (isBusy(error) && this.budget.isLimited) throw new OverBudget();
        const { NumbersChanged } = await import('../tables/apply.ts');
        if (attempt >= MOST_ATTEMPTS) {
          if (!(error instanceof TreeChanged)) throw error;
          throw new ReconError('busy', `${error.message}. Try again.`);
        }
        if (error instanceof NumbersChanged) rebuild = true;
        else if (error instanceof TreeChanged) continue;
        else if (this.#suspectsIndex(error, repairs++)) await this.#discardIndex();
        else throw error;
      } finally {
        this.#db?.rollBack();
        this.cache.flush();
      }
    }
  }

  /** Runs a query until it has all the code that it asks for. */
  async #withCode<T>(query: () => T | Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await query();
      } catch (error) {
        if (!(error instanceof CodeNeeded)) throw error;
        await (error.what === 'code'
          ? this.#readCode(error.paths)
          : this.readComments(error.paths));
      }
    }
  }

  async #readCode(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const { readCode } = await import('../tables/read-code.ts');
    const view = await this.view();
    // A hook may have left this very work to another process.
    if (!view.facts.areQuick(view.tree, paths)) (await this.lockCode())();
    await this.#write(() => readCode(this.db, view, paths));
  }

  /** Inside `read`: finds the citations of some files, or of all that are pending. */
  async readComments(paths = pendingCode(this.db, 'comments')): Promise<void> {
    if (paths.length === 0) return;
    const { readComments } = await import('../tables/citation-tables.ts');
    const view = await this.view();
    await this.#write(() => readComments(this.db, view, paths));
  }

  /** Held by the process that parses pending code in the background. */
  lockCode(): Promise<() => void> {
    return lock(join(this.places.own, 'code.lock'));
  }

  /** Inside `read`: changes the index, and goes on with the result. */
  async #write(change: () => Promise<void>): Promise<void> {
    const version = versionOf(this.db);
    this.#beginWriting();
    requireVersion(this.db, version);
    await change();
    this.#goOnReading();
  }

  /** Reads the index again as the latest read left it, which spares a look at the work tree. */
  reread<T>(query: (db: Db) => T | Promise<T>): Promise<T> {
    return this.read(query, { trustLatest: true, deferCode: this.#defersCode });
  }

  /** Damage can also surface as an error of another kind. A fault in Recon's own code costs no index. */
  #suspectsIndex(error: unknown, repairs: number): boolean {
    if (this.#db?.wasReplaced()) return true;
    if (isDamage(error)) return repairs < 2;
    if (repairs > 0 || !this.#db || explain(error).code !== 'internal') return false;
    // Several columns hold JSON, whose damage SQLite cannot see.
    return (
      error instanceof SyntaxError ||
      systemCode(error).startsWith('SQLITE_') ||
      error instanceof Damaged ||
      !this.#db.isSound()
    );
  }

  sync(options?: SyncOptions): Promise<SyncReport> {
    return this.read((_, report) => report, { deferCode: this.#defersCode, ...options });
  }

  /**
   * Inside `read`: builds a table that syncs leave for later, if it is behind. The read goes on
   * with the result. `alsoOn` is what the table depends on besides the tree.
   */
  async ensure(
    name: string,
    build: (db: Db, view: TreeView) => Promise<void>,
    alsoOn = '',
    needsCode = true,
  ): Promise<void> {
    const { db } = this;
    const stamp = `${readMetadata(db, 'generation')} ${alsoOn}`;
    const isBehind = () => readMetadata(db, `built ${name}`) !== stamp;
    if (!isBehind()) return;
    if (needsCode) await this.#readCode(pendingCode(db));
    await this.#write(async () => {
      if (!isBehind()) return;
      await build(db, await this.view());
      writeMetadata(db, `built ${name}`, stamp);
    });
  }

  async facts(repository = this.repository): Promise<Facts> {
    const { Facts } = await import('../analysis/tree/facts.ts');
    return new Facts(repository, this.cache, this.budget);
  }

  /** Inside `read`: the tree that the index describes. */
  async view(repository = this.repository): Promise<TreeView> {
    const { indexedFiles } = await import('../tables/apply.ts');
    const { TreeView } = await import('../analysis/tree/tree-view.ts');
    const { seen, db } = this;
    const config = readJson<LoadedConfig>(db, 'config');
    if (!seen || !config) throw new Error('The index was read before a sync');
    return new TreeView(
      await this.facts(repository),
      workTree(repository, indexedFiles(db), seen),
      config,
    );
  }

  /** The work tree as it is now, without touching the index. */
  async currentTree(repository = this.repository) {
    const status = startStatus(this.repository);
    const listing = await listIndex(this.repository, '.recon/');
    const seen = await observe(this.repository, status, { ...NO_MEMORY, hidden: listing.hidden });
    return observedTree(repository, listing, seen);
  }

  close(): void {
    this.cache.close();
    if (this.#db) closeIndex(this.#db);
    this.#db = undefined;
  }

  #beginWriting(): void {
    if (!this.#exclusive) beginWriting(this.db);
  }

  /** Commits, and carries on with the very state that was committed. */
  #goOnReading(): void {
    if (this.#exclusive) return;
    const version = versionOf(this.db);
    this.db.exec('COMMIT; BEGIN');
    requireVersion(this.db, version);
  }

  #limitWaiting(): void {
    if (this.budget.isLimited) this.db.waitForLocks(this.budget.remainingMs);
  }

  /** Leaves a transaction open on an index that fits the work tree. */
  async #sync({ rebuild = false, expectChanges, trustLatest }: SyncOptions): Promise<SyncReport> {
    if (trustLatest && !this.#exclusive) {
      this.db.exec('BEGIN');
      if (isCurrent(this.db) && versionOf(this.db) === this.#version)
        return { changedFiles: 0, rebuilt: false };
      this.db.rollBack();
    }
    if (this.#exclusive) {
      this.#limitWaiting();
      beginWriting(this.db);
    }
    // Git looks at the tree while SQLite loads.
    const status = this.#headStart ?? startStatus(this.repository);
    this.#headStart = undefined;
    const listing = expectChanges ? this.#startListing() : undefined;
    const { db } = this;
    this.#limitWaiting();
    if (!this.#exclusive) db.exec('BEGIN');
    const usable = !rebuild && isCurrent(db);
    const memory = (usable && readJson<Memory>(db, 'memory')) || NO_MEMORY;
    const fingerprint = usable ? readMetadata(db, 'fingerprint') : undefined;
    const seen = await observe(this.repository, status, memory);
    if (seen.fingerprint === fingerprint) {
      this.seen = seen;
      return { changedFiles: 0, rebuilt: false };
    }
    return this.#update(
      status,
      listing ?? this.#startListing(),
      { hidden: memory.hidden, seen },
      fingerprint,
      rebuild,
    );
  }

  #startListing(): Promise<Listing> {
    const listing = listIndex(this.repository, '.recon/');
    // The sync may end, or fail for another reason, before it awaits this.
    listing.catch(() => {});
    return listing;
  }

  async #update(
    firstStatus: Status,
    firstListing: Promise<Listing>,
    first: { hidden: string[]; seen: Observation },
    before: string | undefined,
    rebuild: boolean,
  ): Promise<SyncReport> {
    const { db, repository } = this;
    let pendingListing = firstListing;
    const { applyTree } = await import('../tables/apply.ts');
    const facts = await this.facts();
    this.#beginWriting();
    const current = isCurrent(db);
    const rebuilt = rebuild || !current;

    // If another sync ran meanwhile, our look at the tree may be older than its.
    let status = firstStatus;
    if (current && !rebuild && readMetadata(db, 'fingerprint') !== before) {
      status = startStatus(repository);
      pendingListing = this.#startListing();
    }
    const listing = await pendingListing;
    const { hidden } = listing;
    const stillHolds = status === firstStatus && hidden.join('\0') === first.hidden.join('\0');
    const seen = stillHolds
      ? first.seen
      : await observe(repository, status, { hashed: first.seen.hashed, hidden });
    if (stampIndex(repository) !== seen.indexStamp) throw new TreeChanged("Git's index");

    if (rebuilt) resetIndex(db);
    const changedFiles = await applyTree(
      db,
      this.places,
      facts,
      observedTree(repository, listing, seen),
      this.#defersCode,
    );
    writeMetadata(db, 'fingerprint', seen.fingerprint);
    writeJson(db, 'memory', { hidden, hashed: seen.hashed } satisfies Memory);
    writeMetadata(db, 'version', `${Date.now()} ${Math.random()}`);
    this.#goOnReading();
    this.seen = seen;
    return { changedFiles, rebuilt };
  }

  async #discardIndex(): Promise<void> {
    const { db } = this;
    this.#db = undefined;
    discardIndex(db);
    (await import('../db/numbers.ts')).discardDamagedNumbers(this.places);
  }
}

/** Every sync gives the index a new one, even a rebuild of the same tree. */
function versionOf(db: Db): string | undefined {
  return readMetadata(db, 'version');
}

/** Another process can sync between two transactions of one read, which must then start over. */
function requireVersion(db: Db, version: string | undefined): void {
  if (versionOf(db) !== version) throw new TreeChanged('The work tree');
}
