/** The latest turn of each repository in this process. */
const latest = new Map<string, Promise<unknown>>();

/**
 * Runs `work` after all that was queued before it under the same key. A workspace has one connection,
 * so two turns of one process must never be in a transaction at once.
 */
export function inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
  const result = (latest.get(key) ?? Promise.resolve()).then(work);
  const ended = result
    .catch(() => {})
    .then(() => {
      if (latest.get(key) === ended) latest.delete(key);
    });
  latest.set(key, ended);
  return result;
}
