import { takeNews } from '../../workspace/news.ts';
import { DRY_RUN, flag } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { changeHooks, hookStatus, installHooks, planUnhooking } from './hooks/install.ts';

export const HUSKY = flag('Share the hooks with a Node team through husky');
const SHARED = flag('Edit a hooks folder that other repositories use too');

export const hooksInstall = operation({
  summary: 'Install the git hooks',
  about:
    'Adds a marked block to each hook and sets up the merge driver. Existing hooks keep running.',
  inputs: {
    husky: HUSKY,
    verify: flag('Also refuse commits that add errors to the knowledge'),
    shared: SHARED,
    dryRun: DRY_RUN,
  },
  examples: ['recon hooks install', 'recon hooks install --verify'],
  async run(workspace, input) {
    // The first hook measures its news against this.
    await workspace.read((snapshot) => takeNews(snapshot, workspace.places, 'hurried'));
    return installHooks(workspace, input);
  },
});

export const hooksUninstall = operation({
  summary: 'Remove the git hooks and restore what was there',
  inputs: { shared: SHARED, dryRun: DRY_RUN },
  examples: ['recon hooks uninstall'],
  run: (workspace, input) =>
    changeHooks(workspace, 'removing hooks', (edits) => planUnhooking(workspace, edits, input)),
});

export const hooksStatus = operation({
  summary: 'Show which hooks are installed',
  inputs: {},
  examples: ['recon hooks status'],
  run: async ({ repository }) => hookStatus(repository),
});
