import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Db } from '../../src/sqlite/sqlite.ts';
import { importTrial, repo } from '../support/import-trial.js';
import { assertReached, mutate, squeezed } from '../support/mutation.js';

const TABLES = {
  decisions: [
    'id title reasoning confidence status created_at',
    [1, 'One', 'Why', 'high', 'active', '2026-01-01T00:00:00Z'],
  ],
  patterns: ['id title description status', [1, 'Shape', 'How', 'archived']],
  evidence: [
    'entity_type entity_id summary check_type check_spec',
    ['decision', 1, 'There', 'symbol_exists', '{"name": "ExitError"}'],
  ],
  edges: [
    'id from_type from_id to_type to_ref relation source confidence',
    [1, 'decision', 1, 'symbol', 'internal/store.Close', 'affects', 'auto', 'medium'],
    [2, 'decision', 1, 'pattern', '1', 'reinforces', 'manual', 'high'],
  ],
};
const PIECES = [...'{}[]:,"\\/.\n', ...'null 0 .. ../x \\ud800 # *a __proto__ toString'.split(' ')];
const CELLS = [null, '', 0, 2, 1.5, 'pattern', 'decision', '{"name": {"toString": 1}}', '[]'];

function drawDatabase(random) {
  const tables = Object.fromEntries(
    Object.entries(TABLES).map(([name, [, ...rows]]) => [name, structuredClone(rows)]),
  );
  for (let left = 1 + random.below(3); left > 0; left--) {
    const rows = random.pick(Object.values(tables));
    if (random.oneIn(6)) rows.push([...random.pick(rows)]);
    const row = random.pick(rows);
    const at = random.below(row.length);
    const text = mutate(random, String(row[at]), PIECES, 1);
    row[at] = random.pick([text, text, Buffer.from(text), random.pick(CELLS)]);
  }
  return { tables, damage: random.oneIn(10) && random.below(2 ** 30) };
}

function databaseOf(tables) {
  const db = new Db(':memory:');
  db.exec('PRAGMA page_size = 512');
  for (const [name, [columns]] of Object.entries(TABLES)) {
    const names = columns.split(' ');
    db.exec(`CREATE TABLE ${name} (${names})`);
    // Bound numbers would be stored as reals.
    const cell = (value) => (Number.isInteger(value) ? BigInt(value) : value);
    for (const row of tables[name]) {
      db.run(`INSERT INTO ${name} VALUES (${names.map(() => '?')})`, ...row.map(cell));
    }
  }
  const bytes = db.raw.serialize();
  db.close();
  return bytes;
}

async function checkDatabase({ tables, damage }, importPath) {
  const bytes = databaseOf(tables);
  if (damage) bytes[damage % bytes.length] ^= 1 + (damage % 255);
  writeFileSync(repo.path('old.db'), bytes);
  const { written, skipped, refusal } = await importPath('old.db');
  assert.ok(readFileSync(repo.path('old.db')).equals(bytes), 'the database was changed');
  // SQLite has no checksums, so what a damaged file holds is unknown.
  if (damage) return refusal ? 'refused' : 'damaged but read';

  const named = (start) => skipped.filter((line) => start.test(line)).length;
  const all = (key) => written.flatMap(({ data }) => data[key] ?? []);
  const rows = [...tables.decisions, ...tables.patterns];
  assert.is(written.length + named(/^(decision|pattern) /), rows.length, 'a record was lost');
  for (const { data } of written) {
    const prose = data.reasoning ?? data.description;
    const isRow = ([, title, text]) =>
      squeezed(title ?? '') === squeezed(data.title) &&
      squeezed(text ?? '') === squeezed(prose ?? '');
    assert.ok(rows.some(isRow), 'a record was garbled');
  }
  assert.is(all('edges').length + named(/^edge /), tables.edges.length, 'an edge was lost');
  const checked = tables.evidence.filter(([, , , type]) => type && String(type)).length;
  const checks = all('evidence').filter(({ check }) => check).length;
  assert.ok(
    all('evidence').length + named(/^evidence /) >= tables.evidence.length,
    'lost evidence',
  );
  assert.ok(checks + named(/^evidence /) >= checked, 'a check was lost');
  return skipped.length > 0 ? 'imported in part' : 'imported';
}

test('every row of a mutated Go database is imported or named', async () => {
  const counts = await importTrial('Go import', 400, drawDatabase, checkDatabase);
  assertReached(counts, 'imported', 'imported in part', 'refused');
});

test.run();
