import { FOUND_BY_DEFAULT } from '../../../operations/ask/code/find.ts';
import type { Found, FoundSymbol } from '../../../operations/ask/code/symbols.ts';
import type { InputFor } from '../../../operations/catalogue.ts';
import { counted, fewOf } from '../../../platform/wording.ts';
import type { CallView } from '../../../store/code/calls.ts';
import {
  andMore,
  columns,
  firstOf,
  indent,
  type Lines,
  paragraphs,
  section,
  table,
} from '../../parts/lines.ts';
import { governingLines } from '../../parts/record-text.ts';
import { bold, dim } from '../../parts/terminal.ts';
import { possibleCallerLines, unreadLines } from '../../parts/unread-text.ts';
import type { Views } from '../view.ts';

const MOST_DEPS = 6;

function callLines(
  heading: string,
  calls: CallView[] | undefined,
  limit: number,
  where: (call: CallView) => string,
): Lines {
  if (!calls) return [];
  const how = ({ via, connection_type: type }: CallView) => {
    if (via) return dim(`via ${via}`);
    return type === 'direct' ? '' : dim(type);
  };
  const rows = calls.slice(0, limit).map((call) => [call.name, where(call), how(call)]);
  return calls.length > 0
    ? section(`${heading} (${calls.length}):`, [
        columns(rows),
        andMore(calls.length - limit, '--limit'),
      ])
    : `${heading}: none`;
}

function symbolLines(symbol: FoundSymbol, context: boolean, limit: number): Lines {
  const name = symbol.receiver ? `${symbol.receiver}.${symbol.name}` : symbol.name;
  const at = ({ file, line_start, line_end }: FoundSymbol['twins'][0]) =>
    `${file}:${line_start}-${line_end}`;
  return [
    `${bold(name)}  ${symbol.kind}  ${at(symbol)}${symbol.exported ? '  [exported]' : ''}`,
    indent([
      symbol.body === undefined && symbol.signature,
      firstOf(symbol.twins, 3, (twin) => dim(`also at ${at(twin)}`)),
      symbol.deps.length > 0 && dim(`deps: ${fewOf(symbol.deps, MOST_DEPS)}`),
      firstOf(
        symbol.knowledge,
        context ? 50 : 5,
        (record) => governingLines(record, context ? 200 : 0),
        '--context',
      ),
      callLines(
        symbol.possible_callers?.length ? 'certain callers' : 'callers',
        symbol.callers,
        limit,
        ({ file, line }) => `${file}:${line}`,
      ),
      symbol.possible_callers?.length
        ? possibleCallerLines(symbol.possible_callers, symbol.possible_callers.length, limit)
        : [],
      callLines('callees', symbol.callees, limit, ({ ref }) => ref ?? dim('outside or unknown')),
      symbol.body !== undefined && [
        '',
        symbol.body,
        (symbol.body_lines_omitted ?? 0) > 0 &&
          dim(`… ${counted(symbol.body_lines_omitted ?? 0, 'more line')} (--max-body-lines)`),
      ],
    ]),
  ];
}

function foundLines({ symbols, total, unread }: Found, input: InputFor<'find'>): Lines {
  const { limit = FOUND_BY_DEFAULT } = input;
  // Among many matches, the reader is still choosing.
  const many = total > 3 && input.maxBodyLines === undefined;
  const blocks = symbols.map((symbol) =>
    symbolLines(many ? { ...symbol, body: undefined, deps: [] } : symbol, input.context, limit),
  );
  return paragraphs(...blocks, andMore(total - limit, '--limit'), unreadLines(unread));
}

export const views = {
  find(result, input) {
    if ('symbols' in result) return foundLines(result, input);
    const { limit = 300 } = input;
    if ('packages' in result) {
      const rows = result.packages.map(({ path, files, lines }) => [
        path,
        counted(files, 'file'),
        counted(lines, 'line'),
      ]);
      return [table(rows, limit, 'No packages were read.'), unreadLines(result.unread)];
    }
    const rows = result.imports.map(({ name, internal, file, line }) =>
      input.importsOf === undefined ? [`${file}:${line}`] : [name, dim(internal ? '' : 'external')],
    );
    return [table(rows, limit, 'No imports.'), unreadLines(result.unread)];
  },
} satisfies Views;
