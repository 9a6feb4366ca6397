/** Reading a blob from the work tree is faster than asking git. It is checked against its id, so it is never the wrong one. */
import * as fs from 'node:fs';
import { lazy } from '../platform/collections.ts';
import { systemCode } from '../platform/errors.ts';
import { formatOfId, loadCrypto } from '../platform/hash.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { type NoContent, TOO_LARGE, unlessPointer } from './blobs.ts';

const OPEN_PLAIN_FILE =
  fs.constants.O_RDONLY | (fs.constants.O_NOFOLLOW ?? 0) | (fs.constants.O_NONBLOCK ?? 0);

/** Git hashes a header and the content, so the content is read in after room for that. */
const HEAD_ROOM = 32;
const scratch = lazy(() => Buffer.allocUnsafeSlow(HEAD_ROOM + MAX_SOURCE_BYTES + 1));

/** For a file that git has seen with this id. */
export function readVerified(
  path: string,
  id: string,
  maxBytes: number,
): Buffer | NoContent | undefined {
  let file: number;
  try {
    file = fs.openSync(path, OPEN_PLAIN_FILE);
  } catch {
    return undefined;
  }
  try {
    // Asking for the size first would take as long as the read. The id proves that this is all.
    const length = fs.readSync(file, scratch(), HEAD_ROOM, MAX_SOURCE_BYTES + 1, 0);
    if (length > maxBytes) return TOO_LARGE;
    const head = `blob ${length}\0`;
    const start = HEAD_ROOM - scratch().write(head, HEAD_ROOM - head.length);
    if (loadCrypto().hash(formatOfId(id), scratch().subarray(start, HEAD_ROOM + length)) !== id)
      return undefined;
    return unlessPointer(Buffer.from(scratch().subarray(HEAD_ROOM, HEAD_ROOM + length)));
  } catch (error) {
    if (/^(EISDIR|ESPIPE)$/.test(systemCode(error))) return undefined;
    throw error;
  } finally {
    fs.closeSync(file);
  }
}

/** For a path of any commit, which may be anything on disk, or lead out of the work tree. */
export function readIfCheckedOut(top: string, path: string, id: string, maxBytes: number) {
  let stats: fs.Stats | undefined;
  try {
    stats = path.includes('..')
      ? undefined
      : fs.lstatSync(`${top}/${path}`, { throwIfNoEntry: false });
  } catch {
    // Git has the content, whatever is wrong with the path here.
  }
  const content =
    stats?.isFile() && stats.size <= maxBytes && readVerified(`${top}/${path}`, id, maxBytes);
  return content && content !== TOO_LARGE ? content : undefined;
}
