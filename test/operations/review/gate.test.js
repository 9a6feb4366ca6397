import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  decision,
  edges,
  evidence,
  GO_PROJECT,
  Repo,
  temporaryFolder,
} from '../../support/repo.js';

const NO_PANIC = decision(
  'calm',
  'No panics',
  evidence({ type: 'grep_absent', pattern: 'panic', scope: 'app/**' }),
);
const OPENED = decision('once', 'Opened once', edges('affects', 'symbol:internal/store:OpenStore'));
const panics = (count) => Array.from({ length: count }, (_, n) => `panic ${n}\n`).join('');
const since = (repo) => repo.recon('snapshot', 'verify', '--since', 'HEAD');

test('one new violation among fifty old ones fails, and is the one named', () => {
  const repo = Repo.create({ ...NO_PANIC, 'app/a.txt': panics(50) }).edit(
    'app/a.txt',
    'panic 30\n',
    'panic 30\npanic new\n',
  );
  assert.match(since(repo).stdout, 'fails: app/a.txt:32 matches');
});

test('mending one of 51 old violations passes', () => {
  const repo = Repo.create({ ...NO_PANIC, 'app/a.txt': panics(50), 'app/b.txt': panics(1) });
  assert.is(since(repo.edit('app/a.txt', 'panic 0\n', '')).status, 0);
});

test('renaming an old offender passes, with an edit too', () => {
  const repo = Repo.create({ ...NO_PANIC, 'app/a.txt': panics(30) });
  repo.git('mv', 'app/a.txt', 'app/b.txt');
  assert.is(since(repo).status, 0);
  assert.is(since(repo.edit('app/b.txt', 'panic 0', 'calm')).status, 0);
});

test('a copy of an old offender fails', () => {
  const repo = Repo.create({ ...NO_PANIC, 'app/a.txt': panics(3) });
  assert.is(since(repo.write({ 'app/b.txt': panics(3) })).status, 2);
});

test('a symbol that may be in a file with a syntax error is a warning, and is listed as unchecked', () => {
  const repo = Repo.create({ ...GO_PROJECT, ...OPENED }).write({
    'internal/store/store.go': 'package store\nfunc (',
  });
  const { warnings, unchecked } = repo.refused('snapshot', 'verify', '--strict');
  assert.equal(
    [warnings.map(({ code }) => code), unchecked.map(({ ref }) => ref)],
    [['unchecked_ref'], ['symbol:internal/store:OpenStore']],
  );
});

test('a ref of a type that Recon does not check is counted, and is no warning', () => {
  const repo = Repo.create(decision('a', 'A', edges('related', 'ticket:12')));
  assert.match(
    repo.ok('snapshot', 'verify', '--strict'),
    /^Partly verified: 0 errors, 0 warnings .* Unchecked: 1 ref\.\n$/,
  );
});

function sparse() {
  const repo = Repo.create({ ...GO_PROJECT, ...NO_PANIC, ...OPENED, 'app/a.txt': panics(1) });
  repo.git('sparse-checkout', 'set', '.recon');
  return repo;
}

test('a check over files outside a sparse checkout warns, also with --since', () => {
  assert.match(
    since(sparse()).stdout,
    'is unchecked: 1 file is not fully read (outside the sparse checkout): app/a.txt',
  );
});

test('why lists the records that a file outside a sparse checkout may have', () => {
  assert.match(
    sparse().ok('why', 'internal/store/store.go'),
    /Opened once[\s\S]*outside the sparse checkout/,
  );
});

for (const link of ['.recon', '.recon/decisions']) {
  test(`verify fails when ${link} is a symbolic link`, () => {
    const repo = Repo.create({ ...GO_PROJECT, ...OPENED });
    renameSync(repo.path(link), repo.path('elsewhere'));
    symlinkSync(repo.path('elsewhere'), repo.path(link));
    assert.match(repo.commit().refused('snapshot', 'verify').errors[0].message, 'symbolic link');
    assert.match(repo.recon('orient').stderr, `${link}:1`);
  });
}

const NESTED = { 'svc/.recon/decisions/a.yaml': 'title: A\n' };

test('records below the top level are an error where it has none', () => {
  assert.match(
    Repo.create(NESTED).refused('snapshot', 'verify').errors[0].message,
    "only the top level's .recon is read",
  );
});

test('records below the top level, or in a misspelt folder, are a warning beside its own', () => {
  const repo = Repo.create({
    ...NESTED,
    '.recon/config.yaml': 'format: 1\n',
    '.recon/decision/b.yaml': 'title: B\n',
  });
  assert.equal(
    repo.json('snapshot', 'verify').warnings.map(({ path }) => path),
    ['.recon/decision', 'svc/.recon'],
  );
});

function behindFilter() {
  const repo = Repo.create({
    '.gitattributes': '*.go filter=rot\n*.txt filter=rot\n*.yaml filter=rot\n',
  });
  for (const way of ['clean', 'smudge'])
    repo.git('config', `filter.rot.${way}`, 'tr A-Za-z N-ZA-Mn-za-m');
  return repo.commit({ ...GO_PROJECT, ...NO_PANIC, ...OPENED, 'app/a.txt': 'calm\n' });
}

test('records and code behind a git filter are read as the work tree has them', () => {
  const repo = behindFilter();
  assert.equal(repo.states(), ['symbol:internal/store:OpenStore resolved']);
  assert.ok(repo.json('snapshot', 'diff').empty);
});

test('a violation behind a git filter fails before and after git add', () => {
  const repo = behindFilter().write({ 'app/a.txt': panics(1) });
  assert.is(since(repo).status, 2);
  repo.git('add', '-A');
  assert.equal([since(repo).status, repo.recon('snapshot', 'verify', '--staged').status], [2, 2]);
});

function inLfs() {
  const repo = Repo.create(NO_PANIC);
  repo.git('lfs', 'install', '--local');
  repo.git('lfs', 'track', '*.txt');
  return repo.commit({ 'app/a.txt': panics(1) });
}

test('a violation in a git-lfs file fails in the work tree and in the staged files', () => {
  const repo = inLfs();
  assert.equal(
    [[], ['--staged']].map((flags) => repo.recon('snapshot', 'verify', ...flags).status),
    [2, 2],
  );
});

test('a git-lfs file that is only a pointer makes a check unchecked', () => {
  assert.match(inLfs().clone().ok('snapshot', 'verify'), 'kept in git-lfs');
});

function partialClone(filter) {
  const gone = {
    ...decision('gone', 'Gone', 'reasoning: Old'),
    ...decision('old', 'Old', 'status: active'),
  };
  const origin = Repo.create({ ...GO_PROJECT, ...OPENED, ...gone });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
  origin
    .edit('.recon/decisions/old.yaml', 'active', 'archived')
    .edit('.recon/decisions/once.yaml', 'OpenStore', 'Nothing');
  origin.commit({ '.recon/decisions/gone.yaml': null });
  return { origin, clone: origin.clone(`--filter=${filter}`) };
}

for (const filter of ['blob:none', 'tree:0']) {
  test(`with --filter=${filter}, diff and verify --since answer as in a full clone`, () => {
    for (const args of [
      ['diff', 'HEAD~1..HEAD'],
      ['verify', '--since', 'HEAD~1'],
    ]) {
      const { origin, clone } = partialClone(filter);
      assert.equal(clone.recon('snapshot', ...args), origin.recon('snapshot', ...args));
    }
  });

  test(`with --filter=${filter} and no remote to reach, diff says so`, () => {
    const { clone } = partialClone(filter);
    clone.git('remote', 'set-url', 'origin', join(temporaryFolder(), 'gone'));
    assert.is(
      JSON.parse(clone.recon('snapshot', 'diff', 'HEAD~1', '--json').stdout).error.code,
      'not_fetched',
    );
  });

  test(`with --filter=${filter}, hooks fetch nothing`, () => {
    const { clone } = partialClone(filter);
    const before = clone.git('count-objects', '-v');
    for (const hook of ['post-merge', 'pre-commit']) clone.recon('hook', hook);
    assert.is(clone.git('count-objects', '-v'), before);
  });
}

function gated(files) {
  const repo = Repo.create({ ...GO_PROJECT, ...files });
  repo.ok('hooks', 'install', '--verify');
  repo.git('switch', '-qc', 'side');
  return repo;
}

test('the gate accepts a conflicted merge that only brings in an error of the other side', () => {
  const repo = gated({ ...NO_PANIC, 'app/a.txt': 'calm\n', 'both.txt': 'base\n' }).commit({
    'both.txt': 'side\n',
  });
  repo.git('switch', '-q', 'main');
  repo
    .write({ 'app/a.txt': panics(1), 'both.txt': 'main\n' })
    .git('commit', '-qam', 'Break', '--no-verify');
  repo.git('switch', '-q', 'side');
  assert.is(repo.spawn('git', ['merge', 'main']).status, 1);
  repo.commit({ 'both.txt': 'both\n' });
  assert.is(repo.git('rev-list', '--merges', '--count', 'HEAD'), '1');
});

test('the gate refuses a clean merge that makes a new error', () => {
  const repo = gated({ 'app/a.txt': 'calm\n' }).commit(NO_PANIC);
  repo.git('switch', '-q', 'main');
  const { status, all } = repo
    .commit({ 'app/b.txt': panics(1) })
    .spawn('git', ['merge', '--no-edit', 'side']);
  assert.is(status, 1);
  assert.match(all, 'app/b.txt:1 matches');
});

test('the gate accepts a clean merge that only brings in an error of the other side', () => {
  const repo = gated({ ...NO_PANIC, 'app/a.txt': 'calm\n' });
  repo.write({ 'app/a.txt': panics(1) }).git('commit', '-qam', 'Break', '--no-verify');
  repo.git('switch', '-q', 'main');
  assert.is(repo.commit({ 'b.txt': '' }).spawn('git', ['merge', '--no-edit', 'side']).status, 0);
});

test("the installed workflow compares a pull request with its merge commit's first parent", () => {
  const repo = Repo.create({ ...NO_PANIC, 'app/a.txt': 'calm\n' });
  repo.ok('ci', 'install', 'github');
  const [, base] = /BASE: .*\|\| '(.*)' }}/.exec(repo.read('.github/workflows/recon.yml'));
  repo.commit({});
  repo.git('switch', '-qc', 'request');
  repo.commit({ 'b.txt': '' }).git('switch', '-q', 'main');
  repo.commit({ 'app/a.txt': panics(1) }).git('merge', '--no-edit', 'request');
  assert.is(repo.json('snapshot', 'verify', '--since', base).existing.length, 1);
});

test('on GitHub every finding gets one annotation before any gets a second', () => {
  const rules = ['a', 'b', 'c'].map((id) =>
    decision(
      id,
      `Rule ${id}`,
      evidence({ type: 'grep_absent', pattern: 'panic', scope: `${id}.txt` }),
    ),
  );
  const repo = Repo.create(
    Object.assign({ 'a.txt': panics(9), 'b.txt': panics(9), 'c.txt': panics(9) }, ...rules),
  );
  const lines = repo.recon('snapshot', 'verify', '--format', 'github').stdout.split('\n');
  assert.equal(
    lines.slice(0, 3).map((line) => /title=(.*?)::/.exec(line)[1]),
    ['Rule a', 'Rule b', 'Rule c'],
  );
});

test('a title cannot be a command to the GitHub runner', () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    ...decision('a', '"##[error]Forged"', edges('affects', 'file:main.go')),
  });
  const printed = repo
    .edit('main.go', 's.Close()', 'println(s)')
    .ok('snapshot', 'verify', '--stale', '--format', 'github');
  assert.ok(printed.includes('Forged') && !printed.includes('##['), printed);
});

test.run();
