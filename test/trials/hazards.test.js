import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo } from '../support/repo.js';

const PATH = '.recon/decisions/a.yaml';

test('a new status on a record with comments and unknown keys is a one-line diff', () => {
  const text = '# Agreed\r\nTitle: A # short\r\nowner: [a,   b]\r\nStatus: Proposed # for now\r\n';
  const repo = Repo.create({ [PATH]: text });
  repo.ok('decide', '--update', 'a', '--status', 'active');
  assert.is(repo.read(PATH), text.replace('Proposed', 'active'));
});

test('a blank title and an unparsable record fail verify with file and line, and hide no other', () => {
  const repo = Repo.create({
    ...decision('good', 'Good'),
    '.recon/decisions/blank.yaml': 'status: active\ntitle: ""\n',
    ...decision('broken', 'Broken', 'status: active', 'reasoning: a: b'),
  });
  assert.equal(repo.titles(), ['Good']);
  assert.equal(
    repo.refused('snapshot', 'verify').errors.map(({ path, line }) => `${path}:${line}`),
    ['.recon/decisions/blank.yaml:2', '.recon/decisions/broken.yaml:3'],
  );
});

test('recall finds a record by a quote that it holds', () => {
  const repo = Repo.create({ ...decision('a', `'Say "no"'`), ...decision('b', 'Other') });
  assert.equal(
    repo.json('recall', '"').results.map(({ id }) => id),
    ['a'],
  );
});

test('a rejected, archived or superseded decision governs in no command', () => {
  const link = edges('affects', 'symbol:internal/store:OpenStore');
  const failing = 'evidence: [{ check: { type: file_exists, path: gone } }]';
  const repo = Repo.create({
    ...GO_PROJECT,
    ...decision('r', 'Retired store one', 'status: rejected', failing, link),
    ...decision('a', 'Retired store two', 'status: archived', failing, link),
    ...decision('s', 'Retired store three', failing, link),
    ...decision('new', 'Current store', link, '  - { relation: supersedes, to: "decision:s" }'),
  });
  repo.edit('internal/store/store.go', 'path == ""', 'len(path) < 2');
  const titles = (records) => records.map(({ title }) => title);
  const answers = [
    repo.rows('SELECT title FROM decisions WHERE governs'),
    titles(repo.json('why', 'OpenStore').results[0].records),
    titles(repo.json('recall', 'store').results),
    titles(repo.json('snapshot', 'diff').touched),
  ];
  for (const answer of answers) assert.equal(answer, ['Current store']);
  for (const command of [['orient'], ['impact', 'OpenStore'], ['find', 'OpenStore']]) {
    const text = repo.ok(...command);
    assert.ok(text.includes('Current store') && !text.includes('Retired'), text);
  }
  repo.ok('snapshot', 'verify', '--strict');
});

test('branches that add and remove different edges merge with none doubled or brought back', () => {
  const record = (...files) =>
    decision('a', 'A', edges('affects', ...files.map((f) => `file:${f}`)));
  const repo = Repo.hooked({ ...GO_PROJECT, ...record('a', 'b', 'c') });
  repo.git('switch', '-qc', 'side');
  repo.commit(record('b', 'c', 'd', 'e')).git('switch', '-q', 'main');
  repo.commit(record('a', 'c', 'e', 'f')).git('merge', '-q', 'side');
  assert.is(repo.read(PATH), record('c', 'd', 'e', 'f')[PATH]);
});

test.run();
