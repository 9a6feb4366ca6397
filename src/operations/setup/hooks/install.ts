import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { git, tryGit } from '../../../git/run.ts';
import { messageOf } from '../../../platform/errors.ts';
import { writeAtomically } from '../../../platform/files.ts';
import { CLI_PATH } from '../../../platform/installation.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { findManager, isInstalled, ownsHook, reachesScript } from './managers.ts';
import type { HookPlace } from './place.ts';
import {
  ALL_HOOKS,
  declinedPath,
  findHookPlace,
  HOOKS,
  launcherPath,
  reachesBlock,
  scriptPath,
} from './place.ts';
import { hasBlock, installBlock, removeBlock, scriptFor, shellSource } from './script.ts';

const DRIVER_KEY = 'merge.recon.driver';

export interface HookStatus {
  installed: boolean;
  manager: string;
  folder: string;
  hooks: Record<string, boolean>;
  merge_driver: boolean;
}

export interface HookChange extends HookStatus {
  notes: string[];
}

export function hookStatus(repository: Repository): HookStatus {
  const place = findHookPlace(repository);
  const hooks = Object.fromEntries(
    ALL_HOOKS.map((hook) => [hook, isInstalled(repository, place, hook)]),
  );
  return {
    installed: HOOKS.every((hook) => hooks[hook]),
    manager: place.byHusky ? 'husky' : (findManager(repository, place)?.manager.name ?? 'git'),
    folder: place.folder,
    hooks,
    merge_driver: tryGit(repository, ['config', '--get', DRIVER_KEY]) !== undefined,
  };
}

export function installMergeDriver(repository: Repository): void {
  writeAtomically(launcherPath(repository), `${process.execPath}\n${CLI_PATH}\n`);
  const source = shellSource('find-recon.sh') + shellSource('merge-driver.sh');
  const script = source.replace(/^#.*\n/gm, '').trim();
  if (tryGit(repository, ['config', '--get', DRIVER_KEY]) !== script) {
    git(repository, ['config', '--local', '--replace-all', DRIVER_KEY, script]);
  }
}

/** Where a manager keeps the hook that it replaced: pre-commit's name for it, and lefthook's. */
const REPLACED = ['.legacy', '.old'];

/** The hooks that were asked for, even if another tool has rewritten their files since. */
export function wantedHooks(repository: Repository, place: HookPlace): string[] {
  const hasGate =
    existsSync(scriptPath(repository, 'pre-commit')) ||
    ['', ...REPLACED].some((ending) => hasBlock(join(place.folder, `pre-commit${ending}`)));
  return hasGate ? ALL_HOOKS : HOOKS;
}

export async function installHooks(
  workspace: Workspace,
  options: { husky?: boolean; verify?: boolean; shared?: boolean },
): Promise<HookChange> {
  const { repository, places } = workspace;
  const before = findHookPlace(repository);
  const hooks = options.verify ? ALL_HOOKS : wantedHooks(repository, before);
  const notes = options.husky ? (await import('./husky.ts')).setUpHusky(repository, before) : [];
  installMergeDriver(repository);
  const place = findHookPlace(repository);
  if (place.shared && !options.shared) {
    notes.push(
      `core.hooksPath is ${place.folder}, which other repositories may use, so no hook was added. ` +
        'Run `recon hooks install --shared` to add them there. Answers are fresh either way.',
    );
    return { ...hookStatus(repository), notes };
  }
  for (const hook of hooks)
    writeAtomically(scriptPath(repository, hook), scriptFor(hook), { durable: false });
  notes.push(...(await changeManager(workspace, place, hooks, true)));
  for (const hook of hooks) {
    const path = join(place.folder, hook);
    for (const ending of REPLACED) removeBlock(path + ending, path);
    // The block stands in until the manager writes this hook from its config.
    if (reachesScript(repository, place, hook)) removeBlock(path);
    else installBlock(path, place.byHusky);
  }
  rmSync(declinedPath(places), { force: true });
  if (place.byHusky) {
    notes.push(
      `Commit ${place.folder} to share the hooks. ` +
        'Husky runs the scripts of whichever branch is checked out, so it trusts that branch.',
    );
    if (!reachesBlock(place, 'post-checkout'))
      notes.push('Husky is not active in this worktree: run `npm install`.');
  }
  return { ...hookStatus(repository), notes };
}

/** Adds Recon to the config of the tool that owns the hooks, or takes it out. Returns notes for the user. */
async function changeManager(
  { repository, places }: Workspace,
  place: HookPlace,
  hooks: string[],
  install: boolean,
): Promise<string[]> {
  const managed = findManager(repository, place);
  if (!managed) return [];
  const { manager, config } = managed;
  const owned = hooks.filter((hook) => ownsHook(managed, place, hook));
  try {
    const { applyAdditions } = await import('../../settings/additions.ts');
    const additions = await manager.additions(config, hooks, { repository, owned });
    const changed = applyAdditions(
      repository.top,
      join(places.own, 'hook-manager.json'),
      additions,
      install,
    );
    const what = install
      ? `${manager.name} now runs Recon`
      : `${manager.name} no longer runs Recon`;
    return changed.length > 0 ? [`${what}. Commit ${changed.join(' and ')}.`] : [];
  } catch (error) {
    // A config that does not load must not cost the user the hooks.
    return [`${manager.name} may drop Recon's hooks when it writes its own. ${messageOf(error)}`];
  }
}

export function declineHooks({ places }: Workspace): void {
  writeAtomically(declinedPath(places), '');
}

export async function uninstallHooks(
  workspace: Workspace,
  options: { shared?: boolean },
): Promise<HookChange> {
  const { repository } = workspace;
  const place = findHookPlace(repository);
  const spared = place.shared && !options.shared;
  const folders = new Set([join(repository.commonDir, 'hooks'), ...(spared ? [] : [place.folder])]);
  for (const path of [...folders].flatMap((folder) =>
    ALL_HOOKS.map((hook) => join(folder, hook)),
  )) {
    for (const ending of ['', ...REPLACED]) removeBlock(path + ending, path);
  }
  const notes = await changeManager(workspace, place, ALL_HOOKS, false);
  rmSync(scriptPath(repository, ''), { recursive: true, force: true });
  tryGit(repository, ['config', '--local', '--remove-section', 'merge.recon']);
  rmSync(launcherPath(repository), { force: true });
  declineHooks(workspace);
  const status = hookStatus(repository);
  const note = `Other repositories may use ${place.folder}. \`recon hooks uninstall --shared\` removes the hooks there.`;
  return { ...status, notes: spared && status.installed ? [note] : notes };
}
