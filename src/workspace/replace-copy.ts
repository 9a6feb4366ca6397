import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { lstatIfPresent, refuseLinks, removeFile, rename } from '../platform/files.ts';
import { folderOfCopy, folderSetAside, UPSTREAM_FOLDER } from '../records/upstream-paths.ts';

/**
 * Replaces an upstream's copy or, without files, removes it. The new copy is made whole in a folder
 * that git ignores, and then takes the place of the old one. So a failure or a kill at any point
 * leaves one of the two, whole.
 */
export function replaceCopy({ top }: Repository, name: string, files?: Map<string, Buffer>): void {
  refuseLinks(top, `${UPSTREAM_FOLDER}/-`);
  const [place, aside, scratch] = [
    folderOfCopy(name),
    folderSetAside(name),
    `${UPSTREAM_FOLDER}/.new`,
  ].map((path) => join(top, path)) as [string, string, string];
  const clear = () => {
    // The file that hides the folder from git goes last.
    for (const part of ['copy', 'old', 'older', ''])
      rmSync(join(scratch, part), { recursive: true, force: true, maxRetries: 5 });
  };
  const move = (from: string, to: string) => lstatIfPresent(from) && rename(from, to);
  if (lstatIfPresent(scratch)?.isDirectory() === false) removeFile(scratch);
  clear();
  try {
    mkdirSync(scratch, { recursive: true });
    writeFileSync(join(scratch, '.gitignore'), '*\n');
    for (const [path, content] of files ?? []) {
      const file = join(scratch, 'copy', path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content, { flag: 'wx' });
    }
    if (lstatIfPresent(place)) move(aside, join(scratch, 'older'));
    move(place, aside);
    try {
      move(join(scratch, 'copy'), place);
    } catch (error) {
      move(aside, place);
      throw error;
    }
    move(aside, join(scratch, 'old'));
  } finally {
    clear();
  }
}
