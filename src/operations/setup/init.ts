import { join } from 'node:path';
import { badInput } from '../../platform/errors.ts';
import { lstatIfPresent } from '../../platform/files.ts';
import { isWithin } from '../../platform/paths.ts';
import { FORMAT } from '../../records/config.ts';
import { findGuides, findLogs } from '../../records/documents/logs.ts';
import { DECISION } from '../../records/kinds.ts';
import { ATTRIBUTES_PATH, CONFIG_PATH, RECON_FOLDER } from '../../records/record-paths.ts';
import { APPLICATION_CODE, unreadCode } from '../../store/code/unread.ts';
import { countsOf } from '../../store/queries/counts.ts';
import { titlesOf } from '../../store/queries/records.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planFiles } from '../../workspace/write.ts';
import { oneOf } from '../contract/check-input.ts';
import { DRY_RUN, flag } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { hookStatus, planHooks } from './hooks/install.ts';
import { declineHooks, installMergeDriver } from './hooks/launcher.ts';
import { HUSKY } from './hooks.ts';

const FILES = [
  { path: CONFIG_PATH, content: `format: ${FORMAT}\n` },
  {
    path: ATTRIBUTES_PATH,
    content: '* text=auto eol=lf\n*/**/*.yaml merge=recon\n*/**/*.yml merge=recon\n',
  },
];

export async function setUp(workspace: Workspace, options: { hooks: boolean; husky: boolean }) {
  const { repository } = workspace;
  const folder = lstatIfPresent(join(repository.top, RECON_FOLDER));
  if (folder && !folder.isDirectory()) {
    throw badInput(`${RECON_FOLDER} is not a folder. Move it aside first.`);
  }
  const {
    tree: { files },
    config,
    hasDecisions,
  } = await workspace.read(async (snapshot) => ({
    ...(await snapshot.view()),
    hasDecisions: titlesOf(snapshot, [DECISION]).length > 0,
  }));

  const lacking = FILES.filter(
    ({ path }) => !files.has(path) && !lstatIfPresent(join(repository.top, path)),
  );
  const created = lacking.map(({ path }) => path);
  const plan = await planFiles(workspace, async (edits) => {
    for (const { path, content } of lacking) edits.putText(path, content);
    if (options.hooks) return planHooks(workspace, edits, options);
    edits.afterwards.push(
      () => installMergeDriver(repository),
      () => declineHooks(workspace.places),
    );
    return [];
  });
  const written = await applyEdits(workspace, plan, 'setting up');
  const logs = [...findLogs(files), ...findGuides(files)].filter(
    ({ path }) => !config.documents.some((log) => isWithin(path, log.path)),
  );
  return {
    ...written,
    created,
    hooks: { ...hookStatus(repository), notes: plan.value },
    /** Decision logs that `snapshot import` could read. */
    adr_folders: hasDecisions ? [] : logs.filter(({ kind }) => !kind).map(({ path }) => path),
    /** The logs and folders of rule files that `adopt` would add. */
    adoptable: logs.map(({ path }) => path),
  };
}

export const init = operation({
  summary: 'Set this repository up',
  about:
    'Creates .recon/, installs the hooks and the merge driver, and builds the index. Safe to repeat.',
  inputs: { noHooks: flag('Install no git hooks'), husky: HUSKY, dryRun: DRY_RUN },
  examples: ['recon init', 'recon init --husky'],
  async run(workspace, input) {
    oneOf(input, 'noHooks', 'husky');
    const code = await workspace.read(async (snapshot) => ({
      counts: await countsOf(snapshot),
      unread: await unreadCode(snapshot, APPLICATION_CODE),
    }));
    return { ...(await setUp(workspace, { hooks: !input.noHooks, husky: input.husky })), ...code };
  },
});
