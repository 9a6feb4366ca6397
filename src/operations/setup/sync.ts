import { countsOf } from '../../store/queries/counts.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { operation } from '../contract/operation.ts';

function syncAndCount(workspace: Workspace, fromScratch: boolean) {
  return workspace.read(
    async (snapshot, { changedFiles, rebuilt }) => {
      const counts = await countsOf(snapshot);
      if (rebuilt) await snapshot.judgeAsSyncDoes();
      return { changed_files: changedFiles, rebuilt, counts };
    },
    { rebuild: fromScratch, needsCode: true },
  );
}

export const sync = operation({
  summary: 'Bring the index up to date',
  about: 'Hooks and every other command do this by themselves.',
  inputs: {},
  examples: ['recon sync'],
  run: (workspace) => syncAndCount(workspace, false),
});

export const rebuild = operation({
  summary: 'Build the index from scratch',
  about: 'Reads every file again. Numbers and checkpoints stay.',
  inputs: {},
  examples: ['recon snapshot rebuild'],
  run(workspace) {
    workspace.cache.clear();
    return syncAndCount(workspace, true);
  },
});
