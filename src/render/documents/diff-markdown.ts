import type { Report } from '../../operations/review/diff.ts';
import { remember } from '../../platform/collections.ts';
import {
  markdownCode as code,
  markdownVerbatim,
  mermaidLabel,
  markdownProse as text,
} from '../../platform/markup.ts';
import { counted, fewOf } from '../../platform/wording.ts';
import { labelledTitle, markedTitle } from '../../records/record.ts';
import { splitSymbol } from '../../records/refs.ts';
import type { Relevant } from '../../review/context.ts';
import type { Finding } from '../../review/findings/finding.ts';
import type { EdgeChange, FieldChange, RecordChange } from '../../review/record-changes.ts';
import type { Touched } from '../../review/touched.ts';
import type { Waiver } from '../../review/weakened.ts';
import {
  countByKind,
  FIRST_OF_CONTEXT,
  isMove,
  nameOfField,
  otherContext,
  partsOf,
  upstreamChangeText,
  valueText,
  withoutLongRuns,
  wordForEvidence,
} from '../parts/diff-text.ts';
import { noteSummaries } from '../parts/flow-text.ts';
import { flatten, type Lines, paragraphs } from '../parts/lines.ts';

/** Ten sections of this size stay under GitHub's 65,536 characters. */
const SECTION_CHARACTERS = 6100;
const OPEN_ITEMS = 8;
const MOST_DRAWN_EDGES = 20;

function folded(summary: string, lines: Lines): Lines {
  return [`<details><summary>${summary}</summary>`, '', lines, '', '</details>'];
}

/** Items up to the section's size, the first few in the open, and a count of the rest. */
function bullets(items: Lines[], open = OPEN_ITEMS): Lines {
  const shown: string[] = [];
  let left = SECTION_CHARACTERS;
  for (const item of items) {
    const lines: string[] = [];
    for (const line of flatten(item)) {
      left -= line.length + 1;
      if (left >= 0) lines.push(line);
    }
    if (lines.length > 0) shown.push(lines.join('\n'));
    if (left < 0) break;
  }
  const rest = [
    shown.slice(open),
    items.length > shown.length && `- and ${items.length - shown.length} more`,
  ];
  return [
    shown.slice(0, open),
    shown.length > open ? ['', folded(`${items.length - open} more`, rest)] : rest,
  ];
}

function titled<Item>(heading: string, items: Item[], render: (item: Item) => Lines): Lines {
  return items.length > 0 && [`#### ${heading}`, '', bullets(items.map(render))];
}

/** The rule, refs and places go in code spans, so that they can be copied. */
function withCode(message: string, rule = ''): string {
  const at = rule ? message.indexOf(rule) : -1;
  if (at >= 0)
    return [
      withCode(message.slice(0, at)),
      markdownVerbatim(rule, 300),
      withCode(message.slice(at + rule.length)),
    ]
      .join(' ')
      .trim();
  const words = message
    .slice(0, 500)
    .trim()
    .split(/ (?!\/)|(?<![A-Z]) /);
  return words
    .map((word) =>
      /:\S|\//.test(word) ? word.replace(/^.*[^,;]/s, (name) => code(name)) : text(word),
    )
    .join(' ');
}

/** Wraps a label in a link to a file, where the repository's address is known. */
type Link = (label: string, path: string, line?: number) => string;

function linker(web: string | null): Link {
  const encoded = (part: string) =>
    encodeURIComponent(part.replace(/\p{Cs}/gu, '')).replace(
      /[()*!'~]/g,
      (sign) => `%${sign.charCodeAt(0).toString(16)}`,
    );
  return (label, path, line = 1) =>
    web && path.length < 300
      ? `[${label}](${web}${path.split('/').map(encoded).join('/')}${line > 1 ? `#L${line}` : ''})`
      : label;
}

const because = (reason: string | undefined) => (reason ? `<br>_${text(reason, 240)}_` : '');

const placeLink = ({ path, line }: { path: string; line: number }, link: Link) =>
  link(code(`${path}:${line}`), path, line);

function findingItem(finding: Finding, link: Link): Lines {
  const { record, message, reason, path, check, hits = [] } = finding;
  const shown = hits
    .slice(0, 3)
    .map(
      (hit) =>
        `<br>${placeLink(hit, link)}${hit.excerpt.trim() && ` ${markdownVerbatim(hit.excerpt.trim(), 120)}`}`,
    );
  return `- **${text(record ? markedTitle(record) : path)}**: ${withCode(message, check)}${shown.join('')}${isMove(finding) ? '' : because(reason)}<br>${placeLink(finding, link)}`;
}

function waiverItem({ record, reason, settles }: Waiver, link: Link): Lines {
  const hits = settles.flatMap((finding) => finding.hits ?? []);
  return [
    `- ${link(`**${text(markedTitle(record))}**`, record.path)}: _${text(reason, 400)}_`,
    hits
      .slice(0, 5)
      .map((hit) => `  - lets pass ${placeLink(hit, link)}, which ${withCode(hit.violation)}`),
    hits.length > 5 && `  - and ${hits.length - 5} more`,
  ];
}

function contextItem(record: Relevant, link: Link): string {
  const { path, document, via, reason } = record;
  return `- ${link(`**${text(labelledTitle(record))}**`, document ?? path)} via ${code(via)}${because(reason)}`;
}

function fieldItem({ before, after, words, ...change }: FieldChange): string {
  const field = nameOfField(change);
  if (change.section) return `${text(field)} changed`;
  if (!words) return `${text(field)}: ${code(valueText(before))} → ${code(valueText(after))}`;
  const tags = { kept: '', removed: 'del', added: 'ins' };
  const runs = withoutLongRuns(words)
    .slice(0, 24)
    .map((run) =>
      tags[run.change]
        ? `<${tags[run.change]}>${text(run.text, 300)}</${tags[run.change]}>`
        : text(run.text),
    );
  return `${text(field)}: ${runs.join(' ')}${words.length > 24 ? ' …' : ''}`;
}

/** One that takes the place of one other is shown by the words that differ, since a long rule is cut short. */
function evidenceItems({
  evidence_added: added,
  evidence_removed: removed,
}: RecordChange): string[] {
  const [old = [], now = []] = [removed, added].map(([first = '']) => first.split(' '));
  const bare = (word: string) => word.replace(/,$/, '');
  const only = (words: string[], others: string[]) =>
    words.filter((word) => !others.some((other) => bare(other) === bare(word))).join(' ');
  const [gone, come] = [only(old, now), only(now, old)];
  if (added.length === 1 && removed.length === 1 && old[0] === now[0] && come)
    return [
      `${wordForEvidence(now.join(' '))} changed, ${gone ? `${code(gone)} →` : 'now'} ${code(come)}: ${text(now.join(' '))}`,
    ];
  return [
    ...added.map((one) => `new ${wordForEvidence(one)}: ${text(one)}`),
    ...removed.map((one) => `${wordForEvidence(one)} removed: ${text(one)}`),
  ];
}

function recordItem(change: RecordChange, titles: Report['titles'], link: Link): Lines {
  const title = `**${text(markedTitle(change))}**`;
  const name = (ref: string) => (titles[ref] ? `“${text(titles[ref])}”` : code(ref));
  const edge = ({ relation, to }: EdgeChange) =>
    `${text(relation.replaceAll('_', ' '))} ${name(to)}`;
  const now = change.change === 'added' ? '' : 'now ';
  const details = [
    ...(change.text ? [`_${text(change.text, 400)}_`] : []),
    ...(change.superseded_by ?? []).map((ref) => `by ${name(ref)}`),
    ...change.fields.map(fieldItem),
    ...change.edges_added.map((added) => now + edge(added)),
    ...change.edges_removed.map((removed) => `no longer ${edge(removed)}`),
    ...evidenceItems(change),
  ];
  const verb = change.change.replace(/^./, (letter) => letter.toUpperCase());
  const shown =
    details.length > 10 ? [...details.slice(0, 10), `and ${details.length - 10} more`] : details;
  return [
    `- ${verb} ${change.kind}: ${change.change === 'removed' ? title : link(title, change.path)}`,
    shown.map((detail) => `  - ${detail}`),
  ];
}

function touchedItem(record: Touched, link: Link): string {
  const place = ({ ref, file, line }: Touched['code'][number]) => {
    const at = link(code(ref.startsWith('file:') ? file : `${file}:${line}`), file, line);
    return ref.startsWith('file:') ? at : `${code(splitSymbol(ref).name)} in ${at}`;
  };
  return `- ${link(`**${text(labelledTitle(record))}**`, record.document ?? record.path)}: ${fewOf(record.code.map(place), 6)}${because(record.reason)}`;
}

function graphOf(records: RecordChange[], titles: Report['titles']): Lines {
  const edges = records.flatMap((change) => [
    ...change.edges_added.map((edge) => ({ change, ...edge, arrow: '-->' })),
    ...change.edges_removed.map((edge) => ({ change, ...edge, arrow: '-.-x' })),
  ]);
  const ids = new Map<string, string>();
  const node = (ref: string, title: string | undefined) => {
    const label =
      title === undefined
        ? `[${mermaidLabel(ref.replace(/^\w+:/, '').replace(/^.{2,}(?=.{38}$)/su, '…'))}]`
        : `(${mermaidLabel(title, 40)})`;
    return ids.has(ref) ? ids.get(ref) : remember(ids, ref, () => `n${ids.size}`) + label;
  };
  const lines = edges
    .slice(0, MOST_DRAWN_EDGES)
    .map(
      ({ change, to, relation, arrow }) =>
        `  ${node(change.ref, change.title)} ${arrow}|${mermaidLabel(relation, 16)}| ${node(to, titles[to])}`,
    );
  const fitting = lines.filter(
    (_, at) => lines.slice(0, at + 1).join('').length < SECTION_CHARACTERS / 2,
  );
  const summary = `Changed edges (${fitting.length < edges.length ? `${fitting.length} of ` : ''}${edges.length})`;
  return edges.length > 1 && folded(summary, ['```mermaid', 'flowchart LR', fitting, '```']);
}

/** A comment for a pull request. Empty when there is nothing to report, unless the context is wanted anyway. */
export function reportMarkdown(report: Report, withContext: boolean): string {
  // What holds for the whole repository would stand in every comment.
  const context = otherContext(report).filter(({ via }) => via !== 'package:.');
  if (report.empty && !(withContext && context.length > 0)) return '';
  const { touched, mends } = report;
  const link = linker(report.web);
  const { moves, breaks, loud, quiet } = partsOf(report);
  const totals = [
    report.waivers.length > 0 && `${report.waivers.length} waived`,
    breaks.length > 0 && `${breaks.length} to check`,
    report.records.length > 0 && `${counted(report.records.length, 'record')} changed`,
    touched.length > 0 && `${touched.length} to re-read`,
    moves.length > 0 && `${moves.length} moved`,
    report.empty && 'nothing changed in the records',
    mends.length > 0 && `${mends.length} mended`,
    report.flows?.pathways.length
      ? `${counted(report.flows.pathways.length, 'pathway')} touched`
      : undefined,
  ];
  const lines = paragraphs(
    ['<!-- recon -->', `### Recon: ${flatten(totals).join(', ')}`],
    titled('Waived', report.waivers, (waiver) => waiverItem(waiver, link)),
    report.upstreams.slice(0, 10).map((change) => `- ${upstreamChangeText(change, code)}`),
    titled('Breaks', breaks, (finding) => findingItem(finding, link)),
    titled('Records', loud, (change) => recordItem(change, report.titles, link)),
    quiet.length > 0 &&
      folded(
        countByKind(quiet),
        bullets(
          quiet.map((change) => `- ${change.change}: ${text(change.title)}`),
          quiet.length,
        ),
      ),
    graphOf(loud, report.titles),
    titled('Code changed under these records. Do they still hold?', touched, (record) =>
      touchedItem(record, link),
    ),
    titled('Moved', moves, (finding) => findingItem(finding, link)),
    moves.length > 0 && '`recon heal` rewrites these refs.',
    report.flows &&
      titled(
        'Flows',
        [
          ...report.flows.features.map(
            (feature) => `- This touches **${text(feature.name)}** (${text(feature.code)})`,
          ),
          ...noteSummaries(report.flows).map((line) => `- ${withCode(line)}`),
        ],
        String,
      ),
    titled('Mends', mends, (finding) => findingItem(finding, link)),
    context.length > 0 && [
      `#### ${report.empty ? 'The changed code is governed by' : 'Also governing the changed code'}`,
      '',
      bullets(
        context.map((record) => contextItem(record, link)),
        FIRST_OF_CONTEXT,
      ),
    ],
  );
  return `${lines.join('\n')}\n`;
}
