import { unique } from '../../platform/collections.ts';
import { ruleOf } from '../../records/evidence.ts';
import { findCheckType } from '../checks/check-types.ts';
import type { CheckResult, Hit, Ruling } from '../checks/model/check-type.ts';
import { type Finding, keyOf } from '../findings/finding.ts';
import { unmatched } from '../findings/new-hits.ts';
import { aboutHits } from '../findings/of-rules.ts';
import { successorOfCheck } from '../records/knowledge.ts';
import { readTexts } from '../tree/texts.ts';
import type { Base, Judged } from './between-trees.ts';

export interface Compared {
  fresh: Finding[];
  /** What a base had already. */
  existing: Finding[];
}

/** Each ruling of a base, under the record and the rule that it is in the later tree. */
function successorsOf(base: Base, after: Judged): Map<string, Ruling> {
  return new Map(
    base.rulings.flatMap((ruling) => {
      const record = after.records.get(base.renamed.get(ruling.owner) ?? ruling.owner);
      const kept = record && successorOfCheck(after, ruling.check, record);
      return kept ? [[`${record.ref} ${ruleOf(kept.check)}`, ruling] as const] : [];
    }),
  );
}

/** The key that a base's finding would have in the later tree. */
export function keyAfter({ renamed }: Base, { code, record, subject }: Finding): string {
  return keyOf(code, renamed.get(record?.ref ?? '') ?? record?.ref, subject);
}

/** The violations of a rule that it did not have before. Where known ones lie among them, only the added lines. */
export async function addedHits(
  base: Base,
  old: CheckResult | undefined,
  { hits, check }: Pick<Ruling, 'hits' | 'check'>,
): Promise<Hit[]> {
  const worse = await unmatched(hits, old?.hits ?? [], check.type, base.follow);
  if (worse.length === 0 || !old?.tolerated) return worse;
  const added = await unmatched(hits, [...old.hits, ...old.tolerated], check.type, base.follow);
  return added.length > 0 ? added : worse;
}

/** Those on a line that the base lacks come first. */
function byNovelty({ view }: Base, hits: Hit[], type: string): Hit[] {
  const paths = unique(hits.map(({ path }) => path)).filter((path) => view.tree.files.has(path));
  const texts = new Map(readTexts(view, paths, []));
  const added = new Set(hits.filter(({ path, excerpt }) => !texts.get(path)?.includes(excerpt)));
  return added.size > 0 && findCheckType(type)?.spreads ? [...added] : unique([...added, ...hits]);
}

/** Tells a tree's new findings from those that any of its bases had. What was not checked is never from before. */
export async function compareFindings(after: Judged, bases: Base[]): Promise<Compared> {
  const compared: Compared = { fresh: [], existing: [] };
  const rulings = new Map(
    after.rulings.map((ruling) => [`${ruling.owner} ${ruleOf(ruling.check)}`, ruling]),
  );
  const earlier = bases.map((base) => ({ base, rulings: successorsOf(base, after) }));
  const known = new Set(
    bases.flatMap((base) => base.findings.map((finding) => keyAfter(base, finding))),
  );
  for (const finding of after.findings) {
    const rule = `${finding.record?.ref} ${finding.subject}`;
    const ruling = finding.code === 'failing_evidence' ? rulings.get(rule) : undefined;
    if (!ruling?.hits.length || bases.length === 0) {
      const isOld = ruling
        ? ruling.cause !== 'out_of_time' &&
          earlier.some(
            ({ rulings: olds }) =>
              olds.get(rule)?.state === 'failed' && olds.get(rule)?.message === ruling.message,
          )
        : known.has(finding.key) && !UNCHECKED.includes(finding.code);
      compared[isOld ? 'existing' : 'fresh'].push(finding);
      continue;
    }
    // After a merge, each violation may come from either parent.
    let added = ruling.hits;
    for (const { base, rulings: olds } of earlier) {
      const own = new Set(await addedHits(base, olds.get(rule), ruling));
      added = byNovelty(
        base,
        added.filter((hit) => own.has(hit)),
        ruling.check.type,
      );
    }
    if (added.length > 0) compared.fresh.push({ ...finding, ...aboutHits(ruling.check, added) });
    else compared.existing.push(finding);
  }
  return compared;
}

const UNCHECKED = ['unchecked_evidence', 'unchecked_ref'];
