import { ignoredAmong } from '../git/ignore.ts';
import type { Tree } from '../git/tree.ts';
import { changesBetween, readOne, withFiles } from '../git/tree.ts';
import { TreeChanged } from '../git/work-tree.ts';
import { lazy, remember } from '../platform/collections.ts';
import { decode } from '../platform/encoding.ts';
import { ReconError } from '../platform/errors.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { copyOfIndex } from '../sqlite/index-file.ts';
import { passingNumbers } from '../sqlite/numbers.ts';
import type { Db } from '../sqlite/sqlite.ts';
import { indexInMemory, snapshotOn } from './snapshot/of-tree.ts';
import type { Snapshot } from './snapshot/snapshot.ts';
import type { Workspace } from './workspace.ts';

const MOST_ATTEMPTS = 4;

/**
 * The work tree with an editor's unsaved texts over it. It has one index in memory, which starts as a
 * copy of the one on disk and follows each change. So it takes no lock that a hook could wait for.
 */
export class BufferedTree {
  readonly #texts = new Map<string, string>();
  readonly #numbers = lazy(passingNumbers);
  #db: Db | undefined;
  #saved: Tree | undefined;
  /** What each file with a buffer holds on disk. Null for one that git ignores. */
  readonly #onDisk = new Map<string, string | null>();
  #snapshot: Snapshot | undefined;

  constructor(readonly workspace: Workspace) {}

  /** Without a text, the file on disk counts again. */
  setText(path: string, text: string | undefined): void {
    if (text === undefined) this.#texts.delete(path);
    else this.#texts.set(path, text);
    this.#snapshot = undefined;
  }

  /** Looks at the disk again, and says whether anything has changed there. */
  async refresh(): Promise<boolean> {
    const [old, now] = [this.#saved, await this.workspace.currentTree()];
    if (old && old.head === now.head && changesBetween(old.files, now.files).length === 0)
      return false;
    this.#saved = now;
    this.#onDisk.clear();
    this.#snapshot = undefined;
    return true;
  }

  /** Calls must not overlap. */
  async ask<T>(query: (snapshot: Snapshot) => T | Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await query(this.#snapshot ?? (await this.#take(attempt === 1)));
      } catch (error) {
        if (error instanceof ReconError || attempt === MOST_ATTEMPTS) throw error;
        // The copy that it started from may have been damaged.
        if (!(error instanceof TreeChanged)) this.close();
        [this.#saved, this.#snapshot] = [undefined, undefined];
      }
    }
  }

  async #take(mayCopy: boolean): Promise<Snapshot> {
    const { workspace } = this;
    if (!this.#saved) await this.refresh();
    const saved = this.#saved as Tree;
    const facts = await workspace.facts();
    const texts = new Map(this.#texts);
    const unsaved = [...texts].filter(([path, text]) => {
      const onDisk = remember(this.#onDisk, path, () => this.#read(saved, path));
      return onDisk !== null && onDisk !== text;
    });
    if (!this.#db) {
      this.#db = indexInMemory(mayCopy ? copyOfIndex(workspace.places) : undefined);
      workspace.cache.keepInMemory(false);
      await snapshotOn(this.#db, facts, saved, this.#numbers, 'everything');
    }
    workspace.cache.keepInMemory(unsaved.length > 0);
    const tree =
      unsaved.length > 0
        ? withFiles(saved, new Map(unsaved.map(([path, text]) => [path, Buffer.from(text)])))
        : saved;
    const snapshot = await snapshotOn(this.#db, facts, tree, this.#numbers, 'much');
    // A key may have been pressed meanwhile.
    if (
      texts.size === this.#texts.size &&
      [...texts].every(([path, text]) => this.#texts.get(path) === text)
    )
      this.#snapshot = snapshot;
    return snapshot;
  }

  #read(saved: Tree, path: string): string | null {
    if (!saved.files.has(path))
      return ignoredAmong(this.workspace.repository, [path]).length > 0 ? null : '';
    const content = readOne(saved, path, MAX_SOURCE_BYTES);
    return 'unread' in content ? null : decode(content);
  }

  close(): void {
    this.#db?.close();
    [this.#db, this.#snapshot] = [undefined, undefined];
  }
}
