import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, decision, evidence, Repo, temporaryFolder } from '../support/repo.js';

const commandsIn = (value) =>
  Object.entries(value).flatMap(([key, inner]) => {
    if (typeof inner === 'object') return commandsIn(inner);
    return /^(command|powershell)$/.test(key) && inner.includes(' after') ? inner : [];
  });

for (const [host, file, tool] of [
  ['claude', '.claude/settings.json', 'Edit'],
  ['codex', '.codex/hooks.json', 'Edit'],
  ['cursor', '.cursor/hooks.json', 'Write'],
  ['copilot', '.github/hooks/recon.json', 'edit'],
  ['gemini', '.gemini/settings.json', 'replace'],
])
  test(`the hook of ${host} answers in PowerShell, and ends well there without Recon`, () => {
    const repo = Repo.create({
      'a.txt': '',
      ...decision(
        'a',
        'Für immer',
        evidence({ type: 'grep_absent', pattern: 'bad', scope: '*.txt' }),
      ),
    });
    repo.ok('agents', 'install', host);
    repo.commit().write({ 'a.txt': 'bad\n' });
    const [command] = commandsIn(JSON.parse(repo.read(file)));
    const bin = temporaryFolder();
    const run = () =>
      repo.spawn('pwsh', ['-NoProfile', '-NonInteractive', '-Command', command], {
        env: {
          ...repo.env,
          PATH: `${bin}:${repo.env.PATH}`,
          DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
          POWERSHELL_TELEMETRY_OPTOUT: '1',
        },
        input: JSON.stringify({ tool_name: tool, tool_input: { file_path: 'a.txt' } }),
      });
    const without = run();
    assert.equal([without.status, without.stdout], [0, '']);
    symlinkSync(CLI, join(bin, 'recon'));
    assert.match(JSON.stringify(JSON.parse(run().stdout)), /a\.txt:1.*Für immer/);
  });

test.run();
