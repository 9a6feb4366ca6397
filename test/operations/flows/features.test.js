import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../../support/repo.js';

const SHOP = {
  'routes.ts': `import express from 'express';
import { place } from './orders';
export function requireLogin() {}
export function create(req, res) {
  place();
  res.json({});
}
const app = express();
app.use(requireLogin);
app.post('/api/orders', create);
app.get('/api/idle', () => {});
`,
  'orders.ts': `import { EventEmitter } from 'node:events';
import { writeFileSync } from 'node:fs';
import { PrismaClient } from '@prisma/client';
const CREATED = 'order.created';
const bus = new EventEmitter();
const db = new PrismaClient();
function price() { return 1; }
export function place(topic?: string) {
  db.order.create({ total: price(), tax: process.env.TAX });
  bus.emit(CREATED);
  bus.emit(topic);
}
export function archive() { writeFileSync('archive', ''); }
bus.on('order.created', () => {
  fetch('https://mail.example');
});
`,
};
const ORDER = 'POST /api/orders';
const outcomesOf = (repo) =>
  repo
    .json('flows', 'list', '--from', ORDER)
    .pathways.map(({ outcome }) => outcome.category)
    .sort();

function withFeature() {
  const repo = Repo.initialised(SHOP);
  repo.ok('features', 'add', 'Orders');
  repo.ok('features', 'add', 'Place an order', '--parent', 'F-001', '--entry', ORDER);
  return repo.commit();
}

test('pathways cross events, and carry what the code shows', () => {
  const repo = Repo.create(SHOP);
  const { pathways } = repo.json('flows', 'show', ORDER);
  const request = pathways.find(({ outcome }) => outcome.category === 'http_request');
  assert.equal(
    request.steps.map(({ name, via }) => `${via} ${name}`),
    ['entry create', 'direct place', 'event (inline)'],
  );
  const texts = (dimension) => request.annotations[dimension].map(({ text }) => text);
  assert.equal(['auth', 'data', 'config'].map(texts), [
    ['Middleware requireLogin'],
    ['Database write: order create'],
    ['Reads TAX'],
  ]);
  assert.equal(
    repo.rows(
      `SELECT DISTINCT connection_type FROM calls WHERE connection_type IN ('event', 'middleware') ORDER BY 1`,
    ),
    ['event', 'middleware'],
  );
  assert.equal(repo.rows('SELECT issue_type FROM graph_validation WHERE NOT resolved ORDER BY 1'), [
    'entry_without_outcome',
    'gap',
    'outcome_without_entry',
  ]);
  assert.equal(repo.rows('SELECT name FROM fan_out_points ORDER BY 1'), ['create', 'place']);
  assert.equal(
    repo.rows(
      'SELECT count(DISTINCT pathway_id) FROM pathway_steps WHERE symbol_id IN (SELECT id FROM symbols WHERE file = ?)',
      'orders.ts',
    ),
    ['3'],
  );
});

test('what pathways share is shown once, and a filter that names nothing is refused', () => {
  const repo = Repo.create(SHOP);
  assert.is(repo.ok('flows', 'show', ORDER).match(/Middleware requireLogin/g).length, 1);
  assert.equal(repo.json('flows', 'list', '--to', 'mail').pathways, []);
  for (const flag of ['--from', '--to', '--through']) {
    assert.is(repo.refused('flows', 'list', flag, 'nothing').code, 'not_found');
  }
});

test('ids survive unrelated edits, and tracing after a change equals tracing afresh', () => {
  const repo = Repo.create(SHOP);
  const tables = (of) =>
    ['pathways', 'entry_points', 'final_outcomes'].map((table) =>
      of.rows(`SELECT id FROM ${table} ORDER BY 1`),
    );
  const before = tables(repo);
  assert.equal(
    tables(
      repo
        .edit('orders.ts', 'const CREATED', 'const x = 1;\n\nconst CREATED')
        .edit('routes.ts', 'const app', '\nconst app'),
    ),
    before,
  );
  repo.edit('orders.ts', "CREATED = 'order.created'", "CREATED = 'other'").commit();
  assert.equal(
    [outcomesOf(repo), tables(repo)],
    [['db_write', 'http_response'], tables(repo.clone())],
  );
});

test('a question is answered by a record, which lives through a rebuild', () => {
  const repo = Repo.create(SHOP);
  const [question] = repo.json('flows', 'questions').questions;
  assert.is(question.key, 'bus.emit(topic)');
  assert.not.match(
    repo.read(
      repo.json('flows', 'resolve', question.id, '--note', 'Only in tests').records[0].path,
    ),
    question.id,
  );
  assert.equal(repo.json('flows', 'questions').questions, []);
  repo.ok('flows', 'connect', 'place', 'archive', '--type', 'event');
  repo.ok('snapshot', 'rebuild');
  assert.equal(outcomesOf(repo), ['db_write', 'file_write', 'http_request', 'http_response']);
});

test('an annotation is flagged when its code changes', () => {
  const repo = Repo.create(SHOP);
  repo.ok(
    'flows',
    'annotate',
    ORDER,
    'Stock is reserved first',
    '--dimension',
    'logic',
    '--at',
    'place',
  );
  const stale = () => repo.json('flows', 'show', ORDER).pathways[0].annotations.logic[0].stale;
  repo.commit();
  assert.is(stale(), false);
  repo.edit('orders.ts', 'bus.emit(topic);', '');
  assert.equal([stale(), repo.json('snapshot', 'diff').touched.length], [true, 1]);
});

test('a change names the features that reach it, even off the stored route', () => {
  const repo = withFeature().edit('orders.ts', 'return 1', 'return 2');
  assert.match(
    repo.ok('snapshot', 'diff', '--flows', '--format', 'markdown'),
    'This touches **Place an order**',
  );
  assert.equal(repo.json('impact', 'price').flows.features, [
    { code: 'F-001.01', name: 'Place an order' },
  ]);
  const { pathways } = repo
    .edit('orders.ts', 'db.order.create', 'archive')
    .json('snapshot', 'diff', '--flows').flows;
  assert.equal(
    pathways.filter(({ change }) => change !== 'changed').map(({ change }) => change),
    ['added', 'broken'],
  );
});

test('entry refs have states, and heal', () => {
  const repo = withFeature().edit('routes.ts', "'/api/orders'", "'/api/v2/orders'");
  assert.equal(
    repo.states().filter((state) => state.startsWith('entry')),
    [`entry:http:${ORDER} moved http:POST /api/v2/orders`],
  );
  repo.ok('snapshot', 'heal');
  repo.ok('snapshot', 'verify', '--strict');
  assert.is(
    repo
      .commit()
      .edit('routes.ts', "app.post('/api/v2/orders', create);", '')
      .refused('snapshot', 'verify').errors[0].code,
    'missing_ref',
  );
});

test('a code that two branches took is reported, and heal renumbers the later', () => {
  const repo = withFeature().write({
    '.recon/features/late.yaml': 'name: Late\ncode: F-001\ncreated: 2999-01-01\n',
    '.recon/features/part.yaml': 'name: Part\ncode: F-001.01\nparent: late\ncreated: 2999-01-01\n',
  });
  assert.is(repo.refused('snapshot', 'verify').errors.length, 2);
  repo.ok('snapshot', 'heal');
  assert.equal(
    repo.json('features', 'list').features.map(({ code, name }) => `${code} ${name}`),
    ['F-001 Orders', 'F-001.01 Place an order', 'F-002 Late', 'F-002.01 Part'],
  );
});

test('export is deterministic, checkable, and never overwrites what Recon did not write', () => {
  const repo = withFeature();
  repo.ok('decide', 'Orders are events', '--affects', 'orders.ts');
  repo.refused('features', 'export', '--check');
  repo.ok('features', 'export');
  assert.match(
    repo.read('docs/features/details/F-001.01.md'),
    /## Pathways\n- PW-\w+: POST \/api\/orders → [\s\S]*- Orders are events[\s\S]*\| Entry point \| routes.ts:10 \| SYM-/,
  );
  assert.is(
    JSON.parse(repo.read('docs/features/FEATURE-INDEX.json')).features[0].children[0].tier,
    'sub-feature',
  );
  assert.equal(repo.commit().clone().json('features', 'export', '--check').written, []);
  repo.write({ 'docs/features/clarifications.md': 'Ours' }).refused('features', 'export');
  assert.is(repo.read('docs/features/clarifications.md'), 'Ours');
});

test('suggest drafts what is not covered, and import keeps every good line, once', () => {
  const repo = withFeature();
  assert.equal(repo.json('features', 'suggest').drafts, [
    { name: 'Idle', children: [{ name: 'View idle', entry_points: ['entry:http:GET /api/idle'] }] },
  ]);
  const lines = [
    { kind: 'connection', from: 'place', to: 'archive', type: 'event' },
    { kind: 'feature' },
    { kind: 'feature', name: 'Check stock', parent: 'Place an order' },
  ];
  repo.write({
    'notes.jsonl': `${lines.map((line) => JSON.stringify(line)).join('\n')}\n{"kind": "anno`,
  });
  for (const action of ['created', 'unchanged']) {
    const { records, bad_lines } = repo.refused('flows', 'import', 'notes.jsonl');
    assert.equal(
      [records.map((record) => record.action), bad_lines.map((line) => line.split(': ')[0])],
      [
        [action, action],
        ['notes.jsonl:2', 'notes.jsonl:4'],
      ],
    );
  }
});

test('import names a line that is not UTF-8 or has no kind, and keeps the others', () => {
  const lines = [
    '{"kind":"feature","name":"Café"}',
    '{"kind":{"toString":1}}',
    '{"kind":"feature","name":"Tea"}',
  ];
  const repo = Repo.create(SHOP).write({ lines: Buffer.from(lines.join('\n'), 'latin1') });
  const { records, bad_lines } = repo.refused('flows', 'import', 'lines');
  assert.equal(
    records.map(({ title }) => title),
    ['Tea'],
  );
  assert.equal(bad_lines, [
    'lines:1: it is not valid UTF-8; save it as UTF-8',
    'lines:2: "kind" must be connection, annotation, feature, entry or outcome.',
  ]);
});

test('a decision on a route is found at the route and at its handler, even after it moved', () => {
  const repo = Repo.create(SHOP);
  assert.is(
    repo.json('decide', 'Idempotent', '--affects', ORDER).linked[0].to,
    `entry:http:${ORDER}`,
  );
  const counts = (...targets) =>
    repo.json('why', ...targets).results.map(({ records }) => records.length);
  assert.equal(counts(ORDER, 'create', 'routes.ts', 'place'), [1, 1, 1, 0]);
  repo.commit().edit('routes.ts', '/api/orders', '/orders');
  assert.equal(counts('POST /orders', 'create'), [1, 1]);
});

test.run();
