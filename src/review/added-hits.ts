/** What a rule has that its base did not really have. A `known` list is no proof of that. */

import type { Knowledge } from '../knowledge/records/knowledge.ts';
import { groupBy, unique } from '../platform/collections.ts';
import { type Check, isReasoned, type Known, knownIdentity } from '../records/evidence.ts';
import { findCheckType } from '../rules/check-types.ts';
import { followed } from '../rules/held-refs.ts';
import type { CheckResult, Hit } from '../rules/model/check-type.ts';
import { allHitsOf } from '../rules/model/results.ts';
import { readTexts } from '../snapshot/tree/texts.ts';
import type { Base } from './between-trees.ts';
import { unmatched } from './findings/new-hits.ts';

type Outcome = CheckResult & { check: Check };

/** For each entry of a rule's `known`: how many more hits it lets pass than the earlier rule's did. A new reason is worth one. */
export function gainsOf({ refs }: Knowledge, earlier: Check, check: Check): number[] {
  const [was = [], is = []] = [earlier, check].map(
    (one) => followed(one, (ref) => refs.get(ref)).known ?? [],
  );
  const [had, has] = [groupBy(was, knownIdentity), groupBy(is, knownIdentity)];
  const total = (same: Known[] = []) => same.reduce((sum, { count = 1 }) => sum + count, 0);
  return is.map((entry) => {
    const old = had.get(knownIdentity(entry));
    const hasNewReason = isReasoned(entry) && !old?.some(({ reason }) => reason === entry.reason);
    return Math.max(total(has.get(knownIdentity(entry))) - total(old), Number(hasNewReason));
  });
}

/** The hits of a rule that its earlier form did not have, and that the change did not add to `known`. */
export async function addedHits(
  base: Base,
  after: Knowledge,
  old: Outcome | undefined,
  now: Outcome,
): Promise<Hit[]> {
  if (!old) return now.hits;
  const { type } = now.check;
  const added = new Set(await unmatched(allHitsOf(now), allHitsOf(old), type, base.follow));
  const gains = gainsOf(after, old.check, now.check);
  const covered = groupBy(
    (now.tolerated ?? []).filter((hit) => added.has(hit)),
    ({ known_by }) => known_by ?? -1,
  );
  const returned = [...covered].flatMap(([entry, hits]) => hits.slice(gains[entry] ?? 0));
  const failing = now.hits.filter((hit) => added.has(hit));
  // Without a new one, old hits fail where the change took them out of `known`.
  const exposed =
    failing.length === 0 && old.tolerated
      ? await unmatched(now.hits, old.hits, type, base.follow)
      : [];
  return byNovelty(base, [...failing, ...exposed, ...returned], type);
}

/** Those on a line that the base lacks come first. */
function byNovelty({ view }: Base, hits: Hit[], type: string): Hit[] {
  const paths = unique(hits.map(({ path }) => path)).filter((path) => view.tree.files.has(path));
  const texts = new Map(readTexts(view, hits.length > 1 ? paths : [], []));
  const added = new Set(hits.filter(({ path, excerpt }) => !texts.get(path)?.includes(excerpt)));
  return added.size > 0 && findCheckType(type)?.spreads ? [...added] : unique([...added, ...hits]);
}
