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
    // A search that starts with the separator would stop at every entry.
    const listing = this.#listing;
    if (path === '' || path.includes('\0')) return undefined;
    for (let at = listing.indexOf(path); at > 0; at = listing.indexOf(path, at + 1)) {
      const end = at + path.length;
      if (listing[at - 1] !== '\0') continue;
      if (listing[end] === '/') return 'package';
      if (listing[end] === '\0') return listing.startsWith('repo:', end + 1) ? 'package' : 'file';
    }
    return undefined;
  }

  readonly all = lazy(() =>
    this.#listing.split('\0').filter((path, at) => at % 2 === 1 && !isReconPath(path)),
  );

  readonly byName = lazy(() => groupBy(this.all(), baseName));
}
