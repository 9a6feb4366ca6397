import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../../support/repo.js';

const SHOP = {
  'checks.js':
    'function inStock() {}\nexport function validateOrder() { inStock(); }\nexport function audit() {}\n',
  'app.js': `import express from 'express';
import pg from 'pg';
import { audit, validateOrder } from './checks.js';
const db = new pg.Pool();
function badRequest(res) { res.send('no'); }
function save() { db.query('INSERT INTO orders VALUES (1)'); }
function place(req, res) {
  if (!validateOrder()) return badRequest(res);
  save();
  res.json({});
  audit();
}
express().post('/orders', place);`,
};

test('a pathway has what runs before its outcome, and not what runs after', () => {
  const [{ steps, on_the_way }] = Repo.create(SHOP).json('flows', 'list').pathways;
  assert.equal(
    steps.map(({ name }) => name),
    ['place', 'save'],
  );
  assert.equal(
    on_the_way.map(({ name }) => name),
    ['validateOrder', 'inStock'],
  );
});

test('the write comes first with its table, and the failure last', () => {
  const { pathways } = Repo.create(SHOP).json('flows', 'list');
  assert.equal(
    pathways.map(({ outcome, fails }) => [outcome.target, fails]),
    [
      ['orders', false],
      ['', false],
      ['', true],
    ],
  );
});

test('a changed file leads to its pathways in SQL', () => {
  const query = `SELECT DISTINCT on_the_way FROM pathway_steps WHERE symbol_id IN (SELECT id FROM symbols WHERE file = 'checks.js')`;
  assert.equal(Repo.create(SHOP).rows(query), ['1']);
});

function withBehaviour(through) {
  const repo = Repo.create(SHOP);
  repo.ok('init', '--no-hooks');
  repo.ok('features', 'add', 'Orders');
  repo.ok('features', 'add', 'Place', '--parent', 'F-001', '--entry', 'POST /orders');
  return [
    repo,
    repo.json('features', 'add', 'Validate', '--parent', 'F-001.01', '--through', through),
  ];
}

test('a behaviour through a validator has a page with its source map', () => {
  const [repo] = withBehaviour('validateOrder');
  repo.ok('features', 'export');
  assert.match(
    repo.read('docs/features/details/F-001.01.01.md'),
    '| validateOrder | checks.js:2 |',
  );
});

test('a feature that matches no pathway is a warning', () => {
  assert.equal(withBehaviour('audit')[1].warnings, [
    'The feature F-001.01.01 "Validate" matches no pathway.',
  ]);
});

test('change notes name the step that changed', () => {
  const repo = Repo.create(SHOP).edit('checks.js', 'inStock() {}', 'inStock() { return 1; }');
  assert.match(
    repo.ok('diff', '--flows'),
    'changed: POST /orders → Database write: orders query and 2 more, in inStock',
  );
});

test('drafts are grouped by resource, and named for what a route does', () => {
  const routes = [
    "get('/api/posts'",
    "post('/api/posts'",
    "get('/post/:id'",
    "post('/api/posts/:id/comments'",
    "post('/api/posts/:id/share'",
  ];
  const repo = Repo.create({
    'a.js': `import express from 'express';\nconst app = express();\n${routes.map((route) => `app.${route}, () => {});`).join('\n')}`,
  });
  assert.equal(
    repo
      .json('features', 'suggest')
      .drafts.map(({ name, children }) => [name, children.map((child) => child.name)]),
    [['Posts', ['List posts', 'Create post', 'Add comment to post', 'Share post', 'View post']]],
  );
});

test('a declared entry point and outcome make a pathway, and follow a rename', () => {
  const body =
    '(order) { const total = order.lines.reduce((sum, line) => sum + line.price, 0); book(total); return total; }\nfunction book() {}\n';
  const repo = Repo.initialised({ 'a.js': `function take${body}` });
  repo.ok('flows', 'declare', 'entry', 'POST /orders', '--at', 'take');
  repo
    .write({ 'notes.jsonl': '{"kind": "outcome", "label": "ledger", "at": "book"}\n' })
    .ok('flows', 'import', 'notes.jsonl');
  repo.commit({}).commit({ 'a.js': `function accept${body}` });
  assert.equal(
    repo
      .json('flows', 'list')
      .pathways.map(({ entry, outcome }) => `${entry.ref} ${entry.handler.name} ${outcome.label}`),
    ['entry:http:POST /orders accept Database write: ledger'],
  );
  assert.match(repo.ok('heal'), 'symbol:a.js:take → symbol:a.js:accept');
  assert.match(
    repo.write({ 'a.js': 'function book() {}\n' }).refused('verify').errors[0].message,
    'symbol:a.js:accept',
  );
});

test.run();
