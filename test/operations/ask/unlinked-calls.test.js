import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../../support/repo.js';

const repo = Repo.create({
  'Cargo.toml': '[package]\nname = "x"\nedition = "2021"\n',
  'src/main.rs': 'mod a;\nmod b;\nmod c;\nfn main() {}\n',
  'src/a.rs': 'pub struct Pool;\nimpl Pool { pub fn new() -> Pool { Pool } }\n',
  'src/b.rs': 'use crate::a::Pool;\npub fn f(_: Pool) { Vec::new(); other::Thing::new(); }\n',
  'src/c.rs': 'pub fn g() { crate::a::Pool::new(); }\n',
});

test('a call whose qualifier names another type is no possible caller', () => {
  const { possible_callers } = repo.json('impact', 'symbol:src/a.rs:Pool.new');
  assert.equal(
    possible_callers.map(({ via }) => via),
    ['crate::a::Pool::new'],
  );
});

test('a file that imports another depends on it', () => {
  assert.match(repo.ok('impact', 'src/a.rs'), 'src/b.rs:1');
  assert.ok(
    repo.json('impact', 'src/a.rs').levels[0].symbols.some(({ ref }) => ref === 'file:src/b.rs'),
  );
});

test.run();
