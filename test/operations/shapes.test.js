// One shape for a record, one for a write's result and one for a cut list, in every command.
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { COMMAND_LINES } from '../releases/surface.js';
import { PROJECT, Repo, temporaryFolder } from '../support/repo.js';

const repo = new Repo(temporaryFolder());
repo.spawn('tar', ['-xzf', join(PROJECT, 'test/releases/format-1.tar.gz'), '--no-same-owner']);
const results = [['list'], ...COMMAND_LINES].map((args) => ({
  line: args.join(' '),
  result: JSON.parse(repo.recon(...args, '--json').stdout),
}));

const objectsIn = (value) =>
  typeof value === 'object' && value ? [value, ...Object.values(value).flatMap(objectsIn)] : [];
const lacks = (object, keys) => keys.filter((key) => object[key] === undefined);

test('whatever has the ref of a record also has its kind, id, title and path', () => {
  const records = results.flatMap(({ line, result }) =>
    objectsIn(result)
      .filter(({ ref }) =>
        /^(decision|pattern|entity|thought|feature|annotation|connection):/.test(ref),
      )
      .map((record) => ({ line, missing: lacks(record, ['kind', 'id', 'title', 'path']) })),
  );
  assert.ok(records.length > 50, 'too few records were found');
  assert.equal(
    records.filter(({ missing }) => missing.length > 0),
    [],
  );
});

test("every write's result has dry_run, records with their actions, checkpoint and warnings", () => {
  const isWrite =
    /^(decide [^-]|\w+ --(update|archive|remove|create|delete)|think|entity (add|relate|unrelate|merge|remove)|flows (connect|annotate|import)|features add|snapshot (heal|restore|import))/;
  const writes = results.filter(({ line, result }) => isWrite.test(line) && !result.error);
  assert.is(writes.length, 19);
  for (const { line, result } of writes) {
    assert.equal(lacks(result, ['dry_run', 'records', 'checkpoint', 'warnings']), [], line);
    assert.ok(
      result.records.length > 0 &&
        result.records.every(({ action }) => /^(created|updated|removed|unchanged)$/.test(action)),
      line,
    );
  }
});

test('a result whose lists a limit can cut says how many each lost', () => {
  const cut = results.filter(({ line }) =>
    /^(list|orient|find OpenStore|recall|thoughts|impact|snapshot (log|list))/.test(line),
  );
  assert.is(cut.length, 10);
  for (const { line, result } of cut) {
    assert.ok(
      Object.keys(result.omitted).every((list) => Array.isArray(result[list])),
      line,
    );
  }
});

test.run();
