import type { Facts } from '../../analysis/facts/facts.ts';
import { TreeView } from '../../analysis/tree/tree-view.ts';
import { resetIndex } from '../../db/index-file.ts';
import type { Numbering } from '../../db/numbers.ts';
import { passingNumbers } from '../../db/numbers.ts';
import { Db, IN_MEMORY } from '../../db/sqlite.ts';
import type { Tree } from '../../git/tree.ts';
import { TreeChanged } from '../../git/work-tree.ts';
import { lazy } from '../../platform/collections.ts';
import { storedConfig } from '../../tables/queries/surroundings.ts';
import { applyTree } from '../../tables/sync/apply.ts';
import { Snapshot } from './snapshot.ts';

/** Snapshots of any trees, each on an index in memory. The work tree's own index stays as it is. */
export class Snapshots {
  readonly #open: Db[] = [];

  constructor(
    readonly facts: Facts,
    private readonly openNumbers: () => Numbering = lazy(passingNumbers),
  ) {}

  /** A tree after the first is applied as a change to the one before, so only what differs costs time. */
  async of(tree: Tree): Promise<Snapshot> {
    const { facts } = this;
    const image = this.#open.at(-1)?.raw.serialize();
    const db = new Db(IN_MEMORY, { image });
    this.#open.push(db);
    const write = async (change: () => Promise<unknown>) => {
      db.exec('BEGIN');
      try {
        await change();
        db.exec('COMMIT');
      } finally {
        db.rollBack();
      }
    };
    const { openNumbers } = this;
    await write(() => {
      if (!image) resetIndex(db);
      return applyTree(db, openNumbers, facts, tree, 'everything');
    });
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

  close(): void {
    for (const db of this.#open.splice(0)) db.close();
  }
}

/** Runs `work` with snapshots that last until it ends. It starts over when a file changes while it is being read. */
export async function withSnapshots<T>(
  facts: Facts,
  work: (snapshots: Snapshots) => Promise<T>,
  attempts = 5,
): Promise<T> {
  const snapshots = new Snapshots(facts);
  try {
    return await work(snapshots);
  } catch (error) {
    if (!(error instanceof TreeChanged) || attempts === 1) throw error;
  } finally {
    snapshots.close();
  }
  return withSnapshots(facts, work, attempts - 1);
}
