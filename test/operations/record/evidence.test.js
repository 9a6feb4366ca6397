import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../../support/repo.js';

const NO_STORE = ['--type', 'no_import', '--path', 'internal/store', '--scope', 'internal/cli/**'];
const results = (repo) => repo.rows('SELECT state, message FROM evidence ORDER BY entity_id');

test('a check that fails at creation writes nothing, unless the record is proposed', () => {
  const repo = Repo.create();
  const failing = [
    'rule',
    'add',
    'No errors',
    '--type',
    'grep_absent',
    '--pattern',
    'errors\\.\\w+',
    '--scope',
    '*.go',
  ];
  assert.match(repo.refused(...failing).message, 'internal/store/store.go:9');
  assert.match(
    repo.refused('rule', 'add', 'T', '--type', 'grep_pattern', '--pattern', '(?=x)').message,
    'RE2',
  );
  assert.equal(repo.json('list').records, []);
  repo.ok(...failing, '--status', 'proposed');
  repo.ok('snapshot', 'verify');
});

test('every type of check passes, and then fails when the code changes', () => {
  const repo = Repo.create();
  repo.ok('rule', 'add', 'A', '--spec', '{"type": "file_exists", "path": "go.mod"}');
  repo.ok('rule', 'add', 'B', '--type', 'symbol_exists', '--symbol', 'ExitError');
  repo.ok('rule', 'add', 'C', '--type', 'grep_pattern', '--pattern', '^type ExitError');
  assert.equal(results(repo), ['passed ', 'passed ', 'passed ']);
  repo.write({ 'go.mod': null, 'internal/cli/exit.go': 'package cli\n' });
  assert.equal(results(repo), [
    'failed go.mod does not exist',
    'failed internal/cli:ExitError does not exist',
    'failed nothing in its scope matches',
  ]);
  assert.match(
    repo.ok('rule', 'remove', '3'),
    /^Removed a rule from pattern #3[\s\S]*grep_pattern/,
  );
  assert.is(results(repo).length, 2);
});

test('a violation shows with file and line in the hook, status, why and lists', () => {
  const repo = Repo.hooked();
  repo.ok('rule', 'add', 'The CLI has no store', ...NO_STORE);
  repo
    .commit()
    .write({ 'internal/cli/bad.go': 'package cli\n\nimport "example.com/app/internal/store"\n' })
    .git('add', '-A');
  const outputs = [
    repo.git('commit', '-qm', 'Violate'),
    repo.ok('status'),
    repo.ok('why', 'internal/cli/bad.go'),
    repo.ok('list'),
    repo.ok('recall', 'store'),
    repo.ok('orient'),
  ];
  for (const output of outputs) {
    assert.match(output, /internal\/cli\/bad.go:3\b.*imports internal\/store/s);
  }
});

test('a negative check never passes on no files, nor on files that it could not read', () => {
  const repo = Repo.create();
  repo.ok('rule', 'add', 'A', ...NO_STORE);
  repo.commit().write({ 'internal/cli/broken.go': 'package cli\nimport (\n"a" "b' });
  assert.match(results(repo)[0], /^unchecked .*internal\/cli\/broken.go/);
  repo.write({ 'internal/cli/broken.go': null }).git('mv', 'internal/cli', 'internal/cmd');
  repo.ok('snapshot', 'heal');
  assert.equal(repo.rows(`SELECT state, check_spec ->> 'scope' FROM evidence`), [
    'passed internal/cmd/**',
  ]);
  assert.equal(results(repo.write({ 'internal/cmd': null })), [
    'failed its scope internal/cmd/** matches no file',
  ]);
});

test('a forbidden package is followed when it moves', () => {
  const repo = Repo.create();
  repo.ok('rule', 'add', 'A', ...NO_STORE);
  repo.commit().git('mv', 'internal/store', 'internal/db');
  repo.write({ 'internal/cli/bad.go': 'package cli\nimport "example.com/app/internal/db"\n' });
  assert.equal(results(repo), [
    'failed internal/cli/bad.go:2 imports internal/db (as "example.com/app/internal/db")',
  ]);
});

test('a pattern matches without the letters that it makes optional', () => {
  const repo = Repo.create({ 'a.txt': 'fine\n' });
  for (const pattern of ['colou?r', 'nope|color', 'coll{0,1}or']) {
    repo.ok('rule', 'add', pattern, '--type', 'grep_absent', '--pattern', pattern);
  }
  assert.equal(
    results(repo.write({ 'b.txt': '\ncolor\n' })),
    Array(3).fill('failed b.txt:2 matches'),
  );
});

test.run();
