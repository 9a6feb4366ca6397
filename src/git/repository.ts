import { realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { ReconError } from '../platform/errors.ts';
import { lstatIfPresent, readIfPresent, unlessAbsent } from '../platform/files.ts';
import { failure, type GitPlace, runGit } from './run.ts';

export type Environment = Record<string, string | undefined>;

export interface Repository extends GitPlace {
  gitDir: string;
  /** Shared by all worktrees. */
  commonDir: string;
  /** The folder that the user is in, relative to the top level. */
  prefix: string;
  /** The same as an absolute path. */
  cwd: string;
  /** The index that git handed to a hook. During `git commit -a` it is a temporary one. */
  stagedIndex: string | undefined;
}

/** Hooks inherit these. They would misdirect git in any other folder, or change what it prints. */
const INHERITED =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/;

/**
 * Finds the repository around a folder. The usual layouts are read from disk, since asking git
 * would add a process to every command.
 */
export function findRepository(folder: string, environment: Environment): Repository {
  const cwd = unlessAbsent(() => realpathSync.native(folder));
  if (!cwd) throw new ReconError('not_found', `The folder ${folder} does not exist.`);
  const redirected = environment.GIT_WORK_TREE || environment.GIT_CEILING_DIRECTORIES;
  const found = redirected ? undefined : searchUpwards(cwd);
  const { top, gitDir } = found ?? askGit(cwd, environment);
  const env = Object.fromEntries(Object.entries(environment).filter(([k]) => !INHERITED.test(k)));
  const common = readIfPresent(join(gitDir, 'commondir'))?.trim();
  const index = environment.GIT_INDEX_FILE;
  return {
    top,
    gitDir,
    cwd,
    commonDir: common ? resolve(gitDir, common) : gitDir,
    prefix: asGitSpells(relative(top, cwd)) || '.',
    stagedIndex: index ? resolve(top, index) : undefined,
    env: found ? env : { ...env, GIT_DIR: gitDir, GIT_WORK_TREE: top },
  };
}

/** macOS may hand out decomposed names, which git composes there. */
function asGitSpells(path: string): string {
  const slashed = path.split(sep).join('/');
  return process.platform === 'darwin' ? slashed.normalize('NFC') : slashed;
}

type Location = { top: string; gitDir: string };

function searchUpwards(cwd: string): Location | undefined {
  for (let top = cwd; ; top = dirname(top)) {
    const dotGit = join(top, '.git');
    const stats = unlessAbsent(() => statSync(dotGit, { throwIfNoEntry: false }));
    if (stats) {
      const pointer = stats.isFile() && /^gitdir: (.+)/.exec(readIfPresent(dotGit) ?? '')?.[1];
      const gitDir = pointer ? resolve(top, pointer.trim()) : dotGit;
      return unlessAbsent(() => statSync(join(gitDir, 'HEAD'))) && { top, gitDir };
    }
    if (dirname(top) === top) return undefined;
  }
}

function askGit(cwd: string, env: Environment): Location {
  const args = ['rev-parse', '--show-toplevel', '--absolute-git-dir'];
  const { status, stdout, stderr } = runGit({ top: cwd, env }, args);
  if (stderr.includes('safe.directory')) throw failure(args, stderr);
  const [top, gitDir] = status === 0 ? stdout.toString().split('\n') : [];
  if (top && gitDir) return { top: resolve(top), gitDir: resolve(gitDir) };
  throw new ReconError(
    'not_a_repository',
    `${cwd} is not in a git work tree. Go to one, pass -C <dir>, or run \`git init\`.`,
  );
}

/** For a command that a person runs to compare revisions: a partial clone may fetch what it lacks. */
export function fetching(repository: Repository): Repository {
  const config = readIfPresent(join(repository.commonDir, 'config')) ?? '';
  return { ...repository, fetches: /^\s*(promisor|partialclone)\s*=/im.test(config) };
}

export function isSparse(repository: Repository): boolean {
  return lstatIfPresent(join(repository.gitDir, 'info', 'sparse-checkout')) !== undefined;
}
