import { resolve } from 'node:path';
import type { Environment } from './git/repository.ts';
import { WorkProcess } from './library/process.ts';
import { OPERATION_NAMES } from './operations/catalogue.ts';
import { badInput } from './platform/errors.ts';
import { camelCase } from './platform/wording.ts';

export { ReconError } from './platform/errors.ts';

/** All open repositories share one process, in which calls on one worktree take turns. */
let shared: { worker: WorkProcess; handles: Set<number> } | undefined;
let opened = 0;

/**
 * The library: one method for each operation, named as its command in camel case. The published
 * types are generated from the operations' declarations by `.build/types.ts`.
 */
export async function open(folder = '.', options: { env?: Environment } = {}) {
  if (!shared || shared.worker.hasEnded) shared = { worker: new WorkProcess(), handles: new Set() };
  const { worker, handles } = shared;
  const handle = ++opened;
  const release = () => handles.delete(handle) && handles.size === 0 && worker.end();
  handles.add(handle);
  try {
    await worker.ask({
      is: 'open',
      handle,
      folder: resolve(folder),
      env: { ...(options.env ?? process.env) },
    });
  } catch (error) {
    release();
    throw error;
  }
  let closing: Promise<void> | undefined;
  const methods = OPERATION_NAMES.map((name) => [
    camelCase(name),
    async (input?: unknown, { signal }: { signal?: AbortSignal } = {}) => {
      if (closing) throw badInput('This repository was closed. Open it again.');
      return worker.ask({ is: 'call', handle, name, input }, signal);
    },
  ]);
  const finish = async () => {
    if (!worker.hasEnded) await worker.ask({ is: 'close', handle }).finally(release);
  };
  const close = () => {
    closing ??= finish();
    return closing;
  };
  return { ...Object.fromEntries(methods), close };
}
