/**
 * Runs real agent hosts against a stand-in model, and says what Recon's hooks brought into their requests:
 * `npm run bench:hosts -- <folder that has the programs claude, codex, gemini and copilot> [host] [--shell]`.
 * Each gets an empty environment and a scratch home, with telemetry and updates off.
 */
import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CLI, Scratch } from './scratch.ts';
import { type Edit, standInModel } from './stand-in-model.ts';

const [PROMPT, FILE, CODE] = [
  'Add the new file.',
  'store/new.go',
  'package store\n\nfunc Fail() { panic(1) }\n',
];

interface Run {
  edit(path: string): Edit;
  args: string[];
  env(url: string): Record<string, string>;
  /** Files for its scratch home. */
  home(url: string, project: string): Record<string, string>;
}

const RUNS: Record<string, Run> = {
  claude: {
    edit: (file_path) => ({ tool: 'Write', input: { file_path, content: CODE } }),
    args: ['-p', PROMPT, '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'stand-in',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
    }),
    home: () => ({}),
  },
  codex: {
    edit: () => ({
      tool: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${FILE}\n${CODE.trimEnd().replace(/^/gm, '+')}\n*** End Patch`,
    }),
    // A person trusts the hooks in /hooks. The flag is Codex's own way to do that without one.
    args: ['exec', '--sandbox', 'workspace-write', '--dangerously-bypass-hook-trust', PROMPT],
    env: () => ({ STAND_IN_KEY: 'stand-in' }),
    home: (url, project) => ({
      '.codex/config.toml': `model = "gpt-5.5"\nmodel_provider = "local"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n[model_providers.local]\nname = "local"\nbase_url = "${url}"\nenv_key = "STAND_IN_KEY"\n[projects."${project}"]\ntrust_level = "trusted"\n`,
    }),
  },
  copilot: {
    edit: (path) => ({ tool: 'create', input: { path, file_text: CODE } }),
    args: ['-p', PROMPT, '--allow-all-tools'],
    env: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_API_KEY: 'stand-in',
      COPILOT_MODEL: 'claude-sonnet-4.5',
    }),
    // A person trusts the folder when asked.
    home: (_, project) => ({
      '.copilot/config.json': JSON.stringify({ trustedFolders: [project] }),
    }),
  },
  gemini: {
    edit: (file_path) => ({ tool: 'write_file', input: { file_path, content: CODE } }),
    args: ['-p', PROMPT, '--approval-mode', 'yolo', '-m', 'gemini-2.5-pro'],
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'stand-in' }),
    home: (_, project) => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
      '.gemini/trustedFolders.json': JSON.stringify({ [project]: 'TRUST_FOLDER' }),
    }),
  },
};

/** What must be in which request: the first, the one after the edit, and the one after the model said "Done". */
const EXPECTED: [what: string, request: number, text: string][] = [
  ['the guidance', 0, 'This repository keeps its decisions'],
  ['the overview', 0, 'The store never panics'],
  ["the decision's reason", 1, 'Callers hold a lock'],
  ['the violation', 1, `${FILE}:3`],
  ['the review at the end', 2, 'Still broken by this work'],
];

/** With `--shell`, the model writes the file through its shell tool. */
const SCRIPT = `printf '${CODE.replaceAll('\n', '\\n')}' > ${FILE}`;
const SHELL_EDITS: Record<string, Edit> = {
  claude: { tool: 'Bash', input: { command: `${SCRIPT}; false` } },
  codex: { tool: 'exec_command', input: { cmd: SCRIPT } },
  copilot: { tool: 'bash', input: { command: SCRIPT, description: 'Write it' } },
  gemini: { tool: 'run_shell_command', input: { command: SCRIPT } },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { shell: { type: 'boolean' } },
});
const [programs = '.', only] = positionals;
for (const [host, { edit, args, env, home: homeFiles }] of Object.entries(RUNS).filter(
  ([name]) => (only ?? name) === name,
)) {
  const [project, home] = [new Scratch(), new Scratch()];
  project.write('store/store.go', 'package store\n');
  project.json(
    'decide',
    'Rows are read in order',
    '--reasoning',
    'Callers hold a lock.',
    '--affects',
    'store',
  );
  project.json(
    'rule',
    'add',
    'The store never panics',
    '--type',
    'grep_absent',
    '--pattern',
    'panic',
    '--scope',
    'store/**',
  );
  project.json('agents', 'install', host);
  project.commit('Start');
  const { requests, url } = await standInModel(
    (values.shell && SHELL_EDITS[host]) || edit(join(project.dir, FILE)),
    PROMPT,
  );
  for (const [path, content] of Object.entries(homeFiles(url, project.dir)))
    home.write(path, content);
  symlinkSync(CLI, join(home.dir, 'recon'));
  const PATH = [home.dir, resolve(programs), dirname(process.execPath), '/usr/bin', '/bin'].join(
    ':',
  );
  const printed = await new Promise<string>((done) => {
    const options = {
      cwd: project.dir,
      env: { PATH, HOME: home.dir, ...env(url) },
      timeout: 60_000,
    };
    execFile(host, args, options, (_, stdout, stderr) => done(stdout + stderr)).stdin?.end();
  });
  const missing = EXPECTED.filter(([, request, text]) => !requests[request]?.includes(text)).map(
    ([what]) => what,
  );
  console.log(
    `${host}: ${requests.length} requests; ${missing.length > 0 ? `missing: ${missing.join(', ')}\n${printed.slice(-1500)}` : 'all arrived'}`,
  );
  if (missing.length > 0 || requests.length !== 3) process.exitCode = 1;
}

import { parseArgs } from 'node:util';
