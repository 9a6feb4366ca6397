import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { findRepository } from '../../src/git/repository.ts';
import { awaitGit, runGit } from '../../src/git/run.ts';
import { decision, Repo, temporaryFolder } from '../support/repo.js';

async function until(holds, what) {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 1000, what);
    await sleep(10);
  }
}

/** A stand-in for ssh that never answers, with a child of its own. That ends by itself after a minute. */
function stalling(repo) {
  const file = join(temporaryFolder(), 'pid');
  repo.env.GIT_SSH_VARIANT = 'simple';
  repo.env.GIT_SSH_COMMAND = `sleep 60 </dev/null >/dev/null 2>&1 & echo $! >${file}; wait; :`;
  const pid = () => (fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8')) : 0);
  const runs = () => /^[^Z]/.test(repo.spawn('ps', ['-o', 'stat=', '-p', String(pid())]).stdout);
  return {
    started: () => until(pid, 'git never started its helper'),
    ended: () => until(() => pid() && !runs(), "git's helper still runs"),
  };
}

const ADDRESS = 'ssh://example.invalid/d.git';

for (const signal of ['SIGTERM', 'SIGKILL'])
  test(`all that git started ends with Recon on ${signal}`, async () => {
    const repo = Repo.initialised();
    const helper = stalling(repo);
    const { child } = repo.start('upstream', 'add', 'org', ADDRESS);
    await helper.started();
    child.kill(signal);
    await helper.ended();
  });

for (const [how, run] of Object.entries({
  'a timeout': (place, args) => awaitGit(place, args, { timeoutMs: 500 }),
  'a timeout of a call that waits': (place, args) => runGit(place, args, { timeoutMs: 500 }),
  async 'a cancel'(place, args, helper) {
    const control = new AbortController();
    const outcome = awaitGit(place, args, { signal: control.signal });
    await helper.started();
    control.abort();
    return outcome;
  },
}))
  test(`all that git started ends on ${how}`, async () => {
    const repo = Repo.create();
    const helper = stalling(repo);
    const place = { ...findRepository(repo.dir, repo.env), fetches: true };
    assert.is((await run(place, ['ls-remote', ADDRESS], helper)).status, null);
    await helper.ended();
  });

test('a shallow upstream is read, with one fetch', () => {
  const org = Repo.create(decision('a', 'A')).commit(decision('b', 'B')).clone('--depth=1');
  const repo = Repo.initialised();
  const trace = join(temporaryFolder(), 'trace');
  repo.env.GIT_TRACE = trace;
  // The limit ends the whole group, should git ever fetch without end again.
  const { status, all } = repo.spawn('timeout', [
    '-s',
    'KILL',
    '5',
    process.execPath,
    join(import.meta.dirname, '../../dist/recon.cjs'),
    'upstream',
    'add',
    'org',
    org.dir,
  ]);
  assert.is(status, 0, all);
  assert.equal(repo.titles(), ['A', 'B']);
  assert.is(fs.readFileSync(trace, 'utf8').match(/built-in: git upload-pack/g).length, 1);
});

test('credentials under includeIf reach a server that offers no shallow clones', async () => {
  const org = Repo.create(decision('a', 'A'));
  org.git('update-server-info');
  const server = createServer(({ url, headers }, response) => {
    const file = join(org.dir, '.git', url.replace(/\?.*/, ''));
    if (headers.authorization !== `Basic ${btoa('me:word')}`)
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    else if (fs.existsSync(file)) response.end(fs.readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  const [repo, home] = [Repo.initialised(), new Repo(temporaryFolder())];
  home.write({
    '.gitconfig': `[includeIf "gitdir:${repo.dir}/"]\npath = work\n`,
    work: '[credential]\nhelper = "!f() { echo username=me; echo password=word; }; f"\n',
  });
  repo.env.HOME = home.dir;
  const { status, all } = await repo.start(
    'upstream',
    'add',
    'org',
    `http://127.0.0.1:${server.address().port}/`,
  ).done;
  assert.is(status, 0, all);
});

test("a submodule in an upstream's log is named", () => {
  const org = Repo.create({
    'docs/adr/0001-a.md': '# 1. A\n\nStatus: accepted\n',
    'docs/adr/0002-b.md': '# 2. B\n\nStatus: accepted\n',
  });
  org.git(
    'update-index',
    '--add',
    '--cacheinfo',
    `160000,${org.git('rev-parse', 'HEAD')},docs/adr/security`,
  );
  org.git('commit', '-qm', 'Add');
  assert.match(
    Repo.initialised().json('upstream', 'add', 'org', org.dir).warnings.join(),
    'docs/adr/security is a submodule',
  );
});

test('verify --since is refused where a shallow clone lacks the merge base', () => {
  const origin = Repo.initialised();
  origin.git('branch', 'topic');
  origin.commit({ 'a.txt': 'a' }).git('switch', '-q', 'topic');
  const repo = origin.commit({ 'b.txt': 'b' }).clone('--depth=1', '--no-single-branch');
  assert.match(repo.refused('verify', '--since', 'origin/main').message, 'git fetch --unshallow');
});

test.run();
