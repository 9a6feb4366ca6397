import type { Mark } from '../operations/editor/marks.ts';
import { marksOf } from '../operations/editor/marks.ts';
import type { Session } from '../operations/session.ts';
import { explain } from '../platform/errors.ts';
import { NO_REASON_YET } from '../records/evidence.ts';
import { BufferedTree } from '../workspace/buffered-tree.ts';
import type { Snapshot } from '../workspace/snapshot/snapshot.ts';

/** A pause in typing, after which the slower findings are brought up to date. */
const SETTLE_MS = 250;
/** Not every editor watches files. The disk is looked at this often, or less where that is slow. */
const LOOK_EVERY_MS = 1500;
const IDLE_FOR_EACH_LOOK = 25;

export interface Listener {
  /** All the marks of the repository, with the version of each open file that they are for. */
  marks(project: Project, marks: Mark[], versions: Map<string, number>, isSettled: boolean): void;
  fault(project: Project, message: string): void;
}

/** One repository that the editor has open, and the upkeep of its marks. */
export class Project {
  readonly #tree: BufferedTree;
  readonly #versions = new Map<string, number>();
  #slowMarks: Mark[] = [];
  #changes = 0;
  #isChecking = false;
  #isClosed = false;
  #settling: NodeJS.Timeout | undefined;
  #looking: NodeJS.Timeout | undefined;

  constructor(
    readonly top: string,
    private readonly session: Session,
    private readonly listener: Listener,
  ) {
    this.#tree = new BufferedTree(session.workspace);
    void this.look();
  }

  ask<T>(query: (snapshot: Snapshot) => T | Promise<T>): Promise<T> {
    return this.session.inTurn(() => this.#tree.ask(query));
  }

  /** Returns the path of the record that now waits for a reason. */
  async allow(place: string, record: string): Promise<string> {
    const { result } = await this.session.perform(
      'rule allow',
      { place, record, reason: NO_REASON_YET },
      { spell: String },
    );
    return (result as { path: string }).path;
  }

  /** Without a document, the file was closed. */
  setBuffer(path: string, document?: { getText(): string; version: number }): void {
    this.#tree.setText(path, document?.getText().replace(/\r(?!\n)/g, '\n'));
    if (document) this.#versions.set(path, document.version);
    else this.#versions.delete(path);
    void this.#check();
  }

  /** Looks for changes on disk, now and from then on. */
  async look(): Promise<void> {
    let took = 0;
    const hasChanged = await this.#reporting(() =>
      this.session.inTurn(async () => {
        const started = Date.now();
        return this.#tree.refresh().finally(() => {
          took = Date.now() - started;
        });
      }),
    );
    clearTimeout(this.#looking);
    if (this.#isClosed) return;
    this.#looking = setTimeout(
      () => this.look(),
      Math.max(LOOK_EVERY_MS, took * IDLE_FOR_EACH_LOOK),
    );
    if (hasChanged) await this.#check();
  }

  /** Keys that come during a check are taken together in the next one. */
  async #check(): Promise<void> {
    this.#changes++;
    clearTimeout(this.#settling);
    if (this.#isChecking || this.#isClosed) return;
    this.#isChecking = true;
    for (let checked = 0; checked !== this.#changes; ) {
      await new Promise(setImmediate);
      checked = this.#changes;
      await this.#publish(false);
    }
    this.#isChecking = false;
    if (!this.#isClosed) this.#settling = setTimeout(() => this.#publish(true), SETTLE_MS);
  }

  #publish(isSettled: boolean): Promise<unknown> {
    const [changes, versions] = [this.#changes, new Map(this.#versions)];
    const open = [...versions.keys()];
    return this.#reporting(async () => {
      const marks = await this.ask(async (snapshot) => {
        if (isSettled) this.#slowMarks = await marksOf(snapshot, 'rest', open);
        return [...(await marksOf(snapshot, 'quick', open)), ...this.#slowMarks];
      });
      if (!this.#isClosed && (!isSettled || changes === this.#changes))
        this.listener.marks(this, marks, versions, isSettled);
    });
  }

  async #reporting<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return this.#isClosed ? undefined : await work();
    } catch (error) {
      this.listener.fault(this, explain(error).message);
      return undefined;
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#settling);
    clearTimeout(this.#looking);
    await this.session.close();
    this.#tree.close();
  }
}
