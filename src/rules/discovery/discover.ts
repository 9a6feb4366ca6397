import { git } from '../../git/run.ts';
import { commitTree } from '../../git/tree.ts';
import { compareText, unique } from '../../platform/collections.ts';
import { rootOfGlob } from '../../platform/glob.ts';
import { isWithin } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
import { describeCheck } from '../../records/evidence.ts';
import { canonical } from '../../records/fields.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import { codeFromOutlines } from '../../snapshot/tree/code-source.ts';
import { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { CheckResult, Hit } from '../model/check-type.ts';
import { globsOfCheck } from '../model/spelling.ts';
import { runCheck, tryChecks } from '../run.ts';
import { rulesOfCompanions, rulesOfNames, rulesOfPackages } from './of-files.ts';
import { rulesOfFolders } from './of-folders.ts';
import type { Candidate } from './structure.ts';
import { structureOf } from './structure.ts';

export interface Proposal extends Omit<Candidate, 'support'> {
  number: number;
  rule: string;
  /** The oldest commit that was tried and had no more violations than today. Null if it is newer than all those. */
  held: { commits: number; since: string } | null;
  /** What breaks it today. These are stored as known. */
  exceptions: Hit[];
}

/** How many of each kind are worth a reader's time, the kinds that people mind most first. */
const PLACES: Record<Candidate['kind'], number> = {
  layers: 2,
  foundation: 3,
  package: 2,
  siblings: 2,
  cycles: 1,
  naming: 2,
  companion: 1,
  components: 1,
};

const MOST_EXCEPTIONS = 3;

/** How many commits back a rule is tried. */
const AGES = [30, 300];

const keyOf = (check: Check) =>
  canonical([
    check.type,
    check.scope ?? '',
    check.layers ?? Object.keys(check.components ?? {}),
    check.path ?? '',
  ]);

/** Rules that the code keeps, each tried as a real rule. Only a thorough search parses the code for names, and tries the past. */
export async function discoverRules(
  around: Surroundings,
  recorded: Check[],
  { most, isThorough }: { most: number; isThorough: boolean },
): Promise<Proposal[]> {
  const structure = await structureOf(around);
  const known = new Set(recorded.map(keyOf));
  const all = [
    ...rulesOfFolders(structure),
    ...rulesOfPackages(structure),
    ...(isThorough ? await rulesOfNames(structure) : []),
    ...rulesOfCompanions(structure),
  ].sort((a, b) => b.support - a.support || compareText(a.title, b.title));
  const fresh = all.filter((one) => !isCovered(one, all) && !known.has(keyOf(one.check)));
  const room = Math.max(1, most / 10);
  const kinds = Object.keys(PLACES) as Candidate['kind'][];
  const candidatesOf = (kind: Candidate['kind']) =>
    fresh.filter((one) => one.kind === kind).slice(0, Math.ceil(PLACES[kind] * room) + 2);
  const tried = async (candidates: Candidate[]) => {
    const checks = candidates.map(({ check }) => check);
    return (await tryChecks(around, checks)).flatMap(
      ({ hits, unread, cause }, at): Proposal | [] => {
        if (cause || unread.length > 0 || hits.length > MOST_EXCEPTIONS) return [];
        const { support: _, ...candidate } = candidates[at] as Candidate;
        return {
          number: 0,
          ...candidate,
          rule: describeCheck(candidate.check),
          held: null,
          exceptions: hits,
        };
      },
    );
  };
  // Without ages, the first rule of each kind that holds is its best.
  const firsts: Proposal[] = [];
  for (const candidate of isThorough ? [] : kinds.flatMap(candidatesOf))
    if (firsts.length < most && firsts.at(-1)?.kind !== candidate.kind)
      firsts.push(...(await tried([candidate])));
  const holding = firsts.length === most ? firsts : await tried(kinds.flatMap(candidatesOf));
  if (isThorough) await noteAges(around, holding);
  // Each kind has its turn before any has another, and an old rule goes before a young one.
  const ranked = kinds.flatMap((kind) =>
    holding
      .filter((one) => one.kind === kind)
      .map((proposal, at) => ({
        proposal,
        rank: at + (proposal.held?.commits === AGES.at(-1) ? 0 : 1.5),
      }))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, Math.ceil(PLACES[kind] * room))
      .map(({ proposal }, at) => ({ proposal, turn: at / PLACES[kind] })),
  );
  const chosen = new Set(ranked.toSorted((a, b) => a.turn - b.turn).slice(0, most));
  return ranked
    .filter((one) => chosen.has(one))
    .map(({ proposal }, at) => ({ ...proposal, number: at + 1 }));
}

/** A rule on names or companions that a stronger one says too, for a folder around it or in it. */
function isCovered(candidate: Candidate, all: Candidate[]): boolean {
  const { kind, check } = candidate;
  const rootOf = (one: Check) => rootOfGlob(globsOfCheck(one)[0]) ?? '.';
  const overlaps = (other: Check) =>
    isWithin(rootOf(check), rootOf(other)) || isWithin(rootOf(other), rootOf(check));
  return (
    /^(naming|companion)$/.test(kind) &&
    all
      .slice(0, all.indexOf(candidate))
      .some(
        (other) =>
          other.kind === kind && other.check.pattern === check.pattern && overlaps(other.check),
      )
  );
}

async function noteAges(around: Surroundings, proposals: Proposal[]): Promise<void> {
  const { facts, tree, config } = around.view;
  const log =
    tree.head &&
    git(facts.repository, [
      'log',
      '--first-parent',
      `-n${Math.max(...AGES) + 1}`,
      '--format=%H %cs',
      tree.head,
    ]);
  const commits = (log ?? '').trim().split('\n');
  let open = proposals;
  for (const age of unique(AGES.map((one) => Math.min(one, commits.length - 1))).filter(Boolean)) {
    const [commit, since = ''] = commits[age]?.split(' ') ?? [];
    const view = new TreeView(facts, commitTree(facts.repository, commit), config);
    const then = { ...around, view, code: codeFromOutlines(view) };
    // A folder that was not there yet makes its rule young, so history is not asked where it came from.
    const results: CheckResult[] = [];
    for (const { check } of open)
      results.push(await runCheck(then, check, (target) => ({ state: 'resolved', target })));
    open = open.filter(
      ({ exceptions }, at) =>
        !results[at]?.cause && (results[at]?.hits.length ?? 0) <= exceptions.length,
    );
    for (const proposal of open) proposal.held = { commits: age, since };
  }
}
