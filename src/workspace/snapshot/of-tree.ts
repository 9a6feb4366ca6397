import { OverBudget } from '../../analysis/facts/budget.ts';
import type { Facts } from '../../analysis/facts/facts.ts';
import { TreeView } from '../../analysis/tree/tree-view.ts';
import { copyOfIndex, isCurrent, resetIndex } from '../../db/index-file.ts';
import type { Numbering } from '../../db/numbers.ts';
import { passingNumbers } from '../../db/numbers.ts';
import type { Places } from '../../db/places.ts';
import { Db, IN_MEMORY } from '../../db/sqlite.ts';
import type { Tree } from '../../git/tree.ts';
import { TreeChanged } from '../../git/work-tree.ts';
import { lazy } from '../../platform/collections.ts';
import { ReconError } from '../../platform/errors.ts';
import { storedConfig } from '../../tables/queries/surroundings.ts';
import { applyTree } from '../../tables/sync/apply.ts';
import { Snapshot } from './snapshot.ts';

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
    const { facts } = this;
    const image = this.#open.at(-1)?.raw.serialize() ?? this.seed;
    this.seed = undefined;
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
      if (!image || !isCurrent(db)) resetIndex(db);
      db.run(`DELETE FROM metadata WHERE key = 'numbers'`);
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

/**
 * Runs `work` with snapshots that last until it ends. With `places`, the first starts as a copy of the work
 * tree's index. It starts over when a file changes while it is being read, or if that copy is damaged.
 */
export async function withSnapshots<T>(
  facts: Facts,
  work: (snapshots: Snapshots) => Promise<T>,
  places?: Places,
  attempts = 5,
): Promise<T> {
  const seed = places && copyOfIndex(places);
  const snapshots = new Snapshots(facts, undefined, seed);
  try {
    return await work(snapshots);
  } catch (error) {
    const mayBeDamage =
      seed !== undefined && !(error instanceof ReconError || error instanceof OverBudget);
    if (!(error instanceof TreeChanged || mayBeDamage) || attempts === 1) throw error;
  } finally {
    snapshots.close();
  }
  return withSnapshots(facts, work, undefined, attempts - 1);
}
