// Full size, on a tmpfs, which needs root: RUNS=60 TMPFS=1 node --import tsx test/trials/disk.test.js
// Without TMPFS, a limit on the size of files stands in for the full disk.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, decision, PROJECT, Repo, temporaryFolder } from '../support/repo.js';
import { randomOf, report, runs, tally } from '../support/seeded.js';
import {
  assertAnswersRight,
  EVERY_KIND,
  exportFile,
  recordFiles,
  strays,
} from '../support/trial.js';

const NOBODY = 65534;

/** `squeeze` runs a program with only so many KiB to write in. */
function smallDisk() {
  const repo = Repo.hooked(EVERY_KIND);
  if (!process.env.TMPFS) {
    const squeeze = (kib, ...command) =>
      repo.spawn('sh', ['-c', `ulimit -f ${kib * 2} && exec "$@"`, 'sh', ...command]);
    return { repo, squeeze, release() {} };
  }
  const disk = temporaryFolder();
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=32m', 'tmpfs', disk]);
  fs.cpSync(repo.dir, join(disk, 'repo'), { recursive: true });
  repo.dir = join(disk, 'repo');
  const squeeze = (kib, program, ...args) => {
    const { bavail, bsize } = fs.statfsSync(disk);
    fs.writeFileSync(join(disk, 'filler'), Buffer.alloc(bavail * bsize - kib * 1024));
    const outcome = repo.spawn(program, args);
    fs.rmSync(join(disk, 'filler'));
    return outcome;
  };
  return { repo, squeeze, release: () => execFileSync('umount', [disk]) };
}

const WRITES = [
  (n) => ['decide', `New ${n}`],
  (n) => ['decide', '--update', 'a', '--reasoning', `${n} `.repeat(20000).trim()],
  (n) => ['snapshot', 'import', exportFile(12, n)],
  () => ['snapshot', 'restore', 'HEAD', '--exact'],
  () => ['snapshot', 'rebuild'],
];

test('on a full disk a command says so, and says whether it wrote', async () => {
  const { below } = randomOf();
  const { repo, squeeze, release } = smallDisk();
  const counts = {};
  try {
    for (let round = 0; round < runs(5); round++) {
      const args = WRITES[round % WRITES.length](round);
      const kib = 4 * below(below(2) ? 25 : 90);
      const before = JSON.stringify(recordFiles(repo));
      const { status, stderr } = squeeze(kib, process.execPath, CLI, ...args);
      const context = `round ${round}, ${args.slice(0, 2).join(' ')} in ${kib} KiB: ${stderr}`;
      const wrote = JSON.stringify(recordFiles(repo)) !== before;
      if (status !== 0) {
        assert.is(status, 1, context);
        assert.match(stderr, /^error: .*disk/, context);
        assert.is(/ written, but /.test(stderr), wrote, context);
      }
      tally(
        counts,
        `${status === 0 ? 'succeeded' : 'failed'}, ${wrote ? 'wrote' : 'wrote nothing'}`,
      );

      repo.write({ 'extra.go': `package main\nfunc Extra${round}() {}\n` });
      const hook = squeeze(kib, 'sh', '.git/hooks/post-merge');
      assert.is(hook.status, 0, hook.all);
      assert.match(hook.all, /^(recon: .*disk.*\n)?$/);
      assert.equal(repo.rows('SELECT path FROM record_errors'), [], context);
      assertAnswersRight(repo, context);
      assert.equal(strays(repo), [], context);
    }
    repo.git('fsck');
  } finally {
    release();
  }
  report('full disk', counts);
});

test('a hook of your own stays in place when there is no room for the one that would call it', () => {
  const hook = '#!/usr/bin/env python3\n';
  const repo = Repo.initialised().write({ '.git/hooks/post-checkout': hook }, 0o755);
  const install = `import { installBlock } from './src/operations/setup/hooks/blocks.ts';
    import { FileEdits } from './src/workspace/file-edits.ts';
    import { writeFiles } from './src/workspace/write-files.ts';
    const edits = new FileEdits({ top: ${JSON.stringify(repo.dir)} });
    installBlock(edits, ${JSON.stringify(repo.path('.git/hooks/post-checkout'))}, false);
    writeFiles(edits.repository, undefined, { files: edits.render(), copies: edits.copies }, () => {});`;
  const { stderr } = repo.spawn(
    'sh',
    [
      '-c',
      'ulimit -f 0 && exec "$@"',
      'sh',
      process.execPath,
      '--import',
      'tsx',
      '--input-type=module',
      '-e',
      install,
    ],
    {
      cwd: PROJECT,
      env: { ...repo.env, TSX_DISABLE_CACHE: '1' },
    },
  );
  assert.match(stderr, 'EFBIG');
  assert.is(repo.read('.git/hooks/post-checkout'), hook);
});

/** Modes do not bind root, so root hands the repository to another user, with a copy of Recon. */
function withReadOnly(folder, prepare = () => {}) {
  const repo = Repo.initialised(EVERY_KIND);
  prepare(repo);
  repo.env.HOME = temporaryFolder();
  if (process.getuid() === 0) {
    const addon = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';
    for (const part of ['dist', 'hooks', 'migrations', 'package.json', addon]) {
      fs.cpSync(join(PROJECT, part), join(repo.env.HOME, part), { recursive: true });
    }
    const cli = join(repo.env.HOME, 'dist', 'recon.cjs');
    const node = join(repo.env.HOME, 'node');
    fs.copyFileSync(process.execPath, node, fs.constants.COPYFILE_FICLONE);
    repo.write({ '.git/recon-launcher': `${node}\n${cli}\n` });
    fs.chmodSync(dirname(repo.dir), 0o755);
    execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, repo.dir, repo.env.HOME]);
    repo.spawn = (program, args) =>
      Repo.prototype.spawn.call(repo, program, args, { uid: NOBODY, gid: NOBODY });
    repo.recon = (...args) => repo.spawn(node, [cli, ...args]);
  }
  execFileSync('chmod', ['-R', 'a-w', repo.path(folder)]);
  process.prependListener('exit', () => execFileSync('chmod', ['-R', 'u+w', repo.dir]));
  return repo;
}

test('with .recon/ read-only, reads and git work, and a write is a clear error', () => {
  const repo = withReadOnly('.recon');
  const files = recordFiles(repo);
  for (const args of [['New'], ['--archive', 'a'], ['--remove', 'a']]) {
    const { status, stderr } = repo.recon('decide', ...args);
    assert.is(status, 1, stderr);
    assert.match(stderr, /^error: .*\.recon\/\w+\/.*writable/);
    assert.not.match(stderr, 'recon-tmp');
  }
  assert.equal([recordFiles(repo), repo.titles(), strays(repo)], [files, ['A', 'B'], []]);
  assert.is(repo.git('commit', '-q', '--allow-empty', '-m', 'Still works'), '');
});

test('with one folder of records read-only, a write to several changes none', () => {
  const repo = withReadOnly('.recon/decisions');
  const files = recordFiles(repo);
  assert.is(repo.recon('decide', '--remove', 'a').status, 1);
  assert.equal(recordFiles(repo), files);
});

test('with the git dir read-only, reads and writes work, and numbers and checkpoints hold', () => {
  const repo = withReadOnly('.git', (writable) => {
    writable.write(decision('0', 'Later')).ok('snapshot', 'save', 'safe');
  });
  assert.is(repo.json('decide', 'New').number, 4);
  const numbered = () => repo.rows('SELECT id, title FROM decisions ORDER BY id');
  assert.equal(numbered(), ['1 A', '2 B', '3 Later', '4 New']);
  const { checkpoint } = repo.json('decide', '--remove', '4');
  repo.ok('snapshot', 'restore', `${checkpoint}`);
  repo.write({ '.recon/decisions/0.yaml': null }).ok('snapshot', 'restore', 'safe');
  assert.equal(numbered(), ['1 A', '2 B', '3 Later', '4 New']);
  assert.match(repo.recon('hooks', 'uninstall').stderr, /^error: .*writable/);
  assert.match(repo.git('status', '--porcelain'), '?? .recon/decisions/new-');
});

test.run();
