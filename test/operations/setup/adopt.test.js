import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo } from '../../support/repo.js';

const adr = (title, status, text = 'Text.', matter = '') =>
  `${matter && `---\n${matter}\n---\n`}# ${title}\n\n## Status\n\n${status}\n\n## Context\n\nThe team had to choose how ${title} works for everyone, and weighed it for a long week.\n\n## Decision\n\n${text}\n`;

const SQLITE = 'docs/adr/0002-sqlite.md';
const FILES = {
  ...GO_PROJECT,
  'docs/adr/0001-files.md': adr('1. Use files', 'Superseded by [2](0002-sqlite.md)'),
  [SQLITE]: adr(
    '2. Use SQLite',
    'Accepted',
    'Keep all in one file.',
    'files: ["internal/store/**"]',
  ),
  'docs/adr/0003-redis.md': adr(
    '3. Use Redis',
    'Rejected',
    'A server is too much.',
    'files: [internal/store]',
  ),
  'docs/adr/0004-exit.md': adr('4. Exit in one place', 'Accepted', 'Commands return `ExitError`.'),
  'docs/adr/_index.md': '# Decisions\n',
  '.cursor/rules/go.mdc': '---\ndescription: Wrap errors\nglobs: *.go\n---\nUse %w.\n',
};

function adopted(files = {}) {
  const repo = Repo.create({ ...FILES, ...files });
  repo.ok('adopt', '--no-hooks');
  return repo.commit();
}

const ids = (records) => records.map(({ id }) => id);
const why = (repo, target) => repo.json('why', target).results[0];
const codes = (repo) =>
  repo.json('verify').warnings.map(({ code, message }) => `${code}: ${message}`);

test('adopt lists the logs in the config, and writes nothing else', () => {
  const repo = adopted();
  assert.is(
    repo.read('.recon/config.yaml'),
    'format: 4\ndocuments:\n  - { path: ".cursor/rules", kind: pattern }\n  - "docs/adr"\n',
  );
  assert.is(repo.git('ls-files', '.recon'), '.recon/.gitattributes\n.recon/config.yaml');
  assert.equal(repo.rows('SELECT key, title, status, governs FROM decisions ORDER BY key'), [
    '0001-files Use files archived 0',
    '0002-sqlite Use SQLite active 1',
    '0003-redis Use Redis rejected 0',
    '0004-exit Exit in one place active 1',
  ]);
});

for (const [globs, governed] of [
  ['["internal/**", "!internal/cli/**"]', ['store']],
  ['["!internal/cli", "internal/**"]', ['store']],
  ['[internal, "!**/exit.go"]', ['store']],
  ['["**", "!*.go", internal/cli/exit.go]', ['cli']],
  ['["internal/**", "!docs/**"]', ['store', 'cli']],
]) {
  test(`the files ${globs} are those in ${governed}`, () => {
    const repo = adopted({
      'docs/adr/0005-a.md': adr('5. A', 'Accepted', 'Text.', `files: ${globs}`),
    });
    const governs = (file) => ids(why(repo, `internal/${file}`).records).includes('0005-a');
    assert.equal(
      ['store/store.go', 'cli/exit.go'].filter(governs).map((file) => file.split('/')[0]),
      governed,
    );
    assert.equal(
      codes(repo).filter((line) => line.includes('glob')),
      [],
    );
  });
}

test('a document with too many exceptions is refused, with its line', () => {
  const globs = JSON.stringify(['internal/**', ...Array(60).fill('!internal/cli/**')]);
  const repo = adopted().write({
    'docs/adr/0005-a.md': adr('5. A', 'Accepted', 'Text.', `files: ${globs}`),
  });
  assert.match(repo.recon('list').all, /0005-a.md:2.*over 800 characters of exceptions/);
});

test('the exceptions of a glob move with its folder', () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    ...decision('a', 'A', edges('affects', 'glob:internal/** !internal/cli/** !**/*_test.go')),
  });
  repo.git('mv', 'internal', 'pkg');
  repo.commit().ok('heal');
  assert.match(repo.read('.recon/decisions/a.yaml'), 'glob:pkg/** !pkg/cli/** !**/*_test.go');
});

test('a published copy of a log is left out, unless it is named', () => {
  const copies = Object.entries(FILES).flatMap(([path, text]) =>
    path.startsWith('docs/')
      ? [[`build/site/${path.slice(5)}`, path === SQLITE ? `${text}Older.\n` : text]]
      : [],
  );
  const repo = Repo.create({ ...FILES, ...Object.fromEntries(copies) });
  const logs = (...paths) => repo.json('adopt', '--dry-run', ...paths).logs.map(({ path }) => path);
  assert.equal(logs(), ['.cursor/rules', 'docs/adr']);
  assert.equal(logs('build/site/adr'), ['build/site/adr']);
});

test('a dry run says the same and writes nothing', () => {
  const repo = Repo.create(FILES);
  const { documents } = repo.json('adopt', '--dry-run');
  assert.is(repo.git('status', '--porcelain'), '');
  assert.equal(repo.json('adopt', '--no-hooks').documents, documents);
});

test('adopting again changes nothing', () => {
  const repo = adopted();
  repo.ok('adopt');
  assert.is(repo.git('status', '--porcelain'), '');
});

test('why gives the nearest first, the rejected apart, and mentions apart', () => {
  const repo = adopted();
  const { records, rejected } = why(repo, 'internal/store/store.go');
  assert.equal(
    [ids(records), ids(rejected), records[0].summary],
    [['0002-sqlite', 'go'], ['0003-redis'], 'Keep all in one file.'],
  );
  assert.equal(ids(why(repo, 'ExitError').mentioned), ['0004-exit']);
});

test('a glob governs a file that is not written yet', () => {
  assert.equal(ids(why(adopted(), 'internal/store/new.sql').records), ['0002-sqlite']);
});

test('recall lists what was rejected apart', () => {
  const { results, rejected } = adopted().json('recall', 'redis');
  assert.equal([results, ids(rejected)], [[], ['0003-redis']]);
});

for (const typed of ['ADR-2', 'adr 2', '0002', 'ADR-0002', SQLITE]) {
  test(`"${typed}" means ADR 2, which is shown with no other number`, () => {
    assert.match(adopted().ok('show', typed), /^ADR-0002: Use SQLite\n/);
  });
}

const CITING = {
  'above a function': ['a.go', 'package main\n\n// See ADR-4.\nfunc a() {}\n', 'symbol:.:a'],
  'inside a function': ['a.ts', 'function a() {\n  // ADR 4\n  return 1;\n}\n', 'symbol:a.ts:a'],
  'in a docstring': [
    'a.py',
    'def a():\n    """As docs/adr/0004-exit.md says."""\n',
    'symbol:a.py:a',
  ],
  'above an annotation': [
    'A.java',
    'class A {\n  /** ADR-0004 */\n  @B\n  void a() {}\n}\n',
    'symbol:A.java:A.a',
  ],
  'by its address': [
    'a.tf',
    '# https://example.com/r/blob/main/docs/adr/0004-exit.md\n\nvariable "a" {}\n',
    'file:a.tf',
  ],
  'in a template': ['a.html', '<p>\n{# recon: 0004-exit #}\n<b>\n', 'file:a.html'],
  'in a string': ['a.ts', 'const a = "// ADR-4";\n', undefined],
  'in a long string': ['a.yml', `a: "${'word '.repeat(500)}#8 is ADR-4"\n`, undefined],
  'in prose': ['notes.md', '# ADR-4\n', undefined],
};

for (const [where, [file, text, target]] of Object.entries(CITING)) {
  test(`a citation ${where} gives ${target ?? 'no edge'}`, () => {
    assert.equal(
      adopted({ [file]: text }).rows(`SELECT target FROM edges WHERE source = 'cited'`),
      [target ?? []].flat(),
    );
  });
}

test('a citation comes first for the lines that it is about', () => {
  const repo = adopted({ 'a.html': '<p>\n{# ADR-2 #}\n<b>\n\n{# ADR-4 #}\n<i>\n' });
  assert.equal(ids(why(repo, 'a.html:6').records), ['0004-exit', '0002-sqlite']);
});

test('a record without a document can be cited by its id', () => {
  const repo = Repo.create({
    ...decision('one-lock', 'One lock'),
    Makefile: '# recon: one-lock\nall:\n',
  });
  assert.equal(ids(why(repo, 'Makefile').records), ['one-lock']);
});

test('a citation of a superseded or missing record is a warning', () => {
  assert.equal(codes(adopted({ 'a.sh': '# ADR-1\n# ADR-9\n' })), [
    'stale_citation: cites ADR-0001 "Use files", which is superseded; ADR-0002 "Use SQLite" replaces it',
    'stale_citation: cites ADR-9, which is gone',
  ]);
});

test('a diff has added, superseded and deleted documents, and the sections that changed', () => {
  const repo = adopted({ 'a.sh': '# ADR-2\n' })
    .write({
      'docs/adr/0005-pg.md': adr('5. Use Postgres', 'Accepted', 'Text.', 'supersedes: ADR-2'),
      'docs/adr/0003-redis.md': null,
    })
    .edit('docs/adr/0004-exit.md', 'Commands', 'All commands');
  const { records, findings } = repo.json('diff');
  assert.equal(
    records
      .map(({ change, id, fields }) => `${change} ${id} ${fields.map(({ section }) => section)}`)
      .sort(),
    [
      'added 0005-pg ',
      'changed 0004-exit Decision',
      'removed 0003-redis ',
      'superseded 0002-sqlite ',
    ],
  );
  assert.equal(
    findings.map(({ type, path }) => `${type} ${path}`),
    ['citation a.sh', `record ${SQLITE}`],
  );
});

test('a renamed document is the same record in a diff, in the log and for refs to it', () => {
  const repo = adopted(decision('wal', 'WAL', edges('related', 'decision:0002-sqlite')));
  repo.git('mv', SQLITE, 'docs/adr/0002-use-sqlite.md');
  assert.equal(
    repo
      .json('diff')
      .records.map(({ change, fields }) => `${change} ${fields.map(({ field }) => field)}`),
    ['changed document'],
  );
  repo.commit().ok('heal');
  assert.match(repo.read('.recon/decisions/wal.yaml'), 'decision:0002-use-sqlite');
  assert.equal(
    repo.json('snapshot', 'log', 'ADR-2').entries.map(({ changes }) => changes[0].change),
    ['changed', 'added'],
  );
});

test('an edge makes a YAML file beside the document, which follows a rename', () => {
  const repo = adopted();
  repo.ok('decide', '--update', 'ADR-4', '--affects', 'internal/cli');
  const file = '.recon/decisions/0004-exit.yaml';
  assert.is(
    repo.read(file),
    'document: docs/adr/0004-exit.md\nedges:\n  - { relation: affects, to: "package:internal/cli" }\n',
  );
  repo.commit().git('mv', 'docs/adr/0004-exit.md', 'docs/adr/0004-errors.md');
  assert.equal(ids(why(repo, 'internal/cli').records), ['0004-exit', 'go']);
  repo.ok('heal');
  assert.match(repo.read(file), 'document: docs/adr/0004-errors.md');
});

for (const args of [
  ['--update', 'ADR-2', '--title', 'X'],
  ['--remove', 'ADR-2'],
]) {
  test(`decide ${args.join(' ')} refuses, and names the document`, () => {
    const repo = adopted();
    assert.is(repo.refused('decide', ...args).details.path, SQLITE);
    assert.is(repo.git('status', '--porcelain'), '');
  });
}

test('two logs may number alike, and a citation means the nearest', () => {
  const repo = adopted({
    'packages/pay/adr/0001-files.md': adr('1. Cents', 'Accepted'),
    'packages/pay/a.sh': '# ADR-1\n',
  });
  assert.equal(ids(why(repo, 'packages/pay/a.sh').records), ['pay-0001-files']);
  assert.is(repo.refused('show', 'ADR-1').code, 'ambiguous');
});

test('two documents of one log with one number are a warning', () => {
  assert.match(
    codes(adopted({ 'docs/adr/0004-other.md': adr('4. Other', 'Accepted') }))[0],
    /^duplicate_number/,
  );
});

test('a document that cannot be read is named, and the rest are served', () => {
  const repo = adopted().write({ 'docs/adr/0004-exit.md': Buffer.from('# Caf\xe9\n', 'latin1') });
  const { stdout, stderr } = repo.recon('list');
  assert.match(stderr, 'docs/adr/0004-exit.md:1 does not load');
  assert.match(stdout, 'Use SQLite');
});

test('an earlier import keeps its id and edges, and follows its document from then on', () => {
  const repo = Repo.initialised(FILES);
  const { id } = repo
    .json('snapshot', 'import', 'docs/adr')
    .records.find(({ title }) => title === 'Use SQLite');
  repo.ok('decide', '--update', id, '--affects', 'main.go');
  repo.ok('adopt');
  repo.edit(SQLITE, 'Use SQLite', 'Use one file');
  assert.equal(
    why(repo, 'main.go').records.map((record) => `${record.id} ${record.title}`)[0],
    `${id} Use one file`,
  );
  assert.is(repo.titles().length, 4);
});

test('an export comes back as nothing beside its documents, and whole without them', () => {
  const repo = adopted();
  const all = { '.git/all.json': repo.ok('snapshot', 'export') };
  assert.equal(repo.write(all).json('snapshot', 'import', '.git/all.json').records, []);
  const other = Repo.create().write(all);
  other.ok('snapshot', 'import', '.git/all.json');
  assert.equal(
    other.rows('SELECT title, governs FROM decisions ORDER BY 1'),
    repo.rows('SELECT title, governs FROM decisions ORDER BY 1'),
  );
});

test('suggest gives reasons, and links only what is named', () => {
  const repo = adopted();
  const [{ id, suggestions }] = repo.json('suggest').results;
  assert.equal(
    [id, suggestions[0]],
    ['0004-exit', { to: 'symbol:internal/cli:ExitError', reasons: ['the text names ExitError'] }],
  );
  assert.is(repo.git('status', '--porcelain'), '');
  repo.ok('suggest', 'ADR-4', '--write', '1');
  assert.is(why(repo, 'ExitError').records[0].id, '0004-exit');
});

test('a glob ref raises the format, and heals when its folder moves', () => {
  const repo = Repo.initialised().commit({ '.recon/config.yaml': 'format: 1\n' });
  repo.ok(
    'decide',
    'Stores',
    '--affects',
    'internal/store/*.go',
    '--related',
    'https://example.com/pull/1',
  );
  assert.is(repo.read('.recon/config.yaml'), 'format: 4\n');
  repo.commit().git('mv', 'internal/store', 'internal/db');
  repo.ok('heal');
  assert.equal(repo.states(), [
    'glob:internal/db/*.go resolved',
    'url:https://example.com/pull/1 resolved',
  ]);
});

test.run();
