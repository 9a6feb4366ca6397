import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { tryGit } from '../git/run.ts';
import { TreeChanged } from '../git/work-tree.ts';
import { readIfPresent } from '../platform/files.ts';
import { CLI_PATH } from '../platform/installation.ts';
import { logOf } from '../records/documents/logs.ts';
import { locateRecord } from '../records/record-paths.ts';
import type { Finding } from '../review/findings/finding.ts';
import { OverBudget } from '../snapshot/facts/budget.ts';
import { pendingCode } from '../store/model/pending.ts';
import { deferredChecks } from '../store/queries/results.ts';
import { completeBaseline, takeNews } from './news.ts';
import type { Workspace } from './workspace.ts';

const BUDGET_MS = 2000;

/** Syncs after a git command, and returns what has changed for the worse. */
export async function runHook(
  workspace: Workspace,
  hook: string,
  args: string[],
): Promise<Finding[] | 'background'> {
  const { repository, places } = workspace;
  if (hook === 'background')
    return repository.gitDir === repository.commonDir ? catchUp(workspace) : fillCache(workspace);
  workspace.budget.limitTo(Number(repository.env.RECON_HOOK_BUDGET_MS ?? BUDGET_MS));
  const holdNews = args[0] !== 'rebase' && isRebasing(repository);
  try {
    const { news, isBehind } = await workspace.read(async (snapshot, report) => ({
      news: holdNews ? [] : await takeNews(snapshot, places, 'ready'),
      isBehind:
        pendingCode(snapshot.db).length > 0 ||
        (report.rebuilt && deferredChecks(snapshot, 'live').length > 0),
    }));
    if (isBehind) startInBackground(repository);
    return news;
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    startInBackground(repository);
    return 'background';
  }
}

export function startInBackground({ top, commonDir, env }: Repository): void {
  const options = {
    cwd: commonDir,
    env,
    detached: true,
    windowsHide: true,
    stdio: 'ignore',
  } as const;
  // If it cannot start, the next read does the work.
  spawn(process.execPath, [CLI_PATH, '-C', top, 'hook', 'background'], options)
    .on('error', () => {})
    .unref();
}

/**
 * A linked worktree may be removed at any moment, and a file that appears in its git dir just then makes
 * that fail. So there the background only fills the shared cache, from which the next read is quick.
 */
async function fillCache(workspace: Workspace): Promise<Finding[]> {
  const { TreeView } = await import('../snapshot/tree/tree-view.ts');
  const view = await TreeView.of(await workspace.facts(), await workspace.currentTree());
  const { facts, tree, config } = view;
  const paths = [...tree.files.keys()];
  await facts.each(
    'record',
    tree,
    paths.filter((path) => locateRecord(path)),
  );
  await facts.each(
    'document',
    tree,
    paths.filter((path) => logOf(config.documents, path)),
  );
  await facts.each(
    'outline',
    tree,
    paths.filter((path) => view.isIndexed(path)),
  );
  return [];
}

/** Parses outside any transaction, so that questions about the knowledge are answered meanwhile. */
async function catchUp(workspace: Workspace): Promise<Finding[]> {
  const { view, paths } = await workspace.read(async (snapshot) => ({
    view: await workspace.view(),
    paths: pendingCode(snapshot.db),
  }));
  const release = await workspace.lockCode();
  try {
    await view.facts.each(
      'outline',
      view.tree,
      paths.filter((path) => view.tree.files.has(path) && view.isIndexed(path)),
    );
  } catch (error) {
    // The sync below sees the tree as it is now.
    if (!(error instanceof TreeChanged)) throw error;
  } finally {
    workspace.cache.flush();
    release();
  }
  await workspace.read(async (snapshot) => {
    await snapshot.complete();
    await completeBaseline(snapshot, workspace.places);
  });
  return [];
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
