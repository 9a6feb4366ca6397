import type { Shown } from '../../../operations/ask/show.ts';
import { counted } from '../../../platform/wording.ts';
import { countOfKnown, describeCheck, exceptionTexts } from '../../../records/evidence.ts';
import { textAt } from '../../../records/fields.ts';
import { kindNamed } from '../../../records/kinds.ts';
import { describeHit } from '../../../rules/model/results.ts';
import { columns, firstOf, indent, type Lines, paragraphs, section } from '../../parts/lines.ts';
import { edgeRows, recordLines } from '../../parts/record-text.ts';
import { bold, dim, green, red } from '../../parts/terminal.ts';
import { thoughtTree } from '../../parts/thought-tree.ts';
import type { Views } from '../view.ts';

const COLOURS: Record<string, typeof dim> = { passed: green, failed: red };

function evidenceLines({
  summary,
  check,
  state,
  message,
  hits,
  known_left,
}: Shown['evidence'][0]): Lines {
  const colour = COLOURS[state ?? ''] ?? dim;
  const result =
    check &&
    `${colour(state ?? '')} ${describeCheck(check)}${message && hits.length === 0 ? `: ${message}` : ''}`;
  const details = [
    result,
    indent([
      firstOf(hits, 10, describeHit),
      check?.except && dim(`except ${exceptionTexts(check).join(', ')}`),
      check?.known &&
        dim(`${known_left} of ${counted(countOfKnown(check), 'known violation')} left`),
    ]),
  ];
  return summary ? [summary, indent(details)] : details;
}

function shownLines(record: Shown): Lines {
  if (record.section) return paragraphs(recordLines(record), record.reasoning);
  const kind = kindNamed(record.kind);
  const apart = [
    ...kind.proseKeys,
    kind.titleKey,
    'edges',
    ...(record.document === record.path ? ['document'] : []),
    'evidence',
    'relations',
    'status',
    'upstream',
    ...(kind.governs ? ['confidence'] : []),
  ];
  const others = Object.entries(record.fields).filter(([key]) => !apart.includes(key));
  return paragraphs(
    [
      recordLines({ ...record, failing_evidence: [], unchecked_evidence: [] }),
      indent(
        columns([
          ['file', record.path],
          ...(record.upstream
            ? [['from', record.upstream.web ?? `${record.upstream.url}: ${record.upstream.path}`]]
            : []),
          ...(record.upstream?.opted_out ?? []).map((rule) => ['opted out of', rule]),
          ...record.doubts.map((doubt) => ['unclear', doubt]),
          ...others.map(([key, value]) => [
            key,
            typeof value === 'string' ? value : JSON.stringify(value),
          ]),
        ]).map(dim),
      ),
    ],
    ...kind.proseKeys.map((key, index) =>
      index === 0 ? textAt(record.fields, key) : section(bold(key), textAt(record.fields, key)),
    ),
    section(
      bold(record.evidence.every(({ check }) => check) ? 'Rules' : 'Rules and other evidence'),
      record.evidence.map(evidenceLines),
    ),
    section(bold('Edges'), columns(edgeRows(record))),
    section(bold('How we got here'), thoughtTree(record.thoughts)),
  );
}

export const views = {
  show: shownLines,
} satisfies Views;
