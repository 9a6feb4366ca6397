import { smudged } from '../../git/filters.ts';
import type { Repository } from '../../git/repository.ts';
import { requireCommit } from '../../git/revisions.ts';
import { commitTree } from '../../git/tree.ts';
import { ReconError } from '../../platform/errors.ts';
import { isReconPath } from '../../records/record-paths.ts';
import type { Facts } from '../../snapshot/facts/facts.ts';
import { Numbers } from '../../sqlite/numbers.ts';
import type { Places } from '../../sqlite/places.ts';
import { Snapshots } from './of-tree.ts';
import type { Snapshot } from './snapshot.ts';

export async function askCommit<T>(
  repository: Repository,
  places: Places,
  facts: Facts,
  revision: string,
  query: (snapshot: Snapshot) => T | Promise<T>,
): Promise<T> {
  const commit = requireCommit(repository, revision);
  const tree = smudged(facts.repository, commitTree(facts.repository, commit));
  if (![...tree.files.keys()].some(isReconPath))
    throw new ReconError(
      'not_found',
      `Recon was not set up yet at ${revision}, so nothing was recorded then.`,
      { commit },
    );
  const snapshots = new Snapshots(facts, () => new Numbers(places));
  try {
    return await query(await snapshots.of(tree));
  } finally {
    snapshots.close();
  }
}
