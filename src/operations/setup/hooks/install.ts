import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { messageOf } from '../../../platform/errors.ts';
import { realPath } from '../../../platform/files.ts';
import type { FileEdits } from '../../../workspace/file-edits.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { applyEdits, planFiles } from '../../../workspace/write.ts';
import { installBlock, removeBlock } from './blocks.ts';
import { driverOf, installMergeDriver, installScripts, removeLauncher } from './launcher.ts';
import { callsScript, findManager, isInstalled, ownsHook } from './managers.ts';
import type { HookPlace } from './place.ts';
import { ALL_HOOKS, findHookPlace, HOOKS, reachesBlock, scriptPath } from './place.ts';
import { hasBlock, isExecutable } from './script.ts';

export type HookStatus = ReturnType<typeof hookStatus>;

export function hookStatus(repository: Repository) {
  const place = findHookPlace(repository);
  const hooks = Object.fromEntries(
    ALL_HOOKS.map((hook) => [hook, isInstalled(repository, place, hook)]),
  );
  return {
    installed: HOOKS.every((hook) => hooks[hook]),
    manager: place.byHusky ? 'husky' : (findManager(repository, place)?.manager.name ?? 'git'),
    folder: place.folder,
    hooks,
    merge_driver: driverOf(repository) !== undefined,
  };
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

export interface HookOptions {
  husky?: boolean;
  verify?: boolean;
  shared?: boolean;
}

/** Makes a planned change to the hooks, and says how they stand afterwards. */
export async function changeHooks(
  workspace: Workspace,
  doing: string,
  work: (edits: FileEdits) => Promise<string[]>,
) {
  const plan = await planFiles(workspace, work);
  const written = await applyEdits(workspace, plan, doing);
  return { ...hookStatus(workspace.repository), notes: plan.value, ...written };
}

export const installHooks = (workspace: Workspace, options: HookOptions) =>
  changeHooks(workspace, 'installing hooks', (edits) => planHooks(workspace, edits, options));

/** Returns notes for the user. */
export async function planHooks(
  workspace: Workspace,
  edits: FileEdits,
  options: HookOptions,
): Promise<string[]> {
  const { repository, places } = workspace;
  const before = findHookPlace(repository);
  const hooks = options.verify ? ALL_HOOKS : wantedHooks(repository, before);
  const { notes, place } = options.husky
    ? (await import('./husky.ts')).planHusky(edits, before)
    : { notes: [] as string[], place: before };
  edits.afterwards.push(() => installMergeDriver(repository));
  if (place.shared && !options.shared) {
    return [
      ...notes,
      `core.hooksPath is ${place.folder}, which other repositories may use, so no hook was added. ` +
        'Run `recon hooks install --shared` to add them there. Answers are fresh either way.',
    ];
  }
  edits.afterwards.push(() => installScripts(repository, places, hooks));
  notes.push(...(await changeManager(workspace, edits, place, hooks, true)));
  const planned = (file: string) => edits.stateOf(realPath(file))?.content.toString() ?? '';
  for (const hook of hooks) {
    const path = join(place.folder, hook);
    for (const ending of REPLACED) removeBlock(edits, path + ending, path);
    // The block stands in until the manager writes this hook from its config.
    if (callsScript(repository, place, hook, planned)) removeBlock(edits, path);
    else installBlock(edits, path, place.byHusky);
  }
  if (place.byHusky) {
    notes.push(
      `Commit ${place.folder} to share the hooks. ` +
        'Husky runs the scripts of whichever branch is checked out, so it trusts that branch.',
    );
    if (!options.husky && !isExecutable(join(place.gitFolder, 'post-checkout')))
      notes.push('Husky is not active in this worktree: run `npm install`.');
  }
  return notes;
}

/** Adds Recon to the config of the tool that owns the hooks, or takes it out. Returns notes for the user. */
async function changeManager(
  { repository, places }: Workspace,
  edits: FileEdits,
  place: HookPlace,
  hooks: string[],
  install: boolean,
): Promise<string[]> {
  const managed = findManager(repository, place);
  if (!managed) return [];
  const { manager, config } = managed;
  const owned = hooks.filter((hook) => ownsHook(managed, place, hook));
  try {
    const { planAdditions } = await import('../../settings/additions.ts');
    const additions = await manager.additions(config, hooks, { repository, owned });
    const changed = planAdditions(edits, join(places.own, 'hook-manager.json'), additions, install);
    const what = install
      ? `${manager.name} now runs Recon`
      : `${manager.name} no longer runs Recon`;
    return changed.length > 0 ? [`${what}. Commit ${changed.join(' and ')}.`] : [];
  } catch (error) {
    // A config that does not load must not cost the user the hooks.
    return [`${manager.name} may drop Recon's hooks when it writes its own. ${messageOf(error)}`];
  }
}

/** Returns notes for the user. */
export async function planUnhooking(
  workspace: Workspace,
  edits: FileEdits,
  options: HookOptions,
): Promise<string[]> {
  const { repository, places } = workspace;
  const place = findHookPlace(repository);
  const spared = place.shared && !options.shared;
  const folders = new Set([join(repository.commonDir, 'hooks'), ...(spared ? [] : [place.folder])]);
  for (const path of [...folders].flatMap((folder) =>
    ALL_HOOKS.map((hook) => join(folder, hook)),
  )) {
    for (const ending of ['', ...REPLACED]) removeBlock(edits, path + ending, path);
  }
  const notes = await changeManager(workspace, edits, place, ALL_HOOKS, false);
  edits.afterwards.push(() => removeLauncher(repository, places));
  const note = `Other repositories may use ${place.folder}. \`recon hooks uninstall --shared\` removes the hooks there.`;
  return spared && HOOKS.every((hook) => reachesBlock(place, hook)) ? [note] : notes;
}
