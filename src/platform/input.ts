import * as fs from 'node:fs';
import { badInput, ReconError, systemCode } from './errors.ts';
import { sleep, unlessAbsent } from './files.ts';
import { describeSize, MAX_INPUT_BYTES } from './limits.ts';

/** Reads a file that the user names, which may be a pipe or a device that never ends. */
export function readInput(path: string, name: string): Buffer {
  const file = unlessAbsent(() => fs.openSync(path, 'r'));
  if (file === undefined) throw new ReconError('not_found', `There is no file ${name}.`);
  try {
    return readUpTo(file, name, MAX_INPUT_BYTES);
  } finally {
    fs.closeSync(file);
  }
}

export function readUpTo(descriptor: number, name: string, limit: number): Buffer {
  const tooLarge = () => badInput(`${name} is over the limit of ${describeSize(limit)}.`);
  const stats = fs.fstatSync(descriptor);
  if (stats.isDirectory()) throw badInput(`${name} is a folder, not a file.`);
  if (stats.size > limit) throw tooLarge();
  const chunks: Buffer[] = [];
  const chunk = Buffer.allocUnsafe(Math.max(stats.size, 65_536));
  for (let total = 0; total <= limit; ) {
    try {
      const length = fs.readSync(descriptor, chunk);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      total += length;
    } catch (error) {
      // Another program may have left the pipe non-blocking.
      if (systemCode(error) !== 'EAGAIN') throw error;
      sleep(5);
    }
  }
  throw tooLarge();
}
