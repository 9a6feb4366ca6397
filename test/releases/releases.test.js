// The two promises: programs written against a release keep working, and what it stored still opens.
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, Repo, temporaryFolder } from '../support/repo.js';
import { columnsOf, fieldsOf, flagsOf, toolsOf } from './surface.js';

const lacking = (released, now) => released.filter((item) => !now.includes(item));

const names = readdirSync(import.meta.dirname).filter((name) => name.endsWith('.json'));
test('each release is stored', () =>
  assert.equal(names, ['format-1.json', 'format-2.json', 'format-3.json']));

for (const name of names.map((file) => file.replace('.json', ''))) {
  const released = JSON.parse(readFileSync(join(import.meta.dirname, `${name}.json`), 'utf8'));
  const stored = () => {
    const repo = new Repo(temporaryFolder());
    repo.spawn('tar', ['-xzf', join(import.meta.dirname, `${name}.tar.gz`), '--no-same-owner']);
    return repo;
  };

  test(`${name}: every record opens whole, and reading changes no file`, () => {
    const repo = stored();
    const before = repo.git('status', '--porcelain');
    assert.equal(repo.json('snapshot', 'export').records, released.records);
    assert.is(repo.git('status', '--porcelain'), before);
  });

  test(`${name}: records and edges keep their numbers`, () => {
    const repo = stored();
    assert.equal(repo.rows('SELECT ref, number FROM records ORDER BY ref'), released.numbers);
    assert.equal(
      repo.rows('SELECT id, relation, target FROM edges ORDER BY id'),
      released.edgeNumbers,
    );
  });

  test(`${name}: the checkpoints are listed, and bring every record back`, () => {
    const repo = stored();
    const listed = repo.json('snapshot', 'list').checkpoints;
    assert.equal(
      listed.map(({ worktree: _, ...rest }) => rest),
      released.checkpoints,
    );
    repo.write({ '.recon': null }).ok('snapshot', 'restore');
    assert.equal(repo.json('snapshot', 'export').records, released.records);
  });

  test(`${name}: its hooks run this build from PATH`, () => {
    const repo = stored();
    const bin = temporaryFolder();
    symlinkSync(CLI, join(bin, 'recon'));
    repo.env.PATH = `${bin}:${repo.env.PATH}`;
    repo.git('rm', '-q', 'internal/cli/codes.go');
    const { status, all } = repo.spawn('git', ['commit', '-qm', 'Remove']);
    assert.is(status, 1);
    assert.match(all, 'the commit was stopped');
  });

  test(`${name}: doctor --fix mends its hooks, and the user's own hook survives`, () => {
    const repo = stored();
    assert.is(repo.recon('doctor').status, 2);
    repo.ok('doctor', '--fix');
    assert.ok(repo.json('hooks', 'status').hooks['pre-merge-commit']);
    repo.ok('hooks', 'uninstall');
    assert.is(repo.read('.git/hooks/post-merge'), '#!/bin/sh\necho own hook\n');
  });

  test(`${name}: every command has its flags`, () => {
    const repo = stored();
    for (const [command, flags] of Object.entries(released.flags)) {
      assert.equal(
        lacking(
          flags,
          flagsOf((...args) => repo.recon(...args), command),
        ),
        [],
        command,
      );
    }
  });

  test(`${name}: every table has its columns`, () => {
    const repo = stored();
    assert.equal(
      lacking(
        released.columns,
        columnsOf((...args) => repo.recon(...args)),
      ),
      [],
    );
  });

  test(`${name}: every MCP tool has its parameters, and requires no more`, async () => {
    const { parameters, required } = await toolsOf(CLI, stored());
    assert.equal(lacking(released.tools.parameters, parameters), []);
    for (const [tool, before] of Object.entries(released.tools.required)) {
      assert.equal(lacking(required[tool], before), [], tool);
    }
  });

  test(`${name}: every command gives its exit code and its JSON fields`, () => {
    const repo = stored();
    for (const { args, status, fields } of released.commands) {
      const now = repo.recon(...args, '--json');
      assert.is(now.status, status, `${args.join(' ')}: ${now.all}`);
      assert.equal(lacking(fields, fieldsOf(JSON.parse(now.stdout))), [], args.join(' '));
    }
  });
}

test.run();
