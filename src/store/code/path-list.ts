import { groupBy, lazy } from '../../platform/collections.ts';
import { baseName } from '../../platform/paths.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { readMetadata } from '../../sqlite/index-file.ts';
import type { Stored } from '../model/index.ts';

/** Questions about the paths of the indexed tree, answered from the one text that lists them. */
export class PathList {
  readonly #listing: string;

  constructor({ db }: Stored) {
    this.#listing = `\0${readMetadata(db, 'tree') ?? ''}`;
  }

  typeOf(path: string): 'file' | 'package' | undefined {
    if (path === '.') return 'package';
    const at = path.includes('\0') ? -1 : this.#listing.indexOf(`\0${path}\0`);
    if (at >= 0)
      return this.#listing.startsWith('repo:', at + path.length + 2) ? 'package' : 'file';
    return this.#listing.includes(`\0${path}/`) ? 'package' : undefined;
  }

  readonly all = lazy(() =>
    this.#listing.split('\0').filter((path, at) => at % 2 === 1 && !isReconPath(path)),
  );

  readonly byName = lazy(() => groupBy(this.all(), baseName));
}
