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

  /** For long loops. A cancellation arrives as an event, so other code has to run now and then. */
  async pause(): Promise<void> {
    if (this.signal && Date.now() - this.#lastPause > PAUSE_EVERY_MS) {
      await new Promise(setImmediate);
      this.#lastPause = Date.now();
    }
    this.spend();
  }
}
