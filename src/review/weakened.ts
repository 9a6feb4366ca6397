import { type KnownRecord, rulesOf, successorOfCheck } from '../knowledge/records/knowledge.ts';
import { type Check, describeCheck, ruleOf } from '../records/evidence.ts';
import { canonical, listAt, textAt } from '../records/fields.ts';
import { type RecordName, recordNamed } from '../records/record.ts';
import type { CheckResult, Hit } from '../rules/model/check-type.ts';
import { allHitsOf, describeResult, verdict, violationsIn } from '../rules/model/results.ts';
import { tryChecks } from '../rules/run.ts';
import { codeFromOutlines } from '../snapshot/tree/code-source.ts';
import { sightOf, TreeView } from '../snapshot/tree/tree-view.ts';
import { addedHits, gainsOf } from './added-hits.ts';
import type { Base, Earlier } from './between-trees.ts';
import { brokenByChange } from './change-rules.ts';
import { about, type Finding, waiving } from './findings/finding.ts';
import { aboutHits, findingsOfRule, reasonForRule } from './findings/of-rules.ts';
import type { Judged } from './judge.ts';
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
  const rules = rulesOf(base);
  const suspects = rules.flatMap((rule) => {
    const loosening = looseningOf(base, after, rule);
    return loosening ? { ...rule, ...loosening } : [];
  });
  const findings = [
    ...suspects.flatMap(({ note }) => note ?? []),
    ...(rules.length > 0 ? loosenedConfig(base.view.config, after.view.config) : []),
  ];
  if (suspects.length === 0) return findings;
  const isAlike = sightOf(base.view.config) === sightOf(after.view.config);
  const view = isAlike
    ? after.view
    : new TreeView(after.view.facts, after.view.tree, base.view.config);
  const around = isAlike ? after : { ...after, view, code: codeFromOutlines(view) };
  const placeOfHit = ({ path, line, what }: Hit) => `${path}:${line} ${what}`;
  // A hit that a rule of the change itself fails on is reported as that.
  const caught = new Set(after.rulings.flatMap(({ hits }) => hits.map(placeOfHit)));
  for (const { owner, check, line, how, allowed = [], isIdled } of suspects) {
    // What follows moves and what was allowed with a reason count for the old rule too.
    const tried: Check = {
      ...check,
      upstream: undefined,
      known: [...(check.known ?? []), ...allowed],
    };
    if (tried.known?.length === 0) tried.known = undefined;
    const [now] = (await tryChecks(around, [tried])) as [CheckResult];
    if (now.state === 'passed' && !now.tolerated?.length && !isIdled) continue;
    const old = await base.resultOf(
      check,
      allHitsOf(now).length > 0 && !isIdled ? allHitsOf(now) : undefined,
    );
    const added = await addedHits(base, after, { ...old, check }, { ...now, check: tried });
    const unseen = added.filter((hit) => !caught.has(placeOfHit(hit)));
    const hits = violationsIn(unseen).length > 0 ? violationsIn(unseen) : unseen;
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
    const isLost = isIdled && old.cause === undefined;
    if (hits.length === 0 && !isBroken && !isLost) continue;
    const found =
      hits.length > 0
        ? aboutHits(check, hits)
        : {
            message: isBroken
              ? describeResult(check, now.state, now.message)
              : `rule ${describeCheck(check)} can no longer fail`,
          };
    findings.push(
      about(kept ?? original, {
        ...found,
        type: 'check',
        severity: 'error',
        code: 'weakened_rule',
        line:
          kept?.checks.find((one) => ruleOf(one.check) === ruleOf(check))?.line ??
          (kept ? 1 : line),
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
  const waivers = [...after.records.values()].flatMap((record) =>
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

/** The hits that a change allows, each with its reason. They need no waiver, and are shown as one. */
export function allowances(base: Earlier, after: Judged): Waiver[] {
  return after.rulings.flatMap((ruling) => {
    const { check, owner, tolerated = [] } = ruling;
    if (!check.known?.some(({ reason }) => reason)) return [];
    const record = after.records.get(owner) as KnownRecord;
    const gains = gainsOf(after, base.formerOf(check)?.check ?? { type: check.type }, check);
    return check.known.flatMap(({ reason }, at) => {
      const hits = tolerated.filter(({ known_by }) => known_by === at);
      if (!reason || !gains[at]) return [];
      const settles = findingsOfRule(record, { ...ruling, ...verdict(hits, []), left: undefined });
      return { record: recordNamed(record), date: null, reason, settles };
    });
  });
}
