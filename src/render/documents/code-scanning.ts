import type { Verdict } from '../../operations/review/verify.ts';
import { uniqueBy } from '../../platform/collections.ts';
import { shortHash } from '../../platform/hash.ts';
import { VERSION } from '../../platform/installation.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { describeHit } from '../../rules/model/results.ts';

/** One entry for each violation of a failing rule, at the code. Any other finding is at its own line. */
function entriesOf({ errors, warnings }: Verdict) {
  const seen = new Map<string, number>();
  return [...errors, ...warnings].flatMap((finding) => {
    const { code, record, subject, reason, remedy, hits = [] } = finding;
    const places =
      hits.length > 0
        ? hits.map((hit) => ({ ...hit, what: describeHit(hit) }))
        : [{ ...finding, column: undefined, what: finding.message }];
    return places.map(({ path, line, column, what }) => {
      // A finding stays the same one when its line moves.
      const key = JSON.stringify([code, record?.ref, subject, path]);
      seen.set(key, (seen.get(key) ?? 0) + 1);
      const text = [
        `${record ? `${record.title}: ` : ''}${what}.`,
        reason,
        remedy.edit,
        remedy.command && `With Recon: ${remedy.command}`,
      ];
      return {
        finding,
        path,
        line,
        column,
        text: text.filter(Boolean).join(' '),
        fingerprint: shortHash(`${key} ${seen.get(key)}`, 32),
      };
    });
  });
}

const locationOf = (path: string, line: number, column?: number) => ({
  physicalLocation: {
    artifactLocation: {
      uri: path
        .replace(/\p{Cs}/gu, '')
        .split('/')
        .map(encodeURIComponent)
        .join('/'),
      uriBaseId: '%SRCROOT%',
    },
    region: { startLine: line, startColumn: column },
  },
});

/** SARIF 2.1.0, in which brackets make links and braces take arguments. */
export function toSarif(verdict: Verdict) {
  const entries = entriesOf(verdict);
  const plain = (text: string) => text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
  const ruleOf = ({ code, record, hits }: Finding) => (hits?.length && record ? record.ref : code);
  const rules = uniqueBy(
    entries.map(({ finding }) => finding),
    ruleOf,
  ).map((finding) => ({
    id: ruleOf(finding),
    shortDescription: {
      text: plain(
        ruleOf(finding) === finding.code
          ? finding.code.replaceAll('_', ' ')
          : (finding.record?.title ?? ''),
      ),
    },
  }));
  const results = entries.map(({ finding, path, line, column, text, fingerprint }) => ({
    ruleId: ruleOf(finding),
    level: finding.severity,
    message: { text: plain(text) },
    locations: [locationOf(path, line, column)],
    relatedLocations: path === finding.path ? undefined : [locationOf(finding.path, finding.line)],
    partialFingerprints: { 'recon/v1': fingerprint },
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'Recon', version: VERSION, rules } }, results }],
  };
}

/** GitLab's code quality report. */
export function toCodeQuality(verdict: Verdict) {
  return entriesOf(verdict).map(({ finding, path, line, text, fingerprint }) => ({
    description: text,
    check_name: `recon/${finding.code}`,
    fingerprint,
    severity: finding.severity === 'error' ? 'major' : 'minor',
    location: { path, lines: { begin: line } },
  }));
}
