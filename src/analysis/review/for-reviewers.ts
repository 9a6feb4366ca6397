import { uniqueBy } from '../../platform/collections.ts';
import { describeCheck, ruleOf } from '../../records/evidence.ts';
import type { Finding } from '../findings/finding.ts';
import type { Base, Judged } from './between-trees.ts';

/** The warnings and notes that make a report, as every error does. The gravest come first. */
const REPORTED = [
  'failing_evidence',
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
export function mendsOf(base: Base, after: Judged): Finding[] {
  const left = new Set(
    forReviewers(after.findings).map(({ record, subject }) => `${record?.ref} ${subject}`),
  );
  const broken = new Set(after.broken.map(({ path }) => path));
  return forReviewers(base.findings).flatMap((finding): Finding | [] => {
    const { code, path, subject, type } = finding;
    const record = after.records.get(
      base.renamed.get(finding.record?.ref ?? '') ?? finding.record?.ref ?? '',
    );
    const mended = (message: string, line = finding.line): Finding => ({
      ...finding,
      severity: 'note',
      path: record?.path ?? path,
      line,
      message,
      reason: undefined,
      hits: undefined,
      hit_count: undefined,
    });
    if (code === 'invalid_record' || code === 'upstream_edited')
      return after.view.tree.files.has(path) && !broken.has(path) ? mended('loads again') : [];
    if (!record?.live || left.has(`${record.ref} ${subject}`)) return [];
    if (code === 'failing_evidence') {
      const now = after.rulings.find(
        ({ owner, check }) => owner === record.ref && ruleOf(check) === subject,
      );
      return now?.state === 'passed'
        ? mended(`rule ${describeCheck(now.check)} passes again`, now.line)
        : [];
    }
    if (type !== 'ref') return [];
    const held = record.mentions.find(({ ref }) => ref === subject);
    if (held) return mended(`${subject} resolves again`, held.line);
    return mended(`${subject} was ${code === 'moved_ref' ? 'healed' : 'unlinked'}`, 1);
  });
}
