import { statSync } from 'node:fs';
import { join } from 'node:path';
import { dialectOf, formatOfFile } from '../../code/languages.ts';
import { type Detail, emptyDetail } from '../../code/model/detail.ts';
import { type Head, type Outline, skippedOutline } from '../../code/model/outline.ts';
import type { NoContent } from '../../git/blobs.ts';
import type { Repository } from '../../git/repository.ts';
import { isBlob, type Tree } from '../../git/tree.ts';
import { describeSize, MAX_RECORD_BYTES, MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { extensionOf } from '../../platform/paths.ts';
import { expectMuchWork } from '../../platform/processes.ts';
import type { Document, Unloaded } from '../../records/documents/read.ts';
import type { LoadedRecord, Parsed } from '../../records/record.ts';
import { locateRecord } from '../../records/record-paths.ts';
import type { RefState } from '../../records/refs.ts';
import type { FactCache } from '../../sqlite/fact-cache.ts';
import type { Budget } from './budget.ts';
import type { Derived } from './derive.ts';
import { derive, type FactKind, type Job } from './derive.ts';

interface FactOf {
  outline: Outline;
  detail: Detail;
  record: Parsed;
  document: Document | Unloaded;
}

const RECORD_BYTES_PER_MS = 700;
const DETAIL_BYTES_PER_MS = 1200;
const PARALLEL_FROM_MS = 300;
const QUICK_FILES = 120;
const QUICK_MS = 25;

const isKnowledge = (kind: FactKind) => kind === 'record' || kind === 'document';
const limitOf = (kind: FactKind) => (isKnowledge(kind) ? MAX_RECORD_BYTES : MAX_SOURCE_BYTES);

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

  /** Hands over one fact at a time, in any order, so that memory stays flat. Without `take`, it only fills the cache. */
  async each<Kind extends FactKind>(
    kind: Kind,
    tree: Tree,
    paths: string[],
    take?: (path: string, fact: FactOf[Kind]) => void,
  ): Promise<void> {
    if (paths.length > QUICK_FILES) expectMuchWork();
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
    const keyOf = (path: string) => factKey(kind, path, tree.files.get(path) ?? '');
    const unknown = paths.filter((path) => {
      const known =
        isBlob(tree.files.get(path) ?? ':') &&
        (take ? this.cache.get(keyOf(path)) : this.cache.has(keyOf(path)));
      if (known) give(path, known);
      return !known;
    });
    if (unknown.length === 0) return;

    const estimate = this.#estimateMs(kind, unknown);
    this.budget.spend(estimate);
    if (estimate > 2 * QUICK_MS) expectMuchWork();
    const contents = tree.read(unknown, limitOf(kind));
    const isHasty = () => this.#isWary && Number.isFinite(this.budget.remainingMs);
    const jobs = (function* (): Generator<Job> {
      for (const [path, bytes] of contents) {
        if ('unread' in bytes) give(path, factOfUnread(kind, bytes));
        else yield { kind, path, bytes, hasty: isHasty() };
      }
    })();
    const deliver = ({ path }: Job, derived: Derived) => {
      this.#isWary ||= derived.hasStalled === true;
      if (!derived.isLate) this.keep(kind, path, tree, derived);
      give(path, take && JSON.parse(derived.text));
    };
    if (estimate >= PARALLEL_FROM_MS && unknown.length > 1) {
      await (await import('./pool.ts')).deriveInParallel(jobs, estimate, deliver);
    } else {
      for (const job of jobs) {
        deliver(job, await derive(job));
        await this.budget.pause();
      }
    }
  }

  keep(kind: FactKind, path: string, tree: Tree, { text, surface }: Derived): void {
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
    const unknown = paths.filter(
      (path) =>
        tree.files.has(path) &&
        !this.cache.has(factKey('outline', path, tree.files.get(path) ?? '')),
    );
    return this.#estimateMs('outline', unknown) <= QUICK_MS;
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
