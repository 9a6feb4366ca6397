import { modeOf } from '../../operations/record/decide.ts';
import type { Recorded } from '../../operations/record/record.ts';
import type { Removed } from '../../operations/record/remove.ts';
import { counted } from '../../platform/wording.ts';
import { shellWord } from '../../review/findings/finding.ts';
import type { Summary } from '../../store/queries/summary.ts';
import type { Lines } from '../parts/lines.ts';
import { andMore, indent, paragraphs } from '../parts/lines.ts';
import { nameOf, recordLines } from '../parts/record-text.ts';
import { recordedLines } from '../parts/recorded-text.ts';
import { dim } from '../parts/terminal.ts';
import type { Views } from './view.ts';

function removedLines(removed: Removed): Lines {
  const details = [
    dim(removed.ref),
    removed.unlinked_from.map((record) => `unlinked from ${nameOf(record)}: ${record.title}`),
    removed.govern_again.map((record) => `governs again: ${nameOf(record)}: ${record.title}`),
    removed.checkpoint && dim(`undo with \`recon snapshot restore ${removed.checkpoint}\``),
  ];
  return [
    `${removed.dry_run ? 'Would remove' : 'Removed'} ${nameOf(removed)}: ${removed.title}`,
    indent(details),
  ];
}

function changeLines(result: Removed | Recorded, input: Parameters<typeof modeOf>[0]): Lines {
  return 'govern_again' in result ? removedLines(result) : recordedLines(result, modeOf(input));
}

export const views = {
  decide: changeLines,
  pattern: changeLines,
  suggest({ results, omitted, linked, rejected = [] }, input) {
    const [first] = results;
    if (!first) return 'Every governing record is linked to code.';
    const answered = (record: Summary, yes: string[], no: string[] = []) => [
      `${yes.length > 0 ? 'Linked' : 'Updated'} ${nameOf(record)}: ${record.title}`,
      indent([yes.map((to) => `affects: ${to}`), no.map((to) => `never proposed again: ${to}`)]),
    ];
    if (input.first && linked.length > 0)
      return results.map((record) =>
        record.suggestions.slice(0, 1).map(({ to }) => answered(record, [to])),
      );
    if (linked.length + rejected.length > 0) return answered(first, linked, rejected);
    const open = results.filter(({ suggestions }) => suggestions.length > 0);
    const others = results.length - open.length;
    return paragraphs(
      ...open.map((record) => [
        recordLines(record),
        indent(
          record.suggestions.map(
            ({ to, reasons }, at) =>
              `${at + 1}. ${to} ${dim(`(${reasons.slice(0, 3).join('; ')})`)}`,
          ),
        ),
      ]),
      [
        others > 0 &&
          `Nothing points to code for ${counted(others, open.length > 0 ? 'other record' : 'record')}.`,
        andMore(omitted.results ?? 0, '--limit'),
        open[0] &&
          `Keep the right ones, as in \`recon suggest ${shellWord(open[0].label ?? open[0].ref)} --write 1\`.`,
      ],
    );
  },
  list: ({ records, omitted }) => [
    records.length > 0 ? records.map((one) => recordLines(one)) : 'No records.',
    andMore(omitted.records, '--limit'),
  ],
} satisfies Views;
