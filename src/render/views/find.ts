import type { Command, Input, Output } from '../../cli/command.ts';
import { type FoundSymbol, find as findSymbols } from '../../operations/ask/find.ts';
import type { CallView } from '../../operations/lookup/calls.ts';
import { counted } from '../../platform/wording.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import {
  andMore,
  columns,
  firstOf,
  indent,
  type Lines,
  paragraphs,
  section,
  table,
} from '../parts/layout.ts';
import { governingLines } from '../parts/record-text.ts';
import { bold, dim } from '../parts/terminal.ts';
import { possibleCallerLines, unreadLines } from '../parts/unread-text.ts';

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
  const hidden = symbol.deps.length - MOST_DEPS;
  const moreDeps = hidden > 0 ? ` and ${hidden} more` : '';
  const at = ({ file, line_start, line_end }: FoundSymbol['twins'][0]) =>
    `${file}:${line_start}-${line_end}`;
  return [
    `${bold(name)}  ${symbol.kind}  ${at(symbol)}${symbol.exported ? '  [exported]' : ''}`,
    indent([
      symbol.body === undefined && symbol.signature,
      firstOf(symbol.twins, 3, (twin) => dim(`also at ${at(twin)}`)),
      symbol.deps.length > 0 &&
        dim(`deps: ${symbol.deps.slice(0, MOST_DEPS).join(', ')}${moreDeps}`),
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

async function aboutPackages(mode: string, input: Input, workspace: Workspace): Promise<Output> {
  input.allowOnly(mode, 'limit');
  const { importsAround, listPackages } = await import('../../operations/ask/packages.ts');
  const limit = input.count('limit', 300);
  if (mode === 'list-packages') {
    const { packages, unread } = await listPackages(workspace);
    const rows = packages.map(({ path, files, lines }) => [
      path,
      counted(files, 'file'),
      counted(lines, 'line'),
    ]);
    return {
      json: { packages, unread },
      text: [table(rows, limit, 'No packages were read.'), unreadLines(unread)],
    };
  }
  const { imports, unread } = await importsAround(
    workspace,
    input.text(mode) ?? '',
    mode === 'imports-of' ? 'of' : 'by',
  );
  const rows = imports.map(({ name, internal, file, line }) =>
    mode === 'imports-of' ? [name, dim(internal ? '' : 'external')] : [`${file}:${line}`],
  );
  return {
    json: { imports, unread },
    text: [table(rows, limit, 'No imports.'), unreadLines(unread)],
  };
}

export const find: Command = {
  args: '[symbol]',
  about: 'A symbol is a Name, a Type.Method or a ref.',
  options: {
    '--package <name>': 'Only in this package, by path or short name',
    '--file <path>': 'Only in this file',
    '--kind <kind>':
      'func, method, type, class, interface, enum, namespace, property, var or const',
    '--limit <n>': 'Symbols and calls to show (default 20)',
    '--no-body': 'Leave the source out',
    '--max-body-lines <n>': 'Lines of source to show (default 40)',
    '--context': 'Show the knowledge in full',
    '--callers': 'Show what calls it',
    '--callees': 'Show what it calls',
    '--list-packages': 'List the packages',
    '--imports-of <package>': 'List what a package or file imports',
    '--imported-by <package>': 'List the files that import a package or file',
  },
  examples: [
    'recon find ExitError',
    'recon find Store.Open --callers',
    'recon find --imported-by internal/db',
  ],
  async run(input, { workspace }) {
    const mode = input.oneOf('list-packages', 'imports-of', 'imported-by');
    if (mode) return aboutPackages(mode, input, workspace);
    const [name] = input.args;
    const [callers, callees, limit] = [
      input.has('callers'),
      input.has('callees'),
      input.count('limit', 20),
    ];
    const brief = input.has('no-body') || callers || callees || name === undefined;
    const bodyLines = input.count('max-body-lines', brief ? 0 : 40, 0);
    const found = await findSymbols(workspace, {
      name,
      package: input.text('package'),
      file: input.text('file'),
      kind: input.text('kind'),
      limit,
      bodyLines,
      callers,
      callees,
    });
    // Among many matches, the reader is still choosing.
    const many = found.total > 3 && !input.has('max-body-lines');
    const blocks = found.symbols.map((symbol) =>
      symbolLines(
        many ? { ...symbol, body: undefined, deps: [] } : symbol,
        input.has('context'),
        limit,
      ),
    );
    return {
      json: found,
      text: paragraphs(
        ...blocks,
        andMore(found.total - limit, '--limit'),
        unreadLines(found.unread),
      ),
    };
  },
};
