import type { Verdict } from '../../operations/review/verify.ts';
import { oneLine } from '../../platform/markup.ts';
import { counted } from '../../platform/wording.ts';
import type { Stale } from '../../review/drift.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { whatHitDoes } from '../../rules/model/results.ts';
import { findingList, waiverLines } from './finding-text.ts';
import { flatten, indent, type Lines, paragraphs, section } from './lines.ts';
import { bold, dim, green, red, yellow } from './terminal.ts';

function summaryOf({ ok, records, refs, checks, errors, warnings, unchecked }: Verdict): string {
  const found = `${counted(errors.length, 'error')}, ${counted(warnings.length, 'warning')}`;
  const seen = `${counted(records, 'record')}, ${counted(refs, 'ref')} and ${counted(checks, 'rule')}`;
  const open = errors.filter(({ code }) => code === 'unchecked_evidence').length;
  const gaps = [
    open > 0 && counted(open, 'rule'),
    unchecked.length > 0 && counted(unchecked.length, 'ref'),
  ].filter(Boolean);
  const passed = gaps.length > 0 ? yellow('Partly verified') : green('Verified');
  const rest = gaps.length > 0 ? ` Unchecked: ${gaps.join(' and ')}.` : '';
  return `${ok ? passed : red('Failed')}: ${found} in ${seen}.${rest}`;
}

export function verdictLines(verdict: Verdict): Lines {
  return paragraphs(
    section(bold('Waived'), verdict.waivers.map(waiverLines)),
    findingList([...verdict.errors, ...verdict.warnings]),
    summaryOf(verdict),
  );
}

export function staleLines(stale: Stale[]): Lines {
  if (stale.length === 0) {
    return 'No linked code has changed since its records were written or confirmed.';
  }
  const ranking = stale.map(({ ref, title, since, changed_tokens, code }, at) => {
    const amount = `about ${counted(changed_tokens, 'token')} rewritten since ${since.slice(0, 10)}`;
    const details = [`${amount} in ${code.slice(0, 3).join(', ')}`, ref].map(oneLine);
    return [`${at + 1}. ${bold(title)}`, indent(details.map(dim))];
  });
  const how =
    '`recon decide --confirm <ref>`, `recon pattern --confirm <ref>` or its `confirmed` key';
  return [ranking, `If one still holds, say so with ${how}.`];
}

/** GitHub's workflow commands. A violation is marked at the code, and any other finding at its own line. */
function annotations(finding: Finding): string[] {
  const { severity, message, record, reason, remedy, hits = [] } = finding;
  const property = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);
  const title = property(record?.title.slice(0, 200) ?? 'Recon');
  const command = (place: string, what: string) => {
    const body = [what, reason, remedy.edit, remedy.command && `With Recon: ${remedy.command}`]
      .filter(Boolean)
      .join('\n');
    return `::${severity} ${place},title=${title}::${body.replace(/[%\r\n]/g, encodeURIComponent)}`;
  };
  if (hits.length === 0)
    return [command(`file=${property(finding.path)},line=${finding.line}`, message)];
  return hits
    .slice(0, 5)
    .map((hit) =>
      command(
        `file=${property(hit.path)},line=${hit.line},col=${hit.column}`,
        `It ${whatHitDoes(hit)}, against ${finding.check}.`,
      ),
    );
}

/** GitHub shows ten annotations of each severity, so every finding gets one before any gets more. */
export function githubLines(verdict: Verdict, ranking: Lines): Lines {
  const all = [...verdict.errors, ...verdict.warnings].map(annotations);
  const lines = [
    all.map((own) => own[0]),
    all.flatMap((own) => own.slice(1)),
    indent([section('Waived', verdict.waivers.map(waiverLines)), ranking]),
    summaryOf(verdict),
  ];
  // The runner takes `##[` anywhere in a line for a command.
  return flatten(lines).map((line) => line.replace(/##(?=\w*\[)/g, '#\u200b#'));
}
