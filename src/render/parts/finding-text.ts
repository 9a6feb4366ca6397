import { oneLine } from '../../platform/markup.ts';
import { counted } from '../../platform/wording.ts';
import { markedTitle } from '../../records/record.ts';
import type { Finding } from '../../review/findings/finding.ts';
import type { Waiver } from '../../review/weakened.ts';
import type { Hit } from '../../rules/model/check-type.ts';
import { describeHit, sharedEndOf, whatHitDoes } from '../../rules/model/results.ts';
import { ALL, andMore, excerpt, firstOf, indent, type Lines, paragraphs } from './lines.ts';
import { asCode, bold, dim, forAgentOnly, red, unbroken, widthOf, yellow } from './terminal.ts';

/** How many of a rule's violations are shown with their line of code. */
const IN_FULL = 3;

/** The line, and under it a mark at what offends. */
export function sourceLines({
  line,
  column,
  length,
  excerpt: text,
  excerpt_column = 1,
}: Hit): Lines {
  if (text.trim() === '') return [];
  const spaced = (part: string) => part.replaceAll('\t', '    ').replaceAll('\r', ' ');
  const start = column - excerpt_column;
  const [before, marked] = [
    spaced(text.slice(0, start)),
    spaced(text.slice(start, start + length)),
  ];
  const margin = `${' '.repeat(String(line).length)} |`;
  const focus = widthOf(before) + Math.min(widthOf(marked), 20);
  return [
    `${dim(`${line} |`)} ${asCode(spaced(text), focus)}`,
    `${dim(margin)} ${asCode(' '.repeat(widthOf(before)) + red('^'.repeat(Math.max(widthOf(marked), 1))), focus)}`,
  ];
}

type Shown = Pick<
  Finding,
  'path' | 'line' | 'message' | 'record' | 'reason' | 'hits' | 'hit_count'
> &
  Partial<Pick<Finding, 'severity' | 'remedy'>>;

/** As a compiler would put it: the place in the code, that line, the reason, and one remedy. */
export function findingLines({
  severity,
  path,
  line,
  message,
  record,
  reason,
  remedy,
  hits = [],
  hit_count = hits.length,
}: Shown): Lines {
  const level = severity ? `${(severity === 'error' ? red : yellow)(severity)}: ` : '';
  const advice = remedy && [
    oneLine(remedy.edit),
    remedy.command && `With Recon: ${unbroken(oneLine(remedy.command))}`,
  ];
  const title = record ? markedTitle(record) + forAgentOnly(` [${record.ref}]`) : '';
  if (hits.length === 0) {
    return [
      oneLine(`${path}:${line}: ${level}${message}`),
      indent([record && dim(oneLine(`in "${title}"${reason ? `: ${reason}` : ''}`)), advice]),
    ];
  }
  const placeOfHit = (hit: Hit) => `${hit.path}:${hit.line}:${hit.column}`;
  const detail = (hit: Hit) =>
    (hit.violation !== 'matches' || hit.via) && oneLine(`It ${whatHitDoes(hit)}.`);
  const shown = hits.slice(0, sharedEndOf(hits) ? 1 : IN_FULL + 7);
  const [full, brief] = [shown.slice(0, IN_FULL), shown.slice(IN_FULL)];
  return [
    full.map((hit) => [
      oneLine(`${placeOfHit(hit)}: ${level}${bold(title)}`),
      indent([sourceLines(hit), detail(hit)]),
    ]),
    indent([
      brief.map((hit) => oneLine(`also ${placeOfHit(hit)} ${whatHitDoes(hit)}`)),
      andMore(hit_count - full.length - brief.length),
      reason ? oneLine(reason) : [],
      advice,
      dim(oneLine(`${path}:${line}`)),
    ]),
  ];
}

export function waiverLines({ record, reason, settles }: Waiver): Lines {
  const count = settles.reduce((sum, { hit_count = 1 }) => sum + hit_count, 0);
  return [
    oneLine(`${bold(markedTitle(record))}: ${excerpt(reason, 1, 300)}`),
    indent([
      firstOf(
        settles.flatMap(({ hits = [] }) => hits),
        5,
        (hit) => oneLine(describeHit(hit)),
      ),
      dim(oneLine(`It lets ${counted(count, 'violation')} pass. ${record.path}`)),
    ]),
  ];
}

export function findingList(findings: Finding[]): Lines {
  const most = 100;
  return paragraphs(
    ...findings.slice(0, most).map(findingLines),
    andMore(findings.length - most, ALL),
  );
}
