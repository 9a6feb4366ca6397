import { cancelled } from '../../platform/errors.ts';

/** Thrown when a sync would take longer than its caller allows. Nothing was changed. */
export class OverBudget extends Error {}

const PAUSE_EVERY_MS = 25;

/** How long an operation may go on, and who hears of its progress. */
export class Budget {
  #deadline = Number.POSITIVE_INFINITY;
  #lastPause = 0;
  /** The caller's way to end the operation early. */
  signal: AbortSignal | undefined;
  onProgress: (label: string, done: number, total: number) => void = () => {};
  /** Called when git begins a search that may take seconds, so that the caller can do other work meanwhile. */
  onLongWait: (() => void) | undefined;

  limitTo(milliseconds: number): void {
    this.#deadline = Date.now() + milliseconds;
  }

  get remainingMs(): number {
    return this.#deadline - Date.now();
  }

  /** Call before a piece of work, with a guess at how long it takes. */
  spend(milliseconds = 0): void {
    if (this.signal?.aborted) throw cancelled();
    if (milliseconds > this.remainingMs) throw new OverBudget();
  }

  /** Runs some work that may be left for later. Undefined if it was. */
  async within<T>(milliseconds: number, work: () => Promise<T>): Promise<T | undefined> {
    const outer = this.#deadline;
    this.#deadline = Math.min(outer, Date.now() + milliseconds);
    try {
      this.spend();
      return await work();
    } catch (error) {
      if (error instanceof OverBudget && this.#deadline < outer) return undefined;
      throw error;
    } finally {
      this.#deadline = outer;
    }
  }

  /** For one long step that cannot call `spend`. */
  interruptibly<T>(work: () => T): T {
    if (!Number.isFinite(this.#deadline)) return work();
    const timeout = Math.max(1, Math.ceil(this.remainingMs));
    try {
      return process.getBuiltinModule('node:vm').runInNewContext('work()', { work }, { timeout });
    } catch (error) {
      throw Object(error).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new OverBudget() : error;
    }
  }

  /** For long loops. A cancellation arrives as an event, so other code has to run now and then. */
  async pause(): Promise<void> {
    if (this.signal && Date.now() - this.#lastPause > PAUSE_EVERY_MS) {
      await new Promise(setImmediate);
      this.#lastPause = Date.now();
    }
    this.spend();
  }
}
