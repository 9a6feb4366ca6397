import type { MessagePort } from 'node:worker_threads';
import { workerData } from 'node:worker_threads';
import { languageOf } from '../../code/languages.ts';
import type { Repository } from '../../git/repository.ts';
import { storedTree } from '../../git/tree.ts';
import { batches } from '../../platform/collections.ts';
import { expectMuchWork } from '../../platform/processes.ts';
import { type Derived, derive, type FactKind, limitOf } from './derive.ts';

/** Files that every thread may take from. The workers begin at the first, and the main thread at the last. */
export interface Order {
  id: number;
  repository: Repository;
  kind: FactKind;
  files: [path: string, entry: string][];
  /** Shared between the threads: 1 for each file that one of them has begun. */
  claimed: Uint8Array;
  hasDeadline: boolean;
}

export type Done = [order: number, at: number, fact: Derived][];

export interface Post {
  port: MessagePort;
  /** A syntax tree of a large file can take over 100 MB, so not every thread builds those. */
  takesHeavy: boolean;
}

const HEAVY_BYTES = 64 * 1024;
const FILES_PER_READ = 64;
const REPORT_EVERY_MS = 4;

/** Whether this thread is the first to ask for a file. */
export function claim({ claimed }: Order, at: number): boolean {
  return Atomics.exchange(claimed, at, 1) === 0;
}

export function isFree({ claimed }: Order, at: number): boolean {
  return Atomics.load(claimed, at) === 0;
}

/** Works through each order. Its first report is empty, and says that it has started. */
export function serve(): void {
  expectMuchWork();
  const post = workerData as Post;
  let queue = Promise.resolve();
  post.port.on('message', (order: Order) => {
    queue = queue.then(() => fill(order, post));
  });
  post.port.postMessage([]);
}

/** It reads a file by its id, whatever tree that is from. One that is neither on disk nor in git is left to the main thread. */
async function fill(order: Order, { port, takesHeavy }: Post): Promise<void> {
  const { id, kind, files } = order;
  const origin = { head: undefined, committed: false };
  const tree = storedTree({ ...order.repository, fetches: false }, new Map(files), origin);
  const places = new Map(files.map(([path], at) => [path, at]));
  const done: Done = [];
  let [reported, isWary] = [performance.now(), false];
  for (const batch of batches([...places], FILES_PER_READ)) {
    const free = batch.flatMap(([path, at]) => (isFree(order, at) ? path : []));
    for (const [path, bytes] of tree.read(free, limitOf(kind))) {
      const at = places.get(path) ?? 0;
      if ('unread' in bytes) continue;
      const isHeavy = bytes.length > HEAVY_BYTES && !languageOf(path)?.streamed;
      if ((isHeavy && !takesHeavy) || !claim(order, at)) continue;
      const fact: Derived = await derive({ kind, path, bytes, hasty: isWary && order.hasDeadline });
      isWary ||= fact.hasStalled === true;
      done.push([id, at, fact]);
      if (performance.now() - reported < REPORT_EVERY_MS) continue;
      port.postMessage(done.splice(0));
      reported = performance.now();
    }
  }
  port.postMessage(done);
}
