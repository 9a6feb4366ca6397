import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { runChecks } from '../../src/analysis/checks/run.ts';
import { codeFromOutlines } from '../../src/analysis/tree/code-source.ts';
import { TreeView } from '../../src/analysis/tree/tree-view.ts';
import { findRepository } from '../../src/git/repository.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { Repo } from '../support/repo.js';

/** Runs checks while each look at the processor's clock finds it this much later. */
async function statesWith(stepMs, pace, checks) {
  const repo = Repo.create();
  const workspace = new Workspace(findRepository(repo.dir, repo.env));
  const view = await TreeView.of(await workspace.facts(), await workspace.currentTree());
  const { cpuUsage } = process;
  let user = 0;
  process.cpuUsage = () => {
    user += stepMs * 1000;
    return { user, system: 0 };
  };
  try {
    const results = await runChecks({ view, code: codeFromOutlines(view) }, checks, () => {}, pace);
    return results.map(({ state }) => state);
  } finally {
    process.cpuUsage = cpuUsage;
    workspace.close();
  }
}

const SEARCH = { type: 'grep_absent', pattern: 'panic' };

test('a check that gets no time is unchecked in a sync, and fails where a verdict is due', async () => {
  assert.equal(await statesWith(60_000, 'hurried', [SEARCH]), ['unchecked']);
  assert.equal(await statesWith(60_000, 'patient', [SEARCH]), ['failed']);
  assert.equal(await statesWith(0, 'patient', [SEARCH]), ['passed']);
});

test.run();
