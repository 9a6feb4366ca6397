/** Thrown when a sync would take longer than its caller allows. Nothing was changed. */
export class OverBudget extends Error {}

/** How long a sync may take, and who hears of its progress. */
export class Budget {
  #deadline = Number.POSITIVE_INFINITY;
  onProgress: (label: string, done: number, total: number) => void = () => {};

  limitTo(milliseconds: number): void {
    this.#deadline = Date.now() + milliseconds;
  }

  get isLimited(): boolean {
    return Number.isFinite(this.#deadline);
  }

  get remainingMs(): number {
    return this.#deadline - Date.now();
  }

  /** Call before a piece of work, with a guess at how long it takes. */
  spend(milliseconds = 0): void {
    if (milliseconds > this.remainingMs) throw new OverBudget();
  }
}
