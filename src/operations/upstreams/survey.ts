import { resolve } from 'node:path';
import { homeOfAddress } from '../../git/addresses.ts';
import { findRepository } from '../../git/repository.ts';
import { tryGit } from '../../git/run.ts';
import type { Tree } from '../../git/tree.ts';
import { resolveCommit } from '../../git/tree.ts';
import { currentTreeOf, whileSteady } from '../../git/work-tree.ts';
import { copiesIn } from '../../knowledge/upstreams/copies.ts';
import type { Standing } from '../../knowledge/upstreams/standing.ts';
import { standingWith } from '../../knowledge/upstreams/standing.ts';
import { ReconError } from '../../platform/errors.ts';
import { upstreamOfRef } from '../../records/upstream-paths.ts';
import { compare } from '../../review/compare.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { judgeTree } from '../../review/judge.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { argument, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { planCopy } from './plan-copy.ts';
import { withCopy } from './take.ts';

/** One clone, as it stands today and as it would with this repository's records as they are now. */
export interface Surveyed {
  path: string;
  /** Why it could not be read. */
  error?: string;
  /** What it calls this repository. Null if it does not take it yet. */
  name: string | null;
  ref: string | null;
  commit: string | null;
  commits_behind: number | null;
  today: Standing | null;
  /** What would fail, or be unchecked, that does not today. */
  would_break: Finding[];
}

const NEW_NAME = 'upstream';

/** The clone's facts go to this repository's cache. */
async function surveyed(workspace: Workspace, own: Tree, path: string): Promise<Surveyed> {
  const { repository } = workspace;
  const clone = findRepository(resolve(repository.cwd, path), {
    ...repository.env,
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
  });
  const home = homeOfAddress(tryGit(repository, ['config', '--get', 'remote.origin.url']) ?? '');
  const facts = await workspace.facts(clone);
  return whileSteady(async () => {
    const tree = await currentTreeOf(clone);
    const before = await judgeTree(facts, tree);
    const copies = await copiesIn(before.view);
    const copy = copies.find(
      ({ source }) =>
        source &&
        (resolveCommit(repository, source.commit) || (home && homeOfAddress(source.url) === home)),
    );
    const { name = NEW_NAME, source } = copy ?? {};
    const next = await planCopy(await workspace.facts(), own, {
      url: source?.url ?? repository.top,
      commit: own.head ?? '0'.repeat(40),
      only: source?.only ?? [],
    });
    const { findings } = await compare(facts, [tree], withCopy(tree, name, next));
    const behind =
      source && tryGit(repository, ['rev-list', '--count', `${source.commit}..HEAD`, '--']);
    return {
      path,
      name: copy?.name ?? null,
      ref: source?.ref ?? null,
      commit: source?.commit ?? null,
      commits_behind: behind ? Number(behind) : null,
      today: copy ? standingWith(before, name) : null,
      would_break: findings.filter(
        ({ code, record }) =>
          code.endsWith('_evidence') && upstreamOfRef(record?.ref ?? '') === name,
      ),
    };
  });
}

export const surveyClones = operation({
  summary: 'In an upstream: see what its rules would break in other repositories',
  about:
    "It tries this work tree's records on each local clone, and gives the clone's version, failures, debt and waivers. Nothing is written to the clones.",
  inputs: {
    clones: argument(texts('folder', 'Local clones, whether or not they take this repository yet')),
  },
  examples: ['recon upstream survey ../shop ../billing ../search'],
  async run(workspace, { clones: paths }) {
    const own = await workspace.currentTree();
    const clones: Surveyed[] = [];
    for (const path of paths) {
      try {
        clones.push(await surveyed(workspace, own, path));
      } catch (error) {
        // One clone that cannot be read is a row of the table, and fails the command.
        if (
          !(error instanceof ReconError) ||
          !/^(not_found|not_a_repository|newer_format|git_failed)$/.test(error.code)
        )
          throw error;
        clones.push({
          path,
          error: error.message,
          name: null,
          ref: null,
          commit: null,
          commits_behind: null,
          today: null,
          would_break: [],
        });
      }
    }
    return { clones };
  },
  fails: ({ clones }) => clones.some(({ error }) => error !== undefined),
});
