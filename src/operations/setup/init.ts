import { join } from 'node:path';
import type { Unread } from '../../analysis/tree/gaps.ts';
import { badInput } from '../../platform/errors.ts';
import { lstatIfPresent } from '../../platform/files.ts';
import { isWithin } from '../../platform/paths.ts';
import { findGuides, findLogs } from '../../records/documents/logs.ts';
import { CONFIG_PATH, RECON_FOLDER } from '../../records/record-paths.ts';
import { type Counts, countsOf } from '../../tables/queries/counts.ts';
import { APPLICATION_CODE, unreadCode } from '../../tables/queries/unread.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { oneOf } from '../contract/check-input.ts';
import { flag } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { type SetupFile, writeSetupFiles } from '../settings/setup-files.ts';
import {
  declineHooks,
  type HookChange,
  hookStatus,
  installHooks,
  installMergeDriver,
} from './hooks/install.ts';
import { HUSKY } from './hooks.ts';

const FILES: SetupFile[] = [
  { path: CONFIG_PATH, content: 'format: 3\nprotect: true\n' },
  {
    path: `${RECON_FOLDER}/.gitattributes`,
    content: '* text=auto eol=lf\n*/**/*.yaml merge=recon\n*/**/*.yml merge=recon\n',
  },
];

export interface Initialised {
  created: string[];
  counts: Counts;
  hooks: HookChange;
  /** Decision logs that `snapshot import` could read. */
  adr_folders: string[];
  /** The logs and folders of rule files that `adopt` would add. */
  adoptable: string[];
  unread: Unread[];
}

export async function setUp(
  workspace: Workspace,
  options: { hooks: boolean; husky: boolean },
): Promise<Initialised> {
  const { repository } = workspace;
  const folder = lstatIfPresent(join(repository.top, RECON_FOLDER));
  if (folder && !folder.isDirectory()) {
    throw badInput(`${RECON_FOLDER} is not a folder. Move it aside first.`);
  }
  const [
    counts,
    unread,
    {
      tree: { files },
      config,
    },
  ] = await workspace.read(
    async (db) => [countsOf(db), unreadCode(db, APPLICATION_CODE), await workspace.view()] as const,
  );

  const lacking = FILES.filter(
    ({ path }) => !files.has(path) && !lstatIfPresent(join(repository.top, path)),
  );
  writeSetupFiles(repository.top, lacking);
  const created = lacking.map(({ path }) => path);
  if (!options.hooks) {
    installMergeDriver(repository);
    declineHooks(workspace);
  }
  const hooks = options.hooks
    ? await installHooks(workspace, options)
    : { ...hookStatus(repository), notes: [] };
  const logs = [...findLogs(files), ...findGuides(files)].filter(
    ({ path }) => !config.documents.some((log) => isWithin(path, log.path)),
  );
  return {
    created,
    counts,
    unread,
    hooks,
    adr_folders:
      counts.decisions > 0 ? [] : logs.filter(({ kind }) => !kind).map(({ path }) => path),
    adoptable: logs.map(({ path }) => path),
  };
}

export const init = operation({
  summary: 'Set this repository up',
  about:
    'Creates .recon/, installs the hooks and the merge driver, and builds the index. Safe to repeat.',
  inputs: { noHooks: flag('Install no git hooks'), husky: HUSKY },
  examples: ['recon init', 'recon init --husky'],
  run(workspace, input) {
    oneOf(input, 'noHooks', 'husky');
    return setUp(workspace, { hooks: !input.noHooks, husky: input.husky });
  },
});
