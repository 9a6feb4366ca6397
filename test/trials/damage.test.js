// Full size: RUNS=120 node --import tsx test/trials/damage.test.js
import * as fs from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Db } from '../../src/sqlite/sqlite.ts';
import { decision, Repo, STORE } from '../support/repo.js';
import { randomOf, report, runs, tally } from '../support/seeded.js';
import { assertAnswersRight, EVERY_KIND, recordFiles } from '../support/trial.js';

const { below, pick } = randomOf();
const noise = (length) => Buffer.from(Array.from({ length }, () => below(256)));

/** SQLite's files are mostly zeros, and damage there would prove nothing. */
function usedOffset(bytes) {
  const used = [...bytes.keys()].filter((at) => bytes[at] !== 0);
  return pick(used) ?? 0;
}

const HARMS = {
  truncated: (bytes) => bytes.subarray(0, below(bytes.length)),
  overwritten: (bytes) => noise(bytes.length),
  'random bytes': (bytes) => {
    noise(1 + below(200)).copy(bytes, usedOffset(bytes));
    return bytes;
  },
  'flipped bits': (bytes) => {
    for (let n = 0; n < 8; n++) bytes[usedOffset(bytes)] ^= 1 << below(3);
    return bytes;
  },
};

function harm(path, how) {
  fs.writeFileSync(path, how(fs.readFileSync(path)));
}

function swap(from, to) {
  return (bytes) => {
    assert.ok(bytes.includes(from), `no "${from}" to damage`);
    return Buffer.from(bytes.toString('latin1').replaceAll(from, to), 'latin1');
  };
}

function storeFiles(repo, below = '') {
  const folder = repo.path(`.git/recon/checkpoints.git/${below}`);
  return fs
    .readdirSync(folder, { recursive: true })
    .map((name) => `${folder}/${name}`)
    .filter((path) => fs.statSync(path).isFile())
    .sort();
}

test('random damage to the index, cache, numbers or checkpoints harms no record or answer', async () => {
  const repo = Repo.initialised(EVERY_KIND);
  repo.ok('decide', '--update', 'b', '--title', 'B0');
  const counts = {};
  for (let round = 0; round < runs(4); round++) {
    const target = ['index', 'cache', 'numbers', 'checkpoints'][round % 4];
    const how = pick(Object.keys(HARMS));
    const context = `round ${round}: ${target}, ${how}`;
    const files = recordFiles(repo);
    const paths =
      target === 'checkpoints' ? storeFiles(repo) : [repo.path(`.git/recon/${target}.db`)];
    for (const path of paths) harm(path, HARMS[how]);
    // The cache and the numbers are only read for what the index lacks.
    if (target !== 'index' && below(2)) repo.write({ '.git/recon/index.db': null });

    if (below(2)) assert.is(repo.git('commit', '-q', '--allow-empty', '-m', 'Hook'), '', context);
    assertAnswersRight(repo, context);
    const { checkpoint } = repo.json('decide', '--remove', 'b');
    repo.ok('decide', `New ${round}`);
    repo.ok('snapshot', 'restore', `${checkpoint}`, '--exact');
    assert.equal(recordFiles(repo), files, context);
    tally(counts, `${target} ${how}`);
  }
  repo.git('fsck');
  report('recovered', counts);
});

test('a changed letter in the index or the cache reaches no answer', () => {
  const repo = Repo.create(decision('a', 'Always retry'));
  assert.equal(repo.titles(), ['Always retry']);
  for (const name of ['cache', 'index']) {
    harm(repo.path(`.git/recon/${name}.db`), swap('Always', 'Seldom'));
  }
  assert.equal(repo.titles(), ['Always retry']);
});

test('heal writes from the file, even when the index is wrong and nothing shows it', () => {
  const repo = Repo.create(EVERY_KIND).write({
    'internal/store/store.go': STORE.replaceAll('OpenStore', 'NewStore'),
  });
  const expected = repo.read('.recon/decisions/a.yaml').replace('OpenStore', 'NewStore');
  repo.ok('sync');
  harm(repo.path('.git/recon/index.db'), swap('"title":"A"', '"title":"Z"'));
  repo.write({ '.git/recon/index.seal': null }).ok('snapshot', 'heal');
  assert.is(repo.read('.recon/decisions/a.yaml'), expected);
});

test('numbers that SQLite finds sound but that clash start again', () => {
  for (const damage of ['UPDATE series SET last = 0', `UPDATE numbers SET number = 'x'`]) {
    const repo = Repo.create(decision('a', 'A'));
    repo.ok('sync');
    const db = new Db(repo.path('.git/recon/numbers.db'));
    db.exec(damage);
    db.close();
    repo.write({ ...decision('a', 'A2'), ...decision('b', 'B') });
    assert.equal(repo.rows('SELECT id, title FROM decisions ORDER BY id'), ['1 A2', '2 B']);
  }
});

test('one damaged file in a checkpoint is named, and the others come back', () => {
  const repo = Repo.create().write({ ...decision('a', 'A'), ...decision('b', 'B') });
  repo.ok('snapshot', 'save', 'safe');
  const id = repo.git('hash-object', '.recon/decisions/a.yaml');
  harm(
    storeFiles(repo, `objects/${id.slice(0, 2)}`).find((path) => path.endsWith(id.slice(2))),
    HARMS.overwritten,
  );
  const { warnings } = repo.write({ '.recon': null }).json('snapshot', 'restore', 'safe');
  assert.match(warnings.join(), /a\.yaml is damaged/);
  assert.equal(repo.titles(), ['B']);
});

test('an unreadable checkpoint is a clear error, and an unwritable store stops a removal', () => {
  const repo = Repo.create().write(decision('a', 'A'));
  repo.ok('snapshot', 'save', 'safe');
  for (const path of storeFiles(repo, 'objects')) harm(path, HARMS.overwritten);
  assert.match(repo.recon('snapshot', 'restore', '1').stderr, /^error: Checkpoint 1 is damaged/);
  repo.write({ '.git/recon/checkpoints.git': null }).write({ '.git/recon/checkpoints.git': 'x' });
  assert.match(repo.recon('decide', '--remove', 'a').stderr, 'move it aside');
  assert.equal(repo.titles(), ['A']);
});

test.run();
