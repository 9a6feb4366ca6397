// Full size: RUNS=12 node --import tsx test/trials/crowd.test.js
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, Repo } from '../support/repo.js';
import { randomOf, report, runs, tally } from '../support/seeded.js';
import { assertAnswersRight, EVERY_KIND, strays } from '../support/trial.js';

const WRITERS_PER_TREE = 8;

/** Rows that only a half-applied sync could show: each count must be zero. */
const TORN = `SELECT
  (SELECT count(*) FROM mentions WHERE ref NOT IN (SELECT ref FROM ref_states)) AS stateless,
  (SELECT count(*) FROM records WHERE title GLOB 'Made *'
     AND ref NOT IN (SELECT owner FROM mentions)) AS unlinked,
  (SELECT count(*) FROM records WHERE kind = 'entity')
    - (SELECT count(*) FROM kg_entities) AS unbuilt,
  (SELECT count(*) FROM edges WHERE target GLOB 'file:notes/*') AS edges`;

const OTHER_READS = [['sync'], ['snapshot', 'rebuild'], ['flows', 'list'], ['orient']];

async function succeed(repo, ...args) {
  const { status, all } = await repo.start(...args).done;
  assert.is(status, 0, `recon ${args.join(' ')}: ${all}`);
  return all;
}

async function write(repo, name, rounds, landed) {
  for (let round = 0; round < rounds; round++) {
    const id = `${name}-${round}`;
    repo.write({ [`notes/${id}.txt`]: id });
    await succeed(repo, 'decide', '--update', 'shared', '--affects', `notes/${id}.txt`);
    landed.edges.push(`file:notes/${id}.txt`);
    if ((name + round) % 2) await succeed(repo, 'entity', 'add', `Entity ${id}`, '--type', 'topic');
    else await succeed(repo, 'decide', `Made ${id}`, '--affects', 'server');
    landed.records.push(id);
  }
}

async function read(repo, isOver, landed, counts) {
  const { pick } = randomOf();
  while (!isOver()) {
    const acknowledged = landed.edges.length;
    const output = await succeed(repo, 'sql', TORN, '--json');
    const [{ edges: seen, ...torn }] = JSON.parse(output);
    assert.equal(torn, { stateless: 0, unlinked: 0, unbuilt: 0 });
    assert.ok(seen >= acknowledged, `${seen} edges are shown, but ${acknowledged} had landed`);
    const other = pick(OTHER_READS);
    await succeed(repo, ...other);
    tally(counts, 'sql');
    tally(counts, other.join(' '));
  }
}

test('sixteen writers beside syncs and reads in two worktrees lose nothing', async () => {
  const main = Repo.hooked({ ...EVERY_KIND, ...decision('shared', 'Shared') });
  main.git('worktree', 'add', '-q', 'other');
  const rounds = runs(1);
  const counts = { writes: 0 };
  const crowd = async (repo) => {
    const landed = { edges: [], records: [] };
    let over = false;
    const writers = Array.from({ length: WRITERS_PER_TREE }, (_, n) =>
      write(repo, n, rounds, landed),
    );
    await Promise.all([
      Promise.all(writers).finally(() => (over = true)),
      read(repo, () => over, landed, counts),
      read(repo, () => over, landed, counts),
    ]);
    counts.writes += landed.edges.length + landed.records.length;
    return { repo, landed };
  };
  for (const { repo, landed } of await Promise.all(
    [main, new Repo(main.path('other'))].map(crowd),
  )) {
    const made = repo.rows(`SELECT title FROM records WHERE title GLOB '* [0-9]*-[0-9]*'`);
    assert.equal(made.map((title) => title.split(' ')[1]).sort(), landed.records.sort());
    const file = repo.read('.recon/decisions/shared.yaml');
    assert.equal(file.match(/file:notes[^"]+/g).sort(), landed.edges.sort());
    assertAnswersRight(repo);
  }
  assert.equal(strays(main), []);
  report('crowd', counts);
});

test('many commands that find the index damaged at once all answer rightly', async () => {
  const repo = Repo.initialised({
    ...EVERY_KIND,
    ...decision('shared', 'Shared', edges('related', 'decision:a')),
  });
  for (let round = 0; round < runs(1); round++) {
    repo.write({ '.git/recon/index.db': 'garbage'.repeat(9999) });
    const query = ['sql', 'SELECT count(*) AS count FROM decisions', '--json'];
    const answers = await Promise.all(Array.from({ length: 8 }, () => succeed(repo, ...query)));
    for (const answer of answers) assert.equal(JSON.parse(answer), [{ count: 3 }]);
  }
});

test.run();
