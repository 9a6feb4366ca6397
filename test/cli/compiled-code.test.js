// V8 rejects compiled code under another version or other flags. Here a flag stands in for another Node.
import { cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PROJECT, Repo, temporaryFolder } from '../support/repo.js';

function installed() {
  const top = temporaryFolder();
  for (const part of ['dist', 'hooks', 'migrations', 'package.json'])
    cpSync(join(PROJECT, part), join(top, part), { recursive: true });
  symlinkSync(join(PROJECT, 'node_modules'), join(top, 'node_modules'));
  const dist = join(top, 'dist');
  /** The job that it writes has a digest of the installation. */
  const job = (flags, env) => {
    const repo = Repo.initialised();
    const args = [...flags, join(dist, 'recon.cjs'), 'ci', 'install', 'github'];
    const run = repo.spawn(process.execPath, args, { env: { ...repo.env, ...env } });
    assert.is(run.status, 0, run.all);
    return repo.read('.github/workflows/recon.yml');
  };
  return { dist, job, added: () => readdirSync(dist).filter((name) => name.startsWith('chunks-')) };
}

test("under the build's Node, and in CI, a command leaves its installation as it is", () => {
  const { job, added } = installed();
  job([]);
  job(['--no-opt'], { CI: 'true' });
  assert.equal(added(), []);
});

test('under another Node, the first command has the code compiled for the next', async () => {
  const { dist, job, added } = installed();
  const first = job(['--no-opt']);
  assert.ok(added().length > 0);
  for (let turn = 0; turn < 600 && !added().every((name) => name.endsWith('.pack')); turn++)
    await setTimeout(100);
  assert.is(job([]), first);
  rmSync(join(dist, 'chunks.pack'));
  assert.match(job([]), 'recon verify');
  assert.is(added().length, 1);
});

test.run();
