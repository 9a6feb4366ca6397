import { symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../../support/repo.js';

const body = (name) =>
  `export function ${name}(name: string) {\n  const trimmed = name.trim().toLowerCase();\n  if (!trimmed) throw new Error('no name');\n  return { trimmed, at: Date.now() };\n}\n`;
const CODE = {
  'src/db/pool.ts': body('openPool'),
  'src/old.ts': 'export const oldFlag = 1;\n',
  'web/app.ts': 'export {};\n',
};
const GUIDE = [
  '\ufeff# Conventions',
  '',
  '## Storage',
  '',
  '- Connect with `openPool()` in [the pool](./src/db/pool.ts#L1).',
  '- Keep `oldFlag` on.',
  '',
  '## Errors',
  '',
  'Wrap every error. One day `src/errors/kinds.ts` will have `ErrorKind`.',
  '',
].join('\r\n');

function adopted(files, ...flags) {
  const repo = Repo.create({ ...CODE, ...files });
  repo.ok('adopt', ...flags);
  return repo.commit();
}

const governing = (repo, path) =>
  repo.json('why', path).results[0].records.map(({ document }) => document);
const warnings = (repo, ...flags) =>
  repo
    .json('verify', ...flags)
    .warnings.map(({ path, line, message }) => `${path}:${line} ${message.replace(/ \(.*/, '')}`);

test('each guide governs its folder, and one that only points to another counts once', () => {
  const repo = Repo.create({
    ...CODE,
    'AGENTS.md': GUIDE,
    'CLAUDE.md': '@AGENTS.md\n',
    'web/CLAUDE.md': '# Web\n\n- Use forms.\n',
  });
  symlinkSync('AGENTS.md', repo.path('GEMINI.md'));
  repo.ok('adopt', '--no-hooks');
  assert.equal(governing(repo, 'web/app.ts'), ['web/CLAUDE.md', 'AGENTS.md']);
  assert.equal(governing(repo, 'src/old.ts'), ['AGENTS.md']);
  assert.equal(warnings(repo), []);
});

test('a guide that is emptied is no error', () => {
  const repo = adopted({ 'AGENTS.md': GUIDE, 'web/CLAUDE.md': '- Use forms.\n' }, '--no-hooks');
  repo.write({ 'web/CLAUDE.md': '\n' });
  repo.ok('verify', '--strict');
  assert.equal(governing(repo, 'web/app.ts'), ['AGENTS.md']);
});

test('a page about agents is no guide, and a full path cites one guide', () => {
  const repo = adopted(
    {
      'AGENTS.md': GUIDE,
      'web/AGENTS.md': '# Web\n\n- Use forms.\n',
      'docs/agents.md': '# Agents\n\n- An agent has tools.\n',
      'src/a.ts': '// See web/AGENTS.md, and web/2366-binary.py\nexport const a = 1;\n',
    },
    '--no-hooks',
  );
  assert.equal([repo.json('list').records.length, warnings(repo)], [2, []]);
});

test("an example's own function and an import of a package are no stale mentions", () => {
  const text = '# Guide\n\n- Import `shop/test`.\n\n```js\nfunction openPool() {}\n```\n';
  const files = { 'AGENTS.md': text, 'packages/shop/package.json': '{}' };
  const repo = adopted({ ...files, 'packages/shop/test/a.ts': '' }, '--no-hooks');
  assert.equal(warnings(repo.commit({ 'packages/shop/test': null, 'src/db': null })), []);
});

test('why and recall show the sections that matter', () => {
  const repo = adopted({ 'AGENTS.md': GUIDE }, '--no-hooks');
  assert.match(repo.ok('why', 'src/db/pool.ts'), /Storage AGENTS.md:3\n +- Connect with[^\n]*\n$/);
  assert.equal(
    repo.json('recall', 'wrapping errors').results[0].sections.map(({ anchor }) => anchor),
    ['errors'],
  );
});

test('a rule can cite a section, and is told when that goes', () => {
  const repo = adopted({ 'AGENTS.md': GUIDE }, '--no-hooks');
  const { ref } = repo.json('rule', 'add', '--to', 'AGENTS.md#errors', '--lines', '99');
  assert.match(repo.json('show', ref).reasoning, /^Wrap every error/);
  repo.edit('AGENTS.md', '## Errors', '## Error');
  assert.match(warnings(repo).join(), 'has no section "errors". Did you mean "error"?');
});

test('a guide starts no report', () => {
  const repo = adopted({ 'AGENTS.md': GUIDE }, '--no-hooks');
  repo.write({
    'AGENTS.md': `${GUIDE}More.\r\n`,
    'src/db/pool.ts': `${body('openPool')}openPool('a');\n`,
  });
  assert.is(repo.json('diff').empty, true);
});

test('a hook says what a commit made stale, and heal rewrites only the certain mentions', () => {
  const repo = adopted({ 'AGENTS.md': GUIDE });
  repo.git('mv', 'src/db', 'src/store');
  repo
    .write({ 'src/store/pool.ts': body('createPool'), 'src/old.ts': 'export {};\n' })
    .git('add', '-A');
  assert.match(repo.spawn('git', ['commit', '-qm', 'Move']).all, 'names oldFlag, which is gone');
  assert.equal(warnings(repo), [
    'AGENTS.md:5 names ./src/db/pool.ts, which is now ./src/store/pool.ts',
    'AGENTS.md:5 names openPool, which is now createPool',
    'AGENTS.md:6 names oldFlag, which is gone',
  ]);
  assert.equal(warnings(repo, '--since', 'HEAD~'), warnings(repo));
  repo.ok('heal');
  assert.is(repo.read('AGENTS.md'), GUIDE);
  repo.ok('heal', '--documents');
  assert.is(
    repo.read('AGENTS.md'),
    GUIDE.replace('src/db', 'src/store').replace('openPool', 'createPool'),
  );
});

test('in an ADR, a path that moves is news of that change only, and its link follows', () => {
  const repo = adopted(
    { 'docs/adr/0001-pool.md': '# 1. Pool\n\nStatus: Accepted\n\nIt is in `src/db/pool.ts`.\n' },
    '--no-hooks',
  );
  repo.git('mv', 'src/db', 'src/store');
  assert.match(repo.ok('diff'), 'names src/db/pool.ts, which is now src/store/pool.ts');
  repo.commit();
  assert.equal(warnings(repo), []);
  assert.is(repo.json('why', 'src/store/pool.ts').results[0].mentioned[0].label, 'ADR-0001');
});

const mdc = (matter, text = 'Do so.') => `---\n${matter}\n---\n${text}\n`;

test('rule files apply as their tools apply them', () => {
  const repo = adopted(
    {
      '.claude/rules/front/testing.md': mdc('paths: ["web/**"]'),
      '.claude/rules/back/testing.md': mdc('paths: ["src/**"]', 'Do thus.'),
      '.claude/rules/all.md': '# All\n',
      '.cursor/rules/always.mdc': mdc(
        'description: Write plain APIs.\nalwaysApply: true',
        '## APIs',
      ),
      'web/.cursor/rules/types.mdc': mdc('globs: [*.ts, *.tsx]'),
    },
    '--no-hooks',
  );
  assert.equal(governing(repo, 'web/app.ts').sort(), [
    '.claude/rules/all.md',
    '.claude/rules/front/testing.md',
    '.cursor/rules/always.mdc',
    'web/.cursor/rules/types.mdc',
  ]);
  assert.equal(governing(repo, 'src/old.ts').sort(), [
    '.claude/rules/all.md',
    '.claude/rules/back/testing.md',
    '.cursor/rules/always.mdc',
  ]);
  assert.is(repo.json('show', 'always').title, 'Write plain APIs');
  assert.equal(warnings(repo), []);
});

test('a rule file that is a link gets a warning', () => {
  const repo = adopted({ '.claude/rules/a.md': '# A\n' }, '--no-hooks');
  symlinkSync('a.md', repo.path('.claude/rules/b.md'));
  assert.equal(warnings(repo), [
    '.claude/rules/b.md:1 is a symbolic link, which Recon does not follow',
  ]);
});

test('other kinds of log are found, read and listed in order', () => {
  const pep = (number, more) =>
    `PEP: ${number}\nTitle: Number ${number}\nStatus: Active\n${more}\n\nAbstract\n========\n\nText.\n`;
  const repo = adopted(
    {
      'peps/pep-0010.rst': pep(10, 'Replaces: 2'),
      'peps/pep-0002.rst': pep(2, ''),
      'keps/101-slow/README.md': '# KEP-101: Slow\n\nText.\n',
      'keps/101-slow/kep.yaml': 'title: Slow\nstatus: withdrawn\n',
      'docs/architecture/001-a.md':
        '# A\n\nStatus: Accepted\n\nSuperseded: 2019-12-19 by [ADR 2](002-b.md)\n',
      'docs/architecture/002-b.md':
        '# B\n\nStatus: Accepted\n\n## Decision\n\nWe use the following structure:\n\n```\na\n```\n',
      'design/01-introduction.md':
        '# Introduction\n\n# Current status\n\nThe draft of it is slow.\n',
    },
    '--no-hooks',
  );
  assert.equal(
    repo
      .json('list')
      .records.map(({ label, title, governs, status }) => `${label} ${title} ${governs || status}`),
    [
      'ADR-001 A archived',
      'ADR-002 B true',
      'KEP-101 Slow rejected',
      'PEP-0002 Number 2 active',
      'PEP-0010 Number 10 true',
    ],
  );
  assert.is(repo.json('show', '002-b').summary, 'B');
});

test("GitLab's CODEOWNERS and git's attributes are read as those tools read them", () => {
  const repo = Repo.initialised({
    ...CODE,
    '.gitlab/CODEOWNERS': '* @all\ndb/pool.ts @db\n!old.ts\n',
    '.gitattributes': 'src/db linguist-generated\n',
  });
  assert.equal(
    repo.json('why', 'src/db/pool.ts', 'src/old.ts').results.map(({ owners }) => owners),
    [['@db'], []],
  );
  assert.match(repo.ok('find', 'openPool'), 'src/db/pool.ts');
});

test.run();
