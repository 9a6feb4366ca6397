import { readdirSync, readFileSync, realpathSync, rmdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { unique } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { isInside, unlessAbsent } from '../../platform/files.ts';
import { writeFiles } from '../../workspace/write-files.ts';

/** A file of another tool, or one that sets Recon up, as it is to be. Without content, it goes. */
export interface SetupFile {
  /** From the top level. */
  path: string;
  content: string | undefined;
}

/** The one way in which set-up files are written: inside the repository, and none unless all can be. */
export function writeSetupFiles(top: string, files: SetupFile[]): void {
  const edits = files.map(({ path, content }) => {
    const file = realFile(top, path);
    const before = unlessAbsent(() => readFileSync(file));
    return {
      path: relative(top, file),
      before,
      after: content === undefined ? undefined : Buffer.from(content),
    };
  });
  writeFiles(top, undefined, edits, () => {});
  const emptied = edits.filter(({ after }) => !after).map(({ path }) => dirname(join(top, path)));
  for (const folder of unique(emptied))
    if (unlessAbsent(() => readdirSync(folder))?.length === 0) rmdirSync(folder);
}

/** AGENTS.md is often a link to CLAUDE.md. */
export function realFile(top: string, path: string): string {
  const folder = unlessAbsent(() => realpathSync(dirname(join(top, path)))) ?? top;
  const file = unlessAbsent(() => realpathSync(join(top, path))) ?? join(top, path);
  if (file !== top && isInside(file, top) && isInside(folder, top)) return file;
  throw badInput(`${path} leads outside the repository.`);
}
