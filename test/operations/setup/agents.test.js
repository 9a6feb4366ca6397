import { parse } from 'smol-toml';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../../support/repo.js';

const OWN = {
  'AGENTS.md': '# Ours\r\nNo final newline',
  '.mcp.json': '{"mcpServers":{"other":{"command":"x"}}}',
  '.claude/settings.json': '{\n\t// ours\n\t"hooks": { "SessionStart": [{ "hooks": [] }] }\n}\n',
  '.codex/config.toml': 'model = "x"\n',
};

test('install merges, is safe to repeat, and uninstall restores the bytes', () => {
  const repo = Repo.initialised(OWN);
  assert.is(repo.read('AGENTS.md'), OWN['AGENTS.md']);
  assert.is(repo.json('agents', 'install').changed.length, 7);
  assert.equal(
    [
      repo.json('agents', 'install').changed,
      Object.keys(JSON.parse(repo.read('.mcp.json')).mcpServers),
    ],
    [[], ['other', 'recon']],
  );
  assert.equal(Object.keys(JSON.parse(repo.read('.cursor/hooks.json')).hooks), [
    'sessionStart',
    'postToolUse',
    'stop',
    'preCompact',
  ]);
  repo.ok('agents', 'uninstall');
  assert.equal([repo.git('status', '--porcelain'), repo.exists('.cursor')], ['', false]);
});

test("in a teammate's clone, uninstall removes only Recon's part", () => {
  const repo = Repo.create(OWN);
  repo.ok('agents', 'install');
  const clone = repo.commit().clone();
  clone.ok('agents', 'uninstall');
  assert.equal(
    [
      clone.spawn('git', ['grep', '-il', 'recon']).stdout,
      clone.read('.codex/config.toml'),
      clone.exists('.cursor'),
    ],
    ['', OWN['.codex/config.toml'], false],
  );
  assert.match(clone.read('.claude/settings.json'), '// ours');
});

test('a file that is not valid stops it before anything is written', () => {
  const repo = Repo.create({ '.cursor/hooks.json': '{ nope' });
  assert.match(repo.refused('agents', 'install').message, '.cursor/hooks.json:1');
  assert.is(repo.git('status', '--porcelain'), '');
});

test('Copilot and Gemini are installed where the repository shows signs of them', () => {
  assert.equal(Repo.create({ 'GEMINI.md': '' }).json('agents', 'install').hosts, [
    'claude',
    'cursor',
    'codex',
    'gemini',
  ]);
});

test('Gemini, which announces an automatic compaction at every turn, reports only manual ones', () => {
  const repo = Repo.create({ a: '' });
  repo.ok('agents', 'install', 'gemini');
  const { hooks } = JSON.parse(repo.read('.gemini/settings.json'));
  assert.is(hooks.PreCompress[0].matcher, 'manual');
});

for (const [files, expected] of [
  [{ 'CLAUDE.md': '# Ours\n' }, 'CLAUDE.md'],
  [{ 'CLAUDE.md': '@AGENTS.md\n' }, 'AGENTS.md'],
  [{ a: '' }, 'AGENTS.md'],
]) {
  test(`with ${JSON.stringify(files)}, the guidance for Claude Code goes to ${expected}`, () => {
    const repo = Repo.create(files);
    assert.is(repo.json('agents', 'install', 'claude').changed.at(-1), expected);
    repo.ok('agents', 'uninstall');
    assert.is(repo.git('status', '--porcelain'), '');
  });
}

test("doctor finds an earlier release's hook and a missing program, and --fix replaces the hook", () => {
  const repo = Repo.hooked({
    '.cursor/hooks.json': '{"hooks": {"sessionStart": [{"command": "recon orient --for cursor"}]}}',
  });
  const problem = (...flags) =>
    repo.refused('doctor', ...flags).checks.find(({ check }) => check === 'agent hooks').problem;
  assert.match(problem(), 'lacks some');
  assert.match(problem('--fix'), 'no `recon` on PATH');
  assert.not.match(repo.read('.cursor/hooks.json'), 'orient');
});

test("the release's hook is renewed with what the team added, and Copilot keeps the server that it shares", () => {
  const hook = {
    type: 'command',
    command: 'recon agent-hook claude after 2>/dev/null || true',
    timeout: 9,
  };
  const repo = Repo.create({
    '.claude/settings.json': JSON.stringify({
      hooks: { PostToolUse: [{ matcher: 'Edit', hooks: [hook] }] },
    }),
  });
  repo.ok('agents', 'install', 'claude', 'copilot');
  const [{ matcher, hooks }, twin] = JSON.parse(repo.read('.claude/settings.json')).hooks
    .PostToolUse;
  assert.equal(
    [/Bash/.test(matcher), hooks, twin],
    [true, [{ ...hook, command: 'recon agent-hook claude after; exit 0' }], undefined],
  );
  repo.ok('agents', 'uninstall', 'claude');
  assert.match(repo.read('.mcp.json'), 'recon');
});

test('a file that git ignores gets a warning', () => {
  const { warnings } = Repo.create({ '.gitignore': '.claude\n' }).json(
    'agents',
    'install',
    'claude',
  );
  assert.match(warnings.join(), 'Git ignores .claude/settings.json');
});

for (const servers of ['{}', '{ other = { command = "x" } }']) {
  test(`Codex's config stays valid TOML with mcp_servers = ${servers}`, () => {
    const repo = Repo.create({ '.codex/config.toml': `mcp_servers = ${servers}\n` });
    repo.ok('agents', 'install', 'codex');
    assert.is(parse(repo.read('.codex/config.toml')).mcp_servers.recon.command, 'recon');
  });
}

test.run();
