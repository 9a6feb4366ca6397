// A branch is judged by its base's rules too, and is blamed for its new violations alone.
import MarkdownIt from 'markdown-it';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, evidence } from '../../support/repo.js';
import { verdictOf, withRules } from '../../support/rules.js';

const RULE = '.recon/decisions/rule-0.yaml';
const NO_DB = { type: 'no_import', path: 'db', scope: 'web/**' };
const FILES = { 'db/names.ts': '', 'db/admin.ts': '', 'web/a.ts': '', 'web/keep/b.ts': '' };
const BREAK = { 'web/keep/b.ts': "import '../../db/admin';\n" };

function onBranch(files, ...checks) {
  const repo = withRules(files, ...checks);
  repo.git('switch', '-qc', 'work');
  return repo;
}

/** With the violations that are there accepted on main. */
function withDebt(files, check) {
  const repo = withRules(files, check);
  repo.ok('rule', 'edit', 'rule-0', '--accept-existing');
  repo.commit().git('switch', '-qc', 'work');
  return repo;
}

const since = (repo) => verdictOf(repo, '--since', 'main').said;
const rewrite = (check) => decision('rule-0', 'Rule 0', evidence(check));

const WEAKENINGS = {
  deletes: (repo) => repo.write({ [RULE]: null }),
  archives: (repo) => repo.ok('decide', '--archive', 'rule-0'),
  supersedes: (repo) => repo.ok('decide', 'Newer', '--supersedes', 'rule-0'),
  narrows: (repo) => repo.write(rewrite({ ...NO_DB, scope: 'web/a.ts' })),
  'makes an exception to': (repo) => repo.write(rewrite({ ...NO_DB, except: ['web/keep'] })),
  'adds debt to': (repo) =>
    repo.write(rewrite({ ...NO_DB, known: [{ at: 'file:web/keep/b.ts' }] })),
  'hides code from': (repo) =>
    repo.write({ '.recon/config.yaml': 'format: 3\nexclude: [web/keep]\n' }),
};

for (const [verb, weaken] of Object.entries(WEAKENINGS)) {
  test(`a branch that ${verb} a rule and breaks it fails`, () => {
    const repo = onBranch(FILES, NO_DB);
    weaken(repo);
    assert.is(since(repo), 'passed');
    repo.commit(BREAK);
    const { errors } = repo.refused('verify', '--since', 'main');
    assert.equal(
      errors.map(({ code, hits }) => [code, hits[0].path]),
      [['weakened_rule', 'web/keep/b.ts']],
    );
    assert.ok(repo.json('diff', 'main').findings.some(({ code }) => code === 'weakened_rule'));
  });
}

test('a weakened rule is an error, whatever the base says of protect', () => {
  const repo = withRules(FILES, NO_DB).commit({
    '.recon/config.yaml': 'format: 2\nprotect: false\n',
  });
  repo.git('switch', '-qc', 'work');
  repo.commit({ ...BREAK, [RULE]: null });
  assert.equal(
    repo.refused('verify', '--since', 'main').errors.map(({ code }) => code),
    ['weakened_rule'],
  );
});

test('the commit gate stops a weakened rule', () => {
  const repo = withRules(FILES, NO_DB);
  repo.ok('hooks', 'install', '--verify');
  repo.write({ ...BREAK, [RULE]: null }).git('add', '-A');
  assert.match(repo.spawn('git', ['commit', '-qm', 'Sneak']).all, 'the commit was stopped');
});

test('a waiver settles one change, and leads its report', () => {
  const repo = onBranch(FILES, NO_DB);
  repo.write({ ...BREAK, ...rewrite({ ...NO_DB, except: ['web/keep'] }) });
  assert.match(repo.refused('rule', 'waive', 'rule-0', '--reason', ' ').message, 'reason');
  repo.ok('rule', 'waive', 'rule-0', '--reason', 'The import tool needs it.');
  repo.commit();
  assert.match(
    repo.ok('verify', '--since', 'main', '--strict'),
    /^Waived\n +Rule 0: The import tool needs it/,
  );
  assert.match(repo.ok('diff', 'main', '--format', 'markdown'), /1 waived.*\n\n#### Waived/);
  repo.git('branch', '-f', 'main');
  repo.commit({ 'web/a.ts': "import '../db/names';\n" }).ok('decide', '--archive', 'rule-0');
  assert.is(since(repo), 'failed web/a.ts:1');
});

test('an empty part of a scope hides no violation in the rest', () => {
  const repo = onBranch(FILES, { ...NO_DB, scope: ['gone/**', 'web/**'] });
  assert.is(since(repo.commit(BREAK)), 'failed web/keep/b.ts:1');
});

test('one unguarded handler does not pay for another', () => {
  const handlers = (...bodies) => ({ 'a.ts': `function authorise() {}\n${bodies.join('\n')}\n` });
  const check = { type: 'must_call', symbol: 'authorise', where: '^handle' };
  const repo = onBranch(
    handlers('function handleA() { return 1; }', 'function handleB(id) { authorise(); }'),
    check,
  );
  assert.is(since(repo.commit(handlers('function handleB(id) { }'))), 'failed a.ts:2');
});

test('a known import does not cover another', () => {
  const repo = withDebt({ ...FILES, 'web/a.ts': "import '../db/names';\n" }, NO_DB);
  assert.is(
    verdictOf(repo.write({ 'web/a.ts': "import '../db/admin';\n" })).said,
    'failed web/a.ts:1',
  );
});

test('a second match on a known line is new', () => {
  const repo = withDebt(
    { 'a.txt': 'todo\n' },
    { type: 'grep_absent', pattern: 'todo', scope: '*.txt' },
  );
  assert.is(since(repo.write({ 'a.txt': 'todo todo\n' })), 'failed a.txt:1');
});

test('a helper that gains a second forbidden import is new', () => {
  const files = {
    ...FILES,
    'web/a.ts': "import '../help';\n",
    'help.ts': "import './db/names';\n",
  };
  const repo = withDebt(files, { ...NO_DB, transitive: true });
  assert.is(
    since(repo.write({ 'help.ts': "import './db/names';\nimport './db/admin';\n" })),
    'failed web/a.ts:1',
  );
});

test('an old violation stays old when its folder moves, before and after heal', () => {
  const text = "import '../db/names';\nexport const first = (a: number) => a + 1;\n";
  const repo = onBranch({ ...FILES, 'web/a.ts': text }, NO_DB);
  repo.git('mv', 'web', 'site');
  repo.commit().ok('verify', '--since', 'main');
  repo.ok('heal');
  repo.commit().ok('verify', '--since', 'main');
});

test('beside known violations, only the new line is named', () => {
  const body = (...names) => ({
    'a.ts': `function a() {\n${names.map((name) => `  eval('${name}');\n`).join('')}}\n`,
  });
  const repo = withDebt(body(...'abcde'), { type: 'no_call', symbol: 'eval' });
  repo.write(body(...'abXcde'));
  assert.is(since(repo), 'failed a.ts:4');
  assert.is(verdictOf(repo).said, 'failed a.ts:4');
  assert.is(repo.recon('verify', '--format', 'github').stdout.match(/^::error/gm).length, 1);
});

test('the import that closes a circle is the one that is named', () => {
  const files = { 'a/a.ts': "import '../b/b';\n", 'b/b.ts': "import '../c/c';\n", 'c/c.ts': '' };
  const repo = onBranch(files, { type: 'no_cycles' });
  assert.is(since(repo.write({ 'c/c.ts': "import '../a/a';\n" })), 'failed c/c.ts:1');
});

test("a finding reads like a compiler's", () => {
  const repo = onBranch(FILES, NO_DB).write(BREAK);
  assert.equal(repo.recon('verify').stdout.split('\n').slice(0, 6), [
    'web/keep/b.ts:1:9: error: Rule 0',
    "  1 | import '../../db/admin';",
    '    |         ^^^^^^^^^^^^^^',
    '  It imports db (as "../../db/admin").',
    '  It has a reason.',
    '  Remove this import. If it has to stay, allow this one place, with a reason.',
  ]);
});

test('the Markdown report shows a pattern as it was typed', () => {
  const pattern = '<b>|`i` x';
  const repo = onBranch({ 'a.txt': '' }, { type: 'grep_absent', pattern, scope: '*.txt' });
  const report = repo.write({ 'a.txt': '<b>\n' }).ok('diff', 'main', '--format', 'markdown');
  const spans = new MarkdownIt({ html: true })
    .parse(report, {})
    .flatMap(({ children }) => children ?? [])
    .filter(({ type }) => type === 'code_inline');
  assert.ok(
    spans.some(({ content }) => content === `grep_absent /${pattern}/ in *.txt`),
    report,
  );
});

test('ci install says how a waiver comes to need a review', () => {
  assert.match(withRules(FILES).ok('ci', 'install', 'github'), /CODEOWNERS[\s\S]*\/\.recon\/ @/);
});

test.run();
