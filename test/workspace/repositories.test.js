import { linkSync, readdirSync, symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, decision, edges, GO_PROJECT, Repo, STORE, temporaryFolder } from '../support/repo.js';

const LINKED = {
  ...GO_PROJECT,
  ...decision(
    'a',
    'A',
    edges('affects', 'symbol:internal/store:OpenStore', 'file:internal/cli/exit.go'),
  ),
};
const RESOLVED = ['file:internal/cli/exit.go resolved', 'symbol:internal/store:OpenStore resolved'];

test('no commit yet, a detached HEAD, sha256 and index v4', () => {
  assert.equal(Repo.create({}).write(LINKED).states(), RESOLVED);
  const repo = Repo.create(LINKED, '--object-format=sha256');
  repo.git('switch', '-q', '--detach');
  repo.git('update-index', '--index-version', '4');
  repo.ok('decide', 'B');
  assert.equal(repo.states(), RESOLVED);
});

test('a sparse checkout without .recon/ still serves and verifies, and refuses writes', () => {
  const repo = Repo.create(LINKED);
  assert.equal(repo.states(), RESOLVED);
  repo.git('sparse-checkout', 'set', 'nothing');
  assert.equal(repo.states(), [RESOLVED[0], 'symbol:internal/store:OpenStore unchecked']);
  assert.is(repo.json('snapshot', 'verify').records, 1);
  assert.ok(repo.json('snapshot', 'diff').empty);
  for (const args of [['B'], ['--archive', 'a']]) {
    assert.match(repo.refused('decide', ...args).message, 'git sparse-checkout add .recon');
  }
});

test('a partial clone fetches nothing, even to follow a move', () => {
  const origin = Repo.create(LINKED)
    .edit('internal/store/store.go', 'OpenStore', 'NewStore')
    .commit();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const clone = origin.clone('--filter=blob:none');
  const packs = readdirSync(clone.path('.git/objects/pack'));
  assert.match(clone.json('status').unresolved_refs[0].note, 'lacks the history');
  assert.equal(readdirSync(clone.path('.git/objects/pack')), packs);
});

test('a move that a partial clone could not follow is followed once the history is there', () => {
  const origin = Repo.create({
    ...GO_PROJECT,
    ...decision('a', 'A', edges('affects', 'file:internal/store/store.go')),
  }).commit({ 'internal/store/store.go': null, 'internal/store/open.go': `${STORE}var x int\n` });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const clone = origin.clone('--filter=blob:none');
  assert.equal(clone.states(), ['file:internal/store/store.go missing']);
  clone.git('show', 'HEAD~1:internal/store/store.go');
  assert.equal(clone.commit().states(), [
    'file:internal/store/store.go moved internal/store/open.go',
  ]);
});

test('worktrees see only their own files and share their numbers', () => {
  const repo = Repo.initialised(LINKED);
  repo.git('worktree', 'add', '-q', 'nested', '-b', 'other');
  const nested = new Repo(repo.path('nested'));
  assert.is(nested.json('decide', 'There').number, 2);
  assert.is(repo.json('decide', 'Here').number, 3);
  assert.equal(
    [repo.titles(), nested.titles(), repo.rows('SELECT count(*) FROM files')],
    [['A', 'Here'], ['A', 'There'], ['3']],
  );
});

test('a folder that a checkout has removed under the shell is named, without a trace', () => {
  const repo = Repo.create();
  const script = 'cd internal/cli && git rm -rq . && rmdir "$PWD" && exec "$@" status';
  const { status, stderr } = repo.spawn('sh', ['-c', script, 'sh', process.execPath, CLI]);
  assert.equal(
    [status, stderr],
    [2, `error: The folder ${repo.path('internal/cli')} does not exist.\n`],
  );
});

test('where names ignore case, a restore does not remove the file that it keeps', () => {
  const repo = Repo.create(decision('Retry', 'Retry'));
  repo.git('mv', '.recon/decisions/Retry.yaml', '.recon/decisions/retry.yaml');
  // Such a disk answers to both names with one file, and git lists only one of them.
  linkSync(repo.path('.recon/decisions/retry.yaml'), repo.path('.recon/decisions/Retry.yaml'));
  repo.write({ '.git/info/exclude': 'Retry.yaml\n' });
  assert.equal(repo.json('snapshot', 'restore', 'HEAD', '--exact').changes, []);
  assert.equal(repo.titles(), ['Retry']);
});

test('a record with a decomposed name has the id that people type', () => {
  const repo = Repo.create({
    ...decision('cafe\u0301', 'Decomposed'),
    ...decision('b', 'B', edges('related', 'decision:caf\u00e9')),
  });
  assert.equal(repo.states(), ['decision:caf\u00e9 resolved']);
  repo.ok('decide', '--archive', 'caf\u00e9');
  assert.match(repo.read('.recon/decisions/cafe\u0301.yaml'), 'archived');
});

test('submodules are not indexed, and refs into them are unchecked', () => {
  const repo = Repo.create(decision('a', 'A', edges('affects', 'file:sub/main.go', 'package:sub')));
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', Repo.create().dir, 'sub');
  assert.equal(
    [repo.states(), repo.rows('SELECT path FROM files')],
    [['file:sub/main.go unchecked', 'package:sub resolved'], []],
  );
});

test('odd paths and autocrlf give the same results and no false change', () => {
  const paths = ['-rf/a b.ts', 'café/"q".ts'];
  const origin = Repo.create(
    Object.fromEntries(paths.map((path) => [path, 'export function f() {\n  return `a\nb`;\n}\n'])),
  );
  origin.ok(
    'decide',
    'Odd',
    ...paths.flatMap((path) => ['--affects', path, '--affects-symbol', `${path}:f`]),
  );
  const clone = origin.commit().clone('-c', 'core.autocrlf=true');
  assert.match(clone.read(paths[0]), '\r\n');
  assert.equal(clone.rows('SELECT state, count(*) FROM refs GROUP BY 1'), ['resolved 4']);
  assert.ok(clone.json('snapshot', 'diff').empty);
});

test('RECON_CACHE_DIR moves the derived data, and a git dir that cannot take it is no obstacle', () => {
  const repo = Repo.create(LINKED).write({ '.git/recon': 'a file in the way' });
  assert.match(repo.json('status').index, `${repo.env.HOME}/.cache/recon/`);
  repo.env.RECON_CACHE_DIR = temporaryFolder();
  assert.match(repo.json('status').index, repo.env.RECON_CACHE_DIR);
});

test('a hostile branch reads nothing outside, stalls nothing and cannot write to the terminal', () => {
  const outside = new Repo(temporaryFolder()).write({ 'secret.yaml': 'title: Secret\n' });
  const repo = Repo.hooked();
  repo.git('switch', '-qc', 'hostile');
  repo.write({
    'a.txt': `${'a'.repeat(50000)}!`,
    ...decision(
      'escape',
      '"\\e]0;owned\\a"',
      edges('affects', 'file:../../secret.yaml', 'package:--output=x'),
    ),
    ...decision(
      'slow',
      'Slow',
      'evidence:',
      '  - check: { type: grep_absent, pattern: "(a+)+$", scope: "*a*a*a*a*a*a*a*a*a*.txt" }',
      '  - check: { type: grep_pattern, pattern: "(a+)+$", scope: "*.txt" }',
      '  - check: { type: grep_pattern, pattern: Secret, scope: "../**" }',
    ),
    ...decision('huge', 'Huge', `reasoning: ${'x'.repeat(2 ** 20)}`),
  });
  symlinkSync(outside.path('secret.yaml'), repo.path('.recon/decisions/link.yaml'));
  symlinkSync(outside.dir, repo.path('.recon/patterns'));
  repo.commit().git('switch', '-q', 'main');
  const hook = repo.git('switch', '-q', 'hostile');
  assert.is(hook.split('\n').length, 5);
  const status = repo.recon('status').all + repo.recon('list').all;
  for (const expected of [
    'over the limit of 1 MiB',
    'a symbolic link',
    'no path inside the repository',
    'leads outside',
  ]) {
    assert.match(status, expected);
  }
  assert.not.ok((hook + status).includes('\u001b') || repo.titles().includes('Secret'));
  assert.match(repo.refused('pattern', 'P').message, 'symbolic link');
  assert.equal(readdirSync(outside.dir), ['secret.yaml']);
});

test.run();
