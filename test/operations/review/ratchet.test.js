// A branch is judged by what its base really had, and one place can be allowed with a reason.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, evidence, Repo } from '../../support/repo.js';
import { verdictOf, withRules } from '../../support/rules.js';

const NO_DB = { type: 'no_import', path: 'db', scope: 'web' };
const IMPORT = "import '../db/pool';\n";
const COMPUTED = 'export const load = (name) => import(name);\n';
const FILES = { 'db/pool.ts': '', 'web/a.ts': '' };
const since = (repo) => verdictOf(repo, '--since', 'main').said;

function branchOf(repo) {
  repo.commit().git('switch', '-qc', 'work');
  return repo;
}

function withDebt(files, check) {
  const repo = withRules(files, check);
  repo.ok('rule', 'edit', 'rule-0', '--accept-existing');
  return repo.commit();
}

test('a mended violation cannot come back, and its entry is a warning that heal settles', () => {
  const repo = branchOf(
    withDebt({ ...FILES, 'web/a.ts': IMPORT }, NO_DB).commit({ 'web/a.ts': '' }),
  );
  assert.equal(
    repo.json('verify').warnings.map(({ code }) => code),
    ['mended_violation'],
  );
  assert.is(since(repo.write({ 'web/a.ts': IMPORT })), 'failed web/a.ts:1');
  repo.write({ 'web/a.ts': '' }).ok('heal');
  assert.is(verdictOf(repo).said, 'passed');
});

test('a file that is known to be too long may shrink, but not grow', () => {
  const repo = branchOf(
    withDebt({ 'a.ts': 'a;\n'.repeat(5) }, { type: 'max_lines', lines: 2, scope: '*.ts' }),
  );
  assert.is(since(repo.write({ 'a.ts': 'a;\n'.repeat(4) })), 'passed');
  assert.is(since(repo.write({ 'a.ts': 'a;\n'.repeat(6) })), 'failed a.ts:1');
  repo.ok('rule', 'allow', 'a.ts:1', '--reason', 'A table.');
  assert.is(since(repo), 'passed');
});

test('an old unexplained place blocks no branch, and a new one does', () => {
  const repo = branchOf(withRules({ ...FILES, 'web/a.ts': COMPUTED }, NO_DB));
  assert.is(verdictOf(repo).said, 'unchecked');
  assert.is(since(repo.write({ 'web/a.ts': `\n${COMPUTED}` })), 'passed');
  const [error, other] = repo
    .write({ 'web/b.ts': COMPUTED })
    .refused('verify', '--since', 'main').errors;
  assert.equal(
    [error.code, error.hits.map(({ path }) => path), error.remedy.command, other],
    ['unchecked_evidence', ['web/b.ts'], 'recon rule allow web/b.ts:1 --reason <why>', undefined],
  );
});

test('rule allow lets one place pass, needs no waiver, and leads the report', () => {
  const repo = branchOf(withRules(FILES, NO_DB)).commit({ 'web/a.ts': COMPUTED });
  assert.is(repo.refused('rule', 'allow', 'web/a.ts:9', '--reason', 'No.').code, 'not_found');
  repo.ok('rule', 'allow', 'web/a.ts:1', '--reason', 'Only plugins.');
  assert.equal([since(repo), verdictOf(repo).said], ['passed', 'passed']);
  const { waivers, findings } = repo.json('diff', 'main');
  assert.equal(
    [waivers.map(({ reason, settles }) => [reason, settles[0].hits[0].path]), findings],
    [[['Only plugins.', 'web/a.ts']], []],
  );
  assert.is(since(repo.write({ 'web/a.ts': COMPUTED + IMPORT })), 'failed web/a.ts:2');
});

test('a file that is not read is unexplained again when its imports change, and not for other edits', () => {
  const repo = branchOf(withDebt({ ...FILES, 'web/b.coffee': "a = require './a'\n" }, NO_DB));
  assert.is(since(repo.write({ 'web/b.coffee': "a = require './a'\nb = 1\n" })), 'passed');
  assert.is(since(repo.write({ 'web/b.coffee': "a = require '~/pool'\n" })), 'unchecked');
});

test('a formatter leaves a known match known', () => {
  const repo = branchOf(
    withDebt(
      { 'a.ts': "bad('a', b);\n" },
      { type: 'no_syntax', language: 'ts', match: 'bad($$$A)' },
    ),
  );
  repo.write({ 'a.ts': 'bad(\n  "a",\n  b,\n);\n' });
  assert.equal([since(repo), verdictOf(repo).said], ['passed', 'passed']);
});

for (const [name, files] of [
  ['an attribute', { '.gitattributes': 'web/lib/* linguist-vendored\n' }],
  ["a package manager's marker", { 'web/lib/pyvenv.cfg': '' }],
])
  test(`a branch that hides its violation behind ${name} fails`, () => {
    const repo = branchOf(withRules(FILES, NO_DB)).write({
      ...files,
      'web/lib/b.ts': "import '../../db/pool';\n",
    });
    assert.is(since(repo), 'failed web/lib/b.ts:1');
  });

test('a branch that makes a rule idle fails', () => {
  const repo = branchOf(withRules(FILES, NO_DB));
  repo.write({ 'web/a.ts': null, '.recon/config.yaml': 'format: 4\nshared: true\n' });
  assert.equal(
    repo.refused('verify', '--since', 'main').errors.map(({ code }) => code),
    ['weakened_rule'],
  );
});

test('a bare scope follows its folder', () => {
  const repo = branchOf(withRules(FILES, NO_DB));
  repo.git('mv', 'web', 'site');
  assert.is(since(repo.commit({ 'site/b.ts': IMPORT })), 'failed site/b.ts:1');
});

test('two rules that differ only in except are told apart', () => {
  const rules = ['web/a.ts', 'web/b.ts'].map((path) => ({ ...NO_DB, except: [path] }));
  const files = { ...FILES, 'web/a.ts': IMPORT, 'web/b.ts': IMPORT, 'db/x.ts': '' };
  const repo = branchOf(Repo.initialised({ ...files, ...decision('a', 'A', evidence(...rules)) }));
  assert.is(since(repo), 'passed');
  assert.is(since(repo.write({ 'web/b.ts': `${IMPORT}import '../db/x';\n` })), 'failed web/b.ts:2');
});

test('--path goes by the place of a hit', () => {
  const repo = branchOf(
    withRules(
      { 'src/a.ts': '', 'src/web/b.ts': '' },
      { type: 'grep_absent', pattern: 'x', scope: 'src' },
    ),
  );
  repo.write({ 'src/web/b.ts': 'x', 'src/db/c.ts': 'x' });
  assert.is(verdictOf(repo, '--path', 'src/web').said, 'failed src/web/b.ts:1');
  assert.is(verdictOf(repo, '--path', 'src/a.ts').said, 'passed');
  assert.equal(
    repo.json('diff', '--path', 'src/db').findings.map(({ hits }) => hits.map(({ path }) => path)),
    [['src/db/c.ts']],
  );
});

test('the commit gate lets a branch edit the frozen file that it added itself', () => {
  const repo = branchOf(withRules({ 'sql/1.sql': 'a' }, { type: 'frozen', scope: 'sql' }));
  repo.ok('hooks', 'install', '--verify');
  repo.commit({ 'sql/2.sql': 'a' }).commit({ 'sql/2.sql': 'b' });
  repo.write({ 'sql/1.sql': 'b' });
  assert.match(repo.spawn('git', ['commit', '-qam', 'Edit']).stderr, 'frozen');
});

test.run();
