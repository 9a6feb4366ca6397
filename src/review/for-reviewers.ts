import type { KnownRecord } from '../knowledge/records/knowledge.ts';
import { uniqueBy } from '../platform/collections.ts';
import { describeCheck } from '../records/evidence.ts';
import { findCheckType } from '../rules/check-types.ts';
import { runCheck } from '../rules/run.ts';
import type { Earlier } from './between-trees.ts';
import type { Finding } from './findings/finding.ts';
import { findingsOfRule } from './findings/of-rules.ts';
import type { Judged } from './judge.ts';

/** The warnings and notes that make a report, as every error does. The gravest come first. */
const REPORTED = [
  'failing_evidence',
  'unchecked_evidence',
  'weakened_rule',
  'rule_off',
  'rule_loosened',
  'upstream_retired',
  'missing_ref',
  'ambiguous_ref',
  'broken_auto_link',
  'broken_declared_link',
  'stale_mention',
  'stale_citation',
  'duplicate_number',
  'moved_ref',
];

export function forReviewers(findings: Finding[]): Finding[] {
  const gravity = ({ code }: Finding) =>
    REPORTED.indexOf(REPORTED.includes(code) ? code : 'upstream_retired');
  return uniqueBy(findings, ({ key }) => key)
    .filter(({ severity, code }) => severity === 'error' || REPORTED.includes(code))
    .sort((a, b) => gravity(a) - gravity(b));
}

/** The findings of the base that ended, each with a message that says how. One whose record or rule simply went is no mend. */
export async function mendsOf(base: Earlier, after: Judged): Promise<Finding[]> {
  return [...(await rulesMended(base, after)), ...othersMended(base, after)];
}

async function rulesMended(base: Earlier, after: Judged): Promise<Finding[]> {
  const mends: Finding[] = [];
  for (const ruling of after.rulings.filter(
    ({ state, reach }) => state === 'passed' && reach !== 'nowhere',
  )) {
    const { owner, check } = ruling;
    const former = base.formerOf(check);
    const isLocal = ruling.reach === 'changed' && !findCheckType(check.type)?.spreads;
    const old = former && (await base.resultOf(former.check, isLocal ? [] : undefined));
    if (old?.state !== 'failed') continue;
    const now =
      ruling.reach === 'changed'
        ? await runCheck(after, check, (ref) => after.refs.get(ref))
        : ruling;
    const [finding] = findingsOfRule(after.records.get(owner) as KnownRecord, {
      ...ruling,
      ...old,
    });
    if (finding && now.state === 'passed')
      mends.push(asMend(finding, `rule ${describeCheck(check)} passes again`));
  }
  return mends;
}

const asMend = (finding: Finding, message: string): Finding => ({
  ...finding,
  severity: 'note',
  message,
  reason: undefined,
  hits: undefined,
  hit_count: undefined,
});

function othersMended(base: Earlier, after: Judged): Finding[] {
  const left = new Set(
    forReviewers(after.findings).map(({ record, subject }) => `${record?.ref} ${subject}`),
  );
  const broken = new Set(after.broken.map(({ path }) => path));
  return forReviewers(base.findings).flatMap((finding): Finding | [] => {
    const { code, path, subject, type } = finding;
    const record = after.records.get(
      base.renamed.get(finding.record?.ref ?? '') ?? finding.record?.ref ?? '',
    );
    const mended = (message: string, line = finding.line) =>
      asMend({ ...finding, path: record?.path ?? path, line }, message);
    if (code === 'invalid_record' || code === 'upstream_edited')
      return after.view.tree.files.has(path) && !broken.has(path) ? mended('loads again') : [];
    if (!record?.live || left.has(`${record.ref} ${subject}`)) return [];
    if (type !== 'ref') return [];
    const held = record.mentions.find(({ ref }) => ref === subject);
    if (held) return mended(`${subject} resolves again`, held.line);
    return mended(`${subject} was ${code === 'moved_ref' ? 'healed' : 'unlinked'}`, 1);
  });
}
