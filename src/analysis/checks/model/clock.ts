import { lazy } from '../../../platform/collections.ts';
import type { TreeView } from '../../tree/tree-view.ts';

/** The checks of a tree have used up their time. */
export class OutOfTime extends Error {}

const BASE_MS = 2000;
const MS_PER_FILE = 0.5;
const [PATIENT_BASE_MS, PATIENT_MS_PER_FILE] = [3500, 15];
/** A branch cannot buy time on a small tree by adding files. */
const FILES_IN_BASE = 2000;
/** Asking for the processor time costs more than searching a small file. */
const LOOK_EVERY_MS = 5;
const LEAST_SHARE_MS = 20;

/** `patient` is for a command that was asked for a verdict: its checks get far longer, and then fail. */
export type Pace = 'hurried' | 'patient';

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const guarded = lazy(() => {
  const vm = process.getBuiltinModule('node:vm');
  return { script: new vm.Script('work()'), context: vm.createContext() };
});

/**
 * The time that the searching checks of one tree share. Each check is linear, but a branch can
 * bring thousands of them. Processor time is counted, so that a busy machine changes no result.
 */
export class CheckClock {
  readonly isPatient: boolean;
  readonly limitMs: number;
  #usedMs = 0;
  #allowedMs = 0;
  #since = 0;
  #lastLook = 0;
  readonly #parsed = new Set<string>();

  constructor(
    private readonly view: TreeView,
    pace: Pace,
  ) {
    this.isPatient = pace === 'patient';
    const { size } = view.tree.files;
    this.limitMs = this.isPatient
      ? PATIENT_BASE_MS + Math.max(0, size - FILES_IN_BASE) * PATIENT_MS_PER_FILE
      : BASE_MS + size * MS_PER_FILE;
  }

  /** Begins a check, which may use this share of the time that is left. */
  allow(share: number): void {
    const left = this.limitMs - this.#usedMs;
    this.#allowedMs = this.#usedMs + Math.min(left, Math.max(left * share, LEAST_SHARE_MS));
  }

  /** Charges the time of `work`, which calls `tick` as it goes. */
  async run<T>(work: () => T | Promise<T>): Promise<T> {
    if (this.#usedMs >= this.#allowedMs) throw new OutOfTime();
    await this.view.facts.budget.pause();
    this.#since = processorMs();
    try {
      return await work();
    } finally {
      this.#usedMs += processorMs() - this.#since;
    }
  }

  /** Where a verdict is due, the first parse of each file is free: the tree bounds that work, whatever the checks. */
  async parsing<T>(path: string, work: () => Promise<T>): Promise<T> {
    const end = this.excusing(path);
    const parsed = await work();
    end();
    return parsed;
  }

  /** The same, for a parse that lasts until the function that this returns is called. */
  excusing(path: string): () => void {
    if (!this.isPatient || this.#parsed.has(path)) return () => {};
    this.#parsed.add(path);
    const start = processorMs();
    return () => {
      this.#since += processorMs() - start;
    };
  }

  /** Reading the tree's files once is bounded by the tree, so it is not charged. It needs time to be left, though. */
  async reading(work: () => void): Promise<void> {
    await this.run(() => {});
    work();
  }

  tick(): void {
    this.view.facts.budget.spend();
    const now = Date.now();
    if (Math.abs(now - this.#lastLook) < LOOK_EVERY_MS) return;
    this.#lastLook = now;
    if (this.#remainingMs <= 0) throw new OutOfTime();
  }

  /** For one step that may take long and cannot tick. */
  interruptibly<T>(work: () => T): T {
    const { script, context } = guarded();
    const { budget } = this.view.facts;
    context.work = work;
    const timeout = Math.max(1, Math.ceil(Math.min(this.#remainingMs, budget.remainingMs)));
    try {
      return script.runInContext(context, { timeout });
    } catch (error) {
      if (Object(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      budget.spend(10);
      throw new OutOfTime();
    }
  }

  get #remainingMs(): number {
    return this.#allowedMs - this.#usedMs - (processorMs() - this.#since);
  }
}
