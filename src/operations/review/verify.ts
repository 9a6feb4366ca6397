import { waitForChecks } from '../../analysis/checks/check-time.ts';
import type { Stale } from '../../analysis/review/drift.ts';
import type { Finding } from '../../analysis/review/findings.ts';
import { findingsBetween } from '../../analysis/review/findings-between.ts';
import { findingsOfDocuments } from '../../analysis/review/findings-of-documents.ts';
import { findingsOfImports } from '../../analysis/review/findings-of-imports.ts';
import { findingsWithin } from '../../analysis/review/findings-within.ts';
import type { KnownRecord } from '../../analysis/review/knowledge.ts';
import {
  addCitations,
  concerns,
  type Knowledge,
  knowledgeOf,
} from '../../analysis/review/knowledge.ts';
import { worsenedChecks } from '../../analysis/review/new-hits.ts';
import type { Outline } from '../../code/model/outline.ts';
import type { Repository } from '../../git/repository.ts';
import { fetching } from '../../git/repository.ts';
import { mergeHeads, requireCommit, shallowWarnings } from '../../git/revisions.ts';
import { tryGit } from '../../git/run.ts';
import { readOne, resolveCommit } from '../../git/tree.ts';
import { compareText, remember, unique } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_RECORD_BYTES } from '../../platform/limits.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { choice, flag, orElse, PATH_FILTER, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { currentSide, pathIn, reviewed, revisionTree, steadily } from './sides.ts';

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
  /** Refs whose targets Recon could not look for. */
  unchecked: { ref: string; note: string }[];
}

/** Debts that the other branch has paid since are still old ones here, so the merge base counts. */
function baseOf(repository: Repository, since: string): string {
  const commit = requireCommit(repository, since);
  return tryGit(repository, ['merge-base', commit, 'HEAD']) ?? commit;
}

function allFindings(state: Knowledge): Finding[] {
  const files = new Map<string, string[]>();
  const linesOf = (path: string) => {
    const content = readOne(state.view.tree, path, MAX_RECORD_BYTES);
    return 'unread' in content ? [] : decode(content).split(/\r\n|\r|\n/);
  };
  const lineOf = (path: string, line: number) =>
    remember(files, path, () => linesOf(path))[line - 1]?.slice(0, 500) ?? '';
  return [
    ...findingsWithin(state, lineOf),
    ...findingsBetween(state.records),
    ...findingsOfImports(state),
    ...findingsOfDocuments(state),
  ];
}

function verdictOf(workspace: Workspace, input: VerifyInput): Promise<Verdict> {
  const repository = fetching(workspace.repository);
  const { since } = input;
  const isUnborn = since === 'HEAD' && !resolveCommit(repository, since);
  return verifyAgainst(
    workspace,
    repository,
    since === undefined || isUnborn ? [] : [baseOf(repository, since)],
    input,
  );
}

/** What the gate asks: whether the staged files have an error that none of the new commit's parents had. */
export function verifyCommit(workspace: Workspace): Promise<Verdict> {
  const { repository } = workspace;
  const parents = [resolveCommit(repository, 'HEAD') ?? [], mergeHeads(repository)].flat();
  return verifyAgainst(workspace, repository, parents, { staged: true });
}

function verifyAgainst(
  workspace: Workspace,
  repository: Repository,
  bases: string[],
  input: VerifyInput,
): Promise<Verdict> {
  return steadily(async () => {
    const facts = waitForChecks(await workspace.facts(repository));
    const outlines = new Map<string, Outline>();
    const { tree } = await currentSide(workspace, repository, input.staged);
    const state = await reviewed(facts, tree, outlines);
    const path = input.path === undefined ? undefined : pathIn(workspace, input.path, [tree]);
    const earlier: Knowledge[] = [];
    for (const base of bases)
      earlier.push(await reviewed(facts, revisionTree(repository, base), outlines));
    for (const side of [state, ...earlier])
      await addCitations(side, side.view.filesBelow('.'), [state, ...earlier]);
    const worsened = earlier.length > 0 ? await worsenedChecks(earlier, state) : new Set<string>();

    const isWanted = (record: KnownRecord | undefined) =>
      path === undefined || !record || concerns(record, path);
    const findings = allFindings(state)
      .filter(({ record }) => isWanted(state.records.get(record?.ref ?? '')))
      .sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
    const keyOf = ({ code, record, subject }: Finding) => `${code} ${record?.ref} ${subject}`;
    // What was not read may hide something new, however long it has been so.
    const known = new Set(
      earlier
        .flatMap(allFindings)
        .filter(({ code }) => !code.startsWith('unchecked'))
        .map(keyOf),
    );
    const isOld = (finding: Finding) => known.has(keyOf(finding)) && !worsened.has(finding.subject);
    const fresh = findings.filter((finding) => !isOld(finding));
    const errors = fresh.filter(({ severity }) => severity === 'error');
    const warnings = fresh.filter(({ severity }) => severity === 'warning');
    const held = [...state.records.values()]
      .filter((record) => record.live && isWanted(record))
      .flatMap(({ mentions }) => mentions);
    return {
      ok: errors.length === 0 && !(input.strict && warnings.length > 0),
      records: state.records.size,
      refs: state.refs.size,
      checks: state.checks.size,
      errors,
      warnings,
      existing: findings.filter(isOld),
      unchecked: unique(held.map(({ ref }) => ref)).flatMap((ref) => {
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
  typedPath: string | undefined,
): Promise<Stale[]> {
  const repository = fetching(workspace.repository);
  const state = await knowledgeOf(
    await workspace.facts(repository),
    await workspace.currentTree(repository),
  );
  await addCitations(state, state.view.filesBelow('.'));
  const path = typedPath === undefined ? '.' : pathIn(workspace, typedPath, [state.view.tree]);
  const wanted = [...state.records.values()].filter(
    (record) => (record.governs || record.kind.reviewed) && concerns(record, path),
  );
  const refs = wanted.map(({ ref }) => ref);
  const { driftOf } = await import('../../analysis/review/drift.ts');
  return (await driftOf(state, refs)).slice(0, RANKED);
}

export const verify = operation({
  summary: 'Check that records load, refs resolve and evidence holds',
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
    return {
      ...verdict,
      stale: await staleRecords(workspace, input.path),
      notes: shallowWarnings(workspace.repository),
    };
  },
  fails: ({ ok }) => !ok,
});
