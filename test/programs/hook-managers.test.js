// These run the real tools: simple-git-hooks from node_modules; lefthook, pre-commit and git-lfs from PATH.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, PROJECT, Repo, temporaryFolder } from '../support/repo.js';

const OWN = 'touch .git/own-ran';
const MANAGERS = {
  lefthook: {
    files: { 'lefthook.yml': `# Ours\npre-commit:\n  commands:\n    own:\n      run: ${OWN}\n` },
    install: 'lefthook install',
  },
  'pre-commit': {
    files: {
      '.pre-commit-config.yaml': `repos:\n  # Ours\n  - repo: local\n    hooks:\n      - { id: own, name: own, entry: ${OWN}, language: system, always_run: true, pass_filenames: false }\n`,
    },
    install: 'pre-commit install',
  },
  'simple-git-hooks': {
    files: {
      'package.json': `${JSON.stringify({ 'simple-git-hooks': { 'pre-commit': OWN } }, null, 2)}\n`,
    },
    install: 'simple-git-hooks',
  },
};

function project(files) {
  const repo = Repo.create({
    ...GO_PROJECT,
    ...decision('a', 'A', edges('affects', 'file:internal/cli/exit.go')),
    ...files,
  });
  repo.env.PATH += `:${join(PROJECT, 'node_modules', '.bin')}`;
  return repo;
}

function shell(repo, script) {
  const { status, all } = repo.spawn('sh', ['-c', script]);
  assert.is(status, 0, `${script}: ${all}`);
}

function commitBreak(repo) {
  repo.write({ 'internal/cli/exit.go': null }).git('add', '-A');
  return repo.spawn('git', ['commit', '-m', 'Break']);
}

for (const [name, { files, install }] of Object.entries(MANAGERS)) {
  const rewritten = () => {
    const repo = project(files);
    repo.ok('init');
    repo.ok('hooks', 'install', '--verify');
    shell(repo, install);
    return repo.commit();
  };

  test(`after ${name} rewrites the hooks, the gate runs once`, () => {
    const { status, all } = commitBreak(rewritten());
    assert.is(status, 1);
    assert.is(all.split('the commit was stopped').length, 2, all);
  });

  test(`after ${name} rewrites the hooks, its own command and the news still come`, () => {
    const repo = rewritten();
    assert.ok(repo.exists('.git/own-ran'));
    repo.git('mv', 'internal/cli/exit.go', 'internal/cli/codes.go');
    assert.match(repo.git('commit', '-m', 'Move'), 'moved to file:internal/cli/codes.go');
  });

  test(`under ${name}, doctor is content and runs none of the team's commands`, () => {
    const repo = rewritten().write({ '.git/own-ran': null });
    repo.ok('doctor');
    assert.equal(
      [repo.json('hooks', 'status').manager, repo.exists('.git/own-ran')],
      [name, false],
    );
  });

  test(`where ${name} came first, the gate works at once`, () => {
    const repo = project(files);
    shell(repo, install);
    repo.ok('hooks', 'install', '--verify');
    assert.match(commitBreak(repo).all, 'the commit was stopped');
  });

  test(`uninstalling restores the config of ${name}, and ends the gate`, () => {
    const repo = rewritten();
    repo.ok('hooks', 'uninstall');
    for (const [path, text] of Object.entries(files)) assert.is(repo.read(path), text);
    assert.is(commitBreak(repo).status, 0);
  });

  test(`a teammate without Recon commits as before under ${name}`, () => {
    const clone = rewritten().clone();
    clone.env.PATH += `:${join(PROJECT, 'node_modules', '.bin')}`;
    shell(clone, install);
    assert.is(commitBreak(clone).status, 0);
  });
}

test('doctor notices a gate that another tool overwrote, and puts it back', () => {
  const repo = project();
  repo.ok('hooks', 'install', '--verify');
  repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\n' });
  assert.match(repo.recon('doctor').stdout, 'does not reach Recon in pre-commit');
  repo.write({ '.recon/.gitattributes': '*/**/*.yaml merge=recon\n' }).ok('doctor', '--fix');
  assert.is(commitBreak(repo).status, 1);
});

test('the documented way to add git-lfs later works', () => {
  const repo = project();
  repo.ok('init');
  repo.ok('hooks', 'uninstall');
  repo.git('lfs', 'install', '--local');
  repo.ok('hooks', 'install');
  assert.match(repo.read('.git/hooks/post-merge'), /recon_run[\s\S]*git lfs post-merge/);
});

test('a shell hook beside a Node hook runs once after two inits, and is restored', () => {
  const own = {
    '.git/hooks/post-commit': '#!/bin/sh\necho own hook\n',
    '.git/hooks/post-merge': '#!/usr/bin/env node\n',
  };
  const repo = project().write(own, 0o755);
  repo.ok('init');
  repo.ok('init');
  assert.is(repo.git('commit', '-q', '--allow-empty', '-m', 'Empty'), 'own hook');
  repo.ok('hooks', 'uninstall');
  for (const [path, text] of Object.entries(own)) assert.is(repo.read(path), text);
  assert.not.ok(repo.exists('.git/hooks.before-recon'));
});

test('a new branch at the same commit starts no Node', () => {
  const repo = project();
  repo.ok('init');
  repo.write({ '.git/recon-launcher': `/bin/echo\n${repo.path('go.mod')}\n` }).commit();
  assert.is(repo.git('switch', '-qc', 'side'), '');
  assert.match(repo.git('switch', '-q', '--detach', 'HEAD~1'), 'hook post-checkout');
});

test('checkpoints survive a move of the repository and of a worktree', () => {
  const repo = project();
  const [linked, moved] = [0, 1].map(() => new Repo(join(temporaryFolder(), 'tree')));
  repo.git('worktree', 'add', '-q', linked.dir);
  repo.ok('snapshot', 'save', 'main');
  linked.ok('snapshot', 'save', 'linked');
  repo.git('worktree', 'move', linked.dir, moved.dir);
  const labels = (place) => place.json('snapshot', 'list').checkpoints.map(({ label }) => label);
  assert.equal(labels(moved), ['linked']);
  renameSync(repo.dir, linked.dir);
  assert.equal(labels(linked), ['main']);
});

test('doctor names safe.directory when git refuses the repository', () => {
  const repo = project();
  repo.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = '1';
  const [only, ...others] = repo.refused('doctor').checks;
  assert.equal([others, only.remedy.includes('safe.directory')], [[], true]);
});

test.run();
