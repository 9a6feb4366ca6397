import { spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { runInProcess } from './in-process.js';

export const PROJECT = join(import.meta.dirname, '..', '..');
export const CLI = join(PROJECT, 'dist', 'recon.cjs');

/** In memory where the system offers that and lets hooks run there, since flushing to a disk is slow. */
function scratchSpace() {
  const mounts = fs.existsSync('/proc/mounts') ? fs.readFileSync('/proc/mounts', 'utf8') : '';
  const isUsable =
    /^\S+ \/dev\/shm tmpfs (?!.*noexec)/m.test(mounts) &&
    fs.statfsSync('/dev/shm').bavail > 250_000;
  return isUsable && !process.env.TMPDIR ? '/dev/shm' : tmpdir();
}

const root = fs.realpathSync(fs.mkdtempSync(join(scratchSpace(), 'recon-test-')));
process.on('exit', () => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

// Git would otherwise copy sample hooks into each repository, and start its upkeep after each commit.
const TEMPLATE = join(root, 'template');
fs.mkdirSync(join(TEMPLATE, 'hooks'), { recursive: true });
fs.mkdirSync(join(TEMPLATE, 'info'));
fs.writeFileSync(
  join(root, '.gitconfig'),
  `[init]\ntemplateDir = ${TEMPLATE}\n[maintenance]\nauto = false\n`,
);

export function temporaryFolder() {
  return fs.mkdtempSync(join(root, 'dir-'));
}

/** Nothing of the user's: no git config, and no Recon on PATH. TOOLS puts another git first. */
export const ENV = {
  PATH: [process.env.TOOLS, dirname(process.execPath), '/usr/bin', '/bin']
    .filter(Boolean)
    .join(':'),
  HOME: root,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_EDITOR: 'true',
  GIT_AUTHOR_NAME: 'Tester',
  GIT_AUTHOR_EMAIL: 'tester@example.com',
  GIT_COMMITTER_NAME: 'Tester',
  GIT_COMMITTER_EMAIL: 'tester@example.com',
};

export const STORE = `package store

import "errors"

type Store struct{ path string }

func OpenStore(path string) (*Store, error) {
	if path == "" {
		return nil, errors.New("no path was given")
	}
	return &Store{path: path}, nil
}

func (s *Store) Close() error { return nil }
`;

export const GO_PROJECT = {
  'go.mod': 'module example.com/app\n',
  'internal/store/store.go': STORE,
  'internal/cli/exit.go': 'package cli\n\ntype ExitError struct{ Code int }\n',
  'main.go': `package main

import "example.com/app/internal/store"

func main() {
	s, _ := store.OpenStore("db")
	s.Close()
}
`,
};

/** A record's path and text, for `write`. */
export function decision(id, title, ...lines) {
  return {
    [`.recon/decisions/${id}.yaml`]: `title: ${title}\n${lines.map((line) => `${line}\n`).join('')}`,
  };
}

export function edges(relation, ...targets) {
  return ['edges:', ...targets.map((to) => `  - { relation: ${relation}, to: "${to}" }`)].join(
    '\n',
  );
}

/** The `evidence` of a record, with one check. */
export function evidence(check) {
  return `evidence:\n  - check: ${JSON.stringify(check)}`;
}

/** A real repository, used through the real git and the built CLI. */
export class Repo {
  constructor(dir) {
    this.dir = dir;
    this.env = { ...ENV };
  }

  static create(files = GO_PROJECT, ...initOptions) {
    const repo = new Repo(temporaryFolder());
    repo.git('init', '-q', '-b', 'main', ...initOptions);
    return Object.keys(files).length > 0 ? repo.commit(files) : repo;
  }

  /** With the merge driver. */
  static initialised(files = GO_PROJECT) {
    const repo = Repo.create({}).write(files);
    repo.ok('init', '--no-hooks');
    return repo.commit();
  }

  /** With the hooks too, each of which starts a process. */
  static hooked(files) {
    const repo = Repo.initialised(files);
    repo.ok('hooks', 'install');
    return repo;
  }

  clone(...options) {
    const copy = new Repo(temporaryFolder());
    copy.git('clone', '-q', ...options, `file://${this.dir}`, '.');
    return copy;
  }

  path(name) {
    return join(this.dir, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  exists(name) {
    return fs.existsSync(this.path(name));
  }

  /** Null removes a file. */
  write(files, mode) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(name)), { recursive: true });
      if (content === null) fs.rmSync(this.path(name), { recursive: true, force: true });
      else fs.writeFileSync(this.path(name), content, { mode });
    }
    return this;
  }

  edit(name, from, to) {
    assert.ok(this.read(name).includes(from), `${name} has no "${from}"`);
    return this.write({ [name]: this.read(name).replaceAll(from, to) });
  }

  commit(files = {}, message = 'Change') {
    this.write(files).git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this;
  }

  spawn(command, args, options) {
    const { status, stdout, stderr } = spawnSync(command, args, {
      cwd: this.dir,
      env: this.env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      ...options,
    });
    return { status, stdout, stderr, all: stdout + stderr };
  }

  /** Returns all that git and its hooks printed. */
  git(...args) {
    const { status, all } = this.spawn('git', args);
    assert.is(status, 0, `git ${args.join(' ')}: ${all}`);
    return all.trimEnd();
  }

  recon(...args) {
    return runInProcess(args, this.dir, this.env);
  }

  /** For where the process itself is the point. */
  spawnRecon(...args) {
    return this.spawn(process.execPath, [CLI, ...args]);
  }

  /** Runs a script in which `recon` is the built CLI. */
  shell(script) {
    return this.spawn('sh', ['-c', `recon() { '${process.execPath}' '${CLI}' "$@"; }\n${script}`]);
  }

  start(...args) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: this.dir, env: this.env });
    let all = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (all += chunk));
    return {
      child,
      done: new Promise((resolve) => child.on('close', (status) => resolve({ status, all }))),
    };
  }

  ok(...args) {
    const { status, stdout, all } = this.recon(...args);
    assert.is(status, 0, `recon ${args.join(' ')}: ${all}`);
    return stdout;
  }

  json(...args) {
    return JSON.parse(this.ok(...args, '--json'));
  }

  /** The JSON of a command that exits 2. */
  refused(...args) {
    const { status, stdout, all } = this.recon(...args, '--json');
    assert.is(status, 2, `recon ${args.join(' ')}: ${all}`);
    const result = JSON.parse(stdout);
    return result.error ?? result;
  }

  /** Each row as its values joined by spaces. */
  rows(query, ...params) {
    return this.json('sql', query, ...params.flatMap((param) => ['--param', param])).map((row) =>
      Object.values(row).map(String).join(' '),
    );
  }

  titles() {
    return this.rows('SELECT title FROM decisions ORDER BY title');
  }

  states() {
    return this.rows(`SELECT ref, state || coalesce(' ' || moved_to, '') FROM refs ORDER BY ref`);
  }
}
