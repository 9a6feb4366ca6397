import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runGit } from '../../git/run.ts';
import { ReconError } from '../../platform/errors.ts';
import { withTemporaryFolder } from '../../platform/files.ts';
import type { Three } from './merge-data.ts';

/** Git's three-way merge of lines. `options` are those of `git merge-file`. */
export function mergeText(
  texts: Three<string>,
  ...options: string[]
): { text: string; clean: boolean } {
  const { base, ours, theirs } = texts;
  if (theirs === ours || theirs === base) return { text: ours, clean: true };
  if (ours === base) return { text: theirs, clean: true };
  return withTemporaryFolder((folder) => {
    for (const [side, text] of Object.entries(texts)) writeFileSync(join(folder, side), text);
    const place = { top: folder, env: { PATH: process.env.PATH } };
    const args = ['merge-file', '-p', ...options, 'ours', 'base', 'theirs'];
    const { status, stdout, stderr } = runGit(place, args);
    // The status is the number of conflicts, up to 127.
    if (status === null || status > 127) {
      throw new ReconError('git_failed', `git merge-file failed: ${stderr}`);
    }
    return { text: stdout.toString(), clean: status === 0 };
  });
}
