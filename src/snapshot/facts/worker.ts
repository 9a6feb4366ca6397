import { parentPort } from 'node:worker_threads';
import type { Derived } from './derive.ts';
import { derive, type Job } from './derive.ts';

export interface Batch {
  jobs: Job[];
  /** Shared between the threads: 1 for each job that one of them has begun. */
  claimed: Uint8Array;
}

/** Whether this thread is the first to ask for a job. */
export function claim({ claimed }: Batch, at: number): boolean {
  return Atomics.exchange(claimed, at, 1) === 0;
}

/** Answers each batch of jobs with their facts. */
export function serve(): void {
  let queue = Promise.resolve();
  parentPort?.on('message', (batch: Batch) => {
    queue = queue.then(async () => {
      const facts: (Derived | null)[] = [];
      for (const [at, job] of batch.jobs.entries())
        facts.push(claim(batch, at) ? await derive(job) : null);
      parentPort?.postMessage(facts);
    });
  });
}
