import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { languageOf } from '../../code/languages.ts';
import { lockOfFlags } from '../../code/model/wasm.ts';
import { CLI_PATH } from '../../platform/installation.ts';
import type { Derived } from './derive.ts';
import { derive, type Job } from './derive.ts';
import { type Batch, claim } from './worker.ts';

const MOST_WORKERS = 5;
/** Less work than this per thread does not pay for the thread's start. */
const MS_PER_WORKER = 150;
const WARM_AFTER_MS = 900;
const BATCH_BYTES = 48 * 1024;
const QUEUE_LENGTH = 3;
/** A syntax tree of a larger file can take over 100 MB, so many threads do not build those at once. */
const HEAVY_BYTES = 64 * 1024;

/** While code is still warming up, V8's compilers keep a second core busy by themselves. */
function spareCores(estimateMs: number): number {
  return availableParallelism() - (estimateMs < WARM_AFTER_MS ? 2 : 1);
}

function isHeavy({ path, bytes }: Job): boolean {
  return bytes.length > HEAVY_BYTES && !languageOf(path)?.streamed;
}

/** Derives facts on this thread and on workers at once. They arrive in any order. */
export async function deriveInParallel(
  jobs: Iterator<Job>,
  estimateMs: number,
  deliver: (job: Job, fact: Derived) => void,
): Promise<void> {
  const count = Math.min(
    MOST_WORKERS,
    spareCores(estimateMs),
    Math.floor(estimateMs / MS_PER_WORKER),
  );
  if (count < 1) {
    for (let next = jobs.next(); !next.done; next = jobs.next()) {
      deliver(next.value, await derive(next.value));
      await setImmediate();
    }
    return;
  }
  lockOfFlags();
  const finished: [Job[], Derived[]][] = [];
  /** Jobs that were sent to a worker, and then done here. */
  const takenBack = new Set<Job>();
  /** Batches that only this thread will do: heavy files, and those of a worker that died. */
  const reserved: Job[][] = [];
  const lanes = Array.from({ length: count }, () => {
    const lane = {
      worker: new Worker(CLI_PATH, { argv: ['--worker'] }),
      queue: [] as Batch[],
      dead: false,
    };
    lane.worker.on('message', (facts: Derived[]) =>
      finished.push([lane.queue.shift()?.jobs ?? [], facts]),
    );
    lane.worker.on('error', () => {
      lane.dead = true;
      for (const { jobs } of lane.queue.splice(0))
        reserved.push(jobs.filter((job) => !takenBack.has(job)));
    });
    return lane;
  });

  const nextBatch = (): Job[] => {
    const batch: Job[] = [];
    for (let bytes = 0; bytes < BATCH_BYTES; ) {
      const next = jobs.next();
      if (next.done) break;
      if (count > 1 && isHeavy(next.value)) {
        reserved.push([next.value]);
        break;
      }
      // A copy, since a small Buffer shares its memory and all of that would be sent.
      batch.push({ ...next.value, bytes: new Uint8Array(next.value.bytes) });
      bytes += next.value.bytes.length + 1000;
    }
    return batch;
  };

  /** At the end, this thread takes back the last job that no worker has begun, rather than wait. */
  const takeBack = (): Job[] => {
    for (const batch of lanes.flatMap(({ queue }) => queue).reverse()) {
      const job = batch.jobs.findLast((_, at) => claim(batch, at));
      if (job) {
        takenBack.add(job);
        return [job];
      }
    }
    return [];
  };

  try {
    for (;;) {
      for (const lane of lanes) {
        while (!lane.dead && lane.queue.length < QUEUE_LENGTH && reserved.length < count) {
          const jobs = nextBatch();
          if (jobs.length === 0) break;
          const batch = { jobs, claimed: new Uint8Array(new SharedArrayBuffer(jobs.length)) };
          lane.queue.push(batch);
          lane.worker.postMessage(batch);
        }
      }
      const next = reserved.pop() ?? nextBatch();
      const own = next.length > 0 ? next : takeBack();
      for (const job of own) deliver(job, await derive(job));
      for (const [batch, facts] of finished.splice(0)) {
        for (const [index, job] of batch.entries())
          if (!takenBack.has(job)) deliver(job, facts[index] as Derived);
      }
      if (own.length > 0 || reserved.length > 0) {
        await setImmediate();
      } else if (lanes.some(({ queue }) => queue.length > 0)) {
        await new Promise((wake) => setTimeout(wake, 1));
      } else {
        return;
      }
    }
  } finally {
    for (const { worker } of lanes) void worker.terminate();
  }
}
