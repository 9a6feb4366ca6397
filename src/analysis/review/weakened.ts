import { describeCheck, ruleOf } from '../../records/evidence.ts';
import { canonical, listAt, textAt } from '../../records/fields.ts';
import { type RecordName, recordNamed } from '../../records/record.ts';
import type { CheckResult, Hit } from '../checks/model/check-type.ts';
import { describeResult } from '../checks/model/results.ts';
import { tryChecks } from '../checks/run.ts';
import { about, type Finding, waiving } from '../findings/finding.ts';
import { aboutHits, reasonForRule } from '../findings/of-rules.ts';
import { type KnownRecord, successorOfCheck } from '../records/knowledge.ts';
import { codeFromOutlines } from '../tree/code-source.ts';
import { TreeView } from '../tree/tree-view.ts';
import type { Base, Judged } from './between-trees.ts';
import { brokenByChange } from './change-rules.ts';
import { addedHits } from './compare-findings.ts';
import { loosenedConfig, looseningOf } from './loosened.ts';

/** A waiver that a change adds. */
export interface Waiver {
  record: RecordName;
  date: string | null;
  reason: string;
  /** The findings that it settles. */
  settles: Finding[];
}

const withWaiver = ({ origin }: KnownRecord) =>
  origin ? 'add a waiver before the record goes' : 'keep the record as archived and add a waiver';

/** Judges a tree by the rules of its base that it no longer has as they were. */
async function weakenedAgainst(base: Base, after: Judged): Promise<Finding[]> {
  const suspects = base.rulings.flatMap((ruling) => {
    const loosening = looseningOf(base, after, ruling);
    return loosening ? { ruling, ...loosening } : [];
  });
  const findings = [
    ...suspects.flatMap(({ note }) => note ?? []),
    ...(base.rulings.length > 0 ? loosenedConfig(base.view.config, after.view.config) : []),
  ];
  if (suspects.length === 0) return findings;
  const view = new TreeView(after.view.facts, after.view.tree, base.view.config);
  const results = await tryChecks(
    { ...after, view, code: codeFromOutlines(view) },
    suspects.map(({ ruling }) => ruling.check),
  );
  const placeOfHit = ({ path, line, what }: Hit) => `${path}:${line} ${what}`;
  // A violation that a rule of the change itself fails on is reported as that.
  const caught = new Set(after.rulings.flatMap(({ hits }) => hits.map(placeOfHit)));
  for (const [at, { ruling: old, how }] of suspects.entries()) {
    const { owner, check } = old;
    const now = results[at] as CheckResult;
    const hits = (await addedHits(base, old, { check, hits: now.hits })).filter(
      (hit) => !caught.has(placeOfHit(hit)),
    );
    const [original, kept] = [
      base.records.get(owner) as KnownRecord,
      after.records.get(base.renamed.get(owner) ?? owner),
    ];
    const isRepointed = kept?.live && successorOfCheck(after, check, kept);
    const isBroken =
      now.state === 'failed' &&
      now.hits.length === 0 &&
      !now.cause &&
      old.state !== 'failed' &&
      !isRepointed;
    const countOf = ({ unread }: CheckResult) => unread.reduce((sum, { count }) => sum + count, 0);
    const isHidden = now.cause === 'out_of_time' || countOf(now) > countOf(old);
    if (hits.length === 0 && !isBroken && !isHidden) continue;
    const found =
      hits.length > 0
        ? aboutHits(check, hits)
        : { message: describeResult(check, now.state, now.message) };
    findings.push(
      about(kept ?? original, {
        ...found,
        type: 'check',
        severity: hits.length > 0 || isBroken ? 'error' : 'warning',
        code: 'weakened_rule',
        line:
          kept?.checks.find((one) => ruleOf(one.check) === ruleOf(check))?.line ??
          (kept ? 1 : old.line),
        subject: ruleOf(check),
        check: describeCheck(check),
        message: `this change ${how}, and ${found.message}`,
        reason: reasonForRule(original, check),
        remedy: {
          edit: `This change ${how}. Undo that and mend the code or, if the team agrees, ${kept ? 'add a waiver' : withWaiver(original)}.`,
          command: waiving(kept ?? original),
        },
      }),
    );
  }
  return findings;
}

/** What only a comparison finds, against all of a change's bases: weakened rules, rules about changes, and new waivers. */
export async function weakenedRules(
  after: Judged,
  bases: Base[],
): Promise<{ findings: Finding[]; waivers: Waiver[] }> {
  const each: Finding[][] = [];
  for (const base of bases)
    each.push([...(await weakenedAgainst(base, after)), ...(await brokenByChange(base, after))]);
  const [first = [], ...others] = each;
  const all = first.filter(({ key }) =>
    others.every((other) => other.some((one) => one.key === key)),
  );
  const waiversOf = ({ data }: KnownRecord) => listAt(data, 'waivers');
  const old = new Set(
    bases.flatMap(({ records }) => [...records.values()].flatMap(waiversOf).map(canonical)),
  );
  const waivers = (bases.length > 0 ? [...after.records.values()] : []).flatMap((record) =>
    waiversOf(record)
      .filter((waiver) => !old.has(canonical(waiver)))
      .map((waiver) => ({
        record: recordNamed(record),
        date: textAt(waiver, 'date') ?? null,
        reason: textAt(waiver, 'reason') ?? '',
        // A local part outlives its upstream record under a ref of its own.
        settles: all.filter(
          (finding) =>
            finding.severity !== 'note' &&
            [record.ref, `${record.kind.name}:${record.data.upstream}`].includes(
              finding.record?.ref ?? '',
            ),
        ),
      })),
  );
  return {
    findings: all.filter((finding) => !waivers.some(({ settles }) => settles.includes(finding))),
    waivers,
  };
}
