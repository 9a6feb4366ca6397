import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { badInput, ReconError } from '../platform/errors.ts';
import { withTemporaryFolder } from '../platform/files.ts';
import { withoutCredentials } from './addresses.ts';
import type { Repository } from './repository.ts';
import { fields, runGit, tryGit } from './run.ts';

/** The one place where Recon reaches another repository: a bare clone in a temporary folder. */

const PROTOCOLS = 'file:git:http:https:ssh';
const ACCESS_KEYS = '^(credential\\.|url\\.|http\\.|core\\.sshcommand$|ssh\\.)';
const TIME_LIMIT_MS = 600_000;

/** `ext::` and its like would run a program, and a dash would start an option of git or ssh. */
export function requireAddress(address: string): void {
  if (
    /^$|^-|^[\w+.-]*::|\p{Cc}|:\/\/(.*@)?-|^[^/]*@-/u.test(address) ||
    /^(?!(file|git|https?|ssh):)[\w+.-]+:\/\//i.test(address)
  )
    throw badInput(
      `"${withoutCredentials(address)}" is no path, and no address over https, http, ssh or git.`,
    );
}

/** The user's credentials may be set up for this repository alone, as in CI. They travel in variables, never in arguments or files. */
function accessOf(repository: Repository, address: string): Record<string, string> {
  const own = fields(
    `${tryGit(repository, ['config', '--local', '--includes', '-z', '--get-regexp', ACCESS_KEYS]) ?? ''}`,
  );
  const clean = withoutCredentials(address);
  const settings = clean === address ? own : [...own, `url.${address}.insteadOf\n${clean}`];
  const first = Number(repository.env.GIT_CONFIG_COUNT) || 0;
  return Object.fromEntries([
    ['GIT_CONFIG_COUNT', String(first + settings.length)],
    ...settings.flatMap((setting, at) => {
      const [key = '', ...value] = setting.split('\n');
      return [
        [`GIT_CONFIG_KEY_${first + at}`, key],
        [`GIT_CONFIG_VALUE_${first + at}`, value.length > 0 ? value.join('\n') : 'true'],
      ];
    }),
  ]);
}

/** Runs `work` with a clone that fetches the files that it reads. A relative path starts at the top level, or at that of the main work tree. */
export function withRemoteClone<T>(
  repository: Repository,
  address: string,
  work: (clone: Repository) => Promise<T>,
): Promise<T> {
  requireAddress(address);
  return withTemporaryFolder(async (folder) => {
    const { GIT_DIR: _, GIT_WORK_TREE: __, ...inherited } = repository.env;
    const env = { ...inherited, ...accessOf(repository, address), GIT_ALLOW_PROTOCOL: PROTOCOLS };
    const clean = withoutCredentials(address);
    const options = ['--bare', '--quiet', '--no-local', '--template=', '--filter=blob:none'];
    const tops = [repository.top, dirname(repository.commonDir)];
    const top = tops.find((one) => existsSync(resolve(one, address))) ?? repository.top;
    const { status, stderr } = runGit(
      { top, env, fetches: true },
      ['clone', ...options, '--', clean, folder],
      {
        timeoutMs: TIME_LIMIT_MS,
        env: process.stdin.isTTY
          ? { GIT_TERMINAL_PROMPT: inherited.GIT_TERMINAL_PROMPT ?? '1' }
          : {},
      },
    );
    if (status !== 0) {
      const cause =
        status === null
          ? 'it took over ten minutes'
          : (/^fatal: (.*)/m.exec(stderr)?.[1] ?? stderr.trim());
      throw new ReconError(
        'git_failed',
        `Git could not fetch ${clean}: ${cause.replaceAll(address, clean)}`,
      );
    }
    const place = { top: folder, gitDir: folder, commonDir: folder, cwd: folder, prefix: '.' };
    return work({
      ...place,
      env: { ...env, GIT_DIR: folder },
      fetches: true,
      stagedIndex: undefined,
    });
  });
}
