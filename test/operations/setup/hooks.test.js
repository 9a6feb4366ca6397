import { readdirSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo, temporaryFolder } from '../../support/repo.js';

const LINKED = {
  ...GO_PROJECT,
  ...decision('a', 'One way in', edges('affects', 'symbol:internal/store:OpenStore')),
};
const NEWS = 'symbol:internal/store:OpenStore moved to symbol:internal/store:NewStore (One way in)';

/** `try` renames the linked function. Returns on `main`. */
function withRename(repo) {
  repo.git('switch', '-qc', 'try');
  repo.edit('internal/store/store.go', 'OpenStore', 'NewStore').commit().commit({ 'a.txt': 'a' });
  assert.is(repo.git('switch', '-q', 'main'), '');
  return repo;
}

test('the walk-through: the hook names what broke, and find is right for each branch', () => {
  const repo = withRename(Repo.hooked(LINKED));
  assert.is(repo.json('find', 'OpenStore').symbols[0].knowledge[0].title, 'One way in');
  assert.match(repo.git('switch', '-q', 'try'), NEWS);
  assert.is(repo.json('sync').changed_files, 0);
  assert.is(
    repo.refused('find', 'OpenStore').details.suggestions[0],
    'symbol:internal/store:NewStore',
  );
  assert.is(
    repo.json('find', 'NewStore').symbols[0].knowledge[0].moved_from,
    'symbol:internal/store:OpenStore',
  );
  assert.is(repo.git('commit', '-q', '--allow-empty', '-m', 'Old news is not repeated'), '');
  assert.is(repo.git('status', '--porcelain'), '');
});

test('a merge, a rebase and a fast-forward rebase each report once', () => {
  for (const [command, diverged] of [
    ['merge', true],
    ['rebase', true],
    ['rebase', false],
  ]) {
    const repo = withRename(Repo.hooked(LINKED));
    if (diverged) repo.commit({ 'b.txt': 'b' }).commit({ 'c.txt': 'c' });
    assert.is(repo.git(command, '-q', 'try').split(NEWS).length, 2, command);
    assert.is(repo.json('sync').changed_files, 0);
  }
});

for (const first of [['sync'], ['why', 'old.txt']])
  test(`after the ${first[0]} that builds an index, only a new violation is news`, () => {
    const repo = Repo.hooked({ 'old.txt': 'TODO\n' });
    const rule =
      'title: Nothing is left\nevidence:\n  - check: { type: grep_absent, pattern: TODO }\n';
    repo.commit({ '.recon/patterns/done.yaml': rule });
    rmSync(join(repo.dir, '.git/recon'), { recursive: true });
    repo.ok(...first);
    repo.write({ 'new.txt': 'TODO\n' }).git('add', '.');
    const said = repo.git('commit', '-qm', 'More');
    assert.match(said, 'new.txt:1');
    assert.not.match(said, /old\.txt|more/);
  });

test('long work goes to the background, reads wait, and the news is kept', () => {
  const repo = withRename(Repo.hooked(LINKED));
  repo.env.RECON_HOOK_BUDGET_MS = '0';
  assert.match(repo.git('switch', '-q', 'try'), 'background');
  const { stdout, stderr } = repo.recon('find', 'NewStore');
  assert.match(stdout, 'One way in');
  assert.match(stderr, NEWS);
});

const EXISTING = {
  'a shell hook that ends in exit': (repo, hook) =>
    repo.write({ [hook]: '#!/bin/sh\necho "theirs $3"\nexit 7' }, 0o755),
  'a shell hook that ends in exec': (repo, hook) =>
    repo.write(
      { [hook]: '#!/usr/bin/env bash\nset -eu\nexec sh -c "echo theirs $3; exit 7"\n' },
      0o755,
    ),
  'a hook in another language': (repo, hook) =>
    repo.write(
      {
        [hook]: `#!${process.execPath}\nconsole.log('theirs', process.argv[4]); process.exitCode = 7;\n`,
      },
      0o755,
    ),
  'a link to a script that goes by its name': (repo, hook) => {
    repo.write(
      {
        '.git/multi':
          '#!/bin/sh\n[ "$(basename "$0")" = post-checkout ] && echo "theirs $3"\nexit 7\n',
      },
      0o755,
    );
    symlinkSync('../multi', repo.path(hook));
  },
};
for (const [name, put] of Object.entries(EXISTING)) {
  test(`Recon runs beside ${name}, and uninstall restores it`, () => {
    const repo = withRename(Repo.create(LINKED));
    const hook = '.git/hooks/post-checkout';
    put(repo, hook);
    const state = () => [
      repo.read(hook),
      statSync(repo.path(hook)).mode,
      readdirSync(repo.path('.git/hooks')),
      name.includes('link') && !repo.read(hook).includes('recon') && readlinkSync(repo.path(hook)),
    ];
    const original = state();
    repo.ok('hooks', 'install');
    const installed = state();
    repo.ok('hooks', 'install');
    assert.equal(state(), installed);
    const { status, all } = repo.spawn('git', ['switch', '-q', 'try']);
    assert.ok(status !== 0 && all.includes('theirs 1') && all.includes(NEWS), all);
    repo.ok('hooks', 'uninstall');
    assert.equal([state(), repo.exists('.git/hooks.before-recon')], [original, false]);
  });
}

test('an interpreter is not taken for a shell because of its folder', () => {
  const repo = withRename(Repo.create(LINKED)).write({ '.git/ash/keep': '' });
  symlinkSync(process.execPath, repo.path('.git/ash/node'));
  const hook = `#!${repo.path('.git/ash/node')}\nconsole.log('theirs');\n`;
  repo.write({ '.git/hooks/post-checkout': hook }, 0o755).ok('init');
  assert.match(repo.git('switch', '-q', 'try'), /moved to[\s\S]*\ntheirs$/);
});

/** The hooks that these tools write, cut down to their shape. */
const TOOLS = {
  'git-lfs': `#!/bin/sh
command -v git-lfs >/dev/null 2>&1 || { echo >&2 "no git-lfs"; exit 2; }
git lfs post-checkout "$@"
`,
  lefthook: `#!/bin/sh
if [ "$LEFTHOOK" = "0" ]; then
  exit 0
fi
call_lefthook() { lefthook "$@"; }
call_lefthook run "post-checkout" "$@"
`,
};
for (const [tool, script] of Object.entries(TOOLS)) {
  test(`Recon runs beside the hook of ${tool}, in a core.hooksPath`, () => {
    const repo = withRename(Repo.create(LINKED));
    const bin = new Repo(temporaryFolder()).write({ [tool]: '#!/bin/sh\necho "ran $#"\n' }, 0o755);
    repo.env.PATH = `${bin.dir}:${repo.env.PATH}`;
    repo.git('config', 'core.hooksPath', '.githooks');
    repo.write({ '.githooks/post-checkout': script }, 0o755).ok('init');
    assert.match(repo.git('switch', '-q', 'try'), /moved to[\s\S]*\nran [45]$/);
    repo.ok('hooks', 'uninstall');
    assert.equal(readdirSync(repo.path('.githooks')), ['post-checkout']);
    assert.is(repo.read('.githooks/post-checkout'), script);
  });
}

test("a team's own husky script keeps its exit status, and uninstall restores it", () => {
  const repo = withRename(Repo.create({ ...LINKED, 'package.json': '{}\n' }));
  repo.ok('init', '--husky');
  repo.ok('hooks', 'uninstall');
  const script = 'echo "theirs $3"\nexit 7\n';
  repo.write({ '.husky/post-checkout': script }).ok('hooks', 'install');
  const installed = repo.read('.husky/post-checkout');
  repo.ok('hooks', 'install');
  assert.is(repo.read('.husky/post-checkout'), installed);
  const { status, all } = repo.spawn('git', ['switch', '-q', 'try']);
  assert.ok(status !== 0 && all.includes('theirs 1') && all.includes(NEWS), all);
  repo.ok('hooks', 'uninstall');
  assert.is(repo.read('.husky/post-checkout'), script);
});

test('the hooks run in a client that has no node on PATH', () => {
  const repo = withRename(Repo.hooked(LINKED));
  const bin = temporaryFolder();
  symlinkSync(repo.spawn('sh', ['-c', 'command -v git']).stdout.trim(), `${bin}/git`);
  repo.env.PATH = bin;
  assert.match(repo.git('switch', '-q', 'try'), NEWS);
});

test('without Recon, a record that git takes for binary is a conflict like any other', () => {
  const version = (title) => ({
    '.recon/decisions/a.yaml': Buffer.from(`\ufefftitle: ${title}\n`, 'utf16le'),
  });
  const repo = Repo.hooked(version('Base'));
  repo.write({ '.git/recon-launcher': null }).git('switch', '-qc', 'other');
  repo.commit(version('Theirs')).git('switch', '-q', 'main');
  assert.is(repo.commit(version('Ours')).spawn('git', ['merge', 'other']).status, 1);
  assert.is(repo.git('status', '--porcelain'), 'UU .recon/decisions/a.yaml');
});

test('an existing hook still gets its stdin', () => {
  const repo = Repo.create().write(
    { '.git/hooks/post-rewrite': '#!/bin/sh\necho "$1 $(wc -l)"\n' },
    0o755,
  );
  repo.ok('init');
  assert.match(repo.git('commit', '-q', '--amend', '-m', 'Again'), /^amend +1$/);
});

test('git succeeds in silence when Recon is gone', () => {
  const repo = withRename(Repo.hooked(LINKED));
  repo.write({ '.git/recon-launcher': '/gone/node\n/gone/recon.cjs\n' });
  assert.is(repo.git('switch', '-q', 'try'), '');
});

test('a hooks folder that other repositories share is only edited when asked', () => {
  const [repo, shared] = [Repo.create(), temporaryFolder()];
  repo.git('config', 'core.hooksPath', shared);
  assert.match(repo.ok('init'), '--shared');
  assert.equal(readdirSync(shared), []);
  assert.ok(repo.json('hooks', 'install', '--shared').installed);
});

test('--husky sets husky up, and the hooks that were there keep running', () => {
  const repo = Repo.create({
    ...LINKED,
    'package.json': '{\n\t"scripts": {\n\t\t"prepare": "tsc"\n\t}\n}\n',
  });
  repo.write(
    {
      '.git/hooks/post-checkout':
        '#!/bin/sh\n[ "$3" = 1 ] && [ -f a.txt ] && git branch --show-current | grep try\nexit 0\n',
    },
    0o755,
  );
  assert.match(repo.ok('init', '--husky'), 'whichever branch is checked out');
  assert.match(repo.read('package.json'), '\t\t"prepare": "tsc && husky"');
  assert.is(repo.json('hooks', 'status').manager, 'husky');
  assert.match(withRename(repo.commit()).git('switch', '-q', 'try'), /moved to[\s\S]*\ntry$/);
});

test('init is safe to repeat, and --no-hooks installs none and stops the hint', () => {
  const repo = Repo.create();
  assert.equal(repo.json('init', '--no-hooks').created, [
    '.recon/config.yaml',
    '.recon/.gitattributes',
  ]);
  assert.equal([repo.json('hooks', 'status').installed, repo.recon('sync').stderr], [false, '']);
  assert.equal(repo.json('init').created, []);
});

test('the opt-in pre-commit hook checks what would be committed', () => {
  const repo = Repo.hooked(LINKED);
  repo.ok('hooks', 'install', '--verify');
  repo.write({ 'internal/store/store.go': 'package store\n', 'a.txt': 'a' }).git('add', 'a.txt');
  repo.git('commit', '-qm', 'The damage is not staged');
  const { status, all } = repo.spawn('git', ['commit', '-qam', 'Now it is']);
  assert.ok(status !== 0 && all.includes('OpenStore is missing'), all);
});

test.run();
