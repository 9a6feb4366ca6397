import { waitForChecks } from '../../analysis/checks/check-time.ts';
import type { Finding } from '../../analysis/review/findings.ts';
import { findingsBetween } from '../../analysis/review/findings-between.ts';
import { findingsOfImports } from '../../analysis/review/findings-of-imports.ts';
import { findingsWithin } from '../../analysis/review/findings-within.ts';
import type { StateRecord } from '../../analysis/review/knowledge.ts';
import { concerns, type State, stateOf } from '../../analysis/review/knowledge.ts';
import { worsenedChecks } from '../../analysis/review/new-hits.ts';
import type { Outline } from '../../code/model/outline.ts';
import type { Repository } from '../../git/repository.ts';
import { fetching } from '../../git/repository.ts';
import { mergeHeads, requireCommit } from '../../git/revisions.ts';
import { tryGit } from '../../git/run.ts';
import { readOne, resolveCommit } from '../../git/tree.ts';
import { compareText, remember, unique } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_RECORD_BYTES } from '../../platform/limits.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { currentSide, pathIn, revisionTree, steadily } from './sides.ts';

export interface VerifyInput {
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

function allFindings(state: State): Finding[] {
  const files = new Map<string, string[]>();
  const linesOf = (path: string) => {
    const content = readOne(state.view.tree, path, MAX_RECORD_BYTES);
    return 'unread' in content ? [] : decode(content).text.split(/\r\n|\r|\n/);
  };
  const lineOf = (path: string, line: number) =>
    remember(files, path, () => linesOf(path))[line - 1]?.slice(0, 500) ?? '';
  return [
    ...findingsWithin(state, lineOf),
    ...findingsBetween(state.records),
    ...findingsOfImports(state),
  ];
}

export function verify(workspace: Workspace, input: VerifyInput): Promise<Verdict> {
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
    const state = await stateOf(facts, tree, outlines);
    const path = input.path === undefined ? undefined : pathIn(workspace, input.path, [tree]);
    const earlier: State[] = [];
    for (const base of bases)
      earlier.push(await stateOf(facts, revisionTree(repository, base), outlines));
    const worsened = earlier.length > 0 ? await worsenedChecks(earlier, state) : new Set<string>();

    const isWanted = (record: StateRecord | undefined) =>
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
