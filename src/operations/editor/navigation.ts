import { formatOfFile, placeOfFile } from '../../code/languages.ts';
import { flatMapInTurn, groupBy, unique } from '../../platform/collections.ts';
import { globIfValid } from '../../platform/glob.ts';
import { baseName, enclosingFolders, folderOf } from '../../platform/paths.ts';
import { shortened } from '../../platform/wording.ts';
import { labelKey } from '../../records/documents/labels.ts';
import { describeCheck, evidenceOf } from '../../records/evidence.ts';
import { findKind, KINDS } from '../../records/kinds.ts';
import { amendmentOf, markedTitle } from '../../records/record.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { normaliseRef, splitRef, splitSymbol } from '../../records/refs.ts';
import { findCheckType } from '../../rules/check-types.ts';
import { codeFinder } from '../../store/code/named-code.ts';
import { PathList } from '../../store/code/path-list.ts';
import type { SymbolRow } from '../../store/code/symbols.ts';
import { symbolRefsWith, symbolsAt, symbolsIn } from '../../store/code/symbols.ts';
import { citedBelow, recordFinder } from '../../store/queries/cited.ts';
import {
  refsAroundPath,
  refsAroundSymbol,
  refsInside,
  tiesTo,
} from '../../store/queries/governing.ts';
import { linesLeadingTo } from '../../store/queries/mentions.ts';
import { pathOfRecord, recordOfFile, titlesOf } from '../../store/queries/records.ts';
import { readRefState, targetsStarting } from '../../store/queries/ref-states.ts';
import { dataOf, explainedSoFar } from '../../store/queries/summary.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import type { Spot } from './marks.ts';

/** What an editor asks about the place of its cursor. */

export interface Cursor {
  path: string;
  line: number;
  column: number;
  /** The text of that line. */
  text: string;
}

/** A record as a hover or a menu shows it. */
export interface Card extends Spot {
  name: string;
  /** Set unless it governs as it was written. */
  standing: string | undefined;
  reason: string;
  rules: string[];
}

const MOST_PLACES = 100;
const MOST_COMPLETIONS = 100;
const WORD = /[^\s"'`,{}[\]()<>]+/g;

function cardOf(snapshot: Snapshot, ref: string): Card {
  const record = explainedSoFar(snapshot, ref);
  const { title, label } = record;
  const standing = record.superseded ? 'superseded' : record.status;
  return {
    name:
      label && label !== splitRef(ref).target ? `${label}: ${title}` : markedTitle({ ref, title }),
    standing: (record.governs ? amendmentOf(record.amended_by) : standing) || undefined,
    reason: shortened(record.summary ?? record.reasoning, 600),
    rules: evidenceOf(dataOf(snapshot, ref)).flatMap(({ check }) =>
      check && findCheckType(check.type)?.mend ? (check.message ?? describeCheck(check)) : [],
    ),
    path: record.upstream?.copy ?? record.document ?? record.path,
    line: 1,
  };
}

const covers = ({ column }: Cursor, start: number, length: number) =>
  start >= 0 && start < column && column <= start + length + 1;

function wordAt(cursor: Cursor): string {
  const found = [...cursor.text.matchAll(WORD)].find(({ 0: word, index }) =>
    covers(cursor, index, word.length),
  );
  return found?.[0].replace(/[.:;!?]+$/, '') ?? '';
}

async function citedAt(snapshot: Snapshot, cursor: Cursor): Promise<string[]> {
  const { path, line, text } = cursor;
  return (await citedBelow(snapshot, path))
    .filter((one) => one.line === line && covers(cursor, text.indexOf(one.token), one.token.length))
    .map(({ record }) => record);
}

/** The symbol whose name is at the cursor, where it is declared. Its decorators may come first. */
async function declaredAt(snapshot: Snapshot, cursor: Cursor): Promise<SymbolRow | undefined> {
  const { path, line, text } = cursor;
  if (!formatOfFile(path) || new PathList(snapshot).typeOf(path) !== 'file') return undefined;
  const name = [...text.matchAll(/[\p{L}\p{N}_$]+/gu)].find(({ 0: word, index }) =>
    covers(cursor, index, word.length),
  )?.[0];
  return (await symbolsIn(snapshot, path)).findLast(
    (row) =>
      row.name === name &&
      row.line_start <= line &&
      line <= Math.min(row.line_end, row.line_start + (row.decorators ? 20 : 0)),
  );
}

/** Whether a file is a record, its document, or another file of Recon's. */
const isOfRecords = (snapshot: Snapshot, path: string) =>
  isReconPath(path) || recordOfFile(snapshot, path);

const governingOf = async (snapshot: Snapshot, refs: string[]) =>
  (await tiesTo(snapshot, refs)).filter(
    ({ relation }) => relation === 'affects' || relation === 'checks',
  );

/** The ref that a word means in a record or in its document. */
async function refAt(snapshot: Snapshot, cursor: Cursor, top: string): Promise<string | undefined> {
  const word = wordAt(cursor);
  if (!word || !isOfRecords(snapshot, cursor.path)) return undefined;
  const typed = /^[a-z]+:./.test(word) ? normaliseRef(word) : undefined;
  if (typed?.startsWith('entry:')) await snapshot.with('entry states');
  const held = typed && readRefState(snapshot, typed);
  if (held) return /^(resolved|moved)$/.test(held.state) ? held.target : undefined;
  const refs = new TypedRefs(snapshot, { top, prefix: folderOf(cursor.path) });
  const path = /[/.]\w/.test(word) ? refs.findPath(word.replace(/#.*/, '')) : undefined;
  if (path) return recordOfFile(snapshot, splitRef(path).target) ?? path;
  const [cited] =
    labelKey(baseName(word)) && /[a-z]/i.test(word)
      ? (recordFinder(snapshot, [word])({ path: cursor.path, token: word }) ?? [])
      : [];
  return (
    cited ??
    (isReconPath(cursor.path) || cursor.text.includes(`\`${word}`)
      ? (await codeFinder(snapshot, [word]))(word)
      : undefined)
  );
}

/** The records that the cursor is on: through a citation, a ref, or a declaration that they are linked to. */
export async function cardsAt(snapshot: Snapshot, cursor: Cursor, top: string): Promise<Card[]> {
  if (isOfRecords(snapshot, cursor.path)) {
    const ref = await refAt(snapshot, cursor, top);
    return ref && findKind(splitRef(ref).type) ? [cardOf(snapshot, ref)] : [];
  }
  const cited = await citedAt(snapshot, cursor);
  const symbol = cited.length > 0 ? undefined : await declaredAt(snapshot, cursor);
  // What governs the whole file is in its lens, so that hovers stay the language's own.
  const own = symbol ? refsAroundSymbol(symbol).filter((ref) => ref.startsWith('symbol:')) : [];
  const linked =
    own.length > 0 ? (await governingOf(snapshot, own)).map(({ record }) => record) : [];
  return [...cited, ...linked].map((ref) => cardOf(snapshot, ref));
}

/** One for the file, with all that `why` gives for it, and one for each symbol that a record is linked to. */
export async function lensesOf(
  snapshot: Snapshot,
  path: string,
): Promise<{ line: number; cards: Card[] }[]> {
  if (isOfRecords(snapshot, path) || new PathList(snapshot).typeOf(path) !== 'file') return [];
  const linked = new Set(targetsStarting(snapshot, `symbol:${placeOfFile(path)}:`));
  const symbols =
    linked.size > 0
      ? (await symbolsIn(snapshot, path)).filter(({ ref }) => linked.has(`symbol:${ref}`))
      : [];
  const places = [
    { line: 1, refs: [...(await refsInside(snapshot, path)), ...refsAroundPath('file', path)] },
    ...symbols.map(({ ref, line_start }) => ({ line: line_start, refs: [`symbol:${ref}`] })),
  ];
  return await flatMapInTurn([...groupBy(places, ({ line }) => line)], async ([line, same]) => {
    const ties = await governingOf(
      snapshot,
      same.toReversed().flatMap(({ refs }) => refs),
    );
    return ties.length > 0
      ? { line, cards: ties.map(({ record }) => cardOf(snapshot, record)) }
      : [];
  });
}

async function spotsOf(snapshot: Snapshot, ref: string): Promise<Spot[]> {
  const { type, target } = splitRef(ref);
  if (findKind(type)) return pathOfRecord(snapshot, ref) ? [cardOf(snapshot, ref)] : [];
  if (type === 'symbol') {
    const { place = '' } = splitSymbol(target);
    const rows =
      new PathList(snapshot).typeOf(place) === 'file'
        ? (await symbolsIn(snapshot, place)).filter((row) => row.ref === target)
        : await symbolsAt(snapshot, ref);
    return rows.map(({ file, line_start }) => ({ path: file, line: line_start }));
  }
  const glob = type === 'glob' ? globIfValid(target) : undefined;
  const isMeant = (path: string) =>
    glob ? glob.matches(path) : path === target || folderOf(path) === target;
  return new PathList(snapshot)
    .all()
    .filter(isMeant)
    .slice(0, MOST_PLACES)
    .map((path) => ({ path, line: 1 }));
}

/** From a citation to its record, and from a ref to its code. */
export async function definitionsAt(
  snapshot: Snapshot,
  cursor: Cursor,
  top: string,
): Promise<Spot[]> {
  return await flatMapInTurn(
    [(await refAt(snapshot, cursor, top)) ?? (await citedAt(snapshot, cursor))].flat(),
    (ref) => spotsOf(snapshot, ref),
  );
}

/** From a record to its citations and to the records that link to it, and from a declaration to the refs to it. */
export async function referencesAt(
  snapshot: Snapshot,
  cursor: Cursor,
  top: string,
): Promise<Spot[]> {
  const own = recordOfFile(snapshot, cursor.path);
  const symbol = own ? undefined : await declaredAt(snapshot, cursor);
  const [ref] = own
    ? [(await refAt(snapshot, cursor, top)) ?? own]
    : [...(await citedAt(snapshot, cursor)), ...(symbol ? [`symbol:${symbol.ref}`] : [])];
  if (!ref) return [];
  const cited = findKind(splitRef(ref).type)
    ? (await citedBelow(snapshot, '.')).filter(({ record }) => record === ref)
    : [];
  return [...cited.map(({ path, line }) => ({ path, line })), ...linesLeadingTo(snapshot, ref)];
}

export interface Completions {
  /** How much of the text before the cursor they replace. */
  length: number;
  items: { text: string; detail?: string }[];
}

const REF_KEY = /\b(?:to|at):\s+["']?([^\s"',{}]*)$/;
const CITING =
  /(?:(\brecon: ?)([\w/:-]*)|(?<![\w/-])((?:[a-z][\w-]*\/)?[A-Z]{2,10}(?:-\d*| \d+)))$/;

/** Refs in a record, and labels and ids wherever one has been begun. */
export async function completionsAt(
  snapshot: Snapshot,
  { path, text, column }: Cursor,
): Promise<Completions> {
  const before = text.slice(0, column - 1);
  const records = () =>
    titlesOf(
      snapshot,
      KINDS.filter(({ fields }) => fields.status),
    );
  const [, typed] = (isReconPath(path) && REF_KEY.exec(before)) || [];
  if (typed !== undefined) {
    const [, type, rest = typed] = /^([a-z]+):(.*)/.exec(typed) ?? [];
    const has = (value: string) => value.toLowerCase().includes(rest.toLowerCase());
    const wants = (...types: string[]) => type === undefined || types.includes(type);
    const files = new PathList(snapshot).all();
    const symbols =
      wants('symbol') && rest.length > 1
        ? await symbolRefsWith(snapshot, rest, MOST_COMPLETIONS)
        : [];
    const groups: Completions['items'][] = [
      records()
        .filter(({ ref, title }) => wants(splitRef(ref).type) && has(`${ref} ${title}`))
        .map(({ ref, title }) => ({ text: ref, detail: title })),
      (wants('package') ? unique(files.flatMap(enclosingFolders)) : [])
        .filter(has)
        .map((folder) => ({ text: `package:${folder}` })),
      (wants('file') ? files : []).filter(has).map((file) => ({ text: `file:${file}` })),
      symbols.map((ref) => ({ text: `symbol:${ref}` })),
    ];
    return {
      length: typed.length,
      items: groups.flatMap((group) => group.slice(0, MOST_COMPLETIONS)),
    };
  }
  const [, byId, id = '', label] = CITING.exec(before) ?? [];
  if (!byId && !label) return { length: 0, items: [] };
  const letters = label?.replace(/[- ]\d*$/, '-') ?? '';
  const items = records().flatMap((one) => {
    const fits = byId
      ? one.id.includes(id)
      : one.label?.startsWith(letters) || one.label?.includes(`/${letters}`);
    return fits ? { text: byId ? one.id : (one.label ?? ''), detail: one.title } : [];
  });
  return { length: (label ?? id).length, items: items.slice(0, 5 * MOST_COMPLETIONS) };
}
