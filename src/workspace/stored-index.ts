import type { Repository } from '../git/repository.ts';
import { isSparse } from '../git/repository.ts';
import {
  type Memory,
  type Observation,
  observe,
  type Status,
  stampIndex,
  startStatus,
} from '../git/status.ts';
import type { Entry } from '../git/tree.ts';
import { withFiles } from '../git/tree.ts';
import { type Listing, listIndex, observedTree, TreeChanged, workTree } from '../git/work-tree.ts';
import { explain, ReconError, systemCode } from '../platform/errors.ts';
import { loadCrypto } from '../platform/hash.ts';
import type { Budget } from '../snapshot/facts/budget.ts';
import type { Facts } from '../snapshot/facts/facts.ts';
import { isAttributesFile } from '../snapshot/tree/generated.ts';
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
} from '../sqlite/index-file.ts';
import { whenFree } from '../sqlite/lock.ts';
import { Numbers } from '../sqlite/numbers.ts';
import type { Places } from '../sqlite/places.ts';
import { Damaged, type Db, isDamage } from '../sqlite/sqlite.ts';
import { indexedFiles } from '../store/queries/surroundings.ts';
import { applyTree } from '../store/sync/apply.ts';

const NO_MEMORY: Memory = { hidden: [], hashed: {} };

export interface SyncReport {
  changedFiles: number;
  rebuilt: boolean;
}

export interface SyncOptions {
  rebuild?: boolean;
  /** The query needs all the code, so the sync reads it at once, and for a new index while it reads the records. */
  needsCode?: boolean;
  /** Lets git list its index while it looks for changes, rather than afterwards. */
  expectChanges?: boolean;
  /** Skips the look at the tree if no other process has changed the index since the latest read. */
  trustLatest?: boolean;
  /** With `trustLatest`: files that this process has added since, and that git does not ignore. */
  added?: Map<string, Buffer>;
}

const UNCHANGED: SyncReport = { changedFiles: 0, rebuilt: false };

/** The work tree's index on disk: its file, its transactions, and keeping it in step with the tree. */
export class StoredIndex {
  /** The work tree as the latest sync saw it. */
  seen: Observation | undefined;
  #db: Db | undefined;
  /** Whether this read keeps the write lock from start to end, so that nothing can overtake it. */
  #exclusive = false;
  /** The index's version at the end of the latest read. */
  #version: string | undefined;
  #headStart: Status | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly places: Places,
    private readonly budget: Budget,
    private readonly facts: () => Promise<Facts>,
  ) {}

  get db(): Db {
    this.#db ??= openIndex(this.places);
    return this.#db;
  }

  /** Lets git look at the tree before a read begins, or forgets such a look. */
  lookAhead(isWanted: boolean): void {
    this.#headStart = isWanted ? startStatus(this.repository) : undefined;
  }

  /** Begins a read: leaves a transaction open on an index that fits the work tree. */
  async begin(options: SyncOptions, exclusive: boolean): Promise<SyncReport> {
    const { rebuild, expectChanges, trustLatest } = options;
    this.#exclusive = exclusive;
    if (trustLatest && !exclusive) {
      this.db.exec('BEGIN');
      if (isCurrent(this.db) && versionOf(this.db) === this.#version)
        return options.added && this.seen ? this.#add(options.added, this.seen) : UNCHANGED;
      this.db.rollBack();
    }
    if (exclusive) await this.#takeWriteLock();
    // Git looks at the tree while SQLite loads.
    const status = this.#headStart ?? startStatus(this.repository);
    this.#headStart = undefined;
    const { db } = this;
    if (!exclusive) db.exec('BEGIN');
    const usable = !rebuild && isCurrent(db);
    const memory = (usable && readJson<Memory>(db, 'memory')) || NO_MEMORY;
    const fingerprint = usable ? readMetadata(db, 'fingerprint') : undefined;
    const isListed = memory.listed?.stamp === status.indexStamp;
    // Where git's index has changed, it is listed while git still looks for changes, and a sync is near.
    const listing =
      (expectChanges || memory.listed || !usable) && !isListed ? this.#startListing() : undefined;
    if (listing) loadCrypto();
    const seen = await observe(this.repository, status, memory);
    if (seen.fingerprint !== fingerprint)
      return this.#update(
        {
          status,
          listing: listing ?? this.#listingFrom(memory, seen),
          hidden: memory.hidden,
          seen,
        },
        fingerprint,
        options,
      );
    this.seen = seen;
    return UNCHANGED;
  }

  /** Inside a read: changes the index, and goes on with the result. */
  async write(change: () => Promise<void>): Promise<void> {
    const version = versionOf(this.db);
    if (!this.#exclusive) await this.#takeWriteLock();
    requireVersion(this.db, version);
    await change();
    this.#goOnReading();
  }

  /** Ends a read that has its answer. */
  commit(): void {
    this.#version = versionOf(this.db);
    if (this.#exclusive) this.db.exec('COMMIT');
  }

  rollBack(): void {
    this.#db?.rollBack();
  }

  /** Damage can also surface as an error of another kind. A fault in Recon's own code costs no index. */
  explains(error: unknown, repairs: number): boolean {
    if (error instanceof ReconError) return false;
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

  async discard(): Promise<void> {
    const { db } = this;
    this.#db = undefined;
    discardIndex(db);
    (await import('../sqlite/numbers.ts')).discardDamagedNumbers(this.places);
  }

  close(): void {
    if (this.#db) closeIndex(this.#db);
    this.#db = undefined;
  }

  #takeWriteLock(): Promise<void> {
    return whenFree(
      () => beginWriting(this.db),
      () => this.budget.spend(),
    );
  }

  /** Commits, and carries on with the very state that was committed. */
  #goOnReading(): void {
    if (this.#exclusive) return;
    const version = versionOf(this.db);
    this.db.exec('COMMIT; BEGIN');
    requireVersion(this.db, version);
  }

  /** An edit leaves git's index as it is, so that need not be listed again. */
  async #listingFrom({ listed }: Memory, seen: Observation): Promise<Listing> {
    if (listed?.stamp !== seen.indexStamp || [...seen.dirty.keys()].some(isAttributesFile))
      return this.#startListing();
    const files = new Map(indexedFiles(this.db));
    for (const [path, entry] of listed.differing) {
      if (entry === null) files.delete(path);
      else files.set(path, entry);
    }
    return { files, hidden: [] };
  }

  #startListing(): Promise<Listing> {
    const listing = listIndex(this.repository, '.recon/');
    // The sync may end, or fail for another reason, before it awaits this.
    listing.catch(() => {});
    return listing;
  }

  /** The next read looks at the tree again, since the fingerprint is then that of no tree. */
  async #add(files: Map<string, Buffer>, before: Observation): Promise<SyncReport> {
    const { db, repository, places } = this;
    const facts = await this.facts();
    await this.#takeWriteLock();
    requireVersion(db, this.#version);
    const tree = withFiles(workTree(repository, indexedFiles(db), before), files);
    const changedFiles = await applyTree(db, () => new Numbers(places), facts, tree, 'much');
    const paths = [...files.keys()];
    const memory = readJson<Memory>(db, 'memory');
    memory?.listed?.differing.push(...paths.map((path): [string, null] => [path, null]));
    writeJson(db, 'memory', memory);
    writeMetadata(db, 'fingerprint', '');
    writeMetadata(db, 'version', `${Date.now()} ${Math.random()}`);
    this.#goOnReading();
    const dirty = new Map([
      ...before.dirty,
      ...paths.map((path) => [path, tree.files.get(path)] as const),
    ]);
    this.seen = {
      ...before,
      fingerprint: '',
      dirty,
      uncommitted: [...before.uncommitted, ...paths],
    };
    return { changedFiles, rebuilt: false };
  }

  async #update(
    first: { status: Status; listing: Promise<Listing>; hidden: string[]; seen: Observation },
    before: string | undefined,
    { rebuild = false, needsCode }: SyncOptions,
  ): Promise<SyncReport> {
    const { db, repository, places } = this;
    const facts = await this.facts();
    if (!this.#exclusive) await this.#takeWriteLock();
    const rebuilt = rebuild || !isCurrent(db);
    // If another sync ran meanwhile, our look at the tree may be older than its.
    const isOvertaken = !rebuilt && readMetadata(db, 'fingerprint') !== before;
    const status = isOvertaken ? startStatus(repository) : first.status;
    const listing = await (isOvertaken ? this.#startListing() : first.listing);
    const { hidden } = listing;
    const stillHolds = !isOvertaken && hidden.join('\0') === first.hidden.join('\0');
    const seen = stillHolds
      ? first.seen
      : await observe(repository, status, { hashed: first.seen.hashed, hidden });
    if (stampIndex(repository) !== seen.indexStamp) throw new TreeChanged("Git's index");
    if (rebuilt) resetIndex(db);
    const dirty = [...seen.dirty.keys()];
    const isPlain = hidden.length === 0 && !dirty.some(isAttributesFile) && !isSparse(repository);
    const differing = dirty.map((path): [string, Entry | null] => [
      path,
      listing.files.get(path) ?? null,
    ]);
    const tree = observedTree(repository, listing, seen);
    const defers = needsCode ? 'no code' : 'much';
    const changedFiles = await applyTree(db, () => new Numbers(places), facts, tree, defers);
    writeMetadata(db, 'fingerprint', seen.fingerprint);
    writeJson(db, 'memory', {
      hidden,
      hashed: seen.hashed,
      listed: isPlain ? { stamp: seen.indexStamp, differing } : undefined,
    } satisfies Memory);
    writeMetadata(db, 'version', `${Date.now()} ${Math.random()}`);
    this.#goOnReading();
    this.seen = seen;
    return { changedFiles, rebuilt };
  }
}

/** Every sync gives the index a new one, even a rebuild of the same tree. */
export function versionOf(db: Db): string | undefined {
  return readMetadata(db, 'version');
}

/** Another process can sync between two transactions of one read, which must then start over. */
function requireVersion(db: Db, version: string | undefined): void {
  if (versionOf(db) !== version) throw new TreeChanged('The work tree');
}
