import { statSync } from 'node:fs';
import { join } from 'node:path';
import { dialectOf, formatOfFile } from '../../code/languages.ts';
import { type Detail, emptyDetail } from '../../code/model/detail.ts';
import { type Head, type Outline, skippedOutline } from '../../code/model/outline.ts';
import type { NoContent } from '../../git/blobs.ts';
import type { Repository } from '../../git/repository.ts';
import { type Content, isBlob, type Tree } from '../../git/tree.ts';
import { describeSize, MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { extensionOf } from '../../platform/paths.ts';
import { expectMuchWork } from '../../platform/processes.ts';
import type { Document, Unloaded } from '../../records/documents/read.ts';
import type { LoadedRecord, Parsed } from '../../records/record.ts';
import { locateRecord } from '../../records/record-paths.ts';
import type { RefState } from '../../records/refs.ts';
import type { FactCache } from '../../sqlite/fact-cache.ts';
import type { Budget } from './budget.ts';
import { type Derived, derive, type FactKind, isKnowledge, limitOf } from './derive.ts';
import type { Begun, Pool, Work } from './pool.ts';

interface FactOf {
  outline: Outline;
  detail: Detail;
  record: Parsed;
  document: Document | Unloaded;
}

const RECORD_BYTES_PER_MS = 700;
const DETAIL_BYTES_PER_MS = 1200;
/** Less work does not pay for a thread's start. After records it has their code to read too. */
const PARALLEL_FROM_MS = { knowledge: 150, code: 300 };
const QUICK_FILES = 120;
const QUICK_MS = 25;

/** One for the whole process. */
let pool: Pool | undefined;

/** The threads that should help with some work, if any. Those that are running already help with less. */
async function poolFor({ kind, paths, estimateMs }: Work): Promise<Pool | undefined> {
  if (pool?.hasEnded) pool = undefined;
  const least = pool ? 0 : PARALLEL_FROM_MS[isKnowledge(kind) ? 'knowledge' : 'code'];
  if (paths.length < 2 || estimateMs < least) return undefined;
  const { Pool } = await import('./pool.ts');
  pool ??= new Pool();
  return pool;
}

export function factKey(kind: FactKind | 'surface', path: string, entry: string): string {
  if (kind === 'document') return `${kind} ${extensionOf(path).toLowerCase()} ${entry}`;
  const reader = kind === 'record' ? (locateRecord(path)?.kind.name ?? 'config') : dialectOf(path);
  return `${kind} ${reader} ${entry}`;
}

function factOfUnread(kind: FactKind, { unread, tooLarge }: NoContent): FactOf[FactKind] {
  const limit = describeSize(limitOf(kind));
  const reason = tooLarge ? `over the limit of ${limit}` : unread;
  if (isKnowledge(kind)) return { error: { line: 1, message: `it is ${reason}` } };
  return kind === 'outline' ? skippedOutline(reason) : { ...emptyDetail([]), problem: { reason } };
}

/** Gives the facts of any tree's files, deriving each once per content. */
export class Facts {
  /** By path and entry, so that the trees of one operation share those of the files that they have in common. */
  readonly outlines = new Map<string, Outline>();
  readonly heads = new Map<string, Head>();
  readonly records = new Map<string, LoadedRecord>();
  /** After one file has stalled the parser, a hook gives the rest less time, so that a branch gains little by bringing many. */
  #isWary = false;
  #derivingMs = 0;

  constructor(
    readonly repository: Repository,
    readonly cache: FactCache,
    readonly budget: Budget,
    /** The states of `entry:` refs, each given with the path of a record that has it. They take an index of the code. */
    readonly entryStatesIn: (
      tree: Tree,
      anchors: { ref: string; path: string }[],
    ) => Promise<Map<string, RefState>>,
  ) {}

  /** Hands over the facts that need no deriving, and gives the other paths. Without `take`, it only tells those. */
  unknownAmong<Kind extends FactKind>(
    kind: Kind,
    tree: Tree,
    paths: string[],
    take?: (path: string, fact: FactOf[Kind]) => void,
  ): string[] {
    let taken = 0;
    return paths.filter((path) => {
      const entry = tree.files.get(path) ?? ':';
      const key = factKey(kind, path, entry);
      const known =
        (kind === 'outline' && this.outlines.get(`${path} ${entry}`)) ||
        (isBlob(entry) && (take ? this.cache.get(key) : this.cache.has(key)));
      if (known) take?.(path, known as FactOf[Kind]);
      if (known && take && ++taken === QUICK_FILES) expectMuchWork();
      return !known;
    });
  }

  /** Hands over one fact at a time, in any order, so that memory stays flat. Without `take`, it only fills the cache. */
  async each<Kind extends FactKind>(
    kind: Kind,
    tree: Tree,
    paths: string[],
    take?: (path: string, fact: FactOf[Kind]) => void,
  ): Promise<void> {
    let done = 0;
    const give = (path: string, fact: unknown) => {
      take?.(path, fact as FactOf[Kind]);
      this.budget.spend();
      this.budget.onProgress(
        isKnowledge(kind) ? 'Reading records' : 'Reading code',
        ++done,
        paths.length,
      );
    };
    const unknown = this.unknownAmong(kind, tree, paths, take && give);
    done = paths.length - unknown.length;
    if (unknown.length === 0) return;

    const work = this.#workOf(kind, tree, unknown);
    this.budget.spend(work.estimateMs);
    const deliver = (path: string, derived: Derived) => {
      this.#isWary ||= derived.hasStalled === true;
      this.keep(kind, path, tree, derived);
      give(path, take && JSON.parse(derived.text));
    };
    const doHere = async (path: string, bytes: Content) => {
      const hasty = this.#isWary && Number.isFinite(this.budget.remainingMs);
      if ('unread' in bytes) give(path, factOfUnread(kind, bytes));
      else deliver(path, await derive({ kind, path, bytes, hasty }));
      await this.budget.pause();
    };
    const helpers = await poolFor(work);
    if (helpers) return helpers.share(work, doHere, deliver);
    this.#derivingMs += work.estimateMs;
    if (this.#derivingMs > QUICK_MS) expectMuchWork();
    for (const [path, content] of tree.read(unknown, limitOf(kind))) await doHere(path, content);
  }

  /** Lets other threads begin on facts that are sure to be asked for, while this one does something else. */
  async begin(kind: FactKind, tree: Tree, paths: string[]): Promise<Begun | undefined> {
    const work = this.#workOf(kind, tree, this.unknownAmong(kind, tree, paths));
    this.budget.spend(work.estimateMs);
    return (await poolFor(work))?.begin(work, (path, fact) => this.keep(kind, path, tree, fact));
  }

  keep(kind: FactKind, path: string, tree: Tree, { text, surface, isLate }: Derived): void {
    if (isLate) return;
    const entry = tree.files.get(path) ?? '';
    this.cache.setText(factKey(kind, path, entry), text);
    if (surface) this.cache.setText(factKey('surface', path, entry), surface);
  }

  async all<Kind extends FactKind>(kind: Kind, tree: Tree, paths: string[]) {
    const facts = new Map<string, FactOf[Kind]>();
    await this.each(kind, tree, paths, (path, fact) => facts.set(path, fact));
    return facts;
  }

  /** Whether the outlines of some files can be had without a wait that anyone would notice. */
  areQuick(tree: Tree, paths: string[]): boolean {
    if (paths.length > QUICK_FILES) return false;
    const present = paths.filter((path) => tree.files.has(path));
    return this.#estimateMs('outline', this.unknownAmong('outline', tree, present)) <= QUICK_MS;
  }

  #workOf(kind: FactKind, tree: Tree, paths: string[]): Work {
    const { repository, budget } = this;
    return { repository, budget, kind, tree, paths, estimateMs: this.#estimateMs(kind, paths) };
  }

  /** From the sizes of a sample of the files, as they are on disk. */
  #estimateMs(kind: FactKind, paths: string[]): number {
    const step = Math.ceil(paths.length / 200);
    let total = 0;
    for (let at = 0; at < paths.length; at += step) {
      const path = paths[at] ?? '';
      const speed = isKnowledge(kind) ? RECORD_BYTES_PER_MS : (formatOfFile(path)?.bytesPerMs ?? 1);
      const size = this.#sizeOf(path);
      if (size <= MAX_SOURCE_BYTES)
        total += size / (kind === 'detail' ? Math.min(speed, DETAIL_BYTES_PER_MS) : speed);
    }
    return total * step;
  }

  #sizeOf(path: string): number {
    try {
      return statSync(join(this.repository.top, path)).size;
    } catch {
      return 4000;
    }
  }
}
