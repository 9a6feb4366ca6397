import { type SpawnOptions, spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Readable } from 'node:stream';
import { lazy } from '../platform/collections.ts';
import { ReconError, systemCode } from '../platform/errors.ts';
import { endTree, tethered } from '../platform/processes.ts';
import { hideCredentials } from './addresses.ts';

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

export interface StreamOptions extends Pick<GitOptions, 'env' | 'timeoutMs'> {
  signal?: AbortSignal;
  /** Git may ask for a password. It then stays on the terminal, whose signals reach all that it starts. */
  prompts?: boolean;
}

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

/** A git that may take long, or may start helpers, is tethered. The others end at once by themselves. */
function commandOf(place: GitPlace, args: string[], options: StreamOptions, isLong: boolean) {
  const asks = options.prompts && { GIT_TERMINAL_PROMPT: place.env.GIT_TERMINAL_PROMPT ?? '1' };
  const env = {
    ...place.env,
    ...HARMLESS,
    ...(!place.fetches && OFFLINE),
    ...asks,
    ...options.env,
  };
  const stdio: ('ignore' | 'pipe')[] = ['input' in options ? 'pipe' : 'ignore', 'pipe', 'pipe'];
  const command = [
    gitProgram(),
    [...SETTINGS, ...args],
    { cwd: place.top, env, windowsHide: true, stdio },
  ] as Parameters<typeof tethered<SpawnOptions>>;
  // In a partial clone, ssh may have to ask for a passphrase.
  const staysOnTerminal = options.prompts ?? (place.fetches && process.stdin.isTTY);
  return (isLong || place.fetches) && !staysOnTerminal ? tethered(...command) : command;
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
  const [program, words, how] = commandOf(place, args, options, options.timeoutMs !== undefined);
  const { status, stdout, stderr, error } = spawnSync(program, words, {
    ...how,
    input: options.input,
    timeout: options.timeoutMs,
    maxBuffer: options.maxBytes ?? Number.POSITIVE_INFINITY,
  });
  const code = systemCode(error);
  if (error && !/^(ENOBUFS|EPIPE|ETIMEDOUT)$/.test(code)) throw cannotStart(error);
  return {
    status: code === 'ENOBUFS' ? null : status,
    stdout,
    stderr: hideCredentials(stderr.toString()),
  };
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
  const { child, stdout, ended } = start(place, args, options, true);
  return (async function* () {
    try {
      yield* stdout.setEncoding('utf8');
      requireSuccess(args, await ended);
    } finally {
      endTree(child);
    }
  })();
}

/** Like `runGit`, while other code runs, so that it can be cancelled. */
export async function awaitGit(
  place: GitPlace,
  args: string[],
  options: StreamOptions = {},
): Promise<GitOutcome> {
  const { stdout, ended } = start(place, args, options, options.timeoutMs !== undefined);
  const chunks: Buffer[] = [];
  stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  return { ...(await ended), stdout: Buffer.concat(chunks) };
}

/** Starts git at once, so that the caller can do other work before it needs the output. */
export function startGit(place: GitPlace, args: string[]): Promise<string> {
  const output = awaitGit(place, args).then((outcome) => {
    requireSuccess(args, outcome);
    return outcome.stdout.toString();
  });
  // The caller may fail for another reason before it awaits this.
  output.catch(() => {});
  return output;
}

function requireSuccess(args: string[], { status, stderr }: Omit<GitOutcome, 'stdout'>): void {
  if (status !== 0) throw failure(args, stderr);
}

function start(place: GitPlace, args: string[], options: StreamOptions, isLong: boolean) {
  const { timeoutMs = Number.POSITIVE_INFINITY, signal } = options;
  const child = spawn(...commandOf(place, args, options, isLong));
  const end = () => endTree(child);
  const timer = Number.isFinite(timeoutMs) ? setTimeout(end, timeoutMs) : undefined;
  signal?.addEventListener('abort', end);
  let stderr = '';
  child.stderr?.on('data', (chunk: Buffer) => {
    stderr += chunk;
  });
  const ended = new Promise<Omit<GitOutcome, 'stdout'>>((resolve, reject) => {
    child.on('error', (error) => reject(cannotStart(error)));
    child.on('close', (status) => resolve({ status, stderr: hideCredentials(stderr) }));
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
  });
  ended.catch(() => {});
  return { child, stdout: child.stdout as Readable, ended };
}

/** Splits the output of a `-z` command. */
export function fields(output: string): string[] {
  const parts = output.split('\0');
  parts.pop();
  return parts;
}
