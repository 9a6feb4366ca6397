// Runs the built CLI on a thread of the test's own process, which spares each call Node's start-up.
// The test's thread waits for the answer, so a call reads like one of `spawnSync`.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import {
  isMainThread,
  MessageChannel,
  receiveMessageOnPort,
  Worker,
  workerData,
} from 'node:worker_threads';

const PROJECT = join(import.meta.dirname, '..', '..');
const TIME_LIMIT_MS = 120_000;

let thread;

function startThread() {
  const { port1, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const options = { workerData: { port: port2, answered }, transferList: [port2], execArgv: [] };
  new Worker(import.meta.filename, options).unref();
  return { port: port1, answered };
}

export function runInProcess(args, cwd, env, input = '') {
  thread ??= startThread();
  const { port, answered } = thread;
  Atomics.store(answered, 0, 0);
  port.postMessage({ args, cwd, env, input });
  if (Atomics.wait(answered, 0, 0, TIME_LIMIT_MS) === 'timed-out')
    throw new Error(`recon ${args.join(' ')} did not end`);
  const { status, stdout, stderr } = receiveMessageOnPort(port).message;
  return { status, stdout, stderr, all: stdout + stderr };
}

if (!isMainThread) {
  const { port, answered } = workerData;
  const loader = readFileSync(join(PROJECT, '.build', 'loader.cjs'), 'utf8');
  const load = new Function('require', '__dirname', `${loader}\nreturn load;`)(
    createRequire(import.meta.url),
    join(PROJECT, 'dist'),
  );
  const { run } = load('./main.js');
  port.on('message', async ({ args, cwd, env, input }) => {
    const printed = { stdout: '', stderr: '' };
    const stream = (name) => ({ isTerminal: false, write: (text) => (printed[name] += text) });
    const status = await run(args, {
      cwd,
      env,
      stdout: stream('stdout'),
      stderr: stream('stderr'),
      readStdin: () => input,
    });
    port.postMessage({ status, ...printed });
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
}
