import { fstatSync, statSync, writeSync } from 'node:fs';
import { decode } from '../platform/encoding.ts';
import { systemCode } from '../platform/errors.ts';
import { sleep, unlessAbsent } from '../platform/files.ts';
import { readUpTo } from '../platform/input.ts';
import { MAX_RECORD_BYTES } from '../platform/limits.ts';
import type { Stream } from './command.ts';
import { run } from './run.ts';

/** Writes to the descriptor itself: setting up `process.stdout` takes milliseconds. */
function streamOf(descriptor: 0 | 1 | 2): Stream {
  let isTerminal = false;
  try {
    const stats = fstatSync(descriptor);
    isTerminal =
      stats.isCharacterDevice() &&
      stats.rdev !== statSync('/dev/null', { throwIfNoEntry: false })?.rdev &&
      process.getBuiltinModule('node:tty').isatty(descriptor);
  } catch {
    // A closed descriptor is no terminal.
  }
  const write = (text: string) => {
    // Only the stream knows how to write Unicode to a Windows console.
    if (isTerminal) return void (descriptor === 1 ? process.stdout : process.stderr).write(text);
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; ) {
      try {
        at += writeSync(descriptor, bytes, at);
      } catch (error) {
        // A reader such as `head` may stop listening.
        if (/^(EPIPE|EOF|EBADF)$/.test(systemCode(error))) return;
        if (systemCode(error) !== 'EAGAIN') throw error;
        sleep(1);
      }
    }
  };
  const width = () =>
    isTerminal ? (descriptor === 1 ? process.stdout : process.stderr).columns : undefined;
  return { isTerminal, write, width };
}

/** Keys that were typed ahead are kept for the next questions. */
async function readKey(): Promise<string> {
  const { stdin } = process;
  stdin.setRawMode(true);
  let key: Buffer | null = stdin.read(1);
  while (key === null && !stdin.readableEnded) {
    await new Promise((resolve) => stdin.ref().once('readable', resolve));
    key = stdin.read(1);
  }
  stdin.setRawMode(false).unref();
  return key?.toString() ?? '';
}

/** A checkout can remove the folder that the shell is in. Commands then say that it is gone. */
function currentFolder(): string {
  return unlessAbsent(() => process.cwd()) ?? process.env.PWD ?? '/(removed)';
}

/** Tests run command lines in their own process. */
export { run };

export function main(): void {
  const stdout = streamOf(1);
  const io = {
    readKey: stdout.isTerminal && streamOf(0).isTerminal ? readKey : undefined,
    cwd: currentFolder(),
    env: { ...process.env },
    stdout,
    stderr: streamOf(2),
    readStdin: (limit = MAX_RECORD_BYTES) => decode(readUpTo(0, 'The text on stdin', limit)),
  };
  const finish = (code: number) => {
    process.exitCode = code;
    // With nothing left to write or to wait for, freeing the heap would only take time.
    if (process.getActiveResourcesInfo().every((kind) => kind === 'CloseReq')) process.exit();
  };
  run(process.argv.slice(2), io).then(finish, () => finish(1));
}
