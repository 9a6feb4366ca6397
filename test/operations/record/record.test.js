import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, decision, edges, GO_PROJECT, Repo } from '../../support/repo.js';

test('decide stores full refs for what was typed, in sorted lines', () => {
  const repo = Repo.create();
  const args = [
    '-C',
    'internal',
    'decide',
    'Open once',
    '--reasoning',
    '-',
    '--affects',
    'store/',
    '--affects',
    'main.go:6',
    '--affects',
    '.\\cli\\exit.go',
    '--affects-symbol',
    'Store.Close',
    '--in',
    'team',
    '--json',
  ];
  const { path } = JSON.parse(
    repo.spawn(process.execPath, [CLI, ...args], { input: '- a list\n' }).stdout,
  );
  assert.match(path, /^\.recon\/decisions\/team\/open-once-\w{4}\.yaml$/);
  const targets = [
    'file:internal/cli/exit.go',
    'package:internal/store',
    'symbol:.:main',
    'symbol:internal/store:Store.Close',
  ];
  assert.is(
    repo.read(path).replace(/^created: .*\n/m, ''),
    `title: Open once\nstatus: active\nconfidence: medium\nreasoning: |\n  - a list\n${edges('affects', ...targets)}\n`,
  );
});

test('awkward titles are stored and shown exactly', () => {
  const repo = Repo.create();
  const titles = [
    '*x*',
    '- dash',
    '007',
    '1.10',
    '2025-10-24',
    'a: b # c',
    'null',
    'true',
    '数据库选择',
  ];
  for (const title of titles) assert.match(repo.ok('decide', title), `: ${title}\n`);
  assert.equal(repo.titles(), titles);
});

test('bad input is refused and writes nothing; an unresolved target only warns', () => {
  const repo = Repo.create({ ...GO_PROJECT, 'b/b.go': 'package b\ntype Store int\n' });
  assert.equal(repo.refused('decide', 'T', '--affects-symbol', 'Store').details.candidates, [
    'symbol:b:Store',
    'symbol:internal/store:Store',
  ]);
  const wrong = [
    [' '],
    ['T', '--confidence', 'sure'],
    ['T', '--affects', '../x'],
    ['T', '--in', '../x'],
    ['T', '--supersedes', '9'],
    ['T', '--title.x', 'y'],
    ['T', '--reasoning'],
    ['two', 'words'],
  ];
  for (const args of wrong) repo.refused('decide', ...args);
  assert.match(repo.ok('decide', '--dry-run', 'My title'), 'title: My title');
  assert.is(repo.git('status', '--porcelain'), '');
  assert.match(
    repo.recon('decide', 'T', '--affects', 'later/x.go').stderr,
    'file:later/x.go does not resolve',
  );
});

test('superseding is derived, refuses cycles, and outlasts archiving', () => {
  const repo = Repo.create(decision('old', 'Old'));
  const governing = () => repo.rows('SELECT title FROM decisions WHERE governs');
  repo.ok('decide', 'New', '--supersedes', '1', '--status', 'proposed');
  assert.equal(governing(), ['Old']);
  repo.ok('decide', '--update', '2', '--status', 'active');
  assert.equal(governing(), ['New']);
  assert.match(repo.refused('decide', '--update', 'old', '--supersedes', '2').message, 'cycle');
  assert.match(repo.refused('decide', '--update', 'old', '--related', '1').message, 'itself');
  assert.match(repo.ok('decide', '--archive', '2'), 'stays superseded: decision #1: Old');
  assert.equal(governing(), []);
  assert.match(repo.ok('decide', '--remove', '2'), 'governs again: decision #1');
});

test('auto-linking takes whole, distinctive tokens only, and a pruned link stays pruned', () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    'config/completions.go': 'package config\ntype Server int\ntype TwinName int\n',
    'cli/a.go': 'package cli\ntype TwinName int\n',
  });
  const links = (...args) => repo.json('decide', ...args).auto_linked.map(({ to }) => to);
  assert.equal(
    links(
      'Server has a TwinName, Is{ExitError}',
      '--dry-run',
      '--reasoning',
      'Clicking the `config` in zsh_completions.go, my-internal/cli or internal/cli/x',
    ),
    [],
  );
  assert.equal(links('ExitError', '--no-auto-link', '--dry-run'), []);
  const text = ['--title', 'ExitError is standard', '--reasoning', 'All of internal/cli.'];
  assert.equal(links(...text), ['symbol:internal/cli:ExitError', 'package:internal/cli']);
  repo.ok('decide', '--update', '1', '--unlink', 'internal/cli');
  assert.equal(links('--update', '1', ...text), []);
  assert.equal(repo.json('show', '1').fields.unlinked, ['package:internal/cli']);
  assert.equal(repo.rows('SELECT DISTINCT source, confidence FROM edges'), ['auto medium']);
});

test('deleting either row of a two-way edge deletes both', () => {
  const repo = Repo.initialised({ ...decision('a', 'A'), ...decision('b', 'B') });
  repo.ok('edges', '--create', '--from', 'a', '--relation', 'contradicts', '--to', 'decision:b');
  assert.is(
    repo.json('edges', '--create', '--from', 'b', '--relation', 'contradicts', '--to', 'decision:a')
      .action,
    'unchanged',
  );
  const [mirror] = repo.json('edges', '--from', 'b').edges;
  assert.is(mirror.to.title, 'A');
  repo.ok('edges', '--delete', `${mirror.number}`);
  assert.equal([repo.json('edges', '--list').edges, repo.git('status', '--porcelain')], [[], '']);
});

test('a pattern has a description and an example, and --unlinked finds those tied to no code', () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    ...decision('a', 'A', edges('affects', 'file:gone.go')),
  });
  repo.ok(
    'pattern',
    'Wrap errors',
    '--description',
    'Add context',
    '--example',
    'f()',
    '--reinforces',
    '1',
  );
  assert.equal(repo.rows('SELECT description, example FROM patterns'), ['Add context f()']);
  assert.equal(
    [
      repo.json('list', 'patterns', '--unlinked').records.length,
      repo.json('list', 'decisions', '--unlinked').records,
    ],
    [1, []],
  );
  assert.equal(
    repo.json('edges', '--unresolved').edges.map(({ to, state }) => `${to.ref} ${state}`),
    ['file:gone.go missing'],
  );
});

for (const [reasoning, expected] of Object.entries({
  'See internal/store/store.go:7.': 'file:internal/store/store.go',
  'It is all in exit.go': 'file:internal/cli/exit.go',
  'Only OpenStore takes the lock': 'symbol:internal/store:OpenStore',
  'Call `Close` last': 'symbol:internal/store:Store.Close',
  'As store.OpenStore() does': 'symbol:internal/store:OpenStore',
})) {
  test(`"${reasoning}" links ${expected}`, () => {
    const { auto_linked } = Repo.create().json('decide', 'A', '--reasoning', reasoning);
    assert.equal(
      auto_linked.map(({ to }) => to),
      [expected],
    );
  });
}

test.run();
