import { rmSync } from 'node:fs';
import type { Repository } from '../../../git/repository.ts';
import { git, tryGit } from '../../../git/run.ts';
import { removeFile, writeAtomically } from '../../../platform/files.ts';
import { CLI_PATH } from '../../../platform/installation.ts';
import type { Places } from '../../../sqlite/places.ts';
import { declinedPath, launcherPath, scriptPath } from './place.ts';
import { scriptFor, shellSource } from './script.ts';

/** Recon's own part of the set-up, all of it in the git dir: how hooks find it, their scripts, and the merge driver. */

const DRIVER_KEY = 'merge.recon.driver';

export const driverOf = (repository: Repository) =>
  tryGit(repository, ['config', '--get', DRIVER_KEY]);

export function installMergeDriver(repository: Repository): void {
  writeAtomically(launcherPath(repository), `${process.execPath}\n${CLI_PATH}\n`);
  const source = shellSource('find-recon.sh') + shellSource('merge-driver.sh');
  const script = source.replace(/^#.*\n/gm, '').trim();
  if (driverOf(repository) !== script)
    git(repository, ['config', '--local', '--replace-all', DRIVER_KEY, script]);
}

export function installScripts(repository: Repository, places: Places, hooks: string[]): void {
  for (const hook of hooks)
    writeAtomically(scriptPath(repository, hook), scriptFor(hook), { durable: false });
  removeFile(declinedPath(places));
}

export function declineHooks(places: Places): void {
  writeAtomically(declinedPath(places), '');
}

export function removeLauncher(repository: Repository, places: Places): void {
  rmSync(scriptPath(repository, ''), { recursive: true, force: true });
  tryGit(repository, ['config', '--local', '--remove-section', 'merge.recon']);
  removeFile(launcherPath(repository));
  declineHooks(places);
}
