import { parentPort } from 'node:worker_threads';
import { derive, type Job } from './derive.ts';

/** Answers each batch of jobs with its facts as JSON, which crosses threads faster than objects. */
export function serve(): void {
  let queue = Promise.resolve();
  parentPort?.on('message', (jobs: Job[]) => {
    queue = queue.then(async () => {
      const facts: unknown[] = [];
      for (const job of jobs) facts.push(await derive(job));
      parentPort?.postMessage(JSON.stringify(facts));
    });
  });
}
