import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, Repo } from '../../support/repo.js';

function team() {
  const repo = Repo.initialised();
  repo.ok(
    'entity',
    'add',
    'Équipe',
    '--type',
    'org',
    '--notes',
    'Handles invoices',
    '--meta',
    'size=4',
  );
  repo.ok('entity', 'add', 'Checkout', '--type', 'project');
  repo.ok('entity', 'add', 'Postgres', '--type', 'topic', '--confidence', '0.5');
  repo.ok('entity', 'relate', 'équipe', 'owns', 'Checkout', '--strength', '0.8');
  repo.ok('entity', 'relate', 'Postgres', 'serves', 'Checkout', '--bidirectional');
  return repo;
}
const names = (repo, ...args) =>
  repo.json('entity', 'list', ...args).entities.map(({ name }) => name);

test('a name is unique within its type, ignoring case, and C is not C++', () => {
  const repo = Repo.create();
  const add = (name, type = 'skill') => repo.json('entity', 'add', name, '--type', type);
  assert.is(new Set(['C', 'C++', 'C#'].map((name) => add(name).entity.id)).size, 3);
  assert.is(repo.json('entity', 'show', 'C#').name, 'C#');
  assert.match(add('Été').entity.id, /^skill-ete-[0-9a-f]{6}$/);
  assert.is(add('ÉTÉ').action, 'unchanged');
  add('Été', 'event');
  assert.is(repo.refused('entity', 'show', 'été').details.candidates.length, 2);
  for (const args of [['--type', 'animal'], ['--type', 'org', '--confidence', '2'], []]) {
    repo.refused('entity', 'add', 'X', ...args);
  }
  assert.is(
    repo
      .write({ '.recon/entities/by-hand.yaml': 'name: c\ntype: skill\n' })
      .refused('snapshot', 'verify').errors[0].code,
    'duplicate_record',
  );
});

test('the tables follow the files, and a rebuild gives the same', () => {
  const repo = team();
  const tables = () => [
    repo.rows('SELECT name, type, confidence, rel_count FROM kg_entity_summary ORDER BY id'),
    repo.rows(
      'SELECT source_id, type, target_id, strength, bidirectional FROM kg_relations ORDER BY 1',
    ),
    repo.rows(`SELECT name FROM kg_entities_fts('invoice')`),
  ];
  const expected = [
    ['Équipe org 1 1', 'Checkout project 1 2', 'Postgres topic 0.5 1'],
    ['1 owns 2 0.8 0', '3 serves 2 1 1'],
    ['Équipe'],
  ];
  assert.equal(tables(), expected);
  repo.ok('snapshot', 'rebuild');
  repo.ok('entity', 'relate', 'Équipe', 'owns', 'Checkout');
  assert.equal(tables(), expected);
  repo.ok('entity', 'remove', 'Checkout');
  assert.equal(tables(), [['Équipe org 1 0', 'Postgres topic 0.5 0'], [], ['Équipe']]);
  assert.equal(repo.states(), []);
});

test('list, neighbors, path, stats and unrelate', () => {
  const repo = team();
  assert.equal(
    [
      names(repo, '--type', 'topic'),
      names(repo, 'invoice'),
      names(repo, '--meta', 'size=4'),
      names(repo, '--stale', '1'),
    ],
    [['Postgres'], ['Équipe'], ['Équipe'], []],
  );
  assert.equal(
    repo
      .json('entity', 'neighbors', 'Équipe', '--depth', '2')
      .neighbors.map(({ entity, distance }) => `${entity.name} ${distance}`),
    ['Checkout 1', 'Postgres 2'],
  );
  assert.equal(
    repo.json('entity', 'path', 'Équipe', 'Postgres').path.map(({ type }) => type),
    ['owns', 'serves'],
  );
  repo.ok('entity', 'unrelate', 'Checkout', 'serves', 'Postgres');
  assert.is(repo.json('entity', 'stats').relations, 1);
  repo.refused('entity', 'path', 'Équipe', 'Postgres');
});

test("mentions are whole words, and edit no entity's file", () => {
  const repo = team().commit();
  repo.write({
    ...decision('a', 'Use POSTGRES', 'created: 2026-03-01', 'reasoning: Postgres again'),
    ...decision('b', 'PostgreSQL and checkouts'),
  });
  repo.ok('think', "postgres's planner");
  assert.equal(
    repo.rows(
      'SELECT name, mention_count, last_mentioned > ? FROM kg_entities WHERE mention_count',
      '2026-03-02',
    ),
    ['Postgres 2 1'],
  );
  assert.is(repo.git('status', '--porcelain', '.recon/entities'), '');
});

test('the changelog has 90 days of history, hand edits and uncommitted work', () => {
  const repo = Repo.create().write({
    '.recon/entities/old.yaml': 'name: Old\ntype: org\n',
    '.recon/entities/a.yaml': 'name: A\ntype: org\n',
    '.recon/entities/b.yaml': 'name: B\ntype: org\n',
  });
  repo.git('add', '-A');
  repo.git('commit', '-qm', 'Long ago', '--date', '2020-01-02T00:00:00Z');
  repo.commit({
    '.recon/entities/a.yaml':
      'name: A\ntype: org\nnotes: By hand\nrelations:\n  - { type: knows, to: old }\n',
    '.recon/entities/b.yaml': null,
  });
  repo.ok('entity', 'add', 'New', '--type', 'org');
  assert.equal(repo.rows('SELECT action, detail FROM kg_changelog ORDER BY 1'), [
    'entity_created New (org)',
    'entity_deleted B (org)',
    'entity_updated A (org): notes',
    'relation_upsert A knows Old',
  ]);
  assert.equal(
    repo
      .json('entity', 'list', '--stale', '30')
      .entities.map(({ name, last_seen }) => [name, last_seen]),
    [['Old', '2020-01-02T00:00:00Z']],
  );
});

test('entities take part in edges, and a merge rewrites what pointed at the one that goes', () => {
  const repo = team();
  repo.ok(
    'edges',
    '--create',
    '--from',
    'entity:Checkout',
    '--relation',
    'related',
    '--to',
    'internal/store',
  );
  repo.ok('decide', 'Ship weekly', '--related', 'entity:Checkout');
  repo.ok('entity', 'merge', 'Checkout', 'Postgres');
  assert.equal(
    repo
      .json('entity', 'show', 'Postgres')
      .relations.map(({ type, entity }) => `${entity.name} ${type}`),
    ['Équipe owns'],
  );
  assert.is(repo.json('show', 'decision:1').outgoing[0].to.title, 'Postgres');
  assert.match(repo.ok('why', 'OpenStore'), 'Postgres');
  assert.match(repo.ok('recall', 'checkout'), 'Also known as Checkout');
  repo.ok('snapshot', 'verify', '--strict');
});

test('two branches that add the same entity meet in one file', () => {
  const repo = Repo.initialised();
  repo.git('switch', '-qc', 'side');
  repo.ok('entity', 'add', 'Acme', '--type', 'org', '--meta', 'a=1');
  repo.commit().git('switch', '-q', 'main');
  repo.ok('entity', 'add', 'acme', '--type', 'org', '--meta', 'b=2', '--notes', 'A customer');
  repo.commit().git('merge', '-q', 'side');
  assert.equal(
    repo
      .json('entity', 'list')
      .entities.map(({ name, notes, metadata }) => [name, notes, metadata]),
    [['Acme', 'A customer', { a: 1, b: 2 }]],
  );
});

test.run();
