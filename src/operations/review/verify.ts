import { fetching, type Repository } from '../../git/repository.ts';
import {
  mergeHeads,
  requireCommit,
  requireMergeBase,
  shallowWarnings,
  startOfBranch,
} from '../../git/revisions.ts';
import { tryGit } from '../../git/run.ts';
import { stampShallow } from '../../git/status.ts';
import { resolveCommit } from '../../git/tree.ts';
import { whileSteady } from '../../git/work-tree.ts';
import { heldBy } from '../../knowledge/read.ts';
import { concerns, type Knowledge } from '../../knowledge/records/knowledge.ts';
import { unique } from '../../platform/collections.ts';
import { canonical } from '../../records/fields.ts';
import type { Stale } from '../../review/drift.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { judgeTree } from '../../review/judge.ts';
import type { Waiver } from '../../review/weakened.ts';
import { findCheckType } from '../../rules/check-types.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { choice, flag, orElse, PATH_FILTER, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { currentSide, pathIn, revisionTree, targetNamed } from './sides.ts';

interface VerifyInput {
  staged?: boolean;
  strict?: boolean;
  /** Only what is new since this revision counts. */
  since?: string;
  path?: string;
}

export interface Verdict {
  ok: boolean;
  records: number;
  refs: number;
  checks: number;
  errors: Finding[];
  warnings: Finding[];
  /** The waivers that the change adds, and the places that it allows. */
  waivers: Waiver[];
  /** Refs whose targets Recon could not look for. */
  unchecked: { ref: string; note: string }[];
}

/** Debts that the other branch has paid since are still old ones here, so the merge base counts. */
function mergeBaseWith(repository: Repository, since: string): string {
  const base =
    since.startsWith('-') || since.includes('\0')
      ? undefined
      : tryGit(repository, ['merge-base', since, 'HEAD']);
  if (base) return base;
  const commit = requireCommit(repository, since);
  // In a shallow clone, the common commit may only have been cut off.
  return stampShallow(repository) ? requireMergeBase(repository, commit, 'HEAD') : commit;
}

function verdictOf(workspace: Workspace, input: VerifyInput): Promise<Verdict> {
  const repository = fetching(workspace.repository);
  const { since } = input;
  return verifyAgainst(workspace, repository, input, () =>
    since === undefined || (since === 'HEAD' && !resolveCommit(repository, since))
      ? []
      : [mergeBaseWith(repository, since)],
  );
}

/**
 * What the gate asks: whether the staged files have an error that none of the new commit's parents had.
 * One that the whole branch is free of does not count, as when it edits a migration that it added itself.
 */
export async function verifyCommit(workspace: Workspace): Promise<Verdict> {
  const { repository } = workspace;
  const against = (commits: string[]) =>
    verifyAgainst(workspace, repository, { staged: true }, () => commits);
  const parents = [resolveCommit(repository, 'HEAD') ?? [], mergeHeads(repository)].flat();
  const verdict = await against(parents);
  const start = verdict.ok || parents.length !== 1 ? undefined : startOfBranch(repository);
  if (!start || start === parents[0]) return verdict;
  const ofBranch = new Set(
    (await against([start])).errors.map(({ record, subject }) => `${record?.ref} ${subject}`),
  );
  const errors = verdict.errors.filter(
    ({ code, check_type, record, subject }) =>
      (code !== 'weakened_rule' && !findCheckType(check_type)?.judge) ||
      ofBranch.has(`${record?.ref} ${subject}`),
  );
  return { ...verdict, errors, ok: errors.length === 0 };
}

function verifyAgainst(
  workspace: Workspace,
  repository: Repository,
  input: VerifyInput,
  commits: () => string[],
): Promise<Verdict> {
  return whileSteady(async () => {
    // Git looks at the work tree while the bases are listed.
    const looking = currentSide(workspace, repository, input.staged);
    looking.catch(() => {});
    const [base, ...others] = commits().map((commit) => revisionTree(repository, commit));
    const facts = await workspace.facts(repository);
    const { tree } = await looking;
    const path = input.path === undefined ? '.' : pathIn(workspace, input.path, [tree]);
    const target = input.since === undefined ? undefined : targetNamed(repository, input.since);
    const compared =
      base &&
      (await (
        await import('../../review/compare.ts')
      ).compare(facts, [base, ...others], tree, { path, target }));
    const state = compared?.after ?? (await judgeTree(facts, tree, { path }));
    const { findings } = compared ?? state;
    const errors = findings.filter(({ severity }) => severity === 'error');
    const warnings = findings.filter(({ severity }) => severity === 'warning');
    const records = [...state.records.values()];
    return {
      ok: errors.length === 0 && !(input.strict && warnings.length > 0),
      records: records.length,
      refs: heldBy(records).length,
      checks: unique(state.rulings.map(({ check }) => canonical(check))).length,
      errors,
      warnings,
      waivers: compared?.waivers ?? [],
      unchecked: heldBy(records.filter((record) => concerns(record, path))).flatMap((ref) => {
        const { state: standing, note = '' } = state.refs.get(ref) ?? {};
        return standing === 'unchecked' ? [{ ref, note }] : [];
      }),
    };
  });
}

const RANKED = 10;

/** The governing records whose linked files and symbols have changed most since anyone looked at them. */
export async function staleRecords(
  workspace: Workspace,
  state: Knowledge,
  typedPath?: string,
): Promise<Stale[]> {
  const path = typedPath === undefined ? '.' : pathIn(workspace, typedPath, [state.view.tree]);
  const wanted = [...state.records.values()].filter(
    (record) => (record.governs || record.kind.reviewed) && concerns(record, path),
  );
  const refs = wanted.map(({ ref }) => ref);
  const { driftOf } = await import('../../review/drift.ts');
  return (await driftOf(state, refs)).slice(0, RANKED);
}

export const verify = operation({
  summary: 'Check that records load, refs resolve and rules hold',
  about: 'The gate for CI: it exits 2 on any error.',
  inputs: {
    strict: flag('Fail on warnings too'),
    since: text('rev', 'Fail only on what is new since this revision'),
    staged: flag('Check what would be committed'),
    path: PATH_FILTER,
    stale: flag('Rank the records whose code changed most since they were written or confirmed'),
    format: orElse(
      choice('format', 'What to print', ['text', 'json', 'github', 'sarif', 'gitlab']),
      'text',
    ),
  },
  examples: ['recon verify', 'recon verify --since origin/main --format github'],
  async run(workspace, input): Promise<Verdict & { stale?: Stale[]; notes?: string[] }> {
    const verdict = await verdictOf(workspace, input);
    if (!input.stale) return verdict;
    const repository = fetching(workspace.repository);
    return {
      ...verdict,
      stale: await whileSteady(async () => {
        const tree = await workspace.currentTree(repository);
        const state = await judgeTree(await workspace.facts(repository), tree, {
          runsRules: false,
        });
        return staleRecords(workspace, state, input.path);
      }),
      notes: shallowWarnings(workspace.repository),
    };
  },
  fails: ({ ok }) => !ok,
});
