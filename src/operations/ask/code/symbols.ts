import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SYMBOL_KINDS } from '../../../code/model/outline.ts';
import {
  flatMapInTurn,
  groupBy,
  mapInTurn,
  remember,
  unique,
} from '../../../platform/collections.ts';
import { decode } from '../../../platform/encoding.ts';
import { badInput, named, ReconError } from '../../../platform/errors.ts';
import { unlessAbsent } from '../../../platform/files.ts';
import { nearWords } from '../../../platform/suggest.ts';
import { splitRef, splitSymbol } from '../../../records/refs.ts';
import { lastPart } from '../../../snapshot/tree/code-source.ts';
import { caveat, type Unread } from '../../../snapshot/tree/gaps.ts';
import { calleesOf, callersOf, possibleCallersOf } from '../../../store/code/calls.ts';
import { importsBeside } from '../../../store/code/imports.ts';
import {
  allSymbolNames,
  type SymbolRow,
  symbolsIn,
  symbolsNamed,
  symbolsOfFiles,
} from '../../../store/code/symbols.ts';
import {
  APPLICATION_CODE,
  type Bearing,
  below,
  unreadCallers,
  unreadCode,
} from '../../../store/code/unread.ts';
import { refsAroundSymbol } from '../../../store/queries/governing.ts';
import { refStates } from '../../../store/queries/ref-states.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { TypedRefs } from '../../typed/typed-refs.ts';
import { governingOf } from '../why/governing-of.ts';

interface FindInput {
  name?: string;
  package?: string;
  file?: string;
  kind?: string;
  limit: number;
  /** 0 leaves bodies out. */
  bodyLines: number;
  callers?: boolean;
  callees?: boolean;
}

export type Found = Awaited<ReturnType<typeof findSymbols>>;
export type FoundSymbol = Found['symbols'][number];

const KIND_ALIASES: Record<string, string> = {
  function: 'func',
  struct: 'type',
  variable: 'var',
  constant: 'const',
};

export function findSymbols(workspace: Workspace, input: FindInput) {
  return workspace.read(async (snapshot) => {
    const refs = new TypedRefs(snapshot, workspace.repository);
    const groups = [...groupBy(await matches(snapshot, refs, input), ({ ref }) => ref).values()];
    if (groups.length === 0)
      throw await notFound(snapshot, input, await unreadCode(snapshot, searched(refs, input)));
    const sources = new Map<string, string[]>();
    const linesOf = (file: string) =>
      remember(sources, file, () => {
        const bytes = unlessAbsent(() => readFileSync(join(workspace.repository.top, file)));
        return bytes ? decode(bytes).split(/\r?\n/) : [];
      });

    const symbols = await mapInTurn(groups.slice(0, input.limit), async (twins) => {
      // Of a function's overloads, the implementation is the longest.
      const row = twins.reduce((a, b) =>
        b.line_end - b.line_start > a.line_end - a.line_start ? b : a,
      );
      const lines = linesOf(row.file).slice(row.line_start - 1, row.line_end);
      return {
        ...declarationOf(row, twins),
        /** The imports of its file that it uses. */
        deps: importsUsed(snapshot, row, lines.join('\n')),
        knowledge: await governingOf(snapshot, refsAroundSymbol(row)),
        callers: input.callers ? await callersOf(snapshot, twins) : undefined,
        /** Calls of the same name that are not resolved. */
        possible_callers: input.callers ? await possibleCallersOf(snapshot, twins) : undefined,
        callees: input.callees ? await calleesOf(snapshot, twins) : undefined,
        ...(input.bodyLines > 0 && {
          body: lines.slice(0, input.bodyLines).join('\n'),
          body_lines_omitted: Math.max(0, lines.length - input.bodyLines),
        }),
      };
    });
    const unread = input.callers
      ? await unreadCallers(
          snapshot,
          symbols.map(({ file }) => file),
        )
      : [];
    return {
      symbols,
      total: groups.length,
      omitted: { symbols: groups.length - symbols.length },
      /** Code that was not read, and may hold more of what was asked for. */
      unread: input.name === undefined ? await unreadCode(snapshot, searched(refs, input)) : unread,
    };
  });
}

/** The files that the filters leave. */
function searched(refs: TypedRefs, input: FindInput): Bearing {
  const typed =
    input.file ?? input.package ?? splitSymbol(input.name?.replace(/^symbol:/, '') ?? '').place;
  const found = typed && refs.findPath(typed);
  return found ? below(splitRef(found).target) : APPLICATION_CODE;
}

function declarationOf(row: SymbolRow, twins: SymbolRow[]) {
  const { name, receiver, kind, signature, file, line_start, line_end } = row;
  return {
    ref: `symbol:${row.ref}`,
    name,
    receiver,
    kind,
    signature,
    file,
    package: row.package,
    line_start,
    line_end,
    exported: row.exported === 1,
    decorators: JSON.parse(row.decorators ?? '[]') as string[],
    /** Other declarations of the same ref. */
    twins: twins
      .filter((twin) => twin !== row)
      .map(({ file, line_start, line_end }) => ({ file, line_start, line_end })),
  };
}

async function matches(
  snapshot: Snapshot,
  refs: TypedRefs,
  input: FindInput,
): Promise<SymbolRow[]> {
  const kind = input.kind && (KIND_ALIASES[input.kind] ?? input.kind);
  if (kind !== undefined && !SYMBOL_KINDS.some((known) => known === kind)) {
    throw badInput(`${named('kind')} must be one of ${SYMBOL_KINDS.join(', ')}, not "${kind}".`);
  }
  const folder = input.package === undefined ? undefined : await refs.package(input.package);
  const file = input.file && (refs.findPath(input.file)?.replace(/^\w+:/, '') ?? input.file);
  const fits = (row: SymbolRow) =>
    (!kind || row.kind === kind) &&
    (!folder || row.package === folder) &&
    (!file || `/${row.file}`.endsWith(`/${file}`));

  if (input.name === undefined) {
    if (!folder && !file && !kind) {
      throw badInput(
        `Name a symbol, or list some with ${named('package')}, ${named('file')} or ${named('kind')}.`,
      );
    }
    if (file && refs.typeOfPath(file) === 'file')
      return (await symbolsIn(snapshot, file)).filter(fits);
    return (await symbolsOfFiles(snapshot, folder, file)).filter(fits);
  }
  const { place, name } = splitSymbol(
    input.name
      .replace(/^symbol:/, '')
      .replace(/^\(\*?(\w+)\)/, '$1')
      .replace(/(?<=\w)::/g, '.'),
  );
  if (place !== undefined) {
    return (await refs.symbolRows(input.name)).filter(fits);
  }
  const rankOf = ({ is_test, minor, receiver, exported }: SymbolRow) =>
    8 * is_test + 4 * minor + 2 * Number(receiver !== '') - exported;
  const rows = (await symbolsNamed(snapshot, lastPart(name))).sort((a, b) => rankOf(a) - rankOf(b));
  // Go programmers write `hugolib.NewHugoSites`.
  return rows.filter(
    (row) =>
      fits(row) && `.${row.ref.replace(/[:/]/g, '.')}`.endsWith(`.${name.replaceAll('/', '.')}`),
  );
}

function importsUsed(snapshot: Snapshot, symbol: SymbolRow, body: string): string[] {
  const words = new Set(body.match(/(?<![.\w$])[\w$]+/g));
  return unique(
    importsBeside(snapshot, symbol)
      .filter(({ names }) => names.split(' ').some((name) => words.has(name)))
      .map(({ specifier }) => specifier),
  );
}

async function notFound(
  snapshot: Snapshot,
  { name: typed = '', ...filter }: FindInput,
  unread: Unread[],
): Promise<ReconError> {
  const name = lastPart(splitSymbol(typed).name);
  const moved = [...refStates(snapshot, 'moved')]
    .filter(([ref]) => ref.endsWith(`:${name}`) || ref.endsWith(`.${name}`))
    .map(([, { target }]) => target);
  const known = await allSymbolNames(snapshot);
  const longer = known
    .filter((other) => other.toLowerCase().includes(name.toLowerCase()))
    .sort((a, b) => a.length - b.length);
  const names = name === '' ? [] : unique([...nearWords(name, known), ...longer]).slice(0, 5);
  const near = await flatMapInTurn(names, async (other) =>
    unique(
      (await symbolsNamed(snapshot, other))
        .sort((a, b) => a.is_test - b.is_test)
        .map(({ ref }) => `symbol:${ref}`),
    ).slice(0, 3),
  );
  const suggestions = unique([...moved, ...near]).slice(0, 6);
  const filtered = filter.package || filter.file || filter.kind ? ' with these filters' : '';
  const lines = suggestions
    .map((ref) => `\n  ${ref}${moved.includes(ref) ? ` (${name} moved here)` : ''}`)
    .join('');
  return new ReconError(
    'not_found',
    `No symbol ${typed ? `"${typed}" ` : ''}is in ${unread.length > 0 ? 'the code that Recon read' : 'this tree'}${filtered}.${caveat(unread)}${lines && ` Did you mean:${lines}`}`,
    { suggestions, unread },
  );
}
