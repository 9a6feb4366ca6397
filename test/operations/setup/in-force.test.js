import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../../support/repo.js';

const adr = (title, status, text = 'Text.') =>
  `# ${title}\n\n## Status\n\n${status}\n\n## Context\n\nThe team had to choose how ${title} works for everyone, and weighed it for a long week.\n\n## Decision\n\n${text}\n`;

function adopted(files) {
  const repo = Repo.create(files);
  repo.ok('adopt', '--no-hooks');
  return repo.commit();
}
const governing = (repo, path) => repo.json('why', path).results[0].records.map(({ id }) => id);
const warnings = (repo) => repo.json('verify').warnings.map(({ code, path }) => `${code} ${path}`);

const ONE = 'docs/adr/0001-ports.md';
const TWO = 'docs/adr/0002-list.md';

for (const [name, text, status] of [
  [
    'a page that it replaces',
    adr('1. P', 'Accepted. The wiki page is superseded by this document.'),
    'active',
  ],
  ['one replaced clause', adr('1. P', 'Accepted (retry count superseded by ADR-2)'), 'active'],
  ['a later paragraph', adr('1. P', 'Accepted\n\nThe flag was superseded by a setting.'), 'active'],
  [
    'a stage that failed',
    adr('1. P', '| Stage | State |\n| --- | --- |\n| Proposed | ✅ |\n| Approved | ❌ |'),
    'proposed',
  ],
  ['TOML', '+++\ntitle = "P"\nstatus = "rejected"\n+++\n\n# 1. P\n\nText.\n', 'rejected'],
  ['a whole replacement', adr('1. P', 'Superseded by ADR-2'), 'archived'],
]) {
  test(`a status with ${name} is ${status}`, () => {
    const repo = adopted({ [ONE]: text, [TWO]: adr('2. List', 'Accepted') });
    assert.is(repo.json('show', 'ADR-1').status, status);
  });
}

test('an ADR that replaces a part of another amends it, and both govern', () => {
  const repo = adopted({
    [ONE]: adr('1. Ports', 'Accepted'),
    [TWO]: adr('2. List', 'Accepted', 'This ADR supersedes ADR-1 as the source of the port list.'),
    'a.py': '# ADR-1\nport = 1\n',
  });
  assert.equal(governing(repo, 'a.py'), ['0001-ports']);
  for (const args of [
    ['why', 'a.py'],
    ['show', 'ADR-1'],
    ['list', 'decisions'],
    ['recall', 'ports'],
  ])
    assert.match(repo.ok(...args), 'amended by ADR-0002');
  repo.write({ 'a.py': '# ADR-1\nport = 2\n' });
  assert.match(repo.ok('diff'), 'ADR-0001 Ports (amended by ADR-0002)');
  assert.match(repo.ok('diff', '--format', 'markdown'), 'amended by ADR-0002');
});

test('a status that names a part limits what the front matter says', () => {
  const status = 'Accepted\n\nSupersedes:\n\n- The port parts of [ADR 1](0001-ports.md)';
  const repo = adopted({
    [ONE]: adr('1. Ports', 'Accepted'),
    [TWO]: `---\nsupersedes: ["0001"]\n---\n${adr('2. List', status)}`,
  });
  const { governs, amended_by } = repo.json('show', 'ADR-1');
  assert.equal([governs, amended_by, warnings(repo)], [true, ['ADR-0002'], []]);
});

test('a number in a list of references is no successor', () => {
  const repo = adopted({
    [ONE]: adr('1. Pool', 'Accepted'),
    [TWO]: `${adr('2. List', 'Accepted')}\n## References\n\n- ADR 1: its pool size is superseded by the \`12\` given here\n`,
    'docs/adr/0012-other.md': adr('12. Other', 'Accepted'),
  });
  assert.equal(repo.rows('SELECT governs FROM decisions'), ['1', '1', '1']);
});

test('one command overrules the reader, and the documents stay as they are', () => {
  const files = {
    [ONE]: adr('1. Ports', 'Superseded by ADR-2'),
    [TWO]: adr('2. List', 'Accepted\n\nSupersedes ADR-1'),
    'a.py': '# ADR-1\nport = 1\n',
  };
  const repo = adopted(files);
  assert.equal(governing(repo, 'a.py'), ['0002-list']);
  repo.ok('decide', '--update', 'ADR-1', '--status', 'active');
  assert.equal(governing(repo, 'a.py'), ['0001-ports']);
  for (const path of [ONE, TWO]) assert.is(repo.read(path), files[path]);
});

test('adopt names the line that retires an ADR, and why it skips a file', () => {
  const repo = Repo.create({
    [ONE]: adr('1. Ports', 'Deprecated'),
    [TWO]: adr('2. List', 'Accepted'),
    'docs/adr/template.md': adr('Title', 'Proposed'),
  });
  const said = repo.ok('adopt', '--dry-run');
  assert.match(said, `${ONE}:5`);
  assert.match(said, /docs\/adr\/template\.md: .*template/);
});

test('a number that only the heading has names the document, and the next follows it', () => {
  const repo = adopted({
    'docs/adr/Adr001Thing.md': adr('ADR-001: Thing', 'Accepted'),
    'docs/adr/Adr002Other.md': adr('ADR-002: Other', 'Accepted'),
    'a.py': '# ADR-001\nport = 1\n',
  });
  assert.is(governing(repo, 'a.py').length, 1);
  assert.match(repo.ok('adr', 'new', 'Third', '--dry-run'), /Adr003/);
});

test('no guide is dropped for its folder, its name or its length', () => {
  const guides = {
    'Tests/AGENTS.md': 'Use fixtures.\n',
    '.cursor/rules/index.mdc': '---\nalwaysApply: true\n---\nUse tabs.\n',
    '.claude/rules/changelog.md': 'Keep it short.\n',
    'pay/AGENTS.override.md': 'Count in cents.\n',
    'cards/AGENTS.md': 'See the root AGENTS.md too. Never log card numbers.\n',
    'docs/conventions.md': 'Wrap errors.\n',
    '.github/workflows/AGENTS.md': 'Pin actions.\n',
  };
  const repo = adopted({
    ...guides,
    'CLAUDE.md': '@docs/conventions.md\n',
    '.claude/skills/adr/SKILL.md': adr('Write an ADR', 'Accepted'),
    'a.py': 'port = 1\n',
  });
  assert.equal(repo.rows('SELECT document FROM records ORDER BY 1'), Object.keys(guides).sort());
  const atTop = repo.json('why', 'a.py').results[0].records.map(({ document }) => document);
  assert.ok(atTop.includes('docs/conventions.md'));
  assert.not.ok(atTop.includes('.github/workflows/AGENTS.md'));
});

test('superseding keeps the code governed and the log whole, with one warning', () => {
  const row = (n, file, title) => `| [000${n}](${file}) | ${title} | Accepted |\n`;
  const repo = adopted({
    [ONE]: `---\nstatus: accepted\n---\n${adr('1. Ports', 'Accepted')}`,
    [TWO]: `---\nstatus: accepted\n---\n${adr('2. List', 'Accepted')}`,
    'docs/adr/README.md': `# Log\n\n| ADR | Title | Status |\n| --- | --- | --- |\n${row(1, '0001-ports.md', 'Ports')}${row(2, '0002-list.md', 'List')}`,
    'a.py': '# ADR-1\nport = 1\n',
    'b.py': '# ADR-1\nport = 2\n',
    'CHANGELOG.md': 'Ports follow ADR-1.\n',
  });
  repo.ok('adr', 'new', 'Sockets', '--supersedes', 'ADR-1', '--status', 'accepted');
  assert.not.match(repo.read(ONE), /accepted/i);
  assert.match(
    repo.read('docs/adr/README.md'),
    /0001-ports\.md.*Superseded[\s\S]*0003-sockets\.md/i,
  );
  repo.commit();
  assert.equal(governing(repo, 'b.py'), ['0003-sockets']);
  assert.equal(warnings(repo), ['stale_citation a.py']);
});

test('a guide that says to follow a superseded ADR gets a warning', () => {
  const repo = adopted({
    [ONE]: adr('1. Ports', 'Superseded by ADR-2'),
    [TWO]: adr('2. List', 'Accepted'),
    'AGENTS.md': '# Rules\n\nFollow ADR-1 for ports.\n',
  });
  assert.equal(warnings(repo), ['stale_citation AGENTS.md']);
});

test('show takes a section, and names the sections where it has no such one', () => {
  const repo = adopted({ [ONE]: adr('1. Ports', 'Accepted', 'Use 80.\n\n### Why\n\nHabit.') });
  assert.is(
    repo.json('show', 'ADR-1#decision').reasoning,
    'Decision\n\nUse 80.\n\n### Why\n\nHabit.',
  );
  assert.not.match(repo.ok('show', 'ADR-1#Why'), /Use 80|long week/);
  assert.match(repo.refused('show', 'ADR-1#nope').message, 'status, context, decision, why');
});

test('recall counts edges, and lists them on request', () => {
  const repo = adopted({
    [ONE]: adr('1. Ports', 'Accepted'),
    'a.py': '# ADR-1\n',
    'b.py': '# ADR-1\n',
  });
  assert.match(repo.ok('recall', 'ports'), /affects 2\n/);
  assert.match(repo.ok('recall', 'ports', '--depth', '1'), 'b.py');
  assert.is(repo.json('recall', 'ports').results[0].neighbors.length, 2);
});

test('the Markdown report keeps the code spans of a title, and shows no word diff of an ADR', () => {
  const repo = adopted({ [ONE]: adr('1. Use `net::Port` and a::b', 'Accepted', 'Use 80.') });
  const report = repo.edit(ONE, 'Use 80', 'Use 81').ok('diff', '--format', 'markdown');
  assert.match(report, 'Use `net::Port` and a::b');
  assert.not.match(report, /<ins>|mermaid/);
});

test.run();
