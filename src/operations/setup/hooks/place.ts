import { basename, dirname, join, resolve } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { tryGit } from '../../../git/run.ts';
import { isInside } from '../../../platform/files.ts';
import type { Places } from '../../../sqlite/places.ts';
import { hasBlock, isExecutable } from './script.ts';

export const HOOKS = ['post-checkout', 'post-merge', 'post-rewrite', 'post-commit'];

/** These refuse commits, and are only installed on request. */
export const GATE_HOOKS = ['pre-commit', 'pre-merge-commit'];

export const ALL_HOOKS = [...HOOKS, ...GATE_HOOKS];

export interface HookPlace {
  /** Where Recon's blocks go. */
  folder: string;
  /** Where git looks. Husky's stubs there call the scripts one level up. */
  gitFolder: string;
  byHusky: boolean;
  /** Other repositories use the folder too. */
  shared: boolean;
}

export function findHookPlace(repository: Repository): HookPlace {
  return placeFor(
    repository,
    tryGit(repository, ['config', '--type=path', '--get', 'core.hooksPath']),
  );
}

export function placeFor({ top, commonDir }: Repository, hooksPath: string | undefined): HookPlace {
  const gitFolder = hooksPath ? resolve(top, hooksPath) : join(commonDir, 'hooks');
  const byHusky = basename(gitFolder) === '_';
  const isOwn = [top, commonDir].some((root) => gitFolder !== root && isInside(gitFolder, root));
  return { folder: byHusky ? dirname(gitFolder) : gitFolder, gitFolder, byHusky, shared: !isOwn };
}

/** Whether git would reach Recon's block. */
export function reachesBlock(place: HookPlace, hook: string): boolean {
  return hasBlock(join(place.folder, hook)) && isExecutable(join(place.gitFolder, hook));
}

/** Recon's part of lefthook's config, which the team's own extends. */
export const LEFTHOOK_PART = '.recon/lefthook.yml';

/** A script for each hook that was asked for. Hook managers run these, and no tool rewrites them. */
export const SCRIPTS = 'recon-hooks';

export function scriptPath({ commonDir }: Repository, hook: string): string {
  return join(commonDir, SCRIPTS, hook);
}

/** Tells the hooks which Node and which Recon to run, for clients that have neither on PATH. */
export function launcherPath({ commonDir }: Repository): string {
  return join(commonDir, 'recon-launcher');
}

/** Its presence says that the user chose to go without hooks. */
export function declinedPath(places: Places): string {
  return join(places.shared, 'no-hooks');
}
