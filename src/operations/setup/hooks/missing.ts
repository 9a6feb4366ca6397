import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Places } from '../../../db/places.ts';
import type { Repository } from '../../../git/repository.ts';
import { readIfPresent } from '../../../platform/files.ts';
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
  return ![() => usual, () => findHookPlace(repository)].some((place) =>
    isInstalled(repository, place(), 'post-checkout'),
  );
}
