import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { badInput, cancelled, ReconError } from '../platform/errors.ts';
import { withTemporaryFolder } from '../platform/files.ts';
import { withoutCredentials } from './addresses.ts';
import type { Repository } from './repository.ts';
import { awaitGit, fields, type GitPlace, tryGit } from './run.ts';

/** The one place where Recon reaches another repository: a bare clone in a temporary folder. */

const PROTOCOLS = 'file:git:http:https:ssh';
const ACCESS_KEYS = '^(credential\\.|url\\.|http\\.|core\\.(sshcommand|askpass|gitproxy)$|ssh\\.)';
const TIME_LIMIT_MS = 600_000;
const WANTED_TO_ASK = /could not read|Permission denied|Host key verification|\/dev\/tty/i;
const NEEDS_HISTORY = /shallow|Remote branch .* not found/i;

/** `ext::` and its like would run a program, and a dash would start an option of git or ssh. */
function requireAddress(address: string): void {
  if (
    /^$|^-|^[\w+.-]*::|\p{Cc}|:\/\/(.*@)?-|^[^/]*@-/u.test(address) ||
    /^(?!(file|git|https?|ssh):)[\w+.-]+:\/\//i.test(address)
  )
    throw badInput(
      `"${withoutCredentials(address)}" is no path, and no address over https, http, ssh or git.`,
    );
}

/**
 * The user's credentials may apply to this repository alone, through its own config or an `includeIf`.
 * The clone gets those that it would not see from `elsewhere`, in variables and never in arguments or files.
 */
function accessOf(
  repository: Repository,
  elsewhere: GitPlace,
  address: string,
): Record<string, string> {
  const settingsAt = (place: GitPlace) =>
    fields(tryGit(place, ['config', '-z', '--get-regexp', ACCESS_KEYS]) ?? '');
  const own = settingsAt(repository);
  for (const setting of settingsAt(elsewhere))
    if (own.includes(setting)) own.splice(own.indexOf(setting), 1);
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

export interface Fetch {
  url: string;
  ref?: string;
  /** Without this, only the commit of `ref` is fetched where the server allows that. */
  withHistory?: boolean;
  signal?: AbortSignal;
}

/** It is never a partial clone: that would fetch again for each file, and from a shallow repository without end. */
async function clone(place: GitPlace, folder: string, wanted: Fetch): Promise<void> {
  const { ref, withHistory, signal } = wanted;
  const address = withoutCredentials(wanted.url);
  const tip = ['--depth=1', ...(ref === undefined ? [] : [`--branch=${ref}`])];
  let isWhole = withHistory === true || /^[\da-f]{7,}$/.test(ref ?? '');
  let prompts = false;
  for (;;) {
    const options = ['--bare', '--quiet', '--no-local', '--template=', ...(isWhole ? [] : tip)];
    const { status, stderr } = await awaitGit(place, ['clone', ...options, '--', address, folder], {
      timeoutMs: TIME_LIMIT_MS,
      signal,
      prompts,
    });
    if (status === 0) return;
    if (signal?.aborted) throw cancelled();
    if (!isWhole && NEEDS_HISTORY.test(stderr)) isWhole = true;
    else if (!prompts && process.stdin.isTTY && WANTED_TO_ASK.test(stderr)) prompts = true;
    else {
      const said = /^fatal: (.*)/m.exec(stderr)?.[1] ?? stderr.trim();
      const cause = status === null ? 'it took over ten minutes' : said;
      throw new ReconError('git_failed', `Git could not fetch ${address}: ${cause}`);
    }
  }
}

/** Runs `work` with a clone. A relative path starts at the top level, or at that of the main work tree. */
export function withRemoteClone<T>(
  repository: Repository,
  wanted: Fetch,
  work: (clone: Repository) => Promise<T>,
): Promise<T> {
  const { url } = wanted;
  requireAddress(url);
  return withTemporaryFolder(async (folder) => {
    const { GIT_DIR: _, GIT_WORK_TREE: __, ...inherited } = repository.env;
    const inClone = { top: folder, env: { ...inherited, GIT_DIR: folder } };
    const access = accessOf(repository, inClone, url);
    const env = { ...inherited, ...access, GIT_ALLOW_PROTOCOL: PROTOCOLS };
    const tops = [repository.top, dirname(repository.commonDir)];
    const top = tops.find((one) => existsSync(resolve(one, url))) ?? repository.top;
    await clone({ top, env, fetches: true }, folder, wanted);
    const place = { gitDir: folder, commonDir: folder, cwd: folder, prefix: '.' };
    return work({ ...inClone, ...place, stagedIndex: undefined });
  });
}
