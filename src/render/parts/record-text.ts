import type { Governing } from '../../operations/ask/why/governing-of.ts';
import { oneLine } from '../../platform/markup.ts';
import { shortened } from '../../platform/wording.ts';
import { wordingOf } from '../../records/edges.ts';
import { amendmentOf } from '../../records/record.ts';
import type { EdgeView, End } from '../../store/queries/edges.ts';
import type { ShownSection } from '../../store/queries/guide-sections.ts';
import type { Explained, Summary } from '../../store/queries/summary.ts';
import { excerpt, firstOf, indent, type Lines } from './lines.ts';
import { bold, dim, recordName, red, yellow } from './terminal.ts';

export function nameOf({
  ref,
  number,
  label,
}: Pick<Summary, 'ref' | 'number'> & { label?: string | null }): string {
  return recordName(ref, number, label);
}

/** `decision #2: Title (high)`, with its standing if it does not govern, and any failing evidence. */
export function recordLines(record: Summary, after = ''): Lines {
  const standing = record.superseded ? 'superseded' : record.status !== 'active' && record.status;
  const notes = [
    standing && yellow(standing),
    !standing && amendmentOf(record.amended_by),
    record.status && !record.document && record.confidence,
  ]
    .filter(Boolean)
    .join(', ');
  return [
    `${nameOf(record)}: ${bold(record.title)}${notes && ` (${notes})`}${after && ` ${dim(after)}`}`,
    indent([
      record.failing_evidence.map(({ check, message }) => red(`rule fails: ${check}: ${message}`)),
      record.unchecked_evidence.map(({ check, message }) =>
        yellow(`rule is unchecked: ${check}: ${message}`),
      ),
    ]),
  ];
}

/** The start of a record's prose or, in a document or an imported ADR, of what was decided. */
export function gistOf(record: Explained & { sections?: ShownSection[] }, lines: number): Lines {
  const { title, reasoning, summary, document, doubts, sections } = record;
  if (sections)
    return sections.length === 0
      ? dim(document ?? '')
      : firstOf(sections, 3, (one) => [
          `${one.heading} ${dim(`${one.document}:${one.line}`)}`,
          indent(excerpt(one.text, 5)),
        ]);
  if (summary !== null) return [summary || false, dim([document, ...doubts].join('; '))];
  const heading = /^#{2,3} Decision(?: Outcome)?[ \t]*\n+/im.exec(reasoning);
  const text = heading ? reasoning.slice(heading.index + heading[0].length) : reasoning;
  return text !== title && excerpt(text, lines);
}

export function governingLines(record: Governing, proseLines: number): Lines {
  const relation =
    record.relation === 'affects' ? 'via' : `${record.relation.replaceAll('_', ' ')}`;
  const notes = [
    record.cited_at
      ? `cited at line ${record.cited_at.line}`
      : record.source !== 'manual' && record.source,
    record.moved_from && `moved from ${record.moved_from}`,
  ].filter(Boolean);
  return [
    recordLines(
      record,
      `${relation} ${record.via}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`,
    ),
    proseLines > 0 &&
      indent([
        gistOf(record, proseLines),
        firstOf(record.rules ?? [], 3, (rule) => `Rule: ${oneLine(shortened(rule, 400))}`),
        record.replaces.map((older) => dim(`replaces ${nameOf(older)}: ${older.title}`)),
      ]),
  ];
}

export function endText({ ref, number, title, label, current }: End): string {
  if (number === null) return ref;
  return `${recordName(ref, number, label)}: ${title}${current ? '' : dim(' (does not govern)')}`;
}

export function stateText({ state, moved_to }: Pick<EdgeView, 'state' | 'moved_to'>): string {
  if (state === 'resolved') return '';
  if (state === 'moved') return yellow(` [moved to ${moved_to}]`);
  return (state === 'unchecked' || state === 'idle' ? dim : red)(` [${state}]`);
}

export function targetText(edge: EdgeView): string {
  const source = edge.source === 'manual' ? '' : dim(` (${edge.source})`);
  return endText(edge.to) + stateText(edge) + source;
}

/** A record's edges both ways, each worded from its side. */
export function edgeRows(record: { outgoing: EdgeView[]; incoming: EdgeView[] }): string[][] {
  return [
    ...record.outgoing.map((edge) => [wordingOf(edge.relation, 'out'), targetText(edge)]),
    ...record.incoming.map((edge) => [wordingOf(edge.relation, 'in'), endText(edge.from)]),
  ];
}
