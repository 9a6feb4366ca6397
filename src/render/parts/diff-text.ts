import type { UpstreamChange } from '../../knowledge/upstreams/changes.ts';
import type { Report } from '../../operations/review/diff.ts';
import { groupBy } from '../../platform/collections.ts';
import { oneLine } from '../../platform/markup.ts';
import { counted } from '../../platform/wording.ts';
import { findKind } from '../../records/kinds.ts';
import { labelledTitle, markedTitle } from '../../records/record.ts';
import { splitSymbol } from '../../records/refs.ts';
import type { Relevant } from '../../review/context.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { forReviewers } from '../../review/for-reviewers.ts';
import type { FieldChange, RecordChange } from '../../review/record-changes.ts';
import type { Touched } from '../../review/touched.ts';
import { CHECK_TYPE_NAMES } from '../../rules/check-types.ts';
import { findingLines, waiverLines } from './finding-text.ts';
import { notesLines } from './flow-text.ts';
import { ALL, excerpt, firstOf, indent, type Lines, paragraphs, section } from './lines.ts';
import { bold, dim, forAgentOnly, green, red } from './terminal.ts';

function isQuiet({ kind }: RecordChange): boolean {
  return findKind(kind)?.quiet === true;
}

/** Such as `3 thoughts`. */
export function countByKind(changes: RecordChange[]): string {
  const kinds = [...groupBy(changes, ({ kind }) => kind)];
  return kinds
    .map(([kind, own]) => counted(own.length, kind, findKind(kind)?.folder))
    .join(' and ');
}

export function nameOfField({ field, section }: Pick<FieldChange, 'field' | 'section'>): string {
  return section === undefined ? field : `section "${section}"`;
}

export function valueText(value: FieldChange['before']): string {
  if (value === null) return 'none';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Long runs of unchanged words shrink to their ends. */
export function withoutLongRuns(words: NonNullable<FieldChange['words']>): typeof words {
  return words.map((run, at) => {
    const parts = run.text.split(' ');
    if (run.change !== 'kept' || parts.length <= 14) return run;
    const head = at > 0 ? parts.slice(0, 6) : [];
    const tail = at < words.length - 1 ? parts.slice(-6) : [];
    return { ...run, text: [...head, '…', ...tail].join(' ') };
  });
}

const MARKED = {
  kept: (text: string) => text,
  added: (text: string) => green(`{+${text}+}`),
  removed: (text: string) => red(`[-${text}-]`),
};

function fieldLine({ before, after, words, ...change }: FieldChange): Lines {
  const field = nameOfField(change);
  if (!words) {
    const values = [before, after].map((value) => excerpt(valueText(value), 1, 300));
    return oneLine(`${field}: ${values.join(' → ')}`);
  }
  const runs = withoutLongRuns(words)
    .slice(0, 60)
    .map(({ text, change }) => MARKED[change](excerpt(text.replace(/\s+/g, ' '), 1, 600).join()));
  return `${field}: ${runs.join(' ')}`;
}

export function changeLines(change: RecordChange, titles: Report['titles'] = {}): Lines {
  const name = (ref: string) => (titles[ref] ? `"${titles[ref]}"` : oneLine(ref));
  const edges = (sign: string, list: RecordChange['edges_added']) =>
    firstOf(
      list,
      15,
      ({ relation, to, source }) =>
        `${sign} ${oneLine(relation)} ${name(to)}${source === 'manual' ? '' : dim(` (${source})`)}`,
    );
  const evidence = (sign: string, texts: string[]) =>
    firstOf(texts, 15, (text) => `${sign} ${wordForEvidence(text)} ${oneLine(text)}`);
  const details = [
    excerpt(change.text ?? '', 3).map(dim),
    change.superseded_by?.map((ref) => `by ${name(ref)}`),
    firstOf(change.fields, 20, fieldLine),
    edges(red('-'), change.edges_removed),
    edges(green('+'), change.edges_added),
    evidence(red('-'), change.evidence_removed),
    evidence(green('+'), change.evidence_added),
  ];
  return [
    `${change.change} ${change.kind}: ${bold(markedTitle(change))}${forAgentOnly(` [${change.ref}]`)}`,
    indent(details),
  ];
}

export const isMove = ({ code }: Finding) => code === 'moved_ref';

function changedLines(finding: Finding): Lines {
  const { message, record, reason, path, line, hits = [], code } = finding;
  if (hits.length > 0)
    return [
      findingLines({ ...finding, severity: undefined, remedy: undefined }),
      code === 'weakened_rule' &&
        indent('This change also weakens the rule, so that it would let this pass.'),
    ];
  return [
    oneLine(
      record
        ? `${markedTitle(record)}${forAgentOnly(` [${record.ref}]`)}: ${message}`
        : `${path} ${message}`,
    ),
    indent([(!isMove(finding) && reason) || false, dim(oneLine(`${path}:${line}`))]),
  ];
}

/** The first few of the context that the report does not have anyway. */
export function otherContext({ context, touched, findings, records }: Report): Relevant[] {
  const shown = new Set(
    [
      ...touched,
      ...records,
      ...forReviewers(findings).map((finding) => (isMove(finding) ? null : finding.record)),
    ].map((one) => one?.ref),
  );
  return context.filter(({ ref }) => !shown.has(ref));
}

export const FIRST_OF_CONTEXT = 3;

function contextLines(record: Relevant): Lines {
  const { ref, via, reason } = record;
  return [
    `${labelledTitle(record)} ${dim(oneLine(`via ${via}`))}${forAgentOnly(` [${ref}]`)}`,
    indent(reason ? dim(reason) : []),
  ];
}

function touchedLines(record: Touched): Lines {
  const { code, reason, path, document } = record;
  const place = ({ ref, file, line }: Touched['code'][number]) =>
    ref.startsWith('file:') ? file : `${splitSymbol(ref).name} ${dim(`${file}:${line}`)}`;
  return [
    `${bold(labelledTitle(record))} ${dim(document ?? path)}${forAgentOnly(` [${record.ref}]`)}`,
    indent([reason || false, firstOf(code, 8, place)]),
  ];
}

/** The findings and the changed records, by the sections that show them. */
export function partsOf({ findings, records }: Report) {
  const shown = forReviewers(findings);
  return {
    moves: shown.filter(isMove),
    breaks: shown.filter((finding) => !isMove(finding)),
    loud: records.filter((change) => !isQuiet(change)),
    quiet: records.filter(isQuiet),
  };
}

export function reportLines(report: Report): Lines {
  const context = section(
    bold(report.empty ? 'The changed code is governed by' : 'Also governing the changed code'),
    firstOf(otherContext(report), FIRST_OF_CONTEXT, contextLines, ALL),
  );
  if (report.empty)
    return context.length > 0
      ? paragraphs('No record changed, and none is broken.', context)
      : `The knowledge is the same in ${report.from} and ${report.to}.`;
  const { moves, breaks, loud, quiet } = partsOf(report);
  return paragraphs(
    section(bold('Waived'), report.waivers.map(waiverLines)),
    report.upstreams.map((change) => upstreamChangeText(change)),
    section(bold(red('Breaks')), firstOf(breaks, 50, changedLines, ALL)),
    section(bold('Records'), [
      firstOf(loud, 50, (change) => changeLines(change, report.titles), ALL),
      quiet.length > 0 && dim(`${countByKind(quiet)} (${ALL})`),
    ]),
    section(
      bold('Code changed under these records; do they still hold?'),
      firstOf(report.touched, 50, touchedLines, ALL),
    ),
    section(
      `${bold('Moved')} ${dim('(`recon heal` rewrites these refs)')}`,
      firstOf(moves, 50, changedLines, ALL),
    ),
    notesLines(report.flows),
    section(bold(green('Mends')), firstOf(report.mends, 50, changedLines, ALL)),
    context,
  );
}

export const shortCommit = (commit: string | null) => commit?.slice(0, 8) ?? 'no commit';

export function upstreamChangeText(
  { name, url, old_url, ref, from, to }: UpstreamChange,
  quote: (text: string) => string = oneLine,
): string {
  if (!to) return `Upstream ${quote(name)} is removed.`;
  const place = `${ref ? `${quote(ref)} of ` : ''}${quote(url)}${old_url ? `, which was ${quote(old_url)}` : ''}`;
  const step = from === to ? 'stays at' : `goes from ${shortCommit(from)} to`;
  return `Upstream ${quote(name)} ${from ? step : 'is added at'} ${shortCommit(to)}, from ${place}`;
}

/** Evidence that is only a sentence is no rule. */
export function wordForEvidence(text: string): string {
  return CHECK_TYPE_NAMES.some((type) => text.startsWith(type) || text.includes(`: ${type}`))
    ? 'rule'
    : 'evidence';
}
