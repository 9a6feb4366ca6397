import * as fs from 'node:fs';
import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import Database from 'better-sqlite3';
import { open, ReconError } from 'git-recon';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PROJECT, Repo, temporaryFolder } from './support/repo.js';
import { EVERY_KIND } from './support/trial.js';

async function using(repo, work, folder = '.') {
  const recon = await open(repo.path(folder), { env: repo.env });
  try {
    return await work(recon);
  } finally {
    await recon.close();
  }
}

const thrownBy = (promise) =>
  promise.then(
    () => assert.unreachable('it did not throw'),
    (error) => error,
  );

test('a result is what --json prints', () => {
  const repo = Repo.create(EVERY_KIND);
  return using(repo, async (recon) => {
    assert.equal(await recon.why({ targets: ['main.go'] }), repo.json('why', 'main.go'));
    assert.equal(await recon.verify({ since: 'main' }), repo.json('verify', '--since', 'main'));
    assert.equal(await recon.entityShow({ name: 'Acme' }), repo.json('entity', 'show', 'Acme'));
  });
});

test('paths count from the folder that was opened', () =>
  using(
    Repo.create(),
    async (recon) => {
      const { linked } = await recon.decide({ title: 'A', affects: ['store.go'] });
      assert.equal(linked, [{ relation: 'affects', to: 'file:internal/store/store.go' }]);
    },
    'internal/store',
  ));

test('overlapping writes and reads all end, through two handles too', () => {
  const repo = Repo.create();
  return using(repo, (first) =>
    using(repo, async (second) => {
      const titles = ['A', 'B', 'C', 'D'];
      await Promise.all(
        titles.flatMap((title, at) => [[first, second][at % 2].decide({ title }), second.orient()]),
      );
      assert.equal(repo.titles(), titles);
    }),
  );
});

test("an error has the CLI's code, and names inputs as the library does", () =>
  using(Repo.create(), async (recon) => {
    const error = await thrownBy(recon.decide({ update: '1', archive: '2' }));
    assert.instance(error, ReconError);
    assert.equal(
      [error.code, error.message],
      ['bad_input', '"update" and "archive" cannot go together.'],
    );
  }));

test('an input of the wrong name or type is refused', () =>
  using(Repo.create(), async (recon) => {
    assert.match((await thrownBy(recon.decide({ titel: 'A' }))).message, 'Did you mean "title"?');
    assert.match((await thrownBy(recon.verify({ strict: 'no' }))).message, 'must be true or false');
  }));

test('a folder outside a repository is refused by open', async () => {
  assert.is((await thrownBy(open(temporaryFolder()))).code, 'not_a_repository');
});

test('a call after close is refused', async () => {
  const closed = await using(Repo.create(), (recon) => recon);
  assert.match((await thrownBy(closed.status())).message, 'was closed');
});

test('it prints nothing, keeps the folder, and lets the process end', () => {
  const repo = Repo.create({ ...EVERY_KIND, 'package.json': '{}\n' });
  const script = `process.chdir = () => { throw new Error('changed folder'); };
    const recon = await (await import('git-recon')).open(${JSON.stringify(repo.dir)});
    await recon.init({ husky: true });
    await recon.decide({ title: 'A', affects: ['gone.go'] });
    process.exitCode = (await recon.verify()).ok ? 0 : 7;`;
  const { status, all } = repo.spawn(process.execPath, ['--input-type=module', '-e', script], {
    cwd: PROJECT,
  });
  assert.equal({ status, all }, { status: 7, all: '' });
});

test("the types check a consumer's code, with no other package installed", () => {
  const consumer = new Repo(temporaryFolder()).write({
    'node_modules/git-recon/package.json': fs.readFileSync(join(PROJECT, 'package.json')),
    'node_modules/git-recon/dist/index.cjs': '',
    'use.mts': `import { open, ReconError, type WhyResult } from 'git-recon';
      const recon = await open('.');
      const made = await recon.decide({ title: 'A', affects: ['src'], dryRun: true });
      const why: WhyResult = await recon.why({ targets: ['src'] });
      const titles: string[] = why.results.flatMap(({ records }) => records.map(({ title }) => title));
      const ok: boolean = (await recon.verify()).ok;
      const path: string | undefined = made.path;
      const isMissing = (error: unknown) => error instanceof ReconError && error.code === 'not_found';
      // @ts-expect-error
      await recon.why({});
      // @ts-expect-error
      await recon.decide({ dry_run: true });
      // @ts-expect-error
      why.results[0]?.nothing;
      export { titles, ok, path, isMissing };\n`,
  });
  const types = consumer.path('node_modules/git-recon/dist/index.d.cts');
  assert.is(
    consumer.spawn(process.execPath, ['--import', 'tsx', '.build/types.ts', types], {
      cwd: PROJECT,
    }).all,
    '',
  );
  assert.not.match(fs.readFileSync(types, 'utf8'), /: any\b|<any>/);
  const flags = [
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--lib',
    'es2022',
  ];
  assert.is(consumer.spawn(join(PROJECT, 'node_modules/.bin/tsc'), [...flags, 'use.mts']).all, '');
});

test('a call can be cancelled, and the handle goes on', () =>
  using(Repo.create(), async (recon) => {
    const stop = new AbortController();
    const deciding = recon.decide({ title: 'Never' }, { signal: stop.signal });
    stop.abort();
    assert.is((await thrownBy(deciding)).code, 'cancelled');
    assert.equal((await recon.list()).records, []);
  }));

test("parsing changes none of the program's V8 flags", () => {
  const before = cachedDataVersionTag();
  return using(Repo.create({ 'a.py': 'def a():\n    pass\n' }), async (recon) => {
    await recon.find({ symbol: 'a', callers: true });
    assert.is(cachedDataVersionTag(), before);
  });
});

test('a wait for the index leaves the program running, and can be cancelled', () => {
  const repo = Repo.initialised();
  return using(repo, async (recon) => {
    await recon.sync();
    const other = new Database(repo.path('.git/recon/index.db')).exec('BEGIN IMMEDIATE');
    repo.write({ 'b.go': 'package main\nfunc B() {}\n' });
    const stopped = await thrownBy(recon.sync({}, { signal: AbortSignal.timeout(200) }));
    assert.is(stopped.code, 'cancelled');
    const finding = recon.find({ symbol: 'B' });
    setTimeout(() => other.close(), 200);
    assert.match(JSON.stringify(await finding), 'b.go');
  });
});

test('a handle caches again once another process has unlocked the cache', () => {
  const repo = Repo.initialised();
  return using(repo, async (recon) => {
    await recon.find({ symbol: 'main' });
    const other = new Database(repo.path('.git/recon/cache.db')).exec('BEGIN IMMEDIATE');
    const findNew = (name) => {
      repo.write({ [`${name}.go`]: `package main\nfunc ${name}() {}\n` });
      return recon.find({ symbol: name });
    };
    await findNew('B');
    const count = () => other.prepare('SELECT count(*) FROM facts').pluck().get();
    const before = count();
    other.exec('ROLLBACK');
    await findNew('C');
    assert.ok(count() > before);
    other.close();
  });
});

test.run();
