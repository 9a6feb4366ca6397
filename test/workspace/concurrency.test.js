import { setTimeout } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../support/repo.js';

const manyFiles = (version) =>
  Object.fromEntries(
    Array.from({ length: 150 }, (_, n) => [
      `p${n % 10}/f${n}.go`,
      `package p\nfunc ${version}${n}() {}\n`,
    ]),
  );

test('git never fails beside syncs, and the next answer is right', async () => {
  const repo = Repo.create(manyFiles('A'));
  repo.git('switch', '-qc', 'b');
  repo.commit(manyFiles('B'));
  for (let round = 0; round < 8; round++) {
    const syncs = [repo.start('sync'), repo.start('snapshot', 'rebuild')];
    await setTimeout(round * 15);
    repo.git('switch', '-q', round % 2 ? 'b' : 'main');
    for (const { done } of syncs) assert.is((await done).status, 0, (await done).all);
    assert.equal(repo.rows('SELECT substr(name, 1, 1), count(*) FROM symbols GROUP BY 1'), [
      round % 2 ? 'B 150' : 'A 150',
    ]);
  }
});

test.run();
