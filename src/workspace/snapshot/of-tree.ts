import type { Tree } from '../../git/tree.ts';
import { whileSteady } from '../../git/work-tree.ts';
import { lazy } from '../../platform/collections.ts';
import type { Facts } from '../../snapshot/facts/facts.ts';
import { TreeView } from '../../snapshot/tree/tree-view.ts';
import { isCurrent, resetIndex } from '../../sqlite/index-file.ts';
import type { Numbering } from '../../sqlite/numbers.ts';
import { passingNumbers } from '../../sqlite/numbers.ts';
import { Db, IN_MEMORY } from '../../sqlite/sqlite.ts';
import type { Deferring } from '../../store/model/pending.ts';
import { storedConfig } from '../../store/queries/surroundings.ts';
import { applyTree } from '../../store/sync/apply.ts';
import { Snapshot } from './snapshot.ts';

export function indexInMemory(image: Buffer | undefined): Db {
  const db = new Db(IN_MEMORY, { image });
  db.write(() => {
    if (!image || !isCurrent(db)) resetIndex(db);
    db.run(`DELETE FROM metadata WHERE key = 'numbers'`);
  });
  return db;
}

/** Makes an index in memory fit a tree. Earlier snapshots on that index are void. */
export async function snapshotOn(
  db: Db,
  facts: Facts,
  tree: Tree,
  openNumbers: () => Numbering,
  defers: Deferring,
): Promise<Snapshot> {
  const write = async (change: () => Promise<unknown>) => {
    db.exec('BEGIN');
    try {
      await change();
      db.exec('COMMIT');
    } finally {
      db.rollBack();
    }
  };
  await write(() => applyTree(db, openNumbers, facts, tree, defers));
  const view = async () => new TreeView(facts, tree, storedConfig(db));
  return new Snapshot({
    db,
    repository: facts.repository,
    head: tree.head,
    openNumbers,
    view,
    write,
  });
}

/** Snapshots of any trees, each on an index in memory. The work tree's own index stays as it is. */
export class Snapshots {
  readonly #open: Db[] = [];

  constructor(
    readonly facts: Facts,
    private readonly openNumbers: () => Numbering = lazy(passingNumbers),
    /** An index to start from. */
    private seed?: Buffer,
  ) {}

  /** A tree after the first is applied as a change to the one before, so only what differs costs time. */
  async of(tree: Tree): Promise<Snapshot> {
    const image = this.#open.at(-1)?.raw.serialize() ?? this.seed;
    this.seed = undefined;
    const db = indexInMemory(image);
    this.#open.push(db);
    return snapshotOn(db, this.facts, tree, this.openNumbers, 'everything');
  }

  close(): void {
    for (const db of this.#open.splice(0)) db.close();
  }
}

/** Runs `work` with snapshots that last until it ends. */
export function withSnapshots<T>(
  facts: Facts,
  work: (snapshots: Snapshots) => Promise<T>,
): Promise<T> {
  return whileSteady(async () => {
    const snapshots = new Snapshots(facts);
    try {
      return await work(snapshots);
    } finally {
      snapshots.close();
    }
  });
}
