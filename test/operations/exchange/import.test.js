import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readExactJson } from '../../../src/platform/exact-json.ts';
import { Db } from '../../../src/sqlite/sqlite.ts';
import { decision, edges, GO_PROJECT, Repo } from '../../support/repo.js';

const LOG = {
  'docs/adr/0001-files.md':
    '# 1. Use files\n\nDate: 2020-01-02\n\n## Status\n\nSuperseded by [2. Use SQLite](0002-sqlite.md)\n\n## Context\n\nSmall.\n',
  'docs/adr/0002-sqlite.md':
    '---\nstatus: "accepted"\ndate: 2021-03-04\n---\n# Use SQLite\n\nIn internal/store.\n\n```md\n# Example\nStatus: rejected\n```\n',
  'docs/adr/20220506-wal.md':
    '# Use WAL\r\n\r\n- Status: proposed <!-- optional -->\r\n- Date: 05/06/2022\r\n\r\n## Links\r\n\r\n- Amends [SQLite](0002-sqlite.md)\r\n',
  'docs/adr/template.md': '# Title\n',
};
const actions = ({ records }) => records.map(({ action }) => action);

test('ADRs come with status, date, text and edges, and importing again keeps what was added', () => {
  const repo = Repo.create({ ...GO_PROJECT, ...LOG });
  assert.match(repo.ok('init', '--no-hooks'), 'would read docs/adr');
  repo.ok('snapshot', 'import', 'docs/adr', '--dry-run');
  assert.equal(repo.titles(), []);
  assert.is(repo.json('snapshot', 'import', 'docs/adr').skipped.length, 2);
  assert.equal(repo.rows('SELECT title, status, created_at FROM decisions ORDER BY 1'), [
    'Use SQLite active 2021-03-04T00:00:00Z',
    'Use WAL proposed 2022-05-06T00:00:00Z',
    'Use files archived 2020-01-02T00:00:00Z',
  ]);
  const links = () =>
    repo
      .json('edges', '--from', 'use-sqlite')
      .edges.map(({ relation, to }) => `${relation} ${to.title ?? to.ref}`);
  assert.equal(links(), ['affects package:internal/store', 'supersedes Use files']);
  assert.is(repo.json('edges', '--from', 'use-wal').edges.at(-1).relation, 'amends');

  repo.ok('decide', '--update', 'use-sqlite', '--affects', 'main.go');
  assert.is(
    repo
      .edit('docs/adr/0002-sqlite.md', 'In internal', 'Only in internal')
      .json('snapshot', 'verify').warnings[0].code,
    'import_differs',
  );
  assert.equal(
    [actions(repo.json('snapshot', 'import', 'docs/adr')), links().length],
    [['unchanged', 'updated', 'unchanged'], 3],
  );
  repo.ok('snapshot', 'verify', '--strict');
});

test('one document can be imported by its path, in any of the formats', () => {
  const repo = Repo.create({ 'adr/0001-a.rst': 'Use files\n=========\n\n:Status: Rejected\n' });
  repo.ok('snapshot', 'import', 'adr/0001-a.rst');
  assert.equal(repo.rows('SELECT title, status FROM decisions'), ['Use files rejected']);
});

test('logs in subfolders link within themselves, and documents in other formats are named', () => {
  const repo = Repo.create({
    'adr/a/0001-x.md': '# A1\n',
    'adr/b/0001-x.md': '# B1\n',
    'adr/b/0002-y.markdown': '# B2\n\nSupersedes ADR-1\n',
    'adr/b/0003-z.org': '* B3\n',
  });
  assert.is(
    repo.json('snapshot', 'import', 'adr').skipped[0],
    'adr/b/0003-z.org: only Markdown, reStructuredText and AsciiDoc are read',
  );
  assert.equal(repo.rows('SELECT title FROM decisions WHERE NOT governs'), ['B1']);
});

function oldDatabase(repo, sql) {
  const db = new Db(repo.path('old.db'));
  db.exec(`CREATE TABLE decisions (id, title, reasoning, confidence, status, created_at);
    CREATE TABLE patterns (id, title, description, confidence, status, created_at);
    INSERT INTO decisions VALUES (1, 'One', 'Why', 'high', 'active', '2026-01-01T00:00:00Z');
    INSERT INTO patterns VALUES (1, 'Shape', '', 'low', 'active', '2026-01-02T00:00:00Z'); ${sql}`);
  db.close();
  return readFileSync(repo.path('old.db'));
}

test('a Go database gets its symbols rewritten and its two-way rows folded, and is only read', () => {
  const repo = Repo.create();
  const bytes = oldDatabase(
    repo,
    `CREATE TABLE evidence (entity_type, entity_id, summary, check_type, check_spec);
     INSERT INTO evidence VALUES ('decision', 1, 'There', 'symbol_exists', '{"name": "ExitError"}');
     CREATE TABLE proposals (id, entity_type, entity_data, status);
     INSERT INTO proposals VALUES (1, 'pattern', '{"title": "Shape", "example": "f()"}', 'promoted');
     CREATE TABLE edges (id, from_type, from_id, to_type, to_ref, relation, source, confidence);
     INSERT INTO edges VALUES (1, 'decision', 1, 'symbol', '..main', 'affects', 'auto', 'medium'), (2, 'decision', 1, 'symbol', 'internal/store.Close', 'affects', 'auto', 'medium'),
       (3, 'decision', 1, 'pattern', '1', 'related', 'manual', 'high'), (4, 'pattern', 1, 'decision', '1', 'related', 'manual', 'high'), (5, 'decision', 1, 'decision', '9', 'related', 'manual', 'high')`,
  );
  assert.equal(repo.json('snapshot', 'import', 'old.db').skipped, [
    'edge 5: decision 9 was not imported',
  ]);
  assert.equal(
    repo.rows(`SELECT to_ref FROM refs WHERE to_type = 'symbol' AND state = 'resolved' ORDER BY 1`),
    ['.:main', 'internal/cli:ExitError', 'internal/store:Store.Close'],
  );
  const { fields } = repo.json('show', 'pattern:1');
  assert.equal(
    [fields.example, fields.edges, actions(repo.json('snapshot', 'import', 'old.db'))],
    ['f()', undefined, ['unchanged', 'unchanged']],
  );
  assert.equal(readFileSync(repo.path('old.db')), bytes);
});

test("a version 3 database's pattern files become edges", () => {
  const repo = Repo.create();
  oldDatabase(
    repo,
    `CREATE TABLE pattern_files (id, pattern_id, file_path); INSERT INTO pattern_files VALUES (1, 1, 'main.go')`,
  );
  repo.ok('snapshot', 'import', 'old.db');
  assert.equal(repo.rows('SELECT from_type, relation, to_ref FROM edges'), [
    'pattern affects main.go',
  ]);
});

test('export, then import into an empty repository, gives the same records', () => {
  const repo = Repo.create({
    ...decision(
      'team/a',
      '1.10',
      'owner: { n: 2, s: "2" }',
      'reasoning: "x\\n  y\\u0007"',
      edges('related', 'entity:e'),
    ),
    '.recon/entities/e.yaml': 'name: É\ntype: org\nmetadata: { a: [1, true] }\n',
    '.recon/thoughts/t.yaml': 'content: x\nconfidence: 0.5\n',
  });
  for (const format of ['json', 'jsonl']) {
    const other = Repo.create({}).write({ all: repo.ok('snapshot', 'export', '--format', format) });
    other.ok('snapshot', 'import', 'all');
    assert.equal(other.json('snapshot', 'export'), repo.json('snapshot', 'export'));
    assert.ok(other.exists('.recon/decisions/team/a.yaml'));
    assert.equal(actions(other.json('snapshot', 'import', 'all')), [
      'unchanged',
      'unchanged',
      'unchanged',
    ]);
  }
});

test('a line that is cut off, invalid or aimed outside is named and left out', () => {
  const lines = [
    '{"kind":"decision","id":"ok","fields":{"title":"T"}}',
    '{"kind":"decision","id":"../x","fields":{"title":"T"}}',
    '{"kind":"decision","id":"y","fields":{}}',
    '{"kind":',
  ];
  const repo = Repo.create({ all: lines.join('\n') });
  assert.equal(
    [
      repo.refused('snapshot', 'import', 'all').skipped.map((line) => line.slice(0, 5)),
      repo.titles(),
    ],
    [['all:2', 'all:3', 'all:4'], ['T']],
  );
});

test('what JSON would lose in silence is kept or named', () => {
  const line = (id, fields) => `{"kind":"decision","id":"${id}","fields":{${fields}}}`;
  const lines = [
    line('a', '"title":"First","reasoning":null,"big":12345678901234567891,"__proto__":{"x":1}'),
    line('a', '"title":"Second"'),
    line('b', '"title":"B","title":"C"'),
    line('c', `"title":"Deep","x":${'['.repeat(9000)}${']'.repeat(9000)}`),
    line('d'.repeat(300), '"title":"Long"'),
    line('e', '"title":null'),
  ];
  const repo = Repo.create({ ...decision('a', 'Old'), all: lines.join('\n') });
  assert.equal(repo.refused('snapshot', 'import', 'all').skipped, [
    'all:2: it has the same id as all:1',
    'all:3: the key "title" occurs twice',
    'all:4: it is nested more than 64 levels deep',
    'all:5: its "id" is not a plain file name',
    'all:6: "title" is missing',
  ]);
  assert.is(
    repo.read('.recon/decisions/a.yaml'),
    'title: First\nbig: "12345678901234567891"\n__proto__: { x: 1 }\n',
  );
});

test('a string of ten million escapes is read', () => {
  assert.is(readExactJson(JSON.stringify('\n'.repeat(1e7))).value.length, 1e7);
});

test('an export that is not JSON is refused with the line', () => {
  const repo = Repo.create({
    all: '{\n "format": 1,\n "records": [\n  { "kind": "decision", }\n ]\n}\n',
  });
  assert.match(repo.refused('snapshot', 'import', 'all').message, 'At line 4: not valid JSON');
});

test('a log that moved is the same log, and its records show what was decided', () => {
  const adr = (title) => `# ${title}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe do it.\n`;
  const repo = Repo.create({ 'adr/0001-a.md': adr('Apples'), 'adr/0002-b.md': adr('Pears') });
  repo.ok('snapshot', 'import', 'adr');
  repo.commit().git('mv', 'adr', 'log');
  repo.git('mv', 'log/0002-b.md', 'log/0002-pears.md');
  repo.ok('snapshot', 'import', 'log');
  assert.equal(
    repo.json('snapshot', 'export').records.map(({ fields }) => fields.imported_from),
    ['log/0001-a.md', 'log/0002-pears.md'],
  );
  assert.match(repo.ok('recall', 'apples'), /Apples.*\n {2}We do it\./);
});

test.run();
