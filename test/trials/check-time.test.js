import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { clockOf, waitForChecks } from '../../src/analysis/checks/model/clock.ts';
import { runCheck } from '../../src/analysis/checks/run.ts';
import { codeFromOutlines } from '../../src/analysis/tree/code-source.ts';
import { TreeView } from '../../src/analysis/tree/tree-view.ts';
import { findRepository } from '../../src/git/repository.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { Repo } from '../support/repo.js';

test('a check that gets no time is unchecked in a sync, and fails where a verdict is due', async () => {
  const repo = Repo.create();
  const workspace = new Workspace(findRepository(repo.dir, repo.env));
  const stateWith = async (facts, limitMs) => {
    const view = await TreeView.of(facts, await workspace.currentTree());
    Object.assign(clockOf(view), { limitMs });
    const around = { view, code: codeFromOutlines(view) };
    return (await runCheck(around, { type: 'grep_absent', pattern: 'panic' }, () => {})).state;
  };
  const states = [
    await stateWith(await workspace.facts(), 0),
    await stateWith(waitForChecks(await workspace.facts()), 0),
    await stateWith(await workspace.facts(), 60_000),
  ];
  workspace.close();
  assert.equal(states, ['unchecked', 'failed', 'passed']);
});

test.run();
