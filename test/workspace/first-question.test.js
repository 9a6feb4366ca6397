// A query names the parts of the index that it reads. One that forgets a part answers differently when it comes first.
import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, evidence, Repo } from '../support/repo.js';
import { EVERY_KIND, ROUTE } from '../support/trial.js';

/** With so many files, a first sync leaves the code and the comments for later. */
const FILLER = Array.from({ length: 130 }, (_, at) => [`fill/f${at}.go`, 'package fill\n']);

const repo = Repo.initialised({
  ...EVERY_KIND,
  ...Object.fromEntries(FILLER),
  'docs/adr/0001-audit.md':
    '# 1. Audit\n\nStatus: accepted\n\n`Audit` and `old/gone.go` remove orders.\n',
  'old/gone.go': 'package old\n\n// See ADR-0001.\nfunc Gone() {}\n',
  '.recon/entities/shop.yaml':
    'name: Shop\ntype: project\nrelations: [{ type: part_of, to: "entity:acme" }]\n',
  ...decision('route', 'Route', edges('affects', `entry:http:${ROUTE}`, 'entry:http:GET /gone')),
  ...decision('rule', 'Rule', evidence({ type: 'no_call', symbol: 'os.Remove' })),
});
repo.ok('adopt');
repo.commit();
repo.git('mv', 'old/gone.go', 'old/here.go');
repo.commit();

const tables = repo
  .rows(
    `SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB '*_fts_*'`,
  )
  .flat()
  // These hold the state of passes, and are no answer to anything.
  .filter((name) => !/^(metadata|sqlite_\w+|link_state|flow_\w+|named_files)$/.test(name));

const QUESTIONS = [
  ['why', 'old/here.go', 'server', 'Audit', ROUTE],
  ['find', 'Audit', '--callers', '--callees'],
  ['find', '--package', 'server'],
  ['find', '--list-packages'],
  ['find', '--imported-by', 'internal/store'],
  ['impact', 'OpenStore'],
  ['show', 'ADR-1'],
  ['show', 'route'],
  ['show', 'rule'],
  ['recall', 'audit', '--path', 'old'],
  ['list', '--unlinked'],
  ['edges', '--unresolved'],
  ['orient'],
  ['status'],
  ['graph'],
  ['suggest'],
  ['heal', '--dry-run'],
  ['rule', 'list'],
  ['entity', 'show', 'Shop'],
  ['entity', 'list', 'acme'],
  ['entity', 'stats'],
  ['entity', 'log'],
  ['flows', 'show', ROUTE],
  ['features', 'list'],
  ...tables.map((name) => ['sql', `SELECT count(*) FROM ${name}`]),
  ['sql', `SELECT count(*) FROM refs WHERE state = 'missing'`],
  ['sql', `SELECT count(*) FROM evidence WHERE state = 'failed'`],
  ['sql', 'SELECT count(last_seen) FROM kg_entity_summary'],
  ['sql', `SELECT count(*) FROM kg_entities_fts('acme')`],
  ['sql', 'SELECT count(resolved) FROM imports'],
];

test('the first question of a new index has the answer that it has last', () => {
  const ask = (question) => repo.json(...question);
  for (const question of QUESTIONS) ask(question);
  const last = QUESTIONS.map(ask);
  for (const [at, question] of QUESTIONS.entries()) {
    for (const ending of ['db', 'db-wal', 'db-shm', 'seal'])
      rmSync(repo.path(`.git/recon/index.${ending}`), { force: true });
    assert.equal(ask(question), last[at], question.join(' '));
  }
});

test.run();
