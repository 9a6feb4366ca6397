/** All that is wrong in one tree, with no index. */
import type { Tree } from '../git/tree.ts';
import { addCitationsIn, addRefs, readRecords } from '../knowledge/read.ts';
import { concerns, type Knowledge, rulesOf } from '../knowledge/records/knowledge.ts';
import { requireFewRules } from '../platform/limits.ts';
import { isWithin } from '../platform/paths.ts';
import type { Rule, Ruling } from '../rules/model/check-type.ts';
import { verdict } from '../rules/model/results.ts';
import { runAll } from '../rules/run-all.ts';
import type { Facts } from '../snapshot/facts/facts.ts';
import { TreeView } from '../snapshot/tree/tree-view.ts';
import { findingsOf } from './findings/all.ts';
import type { Finding } from './findings/finding.ts';
import { hasSlack } from './findings/of-rules.ts';

/** A tree with what is wrong in it. */
export interface Judged extends Knowledge {
  findings: Finding[];
  /** Those of live records. */
  rulings: Ruling[];
}

export function rulesToRun(knowledge: Knowledge): Rule[] {
  const rules = rulesOf(knowledge);
  requireFewRules(rules.length);
  return rules;
}

/** Entry points come from a scan of the code, so they are looked for only if a record names one. */
export async function resolveAll(
  knowledge: Knowledge,
  isUntouched?: (ref: string) => boolean,
): Promise<void> {
  await addRefs(knowledge, isUntouched);
  const anchors = [...knowledge.records.values()].flatMap(({ path, live, mentions }) =>
    mentions.flatMap(({ ref }) => (live && ref.startsWith('entry:') ? { ref, path } : [])),
  );
  if (anchors.length === 0) return;
  const { view, refs } = knowledge;
  for (const [ref, state] of await view.facts.entryStatesIn(view.tree, anchors))
    refs.set(ref, state);
}

/** What is wrong with the records, their refs and their citations, and with these rules. */
export function findingsIn(
  knowledge: Knowledge,
  rules: Ruling[],
  ofHistory: Finding[] = [],
): Finding[] {
  const { view, broken, records, refs } = knowledge;
  const open = new Map([...refs].filter(([, { state }]) => state !== 'resolved'));
  const failing = rules.filter((ruling) => ruling.state !== 'passed' || hasSlack(ruling));
  return findingsOf(view, {
    broken,
    records,
    refs: open,
    rules: failing,
    whole: knowledge,
    cited: knowledge,
    ofHistory,
  });
}

export async function judgeTree(
  facts: Facts,
  tree: Tree,
  { path = '.', runsRules = true } = {},
): Promise<Judged> {
  const knowledge = await readRecords(await TreeView.of(facts, tree));
  const rules = runsRules ? rulesToRun(knowledge) : [];
  await resolveAll(knowledge);
  const checks = rules.map(({ check }) => check);
  const results = await runAll(knowledge, checks, (ref) => knowledge.refs.get(ref));
  const rulings = results.map((found, at) => ({ ...(rules[at] as Rule), ...found }));
  await addCitationsIn(knowledge);
  const ofHistory = [...knowledge.records.values()].some(({ document }) => document)
    ? await (await import('./findings/of-history.ts')).findingsOfHistory(knowledge)
    : [];
  const findings = findingsIn(
    knowledge,
    rulings.map((ruling) => atPath(knowledge, ruling, path)),
    ofHistory,
  );
  return { ...knowledge, rulings, findings: aboutPath(findings, path, [knowledge]) };
}

/** For `--path`: a rule with the hits that lie there. Its own record's path stands for all of them. */
export function atPath({ records }: Knowledge, ruling: Ruling, path: string): Ruling {
  const record = records.get(ruling.owner);
  const isOwn = [record?.path, record?.document?.path].some((file) => file && isWithin(file, path));
  const hits = ruling.hits.filter((hit) => isWithin(hit.path, path));
  return isOwn || hits.length === ruling.hits.length ? ruling : { ...ruling, ...verdict(hits, []) };
}

/** For `--path`: the findings with a hit or a line there, and the others of the records that are about it. */
export function aboutPath(findings: Finding[], path: string, sides: Knowledge[]): Finding[] {
  const isAbout = (ref: string) =>
    sides.some(({ records }) =>
      [records.get(ref) ?? []].flat().some((record) => concerns(record, path)),
    );
  return findings.filter(
    ({ record, hits, path: file }) =>
      !record ||
      isWithin(file, path) ||
      hits?.some((hit) => isWithin(hit.path, path)) ||
      (!hits?.length && isAbout(record.ref)),
  );
}
