import { fetching } from '../git/repository.ts';
import type { Snapshot } from './snapshot/snapshot.ts';
import type { Workspace } from './workspace.ts';

/** Runs a query on the work tree or, with a revision, on that commit. Records keep this clone's numbers there. */
export async function readAt<T>(
  workspace: Workspace,
  revision: string | undefined,
  query: (snapshot: Snapshot) => T | Promise<T>,
): Promise<T> {
  return revision === undefined
    ? workspace.read(query)
    : (await import('./snapshot/of-commit.ts')).askCommit(
        workspace.repository,
        workspace.places,
        await workspace.facts(fetching(workspace.repository)),
        revision,
        query,
      );
}
