import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OverBudget } from '../analysis/tree/budget.ts';
import type { Repository } from '../git/repository.ts';
import { tryGit } from '../git/run.ts';
import { readIfPresent } from '../platform/files.ts';
import { CLI_PATH } from '../platform/installation.ts';
import type { Problem } from '../tables/problems.ts';
import { takeNews } from './news.ts';
import type { Workspace } from './workspace.ts';

const BUDGET_MS = 2000;

/** Syncs after a git command, and returns what has changed for the worse. */
export async function runHook(
  workspace: Workspace,
  hook: string,
  args: string[],
): Promise<Problem[] | 'background'> {
  const { repository, places } = workspace;
  if (hook === 'background') return workspace.read(() => []);
  workspace.budget.limitTo(Number(repository.env.RECON_HOOK_BUDGET_MS ?? BUDGET_MS));
  const holdNews = args[0] !== 'rebase' && isRebasing(repository);
  try {
    return await workspace.read((db) => (holdNews ? [] : takeNews(db, places)));
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    const options = { cwd: repository.top, env: repository.env, detached: true, windowsHide: true };
    const child = spawn(process.execPath, [CLI_PATH, 'hook', 'background'], {
      ...options,
      stdio: 'ignore',
    });
    // If it cannot start, the next read does the work.
    child.on('error', () => {}).unref();
    return 'background';
  }
}

/** A rebase that only fast-forwards does not count: its checkout is the last hook to fire. */
function isRebasing(repository: Repository): boolean {
  const folder = ['rebase-merge', 'rebase-apply']
    .map((name) => join(repository.gitDir, name))
    .find(existsSync);
  if (!folder) return false;
  const [from, onto] = ['orig-head', 'onto'].map((name) =>
    readIfPresent(join(folder, name))?.trim(),
  );
  return (
    !from || !onto || tryGit(repository, ['merge-base', '--is-ancestor', from, onto]) === undefined
  );
}
