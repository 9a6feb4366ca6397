import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { migrate } from '../../../src/sqlite/index-file.ts';
import { Db } from '../../../src/sqlite/sqlite.ts';
import { THOUGHTS_BY } from '../../../src/store/memory/thoughts.ts';
import { PROJECT, Repo } from '../../support/repo.js';

test('think stores and echoes its links, and refuses a taken id', () => {
  const repo = Repo.create();
  repo.ok('think', 'First', '--id', 'one');
  const { links, created, path } = repo.json(
    'think',
    'Second',
    '--session',
    's',
    '--chain',
    'c',
    '--previous',
    '1',
    '--confidence',
    '0.4',
  );
  assert.equal(links, {
    session_id: 's',
    chain_id: 'c',
    previous_thought_id: 'one',
    confidence: 0.4,
  });
  assert.match(created, /\.\d{3}Z$/);
  assert.match(repo.read(path), 'previous_thought_id: one\n');
  for (const args of [
    ['--id', 'ONE'],
    ['--id', '../x'],
    ['--confidence', 'high'],
  ]) {
    repo.refused('think', 'x', ...args);
  }
});

test('confidence is clamped and idle links are dropped, by the command and in files alike', () => {
  const repo = Repo.create({
    '.recon/thoughts/hand.yaml':
      'content: x\nconfidence: -3\nprevious_thought_id: hand\nrevises_thought: a\nbranch_from: a\n',
  });
  const { links, telemetry } = repo.json(
    'think',
    'x',
    '--id',
    'own',
    '--previous',
    'own',
    '--revises',
    'a',
    '--branch-from',
    'a',
    '--confidence',
    '7',
  );
  assert.equal(
    [links, telemetry.notes.length, telemetry.unresolved],
    [{ revises_thought: 'a', confidence: 1 }, 3, ['revises_thought']],
  );
  assert.equal(
    repo.rows(
      'SELECT previous_thought_id, revises_thought, branch_from, confidence FROM thoughts ORDER BY key',
    ),
    ['null a null 0', 'null a null 1'],
  );
  assert.equal(repo.states(), ['thought:a missing']);
  assert.equal(repo.write({ '.recon/thoughts/a.yaml': 'content: It arrived\n' }).states(), [
    'thought:a resolved',
  ]);
});

test('the tree shows branches and revisions, oldest first, and survives a cycle', () => {
  const repo = Repo.create();
  for (const args of [
    ['Start'],
    ['Next', '--previous', '1'],
    ['Other way', '--branch-from', '1'],
    ['Better', '--revises', '2'],
  ]) {
    repo.ok('think', ...args, '--chain', 'c');
  }
  const tree =
    '● #1 Start\n├─● #3 Other way (branches from #1)\n● #2 Next (revised by #4)\n├─● #4 Better (revises #2)\n';
  assert.equal([repo.ok('thoughts', '--chain', 'c'), repo.ok('thoughts', '3')], [tree, tree]);
  repo.write({
    '.recon/thoughts/x.yaml': 'content: X\nprevious_thought_id: y\n',
    '.recon/thoughts/y.yaml': 'content: Y\nprevious_thought_id: x\n',
  });
  assert.is(repo.ok('thoughts', 'thought:x'), '● #5 X (after #6)\n● #6 Y\n');
});

test('thoughts stay out of answers, are folded in a diff, and lead to a decision', () => {
  const repo = Repo.create();
  repo.ok('think', 'Zebra first');
  repo.ok('think', 'Zebra second', '--previous', '1');
  repo.ok('edges', '--create', '--from', 'thought:1', '--relation', 'affects', '--to', 'main.go');
  repo.ok('decide', 'Stripes', '--from-thought', '2', '--affects', 'main.go');
  for (const args of [['orient'], ['recall', 'zebra stripes', '--all'], ['why', 'main.go']]) {
    assert.not.match(repo.ok(...args), 'Zebra');
  }
  assert.match(
    repo.ok('snapshot', 'diff', '--format', 'markdown'),
    '<details><summary>2 thoughts</summary>',
  );
  assert.equal(
    repo.json('show', 'decision:1').thoughts.map(({ content }) => content),
    ['Zebra first', 'Zebra second'],
  );
});

test('the migration can run again, and the queries use its indexes', () => {
  const db = new Db(':memory:');
  migrate(db);
  db.exec(readFileSync(`${PROJECT}/migrations/004-thoughts.sql`, 'utf8'));
  for (const [name, query] of Object.entries(THOUGHTS_BY)) {
    assert.equal(
      db.all(`EXPLAIN QUERY PLAN ${query}`, 'x').map(({ detail }) => detail),
      [`SEARCH thoughts USING INDEX idx_thoughts_${name} (${name}_id=?)`],
    );
  }
});

test('a number that no thought has is refused, since it could never resolve', () => {
  const repo = Repo.create();
  assert.is(repo.refused('think', 'Early', '--previous', '5').code, 'not_found');
  assert.equal(repo.json('thoughts').thoughts, []);
});

test('a thought can follow the latest of its chain, be about code, and be found by its words', () => {
  const repo = Repo.create();
  const first = repo.json(
    'think',
    'The cache key is wrong',
    '--chain',
    'c',
    '--follow',
    '--affects',
    'internal/store',
  );
  repo.ok('think', 'Another matter', '--chain', 'd');
  assert.is(
    repo.json('think', 'No, the TTL', '--chain', 'c', '--follow').links.previous_thought_id,
    first.id,
  );
  for (const filter of [
    ['--search', 'KEY cache'],
    ['--path', 'internal'],
  ])
    assert.equal(
      repo.json('thoughts', ...filter).thoughts.map(({ id }) => id),
      [first.id],
    );
  assert.equal(repo.json('why', 'internal/store').results[0].records, []);
});

test.run();
