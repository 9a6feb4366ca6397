/** Times the rules of a branch and of a whole tree, with no index. docs/figures.md has the method. */
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI, ENV, median, Scratch, seededPicker } from './scratch.ts';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: text, only: text, keep: text },
});
const repo = new Scratch(positionals[0]);

/** For each language: a package that no repository uses, an import of it, and some code to forbid. */
const LANGUAGES: Record<
  string,
  { banned: string; plant: string; name: string; call: string; syntax: string[] }
> = {
  '.ts': {
    name: 'ts',
    banned: 'left-pad',
    plant: "import 'left-pad';\n",
    call: 'process.abort',
    syntax: ['with ($A) $B', 'debugger'],
  },
  '.py': {
    name: 'python',
    banned: 'telnetlib',
    plant: 'import telnetlib\n',
    call: 'os.abort',
    syntax: ['breakpoint()', 'os.forkpty()'],
  },
  '.go': {
    name: 'go',
    banned: 'net/smtp',
    plant: 'package planted\n\nimport _ "net/smtp"\n',
    call: 'syscall.Reboot',
    syntax: ['runtime.Breakpoint()', 'debug.SetMaxStack($A)'],
  },
  '.java': {
    name: 'java',
    banned: 'java.applet',
    plant: 'package planted;\n\nimport java.applet.Applet;\n\nclass Planted {}\n',
    call: 'System.runFinalization',
    syntax: ['Thread.dumpStack()', '$A.halt($B)'],
  },
};

const files = repo.git('ls-files', '-z').split('\0');
const countOf = (ending: string) => files.filter((path) => extname(path) === ending).length;
const [ending = ''] = Object.keys(LANGUAGES).sort((a, b) => countOf(b) - countOf(a));
const {
  banned,
  plant,
  name: language,
  call,
  syntax,
} = LANGUAGES[ending] as (typeof LANGUAGES)[string];
const sources = files.filter((path) => extname(path) === ending);
const folders = [...new Set(sources.map(dirname))]
  .map((folder) => ({ folder, size: sources.filter((path) => dirname(path) === folder).length }))
  .filter(({ folder }) => folder !== '.' && /^[\w./-]+$/.test(folder))
  .sort((a, b) => b.size - a.size)
  .slice(0, 60)
  .map(({ folder }) => folder);

const add = (...flags: string[]) =>
  repo.run(process.execPath, [
    CLI,
    'rule',
    'add',
    `Rule ${flags.join(' ').slice(0, 80)}`,
    ...flags,
  ]);
const holds = (...flags: string[]) =>
  repo.json<{ state?: string }>('rule', 'try', ...flags).state === 'passed';

/** Pairs of large folders, of which the first does not import the second. */
function pairsThatHold(count: number, ...flags: string[]): [string, string][] {
  const [pick, pairs] = [seededPicker(7), [] as [string, string][]];
  for (let tries = 0; pairs.length < count; tries++) {
    if (tries > 400) throw new Error('Too few folders keep apart');
    const [scope, path] = [folders[tries % folders.length] as string, pick(folders)];
    const isNested = `${scope}/`.startsWith(`${path}/`) || `${path}/`.startsWith(`${scope}/`);
    if (!isNested && holds('--type', 'no_import', '--scope', scope, '--path', path, ...flags))
      pairs.push([scope, path]);
  }
  return pairs;
}

repo.git('switch', '-qC', 'start');
repo.json('init', '--no-hooks');
repo.commit('Set up');

repo.git('switch', '-qc', 'imports');
const pairs = pairsThatHold(19);
for (const [scope, path] of pairs) add('--type', 'no_import', '--scope', scope, '--path', path);
add('--type', 'no_import', '--path', banned, '--accept-existing');
repo.commit('Twenty rules on imports');
const planted = `${pairs[0]?.[0]}/Planted${ending}`;
repo.git('switch', '-qc', 'one-file');
repo.write(planted, plant);
repo.commit('One file');

repo.git('switch', '-qc', 'mixed', 'start');
for (const [scope, path] of pairsThatHold(3, '--transitive'))
  add('--type', 'no_import', '--scope', scope, '--path', path, '--transitive');
for (const flags of [
  ['--type', 'no_import', '--path', banned],
  ['--type', 'no_call', '--symbol', call],
  ['--type', 'no_cycles', '--scope', dirname(pairs[0]?.[0] ?? '.')],
  ['--type', 'grep_absent', '--pattern', 'DO NOT MERGE', '--scope', `*${ending}`],
  ['--type', 'max_lines', '--lines', '3000', '--scope', `*${ending}`],
  ...syntax.map((match) => ['--language', language, '--match', match]),
])
  add(...flags, '--accept-existing');
repo.commit('Ten mixed rules');
repo.git('switch', '-qc', 'ten-files');
const append = (path: string) => repo.write(path, `${repo.git('show', `HEAD:${path}`)}\n\n`);
const pickSource = seededPicker(11);
for (let count = 0; count < 9; count++) append(pickSource(sources));
repo.write(planted, plant);
repo.commit('Ten files');

const wipe = () => rmSync(join(repo.dir, '.git', 'recon'), { recursive: true, force: true });
function time([command = '', ...args]: string[], mustFind: boolean): number {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(command, args, {
    cwd: repo.dir,
    env: ENV,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const ms = performance.now() - start;
  if (mustFind && !(stdout + stderr).includes(basename(planted)))
    throw new Error(
      `${command} ${args.join(' ')} missed the planted import: ${stdout}${stderr}`.slice(0, 2000),
    );
  return ms;
}

/** The whole tree under the same rules, as far as that tool can say them. Its config lies outside git's sight. */
function peer(): string[] | undefined {
  const has = (command: string) => spawnSync(command, ['--version'], { env: ENV }).status === 0;
  if (ending === '.py' && has('ruff')) {
    repo.write(
      '.git/ruff.toml',
      `[lint]\nselect = ["TID251"]\n[lint.flake8-tidy-imports.banned-api]\n${banned}.msg = "no"\n`,
    );
    return ['ruff', 'check', '--no-cache', '--config', '.git/ruff.toml', '.'];
  }
  if (ending !== '.ts' || !has('rev-dep')) return undefined;
  const moduleBoundaries = pairs.map(([scope, path]) => ({
    name: scope,
    pattern: `${scope}/**/*`,
    deny: [`${path}/**/*`],
  }));
  const restrictedImportsDetection = {
    enabled: true,
    entryPoints: ['**/*.ts'],
    denyModules: [banned],
  };
  repo.write('.git/info/exclude', '.rev-dep.config.json\n');
  repo.write(
    '.rev-dep.config.json',
    JSON.stringify({
      configVersion: '1.12',
      rules: [{ path: '.', moduleBoundaries, restrictedImportsDetection }],
    }),
  );
  return ['rev-dep', 'config', 'run'];
}

let edits = 0;
const ROWS = [
  { name: 'a branch', on: 'one-file', args: ['verify', '--since', 'imports'], before: wipe },
  { name: 'the whole tree', on: 'one-file', args: ['verify'], before: wipe, peer: peer() },
  {
    name: 'verify after one edit',
    on: 'one-file',
    args: ['verify'],
    before: () => repo.write(planted, plant + '\n'.repeat(++edits)),
  },
  { name: 'diff of a branch', on: 'one-file', args: ['diff', 'imports...HEAD'], before: wipe },
  {
    name: 'a branch, mixed rules',
    on: 'ten-files',
    args: ['verify', '--since', 'mixed'],
    before: wipe,
  },
];
if (values.keep) spawnSync('cp', ['-r', repo.dir, values.keep]);
console.log(`${sources.length} files of ${language}`);
for (const { name, on, args, before, peer: rival } of ROWS.filter((row) =>
  row.name.includes(values.only ?? ''),
)) {
  repo.git('switch', '-qf', on);
  // Until git has seen that the files are older than its index, each `git status` reads them.
  spawnSync('sleep', ['1.1']);
  repo.git('status');
  const samples = Array.from({ length: Number(values.runs ?? 7) }, () => {
    const floor =
      time([process.execPath, '-e', '0'], false) + time(['git', 'status', '--porcelain'], false);
    before();
    const own = time([process.execPath, CLI, ...args], true);
    return [floor, own, rival ? time(rival, true) : 0];
  });
  const [floor = 0, own = 0, rivals] = [0, 1, 2].map((at) =>
    median(samples.map((one) => one[at] ?? 0)),
  );
  const beside = rivals ? `; ${rival?.[0]} takes ${Math.round(rivals)} ms` : '';
  console.log(
    `${name}: ${Math.round(own)} ms, ${(own / floor).toFixed(1)} × the floor of ${Math.round(floor)} ms${beside}`,
  );
}
