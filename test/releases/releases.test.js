// The two promises: what each release stored opens whole, and what the latest release's docs show
// still works, unless the changelog names it.
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, PROJECT, Repo, temporaryFolder } from '../support/repo.js';
import { columnsOf, fieldsOf, flagsOf, toolsOf } from './surface.js';

const CHANGELOG = readFileSync(join(PROJECT, 'CHANGELOG.md'), 'utf8').split('\n');

/** Whether one line of the changelog has all of these in code spans. `--check-*` names each flag that starts so. */
const isNamed = (...words) =>
  CHANGELOG.some((line) => {
    const named = (line.match(/`[^`]*`/g) ?? []).flatMap((span) => span.slice(1, -1).split(' '));
    return words.every((word) =>
      named.some(
        (one) => one === word || (one.endsWith('-*') && word.startsWith(one.slice(0, -1))),
      ),
    );
  });

const lacking = (released, now, wordsOf) =>
  released.filter((item) => !now.includes(item) && !isNamed(...wordsOf(item)));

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

  test(`${name}: the first write raises the format, and changes no other record`, () => {
    const repo = stored();
    const { files } = repo.json('think', 'After the upgrade');
    assert.equal(
      files.map(({ action }) => action),
      ['created', 'updated'],
    );
    assert.is(repo.read('.recon/config.yaml'), 'format: 4\n');
    assert.equal(
      repo.json('snapshot', 'export').records.filter(({ id }) => !id.startsWith('after')),
      released.records,
    );
  });

  if (`${name}.json` !== names.at(-1)) continue;

  test(`${name}: every command has its flags`, () => {
    const repo = stored();
    for (const [command, flags] of Object.entries(released.flags)) {
      const now = flagsOf((...args) => repo.recon(...args), command);
      const wordsOf = (flag) => [command, flag.split(' ')[0]];
      assert.equal(lacking(flags, now, wordsOf), [], command);
    }
  });

  test(`${name}: every documented table has its columns`, () => {
    const repo = stored();
    const now = columnsOf((...args) => repo.recon(...args));
    assert.equal(
      lacking(released.columns, now, (column) => column.split('.')),
      [],
    );
  });

  test(`${name}: every MCP tool has its parameters, and requires no more`, async () => {
    const { parameters, required } = await toolsOf(CLI, stored());
    assert.equal(
      lacking(released.tools.parameters, parameters, (one) => one.split(/[. =]/).slice(0, 2)),
      [],
    );
    for (const [tool, before] of Object.entries(released.tools.required))
      assert.equal(
        lacking(required[tool], before, (one) => [tool, one]),
        [],
        tool,
      );
  });

  test(`${name}: every command gives its exit code and its JSON fields`, () => {
    const repo = stored();
    for (const { args, status, fields } of released.commands) {
      const command = args[0] === 'snapshot' ? args[1] : args[0];
      const gone = args.findIndex(
        (word) => word.startsWith('--check-') || (word === '--list' && command !== 'edges'),
      );
      if (gone >= 0) {
        assert.ok(isNamed(command, args[gone]), args.join(' '));
        assert.match(repo.refused(...args).message, 'has no flag');
        if (status === 0 && args[gone] !== '--list') repo.ok(...args.slice(0, gone));
        continue;
      }
      const now = repo.recon(...args, '--json');
      assert.is(now.status, status, `${args.join(' ')}: ${now.all}`);
      const wordsOf = (field) => [command, /\w+/.exec(field)[0]];
      assert.equal(lacking(fields, fieldsOf(JSON.parse(now.stdout)), wordsOf), [], args.join(' '));
    }
  });
}

const OLD_RULES = {
  'wow !/a.txt': 'bad\n',
  'src/b.txt': 'bad\n',
  '.recon/decisions/a.yaml':
    '# Ours\ntitle: A\nevidence:\n  - check: { type: grep_absent, pattern: bad, scope: "wow !/**" }\n  - check: { type: file_exists, path: src/b.txt, scope: src }\n',
  '.recon/config.yaml': 'format: 1\nprotect: true # Always\n',
};

test('rules of the first format mean what they did, before their migration is stored and after', () => {
  const repo = Repo.create(OLD_RULES);
  const results = () => repo.rows('SELECT state, message, summary FROM evidence ORDER BY state');
  const expected = ['failed wow !/a.txt:1 matches ', 'passed  (The rule never used scope: "src".)'];
  assert.equal([results(), repo.git('status', '--porcelain')], [expected, '']);
  repo.ok('think', 'A write');
  assert.equal(results(), expected);
  assert.match(repo.read('.recon/decisions/a.yaml'), /^# Ours\n[\s\S]*wow\[ \]!\/\*\*/);
  assert.equal(repo.json('diff').findings, []);
});

test.run();
