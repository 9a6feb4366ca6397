import { join } from 'node:path';
import { unique } from '../platform/collections.ts';
import { ReconError } from '../platform/errors.ts';
import { readIfPresent } from '../platform/files.ts';
import { webAddress } from './addresses.ts';
import type { Repository } from './repository.ts';
import { fields, git, tryGit } from './run.ts';
import { stampShallow } from './status.ts';
import { resolveCommit, type Tree } from './tree.ts';

/** A revision's commit, or an error that says which fetch would bring it. */
export function requireCommit(repository: Repository, revision: string): string {
  const commit = resolveCommit(repository, revision);
  if (commit) return commit;
  const advice = adviceToFind(repository, revision);
  throw new ReconError('not_found', `The revision "${revision}" is not in this clone.${advice}`, {
    revision,
  });
}

function adviceToFind(repository: Repository, revision: string): string {
  const branch = /^(?:origin\/)?(\w[\w./-]*)$/.exec(revision)?.[1];
  if (branch && resolveCommit(repository, `origin/${branch}`)) {
    return ` Did you mean origin/${branch}?`;
  }
  const shallow = stampShallow(repository) !== '';
  const mayBeBranch = branch && branch !== 'HEAD' && !/^[0-9a-f]{7,}$/.test(branch);
  if (mayBeBranch && tryGit(repository, ['remote'])) {
    const refspec = `${branch}:refs/remotes/origin/${branch}`;
    const fetch = `git fetch ${shallow ? '--unshallow ' : ''}origin ${refspec}`;
    return ` If it is a branch of the remote, run \`${fetch}\` and use origin/${branch}.`;
  }
  return shallow ? ' This clone is shallow: run `git fetch --unshallow`.' : '';
}

export function requireMergeBase(repository: Repository, a: string, b: string): string {
  const base = tryGit(repository, ['merge-base', a, b]);
  if (base) return base;
  const advice = stampShallow(repository)
    ? 'This clone is shallow: run `git fetch --unshallow`.'
    : 'Compare them directly, with two dots.';
  throw new ReconError('not_found', `The two revisions have no common commit here. ${advice}`);
}

/** For answers that come from history. */
export function shallowWarnings(repository: Repository): string[] {
  if (!stampShallow(repository)) return [];
  const effect = 'all older changes seem to be in its oldest commit';
  return [`This clone is shallow, so ${effect}. Run \`git fetch --unshallow\`.`];
}

export function isAncestor(repository: Repository, older: string, newer: string): boolean {
  return tryGit(repository, ['merge-base', '--is-ancestor', older, newer]) !== undefined;
}

/** The commits that a merge in progress brings in. Before pre-merge-commit, git names them only in variables. */
export function mergeHeads({ gitDir, env }: Repository): string[] {
  const named = Object.keys(env).flatMap(
    (name) => /^GITHEAD_([0-9a-f]{40,})$/.exec(name)?.[1] ?? [],
  );
  return unique([...(readIfPresent(join(gitDir, 'MERGE_HEAD'))?.match(/\w+/g) ?? []), ...named]);
}

/** The messages of the latest commits that one revision has and another lacks. */
export function messagesBetween(
  repository: Repository,
  from: string | undefined,
  to: string | undefined,
): string[] {
  if (!from || !to || from === to) return [];
  const log = tryGit(repository, [
    'log',
    '--no-merges',
    '-50',
    '-z',
    '--encoding=UTF-8',
    '--format=%B',
    `${from}..${to}`,
  ]);
  return (log ?? '')
    .split('\0')
    .map((message) => message.slice(0, 4000))
    .filter(Boolean);
}

/** The start of each file's address on the host of the remote `origin`. */
export function webAddressOf(repository: Repository, commit: string | undefined): string | null {
  const remote = commit && tryGit(repository, ['config', '--get', 'remote.origin.url']);
  return webAddress(remote || '', commit);
}

/** The commits that are left behind on going from one commit to another. Undefined if git cannot tell. */
export function commitsLeft(
  repository: Repository,
  from: string,
  to: string,
): Set<string> | undefined {
  const listed = tryGit(repository, ['rev-list', from, `^${to}`, '--']);
  return listed === undefined ? undefined : new Set(listed.split('\n'));
}

/** Where HEAD left the repository's main branch, if that can be told. */
export function startOfBranch(repository: Repository): string | undefined {
  const current = tryGit(repository, ['symbolic-ref', '--short', '-q', 'HEAD']);
  const main = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'].find((name) =>
    resolveCommit(repository, name),
  );
  return main && main !== current ? tryGit(repository, ['merge-base', main, 'HEAD']) : undefined;
}

/** A rule may be written on a branch that is this much behind. */
const BEHIND_SECONDS = 90 * 24 * 3600;

/** Which of some names at the top level a commit has, or has had since shortly before Recon was set up. */
export function topsSinceSetUp(
  repository: Repository,
  { head = 'HEAD', committed, untracked }: Tree,
  names: string[],
): Set<string> {
  const log = (...args: string[]) => git(repository, ['log', '--no-renames', ...args]);
  const config = '.recon/config.yaml';
  const adding = untracked?.includes(config) ? [] : ['--diff-filter=A', '--', config];
  const added = log('-1', '--format=%ct', head, ...adding);
  const since = added.trim() ? [`--max-age=${Number(added) - BEHIND_SECONDS}`] : [];
  const changed = log(
    ...since,
    '--full-history',
    '-m',
    '-z',
    '--name-only',
    '--format=',
    head,
    '--',
    ...names,
  );
  const present = committed
    ? ''
    : git(repository, ['ls-tree', '-z', '--name-only', head, '--', ...names]);
  return new Set(
    [...fields(changed), ...fields(present)].map((path) => path.trim().split('/')[0] ?? ''),
  );
}
