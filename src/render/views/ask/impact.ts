import type { ResultOf } from '../../../operations/catalogue.ts';
import { counted } from '../../../platform/wording.ts';
import { notesLines } from '../../parts/flow-text.ts';
import { andMore, columns, type Lines, paragraphs, section } from '../../parts/lines.ts';
import { recordLines } from '../../parts/record-text.ts';
import { bold, dim } from '../../parts/terminal.ts';
import { possibleCallerLines, unreadLines } from '../../parts/unread-text.ts';
import type { Views } from '../view.ts';

function impactLines(result: ResultOf<'impact'>): Lines {
  const { targets, levels, tests, records } = result;
  if (targets.length === 0) return 'No code has changed.';
  const subject =
    targets.length > 3
      ? `${targets.slice(0, 2).join(', ')} and ${targets.length - 2} more`
      : targets.join(', ');
  const sizes = [
    counted(
      result.dependants,
      result.unread.length + result.possible_caller_count > 0 ? 'known dependant' : 'dependant',
    ),
    counted(result.test_files, 'test file'),
    counted(result.record_count, 'record'),
  ];
  const nameOf = (ref: string) => ref.slice(ref.lastIndexOf(':') + 1);
  return paragraphs(
    [`${bold(subject)}: ${sizes.join(', ')}`, unreadLines(result.unread)],
    section(bold('Records on the way'), [
      records.map((record) =>
        recordLines(record, `via ${record.via}, distance ${record.distance}`),
      ),
      andMore(result.record_count - records.length, '--limit'),
    ]),
    ...levels.map((level) =>
      section(bold(`Distance ${level.distance} (${level.count})`), [
        columns(level.symbols.map(({ ref, file, line }) => [nameOf(ref), `${file}:${line}`])),
        andMore(level.count - level.symbols.length, '--limit'),
      ]),
    ),
    result.further > 0 && dim(`${result.further} more further away (--depth)`),
    possibleCallerLines(result.possible_callers, result.possible_caller_count),
    section(bold('Tests that reach it'), [
      columns(
        tests.map(({ file, distance, symbols }) => [
          file,
          dim(`distance ${distance}`),
          symbols.slice(0, 2).join(', '),
        ]),
      ),
      andMore(result.test_files - tests.length, '--limit'),
    ]),
  );
}

export const views = {
  impact: (result) => paragraphs(impactLines(result), notesLines(result.flows)),
} satisfies Views;
