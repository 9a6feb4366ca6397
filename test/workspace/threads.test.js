// Much code is read on several threads. The answer must not tell which thread read what.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, decision, edges, Repo, temporaryFolder } from '../support/repo.js';

const [FILES, FUNCTIONS] = [120, 40];

/** Each function calls its namesake in the file before. */
function moduleOf(file, name = 'run') {
  const before = (file + FILES - 1) % FILES;
  const functions = Array.from(
    { length: FUNCTIONS },
    (_, at) =>
      `export function ${name}${at}(count: number): number {\n  // ${'Padding. '.repeat(10)}\n  return other.${name}${at}(count + ${file});\n}\n`,
  );
  return `import * as other from './m${before}';\n${functions.join('')}`;
}

const modules = (name) =>
  Object.fromEntries(
    Array.from({ length: FILES }, (_, file) => [`m${file}.ts`, moduleOf(file, name)]),
  );

/** Asks a process that sees some number of cores, and whose workers run `inWorker` first. */
function ask(repo, cores, inWorker, ...args) {
  const script = join(temporaryFolder(), 'first.cjs');
  writeFileSync(
    script,
    `require('node:os').availableParallelism = () => ${cores};
     const { isMainThread, workerData } = require('node:worker_threads');
     if (!isMainThread) { ${inWorker} }`,
  );
  const env = { ...repo.env, RECON_CACHE_DIR: temporaryFolder() };
  const run = repo.spawn(process.execPath, ['-r', script, CLI, ...args, '--json'], { env });
  assert.is(run.status, 0, run.all);
  return JSON.parse(run.stdout);
}

const LINKED = `SELECT count(*) AS calls, count(DISTINCT callee_id) AS callees FROM calls
  JOIN symbols a ON a.id = caller_id JOIN symbols b ON b.id = callee_id
  WHERE a.name = b.name AND a.file <> b.file`;
const ALL = [{ calls: FILES * FUNCTIONS, callees: FILES * FUNCTIONS }];

test('any number of threads link every call, in files that are committed or not', () => {
  const repo = Repo.create(modules('old')).write(modules());
  for (const cores of [1, 2, 4]) assert.equal(ask(repo, cores, '', 'sql', LINKED), ALL);
});

test('the files of a commit are read as they were, whatever is on disk', () => {
  const refs = Object.keys(modules()).map((path) => `symbol:${path}:old39`);
  const record = decision('old', 'Old names', edges('affects', ...refs));
  const repo = Repo.create({ ...modules('old'), ...record }).commit(modules());
  repo
    .write({ 'm0.ts': null, 'm1.ts': null, 'm2.ts': moduleOf(2, 'old') })
    .write({ 'm1.ts/a': '' });
  assert.is(repo.spawn('mkfifo', ['m0.ts']).status, 0);
  const shown = ask(repo, 4, '', 'show', 'old', '--at', 'HEAD~1');
  assert.equal(
    shown.outgoing.map(({ state }) => state),
    refs.map(() => 'resolved'),
  );
});

test('what a worker had in its hands when it died is read again', () => {
  const repo = Repo.create(modules());
  const marker = join(temporaryFolder(), 'died');
  for (const death of ['throw new Error()', 'process.exit()']) {
    writeFileSync(marker, '');
    const dying = `workerData.port.postMessage = (done) => {
      if (done.length === 0) return;
      require('node:fs').writeFileSync(${JSON.stringify(marker)}, 'yes');
      ${death};
    };`;
    assert.equal(ask(repo, 2, dying, 'sql', LINKED), ALL);
    assert.is(readFileSync(marker, 'utf8'), 'yes');
  }
});

test.run();
