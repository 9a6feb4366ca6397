/** Reading a blob from the work tree is faster than asking git. It is checked against its id, so it is never the wrong one. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import { lazy, remember } from '../platform/collections.ts';
import { systemCode } from '../platform/errors.ts';
import { formatOfId, loadCrypto } from '../platform/hash.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { folderOf } from '../platform/paths.ts';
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

/** For the paths of any commit. On disk, one may be no plain file, or lead out of the work tree. */
export function checkedOutReader(top: string) {
  const folders = new Map<string, boolean>();
  const isInside = (folder: string) =>
    remember(folders, folder, () => {
      const path = join(top, folder);
      return !folder.includes('..') && unlessFailing(() => fs.realpathSync.native(path)) === path;
    });
  return (path: string, id: string, maxBytes: number) => {
    const file = `${top}/${path}`;
    const isFile = isInside(folderOf(path)) && unlessFailing(() => fs.lstatSync(file))?.isFile();
    const content = isFile && readVerified(file, id, maxBytes);
    return content && content !== TOO_LARGE ? content : undefined;
  };
}

/** Git has the content, whatever is wrong with its path here. */
function unlessFailing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
