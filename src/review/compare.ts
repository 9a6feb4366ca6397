/**
 * What a change does, as the difference between two trees. It reads only what can differ, and gives
 * what two whole runs would.
 */
import { placeOfFile } from '../code/languages.ts';
import { contentChanges, type FileChange, type Tree } from '../git/tree.ts';
import { addCitationsIn, heldBy, readRecords } from '../knowledge/read.ts';
import {
  type Knowledge,
  type KnownRecord,
  rulesOf,
  successorOfCheck,
} from '../knowledge/records/knowledge.ts';
import { unique } from '../platform/collections.ts';
import type { Check } from '../records/evidence.ts';
import { sameValue } from '../records/fields.ts';
import { isReconPath } from '../records/record-paths.ts';
import { placeOf, splitRef } from '../records/refs.ts';
import { refsOfCheck } from '../rules/held-refs.ts';
import type { Hit, Rule, Ruling } from '../rules/model/check-type.ts';
import { allHitsOf, verdict } from '../rules/model/results.ts';
import { runCheck, runWithinReach, statesOfRule } from '../rules/run.ts';
import type { Facts } from '../snapshot/facts/facts.ts';
import { sightOf, TreeView } from '../snapshot/tree/tree-view.ts';
import { addedHits } from './added-hits.ts';
import { type Base, baseOf, type Earlier } from './between-trees.ts';
import { type Finding, inOrder, keyOf } from './findings/finding.ts';
import { takenNumbers } from './findings/of-documents.ts';
import { findingsOfRule } from './findings/of-rules.ts';
import { aboutPath, atPath, findingsIn, type Judged, resolveAll, rulesToRun } from './judge.ts';
import { allowances, type Waiver, weakenedRules } from './weakened.ts';

export interface Comparison {
  bases: Earlier[];
  /** Its rulings have only the hits that the change can reach. */
  after: Judged;
  /** What is wrong now, and was not in any base. */
  findings: Finding[];
  waivers: Waiver[];
}

export interface Options {
  path?: string;
  /** The branch that the change is for. */
  target?: { name: string; tree(): Tree };
}

/** A merge has several bases, and then only what is new to all of them counts. */
export async function compare(
  facts: Facts,
  trees: [Tree, ...Tree[]],
  head: Tree,
  { path = '.', target }: Options = {},
): Promise<Comparison> {
  const later = await readRecords(await TreeView.of(facts, head));
  const rules = rulesToRun(later);
  const sides = [];
  for (const tree of trees)
    sides.push({
      before: await readRecords(await TreeView.of(facts, tree)),
      changes: contentChanges(tree, head),
    });
  await resolveSides(later, sides);
  const bases: Earlier[] = [];
  for (const { before, changes } of sides)
    bases.push(earlierOf(await baseOf(before, later, changes), later));
  const [first] = bases as [Earlier];

  const rulings: Ruling[] = [];
  const code = first.changes.filter((change) => !isReconPath(change.path));
  for (const rule of rules)
    rulings.push({ ...rule, ...(await runOnChange(first, later, rule.check, code)) });
  const after = { ...later, rulings, findings: findingsIn(later, []) };
  const old = new Set(
    bases.flatMap((base) => base.findings.map((finding) => keyAfter(base, finding))),
  );
  const findings = after.findings.filter(({ key }) => !old.has(key));
  for (const ruling of rulings) {
    const news = atPath(after, await newsOf(bases, after, ruling), path);
    if (news.state !== 'passed')
      findings.push(...findingsOfRule(after.records.get(ruling.owner) as KnownRecord, news));
  }
  const weakened = await weakenedRules(after, bases);
  findings.push(...weakened.findings);
  if (bases.length === 1 && [...after.records.values()].some(({ document }) => document)) {
    findings.push(...(await (await import('./broken-mentions.ts')).mentionsBrokenBy(first, after)));
    if (target) findings.push(...takenNumbers(first, after, target));
  }
  return {
    bases,
    after,
    findings: aboutPath(inOrder(findings), path, [after, ...bases]),
    waivers: [...allowances(first, after), ...weakened.waivers],
  };
}

/** Gives both sides their refs and citations, as far as the change bears on them. */
async function resolveSides(
  after: Knowledge,
  sides: { before: Knowledge; changes: FileChange[] }[],
): Promise<void> {
  const changed = unique(sides.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const all = [after, ...sides.map(({ before }) => before)];
  const places = new Set([...changed, ...changed.map(placeOfFile)]);
  const held = all.map(({ records }) => new Set(heldBy(records.values())));
  const subjects = new Set(
    rulesOf(after).flatMap(({ check }) =>
      refsOfCheck(check).flatMap(({ ref, at }) => (at[0] === 'known' ? [] : ref)),
    ),
  );
  const isAlike = all.every(({ view }) => sightOf(view.config) === sightOf(after.view.config));
  const isUntouched = (ref: string) => {
    const place = placeOf(splitRef(ref));
    return (
      isAlike &&
      place !== undefined &&
      !places.has(place) &&
      !subjects.has(ref) &&
      held.every((refs) => refs.has(ref))
    );
  };
  // A record that stops governing may be cited anywhere.
  const isStill = all.every(({ records }) =>
    [...records.values()].every(({ ref, governs }) => !governs || after.records.get(ref)?.governs),
  );
  for (const side of all) {
    await resolveAll(side, isUntouched);
    await addCitationsIn(side, isStill ? changed : undefined);
  }
}

function earlierOf(base: Base, after: Knowledge): Earlier {
  const formers = new Map<Check, Rule>();
  for (const rule of rulesOf(base)) {
    const record = after.records.get(base.renamed.get(rule.owner) ?? rule.owner);
    const kept = record && successorOfCheck(after, rule.check, record)?.check;
    if (kept && (!formers.has(kept) || sameValue(kept, rule.check))) formers.set(kept, rule);
  }
  return { ...base, findings: findingsIn(base, []), formerOf: (check) => formers.get(check) };
}

/** The key that a base's finding would have in the later tree. */
function keyAfter({ renamed }: Base, { code, record, subject }: Finding): string {
  return keyOf(code, renamed.get(record?.ref ?? '') ?? record?.ref, subject);
}

/** A rule that means what it did is run as far as the change reaches. Any other is run on all its scope. */
async function runOnChange(base: Earlier, after: Knowledge, check: Check, changes: FileChange[]) {
  const stateOf = (ref: string) => after.refs.get(ref);
  const former = base.formerOf(check)?.check;
  const isSame =
    former &&
    sameValue(former, check) &&
    statesOfRule(former, (ref) => base.refs.get(ref)) === statesOfRule(check, stateOf) &&
    sightOf(base.view.config) === sightOf(after.view.config);
  if (!isSame) return runCheck(after, check, stateOf);
  return runWithinReach(after, check, stateOf, changes, { before: base.view });
}

/** A ruling with only what none of the bases had. A rule that this Recon cannot run is always news. */
async function newsOf(bases: Earlier[], after: Knowledge, ruling: Ruling): Promise<Ruling> {
  const all = allHitsOf(ruling);
  if ((ruling.state === 'passed' && all.length === 0) || ruling.cause === 'unknown_type')
    return ruling;
  let hits: Hit[] | undefined;
  let faults = ruling.unread.filter(({ files }) => files.length === 0);
  let isOld = false;
  for (const base of bases) {
    const check = base.formerOf(ruling.check)?.check;
    const isWhole = ruling.cause !== undefined || faults.length > 0 || all.length === 0;
    const old = check && { ...(await base.resultOf(check, isWhole ? undefined : all)), check };
    const own = await addedHits(base, after, old, ruling);
    hits = hits?.filter((hit) => own.includes(hit)) ?? own;
    faults = faults.filter(({ message }) => !old?.unread.some((one) => one.message === message));
    isOld ||= old?.state === ruling.state && old.message === ruling.message;
  }
  const isOfWholeRule =
    ruling.state !== 'passed' && ruling.hits.length + ruling.unread.length === 0;
  if (isOfWholeRule && !isOld) return ruling;
  const news = verdict(
    hits ?? [],
    faults.map(({ message }) => ({ path: '', fault: message })),
  );
  return { ...ruling, ...news, cause: undefined };
}
