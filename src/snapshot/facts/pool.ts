/** Worker threads that derive facts beside the main one. They read the files themselves, so they go on while it is busy. */
import { availableParallelism } from 'node:os';
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from 'node:worker_threads';
import { dialectOf, formatOfFile } from '../../code/languages.ts';
import { lockOfFlags } from '../../code/model/wasm.ts';
import type { Repository } from '../../git/repository.ts';
import type { Content, Tree } from '../../git/tree.ts';
import { batches, groupBy } from '../../platform/collections.ts';
import { CLI_PATH } from '../../platform/installation.ts';
import { expectMuchWork } from '../../platform/processes.ts';
import type { Budget } from './budget.ts';
import { type Derived, type FactKind, limitOf } from './derive.ts';
import { claim, type Done, isFree, type Order, type Post } from './worker.ts';

const MOST_WORKERS = 5;
/** Less work than this does not pay for one more thread's start. */
const MS_PER_WORKER = 300;
const IDLE_MS = 3000;
/** After this much work, a thread's memory is worth more than its next start. */
const LONG_MS = 2000;

export interface Work {
  repository: Repository;
  budget: Budget;
  kind: FactKind;
  tree: Tree;
  paths: string[];
  estimateMs: number;
}

/** For a caller that needs the facts one by one, and cannot wait for any. */
export interface Begun {
  /** Delivers what the workers have finished. */
  collect(): void;
  /** The file for this thread to derive: this one or, while a worker is at it, the next that nobody has begun. */
  claimFrom(path: string): string;
}

interface Task {
  path: string;
  order: Order;
  at: number;
  fact?: Derived;
  /** Where it goes once it is done, if someone waits for it. */
  inbox?: Task[];
}

/** It ends when it has been idle for a while, and never keeps the process alive. */
export class Pool {
  hasEnded = false;
  readonly #workers: { thread: Worker; port: MessagePort }[] = [];
  /** By order, until they are done. */
  readonly #tasks: (Task | undefined)[][] = [];
  /** Those that nobody has asked for yet, by kind, path and entry. */
  readonly #ahead = new Map<string, Task>();
  readonly #idle = setTimeout(() => this.#users === 0 && this.#end(), IDLE_MS).unref();
  #users = 0;

  /** Starts on files that will be asked for later, through `share` or through the result. */
  begin(work: Work, deliver: (path: string, fact: Derived) => void): Begun {
    const inbox: Task[] = [];
    const tasks = this.#order(work, work.paths).map((task) => Object.assign(task, { inbox }));
    for (const task of tasks) this.#ahead.set(keyOf(work, task.path), task);
    this.#idle.refresh();
    return {
      collect: () => {
        this.#receive();
        for (const task of inbox.splice(0)) {
          if (!task.fact || task.inbox !== inbox) continue;
          this.#ahead.delete(keyOf(work, task.path));
          deliver(task.path, task.fact);
          task.fact = undefined;
        }
        this.#rest(work);
      },
      claimFrom: (path) => {
        let at = this.#ahead.get(keyOf(work, path))?.at ?? tasks.length;
        let task = tasks[at];
        while (task && !claim(task.order, at)) task = tasks[++at];
        if (task) this.#ahead.delete(keyOf(work, task.path));
        return task?.path ?? path;
      },
    };
  }

  /** Derives the files on every thread. This one does its own through `doHere`, and hands those of the others to `deliver`. */
  async share(
    work: Work,
    doHere: (path: string, content: Content) => Promise<void>,
    deliver: (path: string, fact: Derived) => void,
  ): Promise<void> {
    const open = new Map(this.#tasksOf(work).map((task) => [task.path, task]));
    const inbox = [...open.values()].filter(({ fact }) => fact);
    for (const task of open.values()) task.inbox = inbox;
    const collect = () => {
      this.#receive();
      for (const { path, fact } of inbox.splice(0))
        if (fact && open.delete(path)) deliver(path, fact);
    };
    const takeOver = async (tasks: Task[], isOurs: (task: Task) => boolean) => {
      const paths = tasks.map(({ path }) => path);
      for (const [path, content] of work.tree.read(paths, limitOf(work.kind))) {
        const task = open.get(path);
        if (task && isOurs(task) && open.delete(path)) await doHere(path, content);
        collect();
      }
    };
    this.#users++;
    try {
      for (const batch of batches([...open.values()].reverse(), work.tree.isStored ? 500 : 16))
        await takeOver(
          batch.filter(({ order, at }) => isFree(order, at)),
          ({ order, at }) => claim(order, at),
        );
      for (collect(); open.size > 0 && !this.hasEnded; collect()) {
        work.budget.spend();
        await new Promise((wake) => setTimeout(wake, 1));
      }
      // A worker has died with these in its hands.
      await takeOver([...open.values()], () => true);
    } finally {
      for (const { order, at } of open.values()) claim(order, at);
      this.#users--;
      this.#rest(work);
    }
  }

  #tasksOf(work: Work): Task[] {
    const begun = groupBy(work.paths, (path) => this.#ahead.has(keyOf(work, path)));
    const earlier = inOrder(begun.get(true) ?? []).flatMap((path) => {
      const task = this.#ahead.get(keyOf(work, path));
      this.#ahead.delete(keyOf(work, path));
      return task ?? [];
    });
    return [...earlier, ...this.#order(work, begun.get(false) ?? [])];
  }

  #order({ repository, budget, kind, tree, estimateMs }: Work, paths: string[]): Task[] {
    this.#hire(1 + Math.floor(estimateMs / MS_PER_WORKER));
    const order: Order = {
      id: this.#tasks.length,
      repository,
      kind,
      files: inOrder(paths).map((path) => [path, tree.files.get(path) ?? '']),
      claimed: new Uint8Array(new SharedArrayBuffer(paths.length)),
      hasDeadline: Number.isFinite(budget.remainingMs),
    };
    const tasks = order.files.map(([path], at) => ({ path, order, at }));
    this.#tasks.push([...tasks]);
    for (const { port } of this.#workers) port.postMessage(order);
    return tasks;
  }

  #hire(wanted: number): void {
    lockOfFlags();
    if (availableParallelism() === 1) expectMuchWork();
    while (this.#workers.length < Math.min(wanted, MOST_WORKERS, availableParallelism() - 1)) {
      const { port1, port2: port } = new MessageChannel();
      const workerData: Post = { port, takesHeavy: this.#workers.length === 0 };
      const thread = new Worker(CLI_PATH, { argv: ['--worker'], workerData, transferList: [port] });
      // Whatever went wrong there, this thread meets it again when it does the rest.
      for (const event of ['error', 'exit']) thread.on(event, () => this.#end());
      thread.unref();
      this.#workers.push({ thread, port: port1 });
    }
  }

  #receive(): void {
    for (const { port } of this.#workers)
      for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port)) {
        // A thread starts twice as fast under the usual flags, so they change only now.
        expectMuchWork();
        for (const [order, at, fact] of got.message as Done) {
          const tasks = this.#tasks[order] ?? [];
          const task = tasks[at];
          tasks[at] = undefined;
          task?.inbox?.push(task);
          if (task) task.fact = fact;
        }
      }
  }

  #rest({ estimateMs }: Work): void {
    this.#idle.refresh();
    if (this.#users + this.#ahead.size === 0 && estimateMs > LONG_MS) this.#end();
  }

  #end(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    for (const { thread } of this.#workers) void thread.terminate();
  }
}

const keyOf = ({ kind, tree }: Work, path: string) => `${kind} ${path} ${tree.files.get(path)}`;

/** The slowest readers come first, and each one's files together, so that few readers have to warm up on two threads. */
function inOrder(paths: string[]): string[] {
  const speedOf = ([path = '']: string[]) => formatOfFile(path)?.bytesPerMs ?? 0;
  return [...groupBy(paths, dialectOf).values()].sort((a, b) => speedOf(a) - speedOf(b)).flat();
}
