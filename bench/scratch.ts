import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const CLI = join(import.meta.dirname, '..', 'dist', 'recon.cjs');

/** Certificates would triple Node's start-up, and the peer must neither report nor stay running. */
export const ENV: NodeJS.ProcessEnv = {
  ...process.env,
  NODE_EXTRA_CA_CERTS: undefined,
  DO_NOT_TRACK: '1',
  CODEGRAPH_TELEMETRY: '0',
  CODEGRAPH_NO_DAEMON: '1',
  GIT_AUTHOR_NAME: 'bench',
  GIT_AUTHOR_EMAIL: 'bench@example.com',
  GIT_COMMITTER_NAME: 'bench',
  GIT_COMMITTER_EMAIL: 'bench@example.com',
};

/** A throwaway repository. Benchmarks never touch the one that they are given. */
export class Scratch {
  readonly dir = mkdtempSync(join(tmpdir(), 'recon-bench-'));

  constructor(
    source?: string,
    readonly cli = CLI,
  ) {
    process.on('exit', () => this.remove('.'));
    this.git(...(source ? ['clone', '-q', resolve(source), '.'] : ['init', '-q']));
    this.git('config', 'gc.auto', '0');
  }

  /** It waits for any work that a hook has left in the background. */
  remove(path: string): void {
    while (spawnSync('pgrep', ['-f', `${this.dir} hook background`]).status === 0)
      spawnSync('sleep', ['0.2']);
    rmSync(join(this.dir, path), { recursive: true, force: true });
  }

  run(command: string, args: string[], allowed = [0], input?: string): string {
    const { status, stdout, stderr } = spawnSync(command, args, {
      cwd: this.dir,
      env: ENV,
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
    if (!allowed.includes(status ?? -1)) {
      throw new Error(`${command} ${args.join(' ')} failed: ${stderr}${stdout}`.slice(0, 3000));
    }
    return stdout.trim();
  }

  git(...args: string[]): string {
    return this.run('git', args);
  }

  json<Result>(...args: string[]): Result {
    return JSON.parse(this.run(process.execPath, [this.cli, ...args, '--json'], [0, 2])) as Result;
  }

  column(query: string): string[] {
    return this.json<Record<string, string>[]>('sql', query).flatMap(Object.values);
  }

  write(path: string, text: string): void {
    mkdirSync(dirname(join(this.dir, path)), { recursive: true });
    writeFileSync(join(this.dir, path), text);
  }

  commit(message: string): void {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
  }
}

/** The same picks on every run. */
export function seededPicker(seed: number) {
  let state = seed;
  return <T>(items: T[]): T => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length] as T;
  };
}

export function percent(part: number, whole: number): string {
  return `${((100 * part) / Math.max(whole, 1)).toFixed(1)}% (${part} of ${whole})`;
}

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? 0;
}
