import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CheckpointStore } from '../../git/checkpoint-store.ts';
import { RECON_FOLDER } from '../../records/record-paths.ts';
import { removeDerived } from '../../sqlite/places.ts';
import { applyEdits, isInWorkTree, planFiles } from '../../workspace/write.ts';
import { planAgents } from '../agents/install.ts';
import { DRY_RUN, flag } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { planRemovingCi } from './ci/remove.ts';
import { hookStatus, planUnhooking } from './hooks/install.ts';

export const uninstall = operation({
  summary: 'Take Recon out of this repository, and keep the records',
  about:
    "It removes the hooks, the merge driver, the agents' settings, the CI jobs and the index. `recon init` undoes the part for git.",
  inputs: {
    shared: flag('Also edit a hooks folder that other repositories use too'),
    dryRun: DRY_RUN,
  },
  examples: ['recon uninstall'],
  reportsProblems: 'all',
  async run(workspace, { shared }) {
    const { repository, places } = workspace;
    const plan = await planFiles(workspace, async (edits) => {
      await planAgents(workspace, edits, false, []);
      const warnings = planRemovingCi(edits);
      const notes = await planUnhooking(workspace, edits, { shared });
      return { notes, warnings };
    });
    const written = await applyEdits(workspace, plan, 'uninstalling');
    const { notes, warnings } = plan.value;
    if (!written.dry_run) {
      // A background process that is still indexing would write the index again.
      (await workspace.lockCode())();
      workspace.close();
      removeDerived(repository, places);
    }
    const ifThere = (path: string) => (existsSync(path) ? path : null);
    return {
      ...written,
      warnings: [...warnings, ...written.warnings],
      changed: plan.files.map(({ path }) => path).filter(isInWorkTree),
      hooks: { ...hookStatus(repository), notes },
      kept: {
        records: ifThere(join(repository.top, RECON_FOLDER)),
        checkpoints: ifThere(new CheckpointStore(places).folder),
      },
    };
  },
});
