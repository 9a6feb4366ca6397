import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { packagePath } from '../../platform/installation.ts';

export function wasmNamed(name: string): Buffer<ArrayBuffer> {
  return readFileSync(packagePath('dist', 'wasm', `${name}.wasm`));
}

const FLAGS = ['wasm-dynamic-tiering', 'wasm-tier-up', 'wasm-lazy-compilation'];
const LOCK = 'recon: V8 flags';
const MOST_WAIT_MS = 2000;

/** V8's flags belong to the whole process. Workers that start after this call share the lock. */
export function lockOfFlags(): Int32Array {
  if (!getEnvironmentData(LOCK)) setEnvironmentData(LOCK, new Int32Array(new SharedArrayBuffer(4)));
  return getEnvironmentData(LOCK) as Int32Array;
}

/**
 * A grammar's lexer is one huge function. V8's optimiser can spend seconds and gigabytes on it and
 * gains nothing, and the process cannot end meanwhile. So a grammar gets the baseline compiler only.
 */
export function compileUnoptimised(bytes: Buffer<ArrayBuffer>): WebAssembly.Module {
  const lock = lockOfFlags();
  while (Atomics.exchange(lock, 0, 1) === 1) {
    if (Atomics.wait(lock, 0, 1, MOST_WAIT_MS) === 'timed-out') break;
  }
  try {
    for (const flag of FLAGS) setFlagsFromString(`--no-${flag}`);
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of FLAGS) setFlagsFromString(`--${flag}`);
    Atomics.store(lock, 0, 0);
    Atomics.notify(lock, 0);
  }
}
