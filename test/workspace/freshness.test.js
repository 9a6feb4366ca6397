import { readFileSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { FactCache } from '../../src/sqlite/fact-cache.ts';
import { Db } from '../../src/sqlite/sqlite.ts';
import { decision, edges, GO_PROJECT, Repo, temporaryFolder } from '../support/repo.js';

test('after a pull without hooks, decide adds exactly one file', () => {
  const origin = Repo.initialised();
  const clone = origin.clone();
  assert.match(clone.recon('sync').stderr, 'hooks are not installed');
  origin.commit(decision('theirs', 'Theirs'));
  clone.git('pull', '-q');
  const { path } = clone.json('decide', 'Mine');
  assert.is(clone.git('status', '--porcelain', '-uall'), `?? ${path}`);
  assert.equal(clone.titles(), ['Mine', 'Theirs']);
});

test('a record whose file is gone is gone, with its edges', () => {
  const repo = Repo.create({
    ...decision('a', 'A', edges('related', 'decision:b')),
    ...decision('b', 'B'),
  });
  assert.equal(repo.rows('SELECT from_id, to_ref FROM edges ORDER BY 1'), ['1 2', '2 1']);
  repo.write({ '.recon/decisions/a.yaml': null });
  assert.equal([repo.titles(), repo.rows('SELECT * FROM edges')], [['B'], []]);
});

test('a lost, cut, overwritten or too new index is rebuilt, and numbers hold', () => {
  const repo = Repo.create(decision('z', 'First'));
  repo.ok('decide', 'Second');
  const index = repo.path('.git/recon/index.db');
  const harms = [
    () => repo.write({ '.git/recon/index.db': null, '.git/recon/cache.db': null }),
    () => truncateSync(index, 9000),
    () =>
      repo.write({
        '.git/recon/index.db': 'garbage'.repeat(999),
        '.git/recon/cache.db': 'garbage'.repeat(999),
      }),
    () => repo.write({ '.git/recon/index.db': readFileSync(index).fill(7, 4096) }),
    () => {
      const db = new Db(index);
      db.exec(`PRAGMA user_version = 99; DELETE FROM records;
        UPDATE metadata SET value = 'later' WHERE key = 'build'`);
      db.close();
    },
    () => repo.ok('snapshot', 'rebuild'),
  ];
  for (const harm of harms) {
    harm();
    // The seal would give every one of these away before SQLite is asked.
    repo.write({ '.git/recon/index.seal': null });
    assert.equal(repo.rows('SELECT id, title FROM decisions ORDER BY id'), ['1 First', '2 Second']);
  }
});

test('a number is never used again, and survives the loss of its own file', () => {
  const repo = Repo.create(decision('a', 'A'));
  repo.ok('decide', '--remove', '1');
  assert.is(repo.json('decide', 'B').number, 2);
  repo.write({ '.git/recon/numbers.db': 'garbage'.repeat(999) }).ok('decide', 'C');
  assert.equal(repo.rows('SELECT count(DISTINCT id) FROM decisions'), ['2']);
});

test('answers follow edits, stash and reset, which fire no hook', () => {
  const repo = Repo.create(decision('a', 'One'));
  assert.equal(repo.write(decision('a', 'Two')).titles(), ['Two']);
  repo.git('stash');
  assert.equal(repo.titles(), ['One']);
  repo.git('stash', 'pop');
  assert.equal(repo.titles(), ['Two']);
  repo.git('reset', '--hard');
  assert.equal(repo.titles(), ['One']);
});

test('answers follow pull --rebase, a branch without the record, and a revert', () => {
  const origin = Repo.create(decision('a', 'A'));
  const repo = origin.clone().commit(decision('mine', 'Mine', edges('related', 'decision:a')));
  const answers = () => [repo.titles(), repo.rows('SELECT target FROM edges ORDER BY 1')];
  assert.equal(answers(), [
    ['A', 'Mine'],
    ['decision:a', 'decision:mine'],
  ]);
  origin.commit(decision('a', 'Theirs'));
  repo.git('pull', '-q', '--rebase');
  assert.equal(repo.titles(), ['Mine', 'Theirs']);
  repo.git('switch', '-q', '--detach', 'origin/main');
  assert.equal(answers(), [['Theirs'], []]);
  assert.equal(repo.write(decision('a', 'Edited')).titles(), ['Edited']);
  repo.git('restore', '.');
  assert.equal(repo.titles(), ['Theirs']);
});

test('a negative check whose folder is renamed is reported, and goes on checking there', () => {
  for (const check of ['grep_absent, pattern: panic', 'no_import, path: internal/store']) {
    const evidence = `  - check: { type: ${check}, scope: "internal/cli/**" }`;
    const repo = Repo.hooked({ ...GO_PROJECT, ...decision('a', 'A', 'evidence:', evidence) });
    assert.equal(repo.rows('SELECT state FROM evidence'), ['passed']);
    repo.git('mv', 'internal/cli', 'internal/shell');
    assert.match(
      repo.git('commit', '-qm', 'Rename'),
      'internal/cli moved to package:internal/shell',
    );
    repo.write({
      'internal/shell/a.go':
        'package cli\nimport "example.com/app/internal/store"\nfunc a() { panic(1) }\n',
    });
    assert.equal(repo.rows('SELECT state FROM evidence'), ['failed']);
  }
});

test('a tracked file that changes in the second of its commit and its sync is seen', () => {
  const repo = Repo.initialised();
  for (const title of ['One', 'Two', 'Six']) {
    assert.equal(repo.commit(decision('a', 'Old')).write(decision('a', title)).titles(), [title]);
  }
});

test('an edit that keeps the size and the time is seen', () => {
  const repo = Repo.create().write(decision('a', 'One'));
  const path = repo.path('.recon/decisions/a.yaml');
  const { atime, mtime } = statSync(path);
  assert.equal(repo.titles(), ['One']);
  repo.write(decision('a', 'Two'));
  utimesSync(path, atime, mtime);
  assert.equal(repo.titles(), ['Two']);
});

test('edits that git status hides are seen', () => {
  for (const flag of ['--assume-unchanged', '--skip-worktree']) {
    const repo = Repo.create(decision('a', 'One'));
    repo.git('update-index', flag, '.recon/decisions/a.yaml');
    assert.equal(repo.titles(), ['One']);
    assert.equal(repo.write(decision('a', 'Other')).titles(), ['Other']);
  }
});

test('one bad record is named on stderr, and the others are served', () => {
  const repo = Repo.create({
    ...decision('good', 'Good', edges('related', 'decision:bad')),
    ...decision('bad', 'Bad', 'status: ['),
  });
  assert.equal([repo.titles(), repo.states()], [['Good'], ['decision:bad unchecked']]);
  for (const command of ['list decisions', 'rule list', 'heal', 'upstream list'])
    assert.match(repo.recon(...command.split(' ')).stderr, /bad\.yaml:\d does not load/, command);
  assert.is(repo.refused('decide', '--update', 'bad', '--status', 'active').code, 'invalid_record');
  assert.equal(
    repo.refused('snapshot', 'verify').errors.map(({ path }) => path),
    ['.recon/decisions/bad.yaml'],
  );
});

test('refs into code that cannot be read are unchecked, never missing', () => {
  const targets = [
    'file:vendor/x/x.go',
    'symbol:broken:F',
    'symbol:lib.zig:f',
    'symbol:m.ts:f',
    'ticket:12',
  ];
  const repo = Repo.create({
    ...GO_PROJECT,
    ...decision('a', 'A', edges('affects', ...targets)),
    'broken/b.go': 'package b\nfunc G() {\n',
    'm.ts': '<<<<<<< a\nlet a\n=======\n>>>>>>> b\n',
    'lib.zig': 'fn f() {}',
    'vendor/x/x.go': 'package x',
    'big.go': `package big\n${'//\n'.repeat(800000)}`,
  });
  assert.equal(repo.states(), [
    `${targets[0]} resolved`,
    ...targets.slice(1).map((ref) => `${ref} unchecked`),
  ]);
  assert.equal(
    repo.json('status').skipped_files.map(({ path, reason }) => `${path}: ${reason}`),
    [
      'big.go: over the limit of 2 MiB',
      'broken/b.go: syntax error at line 2: unclosed bracket',
      'm.ts: conflict markers at line 1',
    ],
  );
  repo.ok('snapshot', 'verify');
});

test('a newer format is refused with a message to upgrade', () => {
  assert.match(
    Repo.create({ '.recon/config.yaml': 'format: 5\n' }).refused('status').message,
    'Upgrade',
  );
});

test('the cache drops its oldest facts when it is full', () => {
  const cache = new FactCache(temporaryFolder(), 200_000);
  for (let n = 0; n < 100; n++) {
    cache.set(`key ${n}`, 'x'.repeat(10_000));
    cache.flush();
  }
  assert.equal([cache.get('key 0'), cache.get('key 99').length], [undefined, 10_000]);
});

test.run();
