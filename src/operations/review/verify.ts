import { type Finding, inOrder } from '../../analysis/findings/finding.ts';
import { takenNumbers } from '../../analysis/findings/of-documents.ts';
import { concerns, type KnownRecord } from '../../analysis/records/knowledge.ts';
import { type Base, baseOf } from '../../analysis/review/between-trees.ts';
import { mentionsBrokenBy } from '../../analysis/review/broken-mentions.ts';
import { compareFindings } from '../../analysis/review/compare-findings.ts';
import type { Stale } from '../../analysis/review/drift.ts';
import { type Waiver, weakenedRules } from '../../analysis/review/weakened.ts';
import { fetching, type Repository } from '../../git/repository.ts';
import {
  mergeHeads,
  requireCommit,
  requireMergeBase,
  shallowWarnings,
} from '../../git/revisions.ts';
import { tryGit } from '../../git/run.ts';
import { stampShallow } from '../../git/status.ts';
import { resolveCommit } from '../../git/tree.ts';
import { unique } from '../../platform/collections.ts';
import { canonical } from '../../records/fields.ts';
import { COMPARED } from '../../workspace/snapshot/findings.ts';
import { withSnapshots } from '../../workspace/snapshot/of-tree.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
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
  /** Findings that were there at `since` already. */
  existing: Finding[];
  /** The waivers that were added since then. */
  waivers: Waiver[];
  /** Refs whose targets Recon could not look for. */
  unchecked: { ref: string; note: string }[];
}

/** Debts that the other branch has paid since are still old ones here, so the merge base counts. */
function mergeBaseWith(repository: Repository, since: string): string {
  const commit = requireCommit(repository, since);
  // In a shallow clone, the common commit may only have been cut off.
  if (stampShallow(repository)) return requireMergeBase(repository, commit, 'HEAD');
  return tryGit(repository, ['merge-base', commit, 'HEAD']) ?? commit;
}

function verdictOf(workspace: Workspace, input: VerifyInput): Promise<Verdict> {
  const repository = fetching(workspace.repository);
  const { since } = input;
  const isUnborn = since === 'HEAD' && !resolveCommit(repository, since);
  return verifyAgainst(
    workspace,
    repository,
    since === undefined || isUnborn ? [] : [mergeBaseWith(repository, since)],
    input,
  );
}

/** What the gate asks: whether the staged files have an error that none of the new commit's parents had. */
export function verifyCommit(workspace: Workspace): Promise<Verdict> {
  const { repository } = workspace;
  const parents = [resolveCommit(repository, 'HEAD') ?? [], mergeHeads(repository)].flat();
  return verifyAgainst(workspace, repository, parents, { staged: true });
}

async function verifyAgainst(
  workspace: Workspace,
  repository: Repository,
  commits: string[],
  input: VerifyInput,
): Promise<Verdict> {
  return withSnapshots(
    await workspace.facts(repository),
    async (snapshots) => {
      const { tree } = await currentSide(workspace, repository, input.staged);
      const state = await (await snapshots.of(tree)).judged(
        undefined,
        commits.length > 0 ? COMPARED : undefined,
      );
      const path = input.path === undefined ? undefined : pathIn(workspace, input.path, [tree]);
      const refs = state.refs.size;
      const bases: Base[] = [];
      for (const commit of commits)
        bases.push(
          await baseOf(
            await (await snapshots.of(revisionTree(repository, commit))).judged(
              undefined,
              COMPARED,
            ),
            state,
          ),
        );
      const isWanted = (record: KnownRecord | undefined) =>
        path === undefined || !record || concerns(record, path);
      const wanted = (findings: Finding[]) =>
        inOrder(findings).filter(({ record }) => isWanted(state.records.get(record?.ref ?? '')));
      const compared = await compareFindings(state, bases);
      const { findings: weakened, waivers } = await weakenedRules(state, bases);
      const [base] = bases;
      const target = input.since === undefined ? undefined : targetNamed(repository, input.since);
      const ofDocuments =
        base && target
          ? [...(await mentionsBrokenBy(base, state)), ...takenNumbers(base, state, target)]
          : [];
      const fresh = wanted([...compared.fresh, ...weakened, ...ofDocuments]);
      const errors = fresh.filter(({ severity }) => severity === 'error');
      const warnings = fresh.filter(({ severity }) => severity === 'warning');
      const held = [...state.records.values()]
        .filter((record) => record.live && isWanted(record))
        .flatMap(({ mentions }) => mentions);
      return {
        ok: errors.length === 0 && !(input.strict && warnings.length > 0),
        records: state.records.size,
        refs,
        checks: unique(state.rulings.map(({ check }) => canonical(check))).length,
        errors,
        warnings,
        existing: wanted(compared.existing),
        waivers,
        unchecked: unique(held.map(({ ref }) => ref)).flatMap((ref) => {
          const { state: standing, note = '' } = state.refs.get(ref) ?? {};
          return standing === 'unchecked' ? [{ ref, note }] : [];
        }),
      };
    },
    workspace.places,
  );
}

const RANKED = 10;

/** The governing records whose linked files and symbols have changed most since anyone looked at them. */
export async function staleRecords(
  workspace: Workspace,
  snapshot: Snapshot,
  typedPath?: string,
): Promise<Stale[]> {
  const state = await snapshot.knowledge();
  const path = typedPath === undefined ? '.' : pathIn(workspace, typedPath, [state.view.tree]);
  const wanted = [...state.records.values()].filter(
    (record) => (record.governs || record.kind.reviewed) && concerns(record, path),
  );
  const refs = wanted.map(({ ref }) => ref);
  const { driftOf } = await import('../../analysis/review/drift.ts');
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
      stale: await withSnapshots(await workspace.facts(repository), async (snapshots) =>
        staleRecords(
          workspace,
          await snapshots.of(await workspace.currentTree(repository)),
          input.path,
        ),
      ),
      notes: shallowWarnings(workspace.repository),
    };
  },
  fails: ({ ok }) => !ok,
});
