// Full size: RUNS=500 node --import tsx test/trials/kill.test.js
import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, decision, edges, PROJECT, Repo, STORE } from '../support/repo.js';
import { randomOf, report, runs, tally } from '../support/seeded.js';
import {
  assertAnswersRight,
  EVERY_KIND,
  exportFile,
  ROUTE,
  recordFiles,
  strays,
} from '../support/trial.js';

const SWITCH = join(PROJECT, 'test', 'support', 'kill-switch.cjs');

/** `delay` counts from the first step, so that no kill is spent on Node's start. */
function runWatched(repo, args, { at, delay } = {}) {
  const child = spawn(process.execPath, ['--require', SWITCH, CLI, ...args], {
    cwd: repo.dir,
    env: { ...repo.env, KILL_AT: at },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  let [steps, stderr, began, timer] = ['', '', 0, undefined];
  child.stderr.on('data', (chunk) => (stderr += chunk));
  child.stdio[3].on('data', (chunk) => {
    began ||= Date.now();
    if (delay !== undefined) timer ??= setTimeout(() => child.kill('SIGKILL'), delay);
    steps += chunk;
  });
  return new Promise((resolve) => {
    child.on('close', (status, signal) => {
      clearTimeout(timer);
      resolve({ status, killed: signal === 'SIGKILL', stderr, steps, took: Date.now() - began });
    });
  });
}

const code = (round) =>
  Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [
      `gen/f${n}.go`,
      `package gen\nfunc F${n}_${round}() {}\n`,
    ]),
  );

const linked = (to) => ({
  ...decision('x', 'X', edges('affects', to)),
  ...decision('y', 'Y', edges('affects', to)),
  ...decision('z', 'Z', edges('affects', to)),
});

/** Each gives a command, and the files that must be there before it. */
const WORK = {
  sync: (n) => [['sync'], code(n)],
  decide: (n) => [['decide', `Decision ${n}`, '--affects', 'server']],
  heal: (n) => [
    ['snapshot', 'heal'],
    {
      ...linked('symbol:internal/store:OpenStore'),
      'internal/store/store.go': STORE.replaceAll('OpenStore', `Open${n}`),
    },
  ],
  import: (n) => [['snapshot', 'import', exportFile(8, n)]],
  restore: (n) => [
    ['snapshot', 'restore', n % 2 ? 'start' : 'HEAD', '--exact'],
    linked('file:go.mod'),
  ],
  update: (n) => [['decide', '--update', 'a', '--reasoning', `${n} `.repeat(9999).trim()]],
  remove: () => [['decide', '--remove', 'x'], linked('decision:x')],
  merge: (n) => [
    ['entity', 'merge', `Old ${n}`, 'Acme'],
    {
      [`.recon/entities/old-${n}.yaml`]: `name: Old ${n}\ntype: org\nnotes: Note ${n}\n`,
      ...linked(`entity:old-${n}`),
    },
  ],
  adopt: (n) => [
    ['adopt', `adr${n}`, '--no-hooks'],
    { [`adr${n}/0001-log-${n}.md`]: '# A\n\nStatus: accepted\n' },
  ],
  rule: (n) => [
    [
      'rule',
      'add',
      `Rule ${n}`,
      '--type',
      'grep_absent',
      '--pattern',
      '^package',
      '--scope',
      'server/**',
      '--accept-existing',
    ],
  ],
  rebuild: () => [['snapshot', 'rebuild']],
  pattern: (n) => [['pattern', `Pattern ${n}`, '--reinforces', 'decision:a']],
  edge: () => [
    ['edges', '--create', '--from', 'decision:x', '--relation', 'related', '--to', 'decision:a'],
    linked('file:go.mod'),
  ],
  entity: (n) => [['entity', 'add', `Entity ${n}`, '--type', 'topic']],
  thought: (n) => [['think', `Thought ${n}`, '--id', `thought-${n}`]],
  feature: (n) => [['features', 'add', `Feature ${n}`]],
  annotation: (n) => [['flows', 'annotate', ROUTE, `Note ${n}`, '--dimension', 'data']],
  connection: (n) => [
    ['flows', 'connect', 'Serve', 'Audit', '--type', `type-${n}`],
    { '.recon/connections': null },
  ],
};

const timeless = (text) => text?.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME');

/** Says how far the killed command got, and fails on any file that is neither old nor new. */
function progressOf(files, before, after, context) {
  const paths = Object.keys({ ...before, ...after, ...files });
  const unlike = (state) => paths.filter((path) => timeless(files[path]) !== timeless(state[path]));
  const [notOld, notNew] = [unlike(before), unlike(after)];
  const torn = notOld.filter((path) => notNew.includes(path));
  assert.equal(torn, [], context);
  if (notNew.length === 0) return notOld.length === 0 ? 'nothing to write' : 'all written';
  return notOld.length === 0 ? 'none written' : 'partly written';
}

test('a kill at any point leaves whole records, and the next command is right', async () => {
  const { below } = randomOf();
  // The twin runs each command to its end, which shows what "new" is and how many steps there are.
  const [repo, twin] = [Repo.initialised(EVERY_KIND), Repo.initialised(EVERY_KIND)];
  for (const each of [repo, twin]) each.ok('snapshot', 'save', 'start');
  const names = Object.keys(WORK);
  const counts = { kills: 0, finished: 0, work: {}, by: {}, progress: {} };

  for (let round = 0; counts.kills < runs(names.length) || round < names.length; round++) {
    const name = names[round % names.length];
    const context = `round ${round}, ${name}`;
    const [args, files = {}] = WORK[name](round);
    for (const each of [repo, twin]) each.write(files);
    const before = recordFiles(repo);
    const whole = await runWatched(twin, args);
    assert.is(whole.status, 0, `${context}: ${whole.stderr}`);
    const after = recordFiles(twin);

    const by = ['f', 'f', 's', 'timer'][below(4)];
    const steps = whole.steps.split(by).length - 1;
    const plan = steps > 0 ? { at: `${by} ${1 + below(steps)}` } : { delay: below(whole.took) };
    const { status, killed, stderr } = await runWatched(repo, args, plan);
    const left = recordFiles(repo);
    const progress = progressOf(left, before, after, context);
    if (killed) {
      counts.kills++;
      tally(counts.work, name);
      tally(counts.by, plan.at ? by : 'timer');
      tally(counts.progress, progress);
    } else {
      counts.finished++;
      assert.is(status, 0, `${context}: ${stderr}`);
      assert.match(progress, /all written|nothing to write/, context);
    }

    assertAnswersRight(repo, context);
    const next = repo.json('decide', '--update', 'b', '--title', `B ${round}`);
    assert.is(next.title, `B ${round}`, context);
    assert.equal(strays(repo), [], context);

    // The twin takes over what the kill left, so that both start the next round alike.
    twin.write({ '.recon': null }).write(recordFiles(repo));
  }
  assert.equal(repo.json('snapshot', 'list').damaged, []);
  repo.git('--git-dir', '.git/recon/checkpoints.git', 'fsck');
  repo.git('fsck');
  report('kills', counts);
});

test('the next write removes the temporary files of a dead process, and only those', () => {
  const dead = spawnSync('true').pid;
  const name = (pid) => `.recon/decisions/.a.yaml.${pid}-1.recon-tmp`;
  // They lie in the work tree when the git dir is on another disk.
  const repo = Repo.create().write({ [name(dead)]: 'title: Ha', [name(process.pid)]: 'title: Ha' });
  assert.is(repo.spawnRecon('decide', 'B').status, 0);
  assert.equal([strays(repo), repo.titles()], [[name(process.pid)], ['B']]);
});

test.run();
