import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo } from '../support/repo.js';
import { EVERY_KIND, ROUTE } from '../support/trial.js';

for (const name of ['diff', 'verify', 'heal']) {
  test(`recon ${name} is recon snapshot ${name}`, () => {
    const repo = Repo.create(EVERY_KIND).edit('internal/store/store.go', 'OpenStore', 'Open');
    const args = name === 'heal' ? ['--dry-run'] : [];
    assert.match(repo.ok(name, ...args), 'symbol:internal/store:Open');
    assert.is(repo.ok(name, ...args), repo.ok('snapshot', name, ...args));
  });
}

test('list shows every kind but thoughts', () => {
  const kinds = Repo.create(EVERY_KIND)
    .json('list')
    .records.map(({ kind }) => kind);
  assert.equal(
    [...new Set(kinds)],
    ['decision', 'pattern', 'entity', 'feature', 'annotation', 'connection'],
  );
});

test('list takes a kind in either number, and counts what the limit cut', () => {
  const repo = Repo.create(EVERY_KIND);
  assert.equal(repo.json('list', 'thought'), repo.json('list', 'thoughts'));
  assert.equal(repo.json('list', 'decisions', '--limit', '1').omitted, { records: 1 });
});

test('recon decide list gives a hint and writes no file', () => {
  const repo = Repo.create();
  assert.match(repo.refused('decide', 'list').message, '`recon list decisions`');
  assert.not.ok(repo.exists('.recon'));
});

for (const [typed, ref] of [
  ['https://example.com/pull/1', 'url:https://example.com/pull/1'],
  ['**/*.go', 'glob:**/*.go'],
  ['app/[id]/page.tsx', 'file:app/[id]/page.tsx'],
]) {
  test(`a link to ${typed} is stored as ${ref}`, () => {
    const repo = Repo.create({ 'a.go': 'package a\n', 'app/[id]/page.tsx': '' });
    repo.ok('decide', 'A', '--affects', typed);
    assert.equal(repo.states(), [`${ref} resolved`]);
  });
}

for (const [typed, advice] of [
  ['decide A --reason B', '"--reasoning"'],
  ['adr list', 'recon list decisions'],
  ['adr show 1', 'recon show'],
  ['adr accept 1', 'recon adr status <ref> accepted'],
  ['search store', 'recon recall'],
  ['link a b', 'recon edges --create'],
  ['undo', 'recon snapshot restore'],
  ['why ADR-29', 'recon show ADR-29'],
])
  test(`\`recon ${typed}\` is told the right command`, () => {
    const repo = Repo.create({
      '.recon/config.yaml': 'format: 4\ndocuments: [adr]\n',
      'adr/0029-a.md': '# 29. A\n',
    });
    assert.match(repo.refused(...typed.split(' ')).message, advice);
  });

test('a message names an input as its flag', () => {
  assert.is(
    Repo.create().refused('decide', '--archive', '1', '--confidence', 'low').message,
    '--confidence does not go with --archive.',
  );
});

for (const args of [['graph'], ['show', 'a'], ['edges'], ['recall', 'route']]) {
  test(`${args[0]} gives a route the same state whatever ran before`, () => {
    const repo = Repo.create({
      ...EVERY_KIND,
      ...decision('a', 'A route', edges('affects', `entry:http:${ROUTE}`)),
    });
    const first = repo.json(...args);
    repo.ok('status');
    assert.equal(repo.json(...args), first);
  });
}

test('columns are aligned by display width', () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    '.recon/entities/a.yaml': 'name: 数据库\ntype: org\n',
    '.recon/entities/b.yaml': 'name: Data\ntype: org\n',
  });
  assert.is(repo.ok('entity', 'list'), '#2  Data    org\n#1  数据库  org\n');
});

test.run();
