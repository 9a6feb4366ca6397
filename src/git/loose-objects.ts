import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { writeAtomically } from '../platform/files.ts';

/** What isomorphic-git leaves undone for a bare repository that must survive kills and damage. */

/** The library writes in place, so a killed process would leave half an object for good. */
export function atomicFs(scratch: string) {
  const promises = {
    writeFile: async (path: string, content: Uint8Array | string) =>
      writeAtomically(path, content, { durable: false, scratch }),
    readFile: async (path: string, options?: { encoding: 'utf8' }) =>
      fs.readFileSync(path, options),
    mkdir: async (path: string) => void fs.mkdirSync(path, { recursive: true }),
    stat: async (path: string) => fs.statSync(path),
    lstat: async (path: string) => fs.lstatSync(path),
    readdir: async (path: string) => fs.readdirSync(path),
    unlink: async (path: string) => fs.unlinkSync(path),
    rmdir: async (path: string) => fs.rmdirSync(path),
    readlink: async (path: string) => fs.readlinkSync(path),
    symlink: async (target: string, path: string) => fs.symlinkSync(target, path),
  };
  return { promises };
}

export const objectName = (id: string) => `objects/${id.slice(0, 2)}/${id.slice(2)}`;
const objectPath = (gitdir: string, id: string) => join(gitdir, objectName(id));

/** A crash of the machine can leave an object empty, which counts as absent. */
export function isPresent(gitdir: string, id: string): boolean {
  return Boolean(fs.statSync(objectPath(gitdir, id), { throwIfNoEntry: false })?.size);
}

export function isSound(gitdir: string, id: string): boolean {
  try {
    const content = inflateSync(fs.readFileSync(objectPath(gitdir, id)));
    return createHash('sha1').update(content).digest('hex') === id;
  } catch {
    return false;
  }
}

/** The library skips an object whose file exists, whatever is in it. */
export async function writeSoundly(gitdir: string, write: () => Promise<string>): Promise<string> {
  const id = await write();
  if (isSound(gitdir, id)) return id;
  fs.rmSync(objectPath(gitdir, id), { force: true, recursive: true });
  return write();
}

export function removeObjectsExcept(gitdir: string, used: ReadonlySet<string>): void {
  const objects = join(gitdir, 'objects');
  for (const folder of fs.readdirSync(objects).filter((name) => name.length === 2)) {
    for (const name of fs.readdirSync(join(objects, folder))) {
      if (!used.has(folder + name)) fs.rmSync(join(objects, folder, name));
    }
  }
}
