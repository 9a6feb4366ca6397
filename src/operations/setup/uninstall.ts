import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CheckpointStore } from '../../git/checkpoint-store.ts';
import { unique } from '../../platform/collections.ts';
import { unlessAbsent } from '../../platform/files.ts';
import { RECON_FOLDER } from '../../records/record-paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { changeAgents } from '../agents/install.ts';
import { flag } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { removeCi } from './ci/install.ts';
import { uninstallHooks } from './hooks/install.ts';

/** What the records and the code give again. The checkpoints and the records' numbers are not among it. */
const DERIVED = /^(index\.|cache\.db|reported\.json|conversations|page\.html|\w+\.lock)/;

function removeDerived({ repository, places }: Workspace): void {
  const namesIn = (folder: string) => unlessAbsent(() => readdirSync(folder)) ?? [];
  const linked = join(repository.commonDir, 'worktrees');
  const folders = [
    places.own,
    places.shared,
    ...namesIn(linked).map((name) => join(linked, name, 'recon')),
  ];
  for (const folder of unique(folders))
    for (const name of namesIn(folder).filter((one) => DERIVED.test(one)))
      rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
}

export const uninstall = operation({
  summary: 'Take Recon out of this repository, and keep the records',
  about:
    "It removes the hooks, the merge driver, the agents' settings, the CI jobs and the index. `recon init` undoes the part for git.",
  inputs: { shared: flag('Also edit a hooks folder that other repositories use too') },
  examples: ['recon uninstall'],
  reportsProblems: 'all',
  async run(workspace, { shared }) {
    const { repository, places } = workspace;
    const { changed: ofAgents } = await changeAgents(workspace, false, []);
    const changed = [...ofAgents, ...removeCi(repository)];
    const hooks = await uninstallHooks(workspace, { shared });
    // A background process that is still indexing would write the index again.
    (await workspace.lockCode())();
    workspace.close();
    removeDerived(workspace);
    const ifThere = (path: string) => (existsSync(path) ? path : null);
    return {
      changed,
      hooks,
      kept: {
        records: ifThere(join(repository.top, RECON_FOLDER)),
        checkpoints: ifThere(new CheckpointStore(places).folder),
      },
    };
  },
});
