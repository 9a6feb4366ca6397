import { chmodSync, cpSync, readdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Db } from '../../../src/sqlite/sqlite.ts';
import { decision, GO_PROJECT, PROJECT, Repo, temporaryFolder } from '../../support/repo.js';

const HOOK = '.git/hooks/post-merge';

function faultsOf(repo, ...args) {
  const { checks } = JSON.parse(repo.recon('doctor', '--json', ...args).stdout);
  return checks.filter(({ ok }) => !ok).map((it) => `${it.check}: ${it.problem} ${it.remedy}`);
}

/** Recon as it would be installed, but for SQLite's native module. */
function copyWithoutModule() {
  const copy = new Repo(temporaryFolder());
  for (const part of ['dist', 'hooks', 'migrations', 'package.json']) {
    cpSync(`${PROJECT}/${part}`, copy.path(part), { recursive: true });
  }
  return copy.path('dist/recon.cjs');
}

function withHusky() {
  const repo = Repo.create({ ...GO_PROJECT, 'package.json': '{}\n' });
  repo.ok('init', '--husky');
  return repo;
}

/** How to break a set-up, what doctor must say, and whether `--fix` mends it. */
const FAULTS = {
  'a hook that is gone': [
    (repo) => repo.write({ [HOOK]: null }),
    /^hooks: .* post-merge .*missing/,
    true,
  ],
  'a hook that is not executable': [(repo) => chmodSync(repo.path(HOOK), 0o644), /chmod \+x/, true],
  'an exit before the block': [
    (repo) => repo.edit(HOOK, '#!/bin/sh\n', '#!/bin/sh\nexit 0\n'),
    /^hooks: .*before Recon's block/,
    true,
  ],
  'an edited block': [(repo) => repo.edit(HOOK, 'recon_run hook', '# hook'), /was edited/, true],
  'an interpreter that is gone': [
    (repo) => repo.edit(HOOK, '#!/bin/sh', '#!/gone/sh'),
    /^hooks: .* post-merge .*It says: .*first line/,
    false,
  ],
  'a Node that is gone': [
    (repo) => repo.write({ '.git/recon-launcher': '/gone/node\n/gone/recon.cjs\n' }),
    /^hooks: .*runs no Recon.*\nmerge driver: It did not run/,
    true,
  ],
  'hooks whose Recon cannot load SQLite': [
    (repo) =>
      repo.write({ '.git/recon-launcher': `${process.execPath}\n${copyWithoutModule()}\n` }),
    /^hooks: .*native module does not load/,
    true,
  ],
  'a shared hooks folder': [
    (repo) => repo.git('config', 'core.hooksPath', temporaryFolder()),
    /^hooks: .*install --shared/,
    false,
  ],
  'no merge driver': [
    (repo) => repo.git('config', '--remove-section', 'merge.recon'),
    /^merge driver: It is not configured/,
    true,
  ],
  'a merge driver that does nothing': [
    (repo) => repo.git('config', 'merge.recon.driver', 'true'),
    /^merge driver: It did not run/,
    true,
  ],
  'attributes that are overridden': [
    (repo) => repo.write({ '.git/info/attributes': '.recon/patterns/* merge=union\n' }),
    /^attributes: .*patterns.*info\/attributes/,
    false,
  ],
  'an ignored kind': [
    (repo) => repo.write({ '.git/info/exclude': 'thoughts/\n' }),
    /^not ignored: .*exclude:1:thoughts\//,
    false,
  ],
  'one ignored record': [
    (repo) => repo.write({ '.gitignore': 'build*\n', ...decision('build-once', 'Build once') }),
    /^not ignored: .*build-once\.yaml, by \.gitignore:1:build\*/,
    false,
  ],
  'an index that is wrong': [
    (repo) => {
      const db = new Db(repo.path('.git/recon/index.db'));
      db.exec('DELETE FROM declarations');
      db.close();
      repo.write({ '.git/recon/index.seal': null });
    },
    /^index: It differs/,
    true,
  ],
};
for (const [name, [harm, expected, fixable]] of Object.entries(FAULTS)) {
  test(`doctor finds ${name}`, () => {
    const repo = Repo.hooked();
    harm(repo);
    const faults = faultsOf(repo);
    assert.match(faults.join('\n'), expected);
    assert.equal(faultsOf(repo, '--fix'), fixable ? [] : faults);
  });
}

test("doctor runs none of the user's hooks, and leaves the repository as it was", () => {
  const repo = Repo.create();
  const script = 'require("fs").writeFileSync("ran", "")';
  repo.write({ [HOOK]: '#!/bin/sh\ntouch ran\n' }, 0o755);
  repo.write({ '.git/hooks/post-commit': `#!${process.execPath}\n${script}\n` }, 0o755);
  repo.git('config', 'hook.mine.command', 'touch ran');
  repo.git('config', 'hook.mine.event', 'post-merge');
  repo.ok('init');
  repo.ok('hooks', 'install', '--verify');
  repo.write({ '.git/rebase-merge/onto': '' });
  const state = () => [readdirSync(repo.dir), repo.git('count-objects'), repo.git('show-ref')];
  const before = state();
  assert.ok(repo.json('doctor').ok);
  assert.equal(state(), before);
});

test('doctor follows husky, and sees when it is switched off or not set up', () => {
  const repo = withHusky();
  assert.equal(faultsOf(repo), []);
  repo.env.HUSKY = '0';
  assert.match(faultsOf(repo).join(), /runs no Recon.*HUSKY=0/);
  assert.match(faultsOf(repo.write({ '.husky/_': null })).join(), /not active.*npx husky/);
});

test('doctor works without the native module, and says how to get it', () => {
  const { status, stdout } = Repo.create().spawn(process.execPath, [copyWithoutModule(), 'doctor']);
  assert.is(status, 2);
  assert.match(
    stdout,
    /FAIL +native module\n.*does not load.*\n +(Use Node 22|Recon has binaries)/,
  );
});

test('a record that git ignores is not written in silence', () => {
  const repo = Repo.hooked().write({ '.git/info/exclude': '.recon/decisions\n' });
  assert.match(repo.refused('decide', 'Unseen').message, 'was written, but git ignores it');
});

test('a tracked record is restored without complaint, whatever the ignore rules say', () => {
  const repo = Repo.create(decision('a', 'A')).write({ '.gitignore': '.recon\n', '.recon': null });
  repo.ok('snapshot', 'restore', 'HEAD');
  assert.equal(repo.titles(), ['A']);
});

test.run();
