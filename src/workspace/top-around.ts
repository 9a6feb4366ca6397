import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { RECON_FOLDER } from '../records/record-paths.ts';

/** The top level of the innermost repository around a path, if that uses Recon. */
export function topAround(path: string): string | undefined {
  for (let folder = path; dirname(folder) !== folder; folder = dirname(folder))
    if (existsSync(join(folder, '.git')))
      return existsSync(join(folder, RECON_FOLDER)) ? folder : undefined;
  return undefined;
}
