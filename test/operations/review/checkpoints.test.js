import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CheckpointStore } from '../../../src/git/checkpoint-store.ts';
import { decision, Repo, temporaryFolder } from '../../support/repo.js';

test('what git clean and reset wiped comes back, and the restore can be undone', () => {
  const repo = Repo.initialised(decision('a', 'A'));
  repo.ok('decide', '--update', 'a', '--title', 'A2');
  repo.ok('decide', 'B');
  repo.git('clean', '-fdq');
  repo.git('reset', '-q', '--hard');
  repo.ok('snapshot', 'rebuild');
  assert.equal(repo.write(decision('c', 'C')).titles(), ['A', 'C']);
  const { changes, checkpoint } = repo.json('snapshot', 'restore');
  assert.equal(
    [changes.map(({ change }) => change).sort(), repo.titles()],
    [
      ['added', 'changed'],
      ['A2', 'B', 'C'],
    ],
  );
  repo.ok('snapshot', 'restore', `${checkpoint}`, '--exact');
  assert.equal(repo.titles(), ['A', 'C']);
});

test('a restore does not revert what was committed since the checkpoint', () => {
  const repo = Repo.create({ ...decision('a', 'A'), ...decision('gone', 'Gone') });
  repo.ok('decide', 'Mine');
  repo.git('clean', '-fdq');
  repo
    .commit({ ...decision('a', 'Theirs'), '.recon/decisions/gone.yaml': null })
    .ok('snapshot', 'restore');
  assert.equal(repo.titles(), ['Mine', 'Theirs']);
});

test('a hand-written record is kept before it is removed, and restore points to it', () => {
  const repo = Repo.create().write(decision('a', 'By hand'));
  const { checkpoint } = repo.json('decide', '--remove', 'a');
  assert.match(repo.recon('snapshot', 'restore').stderr, `recon snapshot restore ${checkpoint}`);
  repo.ok('snapshot', 'restore', `${checkpoint}`);
  assert.equal(repo.titles(), ['By hand']);
});

test('a label or a revision is a source and a side of a diff, and refs narrow a restore', () => {
  const repo = Repo.create({ ...decision('a', 'A'), ...decision('b', 'B') });
  repo.ok('snapshot', 'save', 'safe');
  repo.write({ '.recon': null });
  assert.equal(
    repo.json('snapshot', 'diff', 'safe').records.map(({ change }) => change),
    ['removed', 'removed'],
  );
  repo.ok('snapshot', 'restore', 'safe', 'a');
  assert.equal(repo.titles(), ['A']);
  repo.ok('snapshot', 'restore', 'HEAD', 'decision:b');
  assert.equal(repo.titles(), ['A', 'B']);
});

test('each worktree lists its own checkpoints, in a store that git can read', () => {
  const repo = Repo.create();
  repo.git('worktree', 'add', '-q', 'other');
  new Repo(repo.path('other')).ok('decide', 'There');
  repo.ok('decide', 'Here');
  const branches = (...args) =>
    repo.json('snapshot', 'list', ...args).checkpoints.map(({ branch }) => branch);
  assert.equal([branches(), branches('--all')], [['main'], ['main', 'other']]);
  repo.git('--git-dir', '.git/recon/checkpoints.git', 'fsck');
});

test('checkpoints are pruned after 90 days unless they have a label', async () => {
  const store = new CheckpointStore({ shared: temporaryFolder() });
  const add = (text, label, daysAgo) =>
    store.add(
      { reason: text, label, worktree: 'w', branch: null, base: null, deleted: [] },
      [{ path: 'a', read: () => Buffer.from(text) }],
      Date.now() - daysAgo * 86400_000,
    );
  for (const args of [
    ['old', null, 91],
    ['labelled', 'keep', 91],
    ['recent', null, 89],
    ['new', null, 0],
  ]) {
    await add(...args);
  }
  const kept = [];
  for await (const checkpoint of store.all()) {
    kept.push(`${await store.read(checkpoint, (await store.filesOf(checkpoint)).get('a'))}`);
  }
  assert.equal(kept, ['new', 'recent', 'labelled']);
});

test("log tells a record's history, even after it is gone", () => {
  const repo = Repo.create(decision('a', 'A'))
    .commit(decision('b', 'B'))
    .commit(decision('a', 'A', 'status: archived'), 'Retire')
    .commit({ '.recon/decisions/a.yaml': null });
  const { entries } = repo.json('snapshot', 'log', 'a');
  assert.equal(
    entries.map(({ author, changes }) => `${author} ${changes[0].change}`),
    ['Tester removed', 'Tester archived', 'Tester added'],
  );
});

test.run();
