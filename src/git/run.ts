import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { lazy } from '../platform/collections.ts';
import { ReconError, systemCode } from '../platform/errors.ts';

export interface GitPlace {
  top: string;
  env: Record<string, string | undefined>;
  /** Git may fetch what a partial clone lacks. Never set for a sync or a hook. */
  fetches?: boolean;
}

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  maxBytes?: number;
  timeoutMs?: number;
}

export type StreamOptions = Pick<GitOptions, 'env' | 'timeoutMs'>;

export interface GitOutcome {
  /** Null when git was stopped, as it is when it prints more than `maxBytes`. */
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

const SETTINGS = ['color.ui=never', 'log.showSignature=false', 'log.follow=false'].flatMap(
  (setting) => ['-c', setting],
);

/** Recon never takes a git lock, never prompts, and never lets a path act as a pattern. */
const HARMLESS = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  GIT_LITERAL_PATHSPECS: '1',
  LC_ALL: 'C',
};

const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** Windows looks in the current folder first, where a branch could have put a `git.exe`. */
const gitProgram = lazy(() => {
  if (process.platform !== 'win32') return 'git';
  const folders = (process.env.PATH ?? '').replaceAll('"', '').split(delimiter).filter(isAbsolute);
  const found = folders.map((folder) => join(folder, 'git.exe')).find(existsSync);
  if (!found) throw cannotStart(new Error('there is no git.exe'));
  return found;
});

function spawnOptions(place: GitPlace, options: GitOptions = {}) {
  const env = { ...place.env, ...HARMLESS, ...(!place.fetches && OFFLINE), ...options.env };
  return { cwd: place.top, env, windowsHide: true };
}

function cannotStart(error: Error): ReconError {
  return new ReconError('git_failed', `Could not run git (${error.message}). Is it on PATH?`);
}

export function notFetched(stderr: string): ReconError {
  const cause = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? 'the remote does not have them';
  return new ReconError(
    'not_fetched',
    `This partial clone lacks objects that git could not fetch (${cause}). ` +
      'Run the command again where `git fetch` works, or in a clone without --filter.',
  );
}

export function failure(args: string[], stderr: string): ReconError {
  if (/promisor remote/.test(stderr)) return notFetched(stderr);
  const trust = /^\s*(git config --global --add safe\.directory .*)/m.exec(stderr)?.[1];
  if (trust) {
    const cause = 'Git refuses this repository, since another user owns it.';
    return new ReconError('git_failed', `${cause} If you trust it, run \`${trust}\`.`, { args });
  }
  return new ReconError('git_failed', `git ${args[0]} failed: ${stderr.trim()}`, { args });
}

export function runGit(place: GitPlace, args: string[], options: GitOptions = {}): GitOutcome {
  const { status, stdout, stderr, error } = spawnSync(gitProgram(), [...SETTINGS, ...args], {
    ...spawnOptions(place, options),
    input: options.input,
    timeout: options.timeoutMs,
    maxBuffer: options.maxBytes ?? Number.POSITIVE_INFINITY,
  });
  const code = systemCode(error);
  if (error && !/^(ENOBUFS|EPIPE|ETIMEDOUT)$/.test(code)) throw cannotStart(error);
  return { status: code === 'ENOBUFS' ? null : status, stdout, stderr: stderr.toString() };
}

export function git(place: GitPlace, args: string[], options?: GitOptions): string {
  const { status, stdout, stderr } = runGit(place, args, options);
  if (status !== 0) throw failure(args, stderr);
  return stdout.toString();
}

/** For questions that git answers by failing. The output comes without its final newline. */
export function tryGit(place: GitPlace, args: string[], options?: GitOptions): string | undefined {
  const { status, stdout } = runGit(place, args, options);
  return status === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
}

/** Starts git at once and yields its output as it comes. Leaving the loop early stops git. */
export function streamGit(
  place: GitPlace,
  args: string[],
  options: StreamOptions = {},
): AsyncGenerator<string> {
  const { child, ended } = start(place, args, options);
  ended.catch(() => {});
  child.stdout.setEncoding('utf8');
  return (async function* () {
    try {
      yield* child.stdout;
      await ended;
    } finally {
      child.kill();
    }
  })();
}

/** Starts git at once, so that the caller can do other work before it needs the output. */
export function startGit(place: GitPlace, args: string[]): Promise<string> {
  const { child, ended } = start(place, args);
  const chunks: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  const output = ended.then(() => Buffer.concat(chunks).toString());
  // The caller may fail for another reason before it awaits this.
  output.catch(() => {});
  return output;
}

function start(place: GitPlace, args: string[], options: StreamOptions = {}) {
  const { timeoutMs = Number.POSITIVE_INFINITY } = options;
  const child = spawn(gitProgram(), [...SETTINGS, ...args], {
    ...spawnOptions(place, options),
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: Number.isFinite(timeoutMs) ? Math.max(1, Math.ceil(timeoutMs)) : undefined,
  });
  let stderr = '';
  child.stderr.on('data', (chunk: Buffer) => {
    stderr += chunk;
  });
  const ended = new Promise<void>((resolve, reject) => {
    child.on('error', (error) => reject(cannotStart(error)));
    child.on('close', (status) => (status === 0 ? resolve() : reject(failure(args, stderr))));
  });
  return { child, ended };
}

/** Splits the output of a `-z` command. */
export function fields(output: string): string[] {
  const parts = output.split('\0');
  parts.pop();
  return parts;
}
