import { countsOf } from '../../operations/ask/status.ts';
import { counted } from '../../platform/wording.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Command, Output } from '../command.ts';

function syncAndReport(workspace: Workspace, rebuild: boolean): Promise<Output> {
  return workspace.read(
    (db, { changedFiles, rebuilt }) => {
      const counts = countsOf(db);
      const synced =
        changedFiles > 0 ? `Synced ${counted(changedFiles, 'changed file')}` : 'Up to date';
      const verb = rebuilt ? 'Built the index' : synced;
      const sizes = [
        counted(counts.files, 'file'),
        counted(counts.symbols, 'symbol'),
        counted(counts.decisions, 'decision'),
        counted(counts.patterns ?? 0, 'pattern'),
      ];
      return {
        json: { changed_files: changedFiles, rebuilt, counts },
        text: `${verb}: ${sizes.join(', ')}.`,
      };
    },
    { rebuild },
  );
}

export const sync: Command = {
  about: 'Hooks and every other command do this by themselves.',
  examples: ['recon sync'],
  run: (_, { workspace }) => syncAndReport(workspace, false),
};

export const rebuild: Command = {
  about: 'Reads every file again. Numbers and checkpoints stay.',
  examples: ['recon snapshot rebuild'],
  run(_, { workspace }) {
    workspace.cache.clear();
    return syncAndReport(workspace, true);
  },
};
