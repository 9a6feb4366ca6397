import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { readIfPresent } from '../../../platform/files.ts';
import type { Places } from '../../../sqlite/places.ts';
import { declinedPath, findHookPlace, launcherPath, placeFor, reachesBlock } from './place.ts';

/** Runs on every command, so it looks closely only when the hooks are not where they usually are. */
export async function lacksHooks(repository: Repository, places: Places): Promise<boolean> {
  if (existsSync(declinedPath(places))) return false;
  // An upgrade can put Recon in another folder.
  const [, program] = readIfPresent(launcherPath(repository))?.split('\n') ?? [];
  if (program && !existsSync(program)) return true;
  const config = readIfPresent(join(repository.commonDir, 'config')) ?? '';
  const usual = placeFor(repository, /^\s*hookspath\s*=\s*(.*?)\s*$/im.exec(config)?.[1]);
  if (reachesBlock(usual, 'post-checkout')) return false;
  const { isInstalled } = await import('./managers.ts');
  if (isInstalled(repository, usual, 'post-checkout')) return false;
  if (!mayRedirectHooks(repository, config)) return true;
  return !isInstalled(repository, findHookPlace(repository), 'post-checkout');
}

/** Whether a config could put the hooks elsewhere. Asking git costs a process. */
function mayRedirectHooks({ env, gitDir }: Repository, own: string): boolean {
  const home = env.HOME ?? '';
  const others = [
    env.GIT_CONFIG_GLOBAL ?? join(home, '.gitconfig'),
    join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', 'config'),
    env.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig',
    join(gitDir, 'config.worktree'),
  ];
  const texts = [own, ...others.map((path) => readIfPresent(path) ?? '')];
  return (
    process.platform !== 'linux' ||
    env.GIT_CONFIG_COUNT !== undefined ||
    texts.some((text) => /hookspath|\[include/i.test(text))
  );
}
