// To try a real install, run `npm install <tarball>` in a folder with the Node in question. Then set
// INSTALLED to that folder and TOOLS to a PATH with that Node and a git, and run this file.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, PROJECT, Repo, temporaryFolder } from '../support/repo.js';
import { report } from '../support/seeded.js';
import { EVERY_KIND, ROUTE } from '../support/trial.js';

/** What `npm pack` ships, with only the declared dependencies beside it. */
function unpacked() {
  const manifest = JSON.parse(fs.readFileSync(join(PROJECT, 'package.json'), 'utf8'));
  // Without its scripts, since `prepare` would rebuild dist/ under the other tests.
  const source = new Repo(temporaryFolder()).write({
    'package.json': JSON.stringify({ ...manifest, scripts: {} }),
  });
  for (const part of manifest.files) {
    fs.cpSync(join(PROJECT, part), source.path(part), { recursive: true });
  }
  const tarball = execFileSync('npm', ['pack', '--silent'], { cwd: source.dir, encoding: 'utf8' });
  const folder = temporaryFolder();
  const modules = join(folder, 'node_modules');
  fs.mkdirSync(join(modules, '.bin'), { recursive: true });
  execFileSync('tar', ['-xzf', source.path(tarball.trim()), '-C', modules]);
  fs.symlinkSync(join(modules, 'package', manifest.bin.recon), join(modules, '.bin', 'recon'));
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })) {
    fs.symlinkSync(join(PROJECT, 'node_modules', name), join(modules, name));
  }
  return folder;
}

const bin = join(process.env.INSTALLED ?? unpacked(), 'node_modules', '.bin');

function project(files) {
  const repo = Repo.create({ ...EVERY_KIND, ...files });
  Object.assign(repo.env, { PATH: `${bin}:${repo.env.PATH}`, LC_ALL: 'C' });
  repo.recon = (...args) => repo.spawn('recon', args);
  return repo;
}

test('the packed CLI sets up, records, follows a move and merges, with LC_ALL=C', () => {
  const repo = project({
    'café/größe.ts': 'export function größe(a: number) {\n  return a * 2 + Math.max(a, 1);\n}\n',
    'job.py': 'def work(): pass\ndef job(): work()\n',
    'package.json': '{}\n',
  });
  repo.ok('init');
  const { path } = repo.json('decide', '数据库选择', '--affects-symbol', 'größe');
  assert.match(repo.ok('why', 'café/größe.ts'), '数据库选择');
  assert.match(repo.ok('find', 'work', '--callers'), 'job');
  assert.match(repo.ok('flows', 'list'), ROUTE);
  assert.match(repo.ok('graph', '--format', 'html'), '<script');

  repo.commit().git('switch', '-qc', 'other');
  repo.edit('café/größe.ts', 'größe', 'maß').git('add', '-A');
  assert.match(repo.git('commit', '-qm', 'Rename'), 'moved to symbol:café/größe.ts:maß');
  assert.is(repo.json('snapshot', 'heal').rewritten.length, 1);
  repo.edit(path, 'status: active', 'status: proposed').commit().git('switch', '-q', 'main');
  repo.edit(path, '数据库选择', 'Storage').commit().git('merge', '-q', '--no-edit', 'other');
  assert.match(repo.read(path), /^title: Storage\nstatus: proposed\n[\s\S]*maß/);
  assert.match(repo.ok('snapshot', 'diff', 'HEAD~1..HEAD'), 'Storage');

  const { checkpoint } = repo.json('decide', '--remove', 'a');
  repo.ok('snapshot', 'restore', `${checkpoint}`);
  assert.is(repo.git('status', '--porcelain'), '');
  repo.ok('snapshot', 'verify');
  repo.ok('doctor');
  repo.ok('hooks', 'install', '--husky');
  repo.ok('doctor');
  report('versions', [repo.spawn('node', ['-v']).stdout.trim(), repo.git('--version')]);
});

test('output that is piped to head ends quietly, with the exit code of the command', () => {
  const long = (n) => decision(`long-${n}`, `Long ${n}`, `reasoning: ${'word '.repeat(30000)}`);
  const repo = project({ ...long(1), ...long(2) });
  repo.ok('init');
  for (const command of [
    'snapshot export --format jsonl',
    'sql "SELECT data FROM records" --json',
    'show long-1',
    'graph --format html',
    '--help',
  ]) {
    const { stdout, stderr } = repo.spawn('sh', [
      '-c',
      `{ recon ${command}; echo "exit $?" >&2; } | head -c 10`,
    ]);
    assert.equal([stdout.length, stderr], [10, 'exit 0\n'], command);
  }
});

test('output that cannot be written is a failure, with its cause on stderr', () => {
  assert.ok(fs.existsSync('/dev/full'), 'this test needs /dev/full');
  const repo = project();
  repo.ok('init');
  for (const flag of ['', '--json']) {
    const { status, stderr } = repo.spawn('sh', ['-c', `recon status ${flag} >/dev/full`]);
    assert.is(status, 1);
    assert.match(stderr, /^error: ENOSPC.*disk/);
  }
});

test.run();
