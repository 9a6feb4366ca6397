import { formatOfFile, placeOfFile } from '../../code/languages.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { globIfValid } from '../../platform/glob.ts';
import { baseName, enclosingFolders, folderOf } from '../../platform/paths.ts';
import { shortened } from '../../platform/wording.ts';
import { labelKey } from '../../records/documents/labels.ts';
import { describeCheck, evidenceOf } from '../../records/evidence.ts';
import { findKind } from '../../records/kinds.ts';
import { amendmentOf, markedTitle } from '../../records/record.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { normaliseRef, splitRef, splitSymbol } from '../../records/refs.ts';
import { findCheckType } from '../../rules/check-types.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { forFiles } from '../../store/model/pending.ts';
import { citedWhere, recordFinder } from '../../store/queries/cited.ts';
import {
  refsAroundPath,
  refsAroundSymbol,
  refsInside,
  targetsStarting,
  tiesTo,
} from '../../store/queries/governing.ts';
import { codeFinder } from '../../store/queries/named-code.ts';
import { PathList } from '../../store/queries/path-list.ts';
import { dataOf, explained } from '../../store/queries/summary.ts';
import { readRefState } from '../../store/queries/surroundings.ts';
import type { SymbolRow } from '../../store/queries/symbols.ts';
import { symbolsAt, symbolsIn } from '../../store/queries/symbols.ts';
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
  ref: string;
  name: string;
  /** Set unless it governs as it was written. */
  standing: string | undefined;
  reason: string;
  rules: string[];
}

const MOST_PLACES = 100;
const MOST_COMPLETIONS = 100;
const WORD = /[^\s"'`,{}[\]()<>]+/g;

function cardOf(db: Db, ref: string): Card {
  const {
    title,
    label,
    document,
    path,
    summary,
    reasoning,
    governs,
    superseded,
    status,
    upstream,
    amended_by,
  } = explained(db.asIs, ref);
  const standing = superseded ? 'superseded' : status;
  return {
    ref,
    name:
      label && label !== splitRef(ref).target ? `${label}: ${title}` : markedTitle({ ref, title }),
    standing: (governs ? amendmentOf(amended_by) : standing) || undefined,
    reason: shortened(summary ?? reasoning, 600),
    rules: evidenceOf(dataOf(db, ref)).flatMap(({ check }) =>
      check && findCheckType(check.type)?.mend ? (check.message ?? describeCheck(check)) : [],
    ),
    path: upstream?.copy ?? document ?? path,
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

function citedAt(db: Db, cursor: Cursor): string[] {
  const { path, line, text } = cursor;
  return citedWhere(
    forFiles(db, (file) => file === path, 'comments'),
    'path = ? AND line = ?',
    path,
    String(line),
  )
    .filter(({ token }) => covers(cursor, text.indexOf(token), token.length))
    .map(({ record }) => record);
}

/** The symbol whose name is at the cursor, where it is declared. Its decorators may come first. */
function declaredAt(db: Db, cursor: Cursor): SymbolRow | undefined {
  const { path, line, text } = cursor;
  if (!formatOfFile(path) || new PathList(db).typeOf(path) !== 'file') return undefined;
  const name = [...text.matchAll(/[\p{L}\p{N}_$]+/gu)].find(({ 0: word, index }) =>
    covers(cursor, index, word.length),
  )?.[0];
  return symbolsIn(db, path).findLast(
    (row) =>
      row.name === name &&
      row.line_start <= line &&
      line <= Math.min(row.line_end, row.line_start + (row.decorators ? 20 : 0)),
  );
}

const governingOf = (db: Db, refs: string[]) =>
  tiesTo(db, refs).filter(({ relation }) => relation === 'affects' || relation === 'checks');

/** The record that a file is, or is the document of. */
function recordOfFile(db: Db, path: string): string | undefined {
  return (
    db.value('SELECT ref FROM records WHERE document = ?', path) ??
    (isReconPath(path) ? db.value('SELECT ref FROM records WHERE path = ?', path) : undefined)
  );
}

/** The ref that a word means in a record or in its document. */
function refAt(db: Db, cursor: Cursor, top: string): string | undefined {
  const word = wordAt(cursor);
  if (!word || !(isReconPath(cursor.path) || recordOfFile(db, cursor.path))) return undefined;
  const typed = /^[a-z]+:./.test(word) ? normaliseRef(word) : undefined;
  const held = typed && readRefState(db, typed);
  if (held) return /^(resolved|moved)$/.test(held.state) ? held.target : undefined;
  const refs = new TypedRefs(db, { top, prefix: folderOf(cursor.path) });
  const path = /[/.]\w/.test(word) ? refs.findPath(word.replace(/#.*/, '')) : undefined;
  if (path) return recordOfFile(db, splitRef(path).target) ?? path;
  const [cited] =
    labelKey(baseName(word)) && /[a-z]/i.test(word)
      ? (recordFinder(db, [word])({ path: cursor.path, token: word }) ?? [])
      : [];
  return (
    cited ??
    (isReconPath(cursor.path) || cursor.text.includes(`\`${word}`)
      ? codeFinder(db)(word)
      : undefined)
  );
}

/** The records that the cursor is on: through a citation, a ref, or a declaration that they are linked to. */
export function cardsAt(db: Db, cursor: Cursor, top: string): Card[] {
  if (isReconPath(cursor.path) || recordOfFile(db, cursor.path)) {
    const ref = refAt(db, cursor, top);
    return ref && findKind(splitRef(ref).type) ? [cardOf(db, ref)] : [];
  }
  const cited = citedAt(db, cursor);
  const symbol = cited.length > 0 ? undefined : declaredAt(db, cursor);
  // What governs the whole file is in its lens, so that hovers stay the language's own.
  const own = symbol ? refsAroundSymbol(symbol).filter((ref) => ref.startsWith('symbol:')) : [];
  const linked = own.length > 0 ? governingOf(db, own).map(({ record }) => record) : [];
  return [...cited, ...linked].map((ref) => cardOf(db, ref));
}

/** One for the file, with all that `why` gives for it, and one for each symbol that a record is linked to. */
export function lensesOf(db: Db, path: string): { line: number; cards: Card[] }[] {
  if (isReconPath(path) || recordOfFile(db, path) || new PathList(db).typeOf(path) !== 'file')
    return [];
  const linked = new Set(targetsStarting(db, `symbol:${placeOfFile(path)}:`));
  const symbols =
    linked.size > 0 ? symbolsIn(db, path).filter(({ ref }) => linked.has(`symbol:${ref}`)) : [];
  const places = [
    { line: 1, refs: [...refsInside(db, path), ...refsAroundPath('file', path)] },
    ...symbols.map(({ ref, line_start }) => ({ line: line_start, refs: [`symbol:${ref}`] })),
  ];
  return [...groupBy(places, ({ line }) => line)].flatMap(([line, same]) => {
    const ties = governingOf(
      db,
      same.toReversed().flatMap(({ refs }) => refs),
    );
    return ties.length > 0 ? { line, cards: ties.map(({ record }) => cardOf(db, record)) } : [];
  });
}

function spotsOf(db: Db, ref: string): Spot[] {
  const { type, target } = splitRef(ref);
  if (findKind(type))
    return db.value('SELECT 1 FROM records WHERE ref = ?', ref) ? [cardOf(db, ref)] : [];
  if (type === 'symbol') {
    const { place = '' } = splitSymbol(target);
    const rows =
      new PathList(db).typeOf(place) === 'file'
        ? symbolsIn(db, place).filter((row) => row.ref === target)
        : symbolsAt(db, ref);
    return rows.map(({ file, line_start }) => ({ path: file, line: line_start }));
  }
  const glob = type === 'glob' ? globIfValid(target) : undefined;
  const isMeant = (path: string) =>
    glob ? glob.matches(path) : path === target || folderOf(path) === target;
  return new PathList(db)
    .all()
    .filter(isMeant)
    .slice(0, MOST_PLACES)
    .map((path) => ({ path, line: 1 }));
}

/** From a citation to its record, and from a ref to its code. */
export function definitionsAt(db: Db, cursor: Cursor, top: string): Spot[] {
  return [refAt(db, cursor, top) ?? citedAt(db, cursor)].flat().flatMap((ref) => spotsOf(db, ref));
}

/** From a record to its citations and to the records that link to it, and from a declaration to the refs to it. */
export function referencesAt(db: Db, cursor: Cursor, top: string): Spot[] {
  const own = recordOfFile(db, cursor.path);
  const symbol = own ? undefined : declaredAt(db, cursor);
  const [ref] = own
    ? [refAt(db, cursor, top) ?? own]
    : [...citedAt(db, cursor), ...(symbol ? [`symbol:${symbol.ref}`] : [])];
  if (!ref) return [];
  const held = db.asIs.all<Spot>(
    `SELECT coalesce(file, r.path) AS path, line FROM ref_states s CROSS JOIN mentions m ON m.ref = s.ref
     CROSS JOIN records r ON r.ref = owner WHERE s.target = ? ORDER BY 1, 2`,
    ref,
  );
  const cited = findKind(splitRef(ref).type)
    ? citedWhere(db, '1').filter(({ record }) => record === ref)
    : [];
  return [...cited.map(({ path, line }) => ({ path, line })), ...held];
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
export function completionsAt(db: Db, { path, text, column }: Cursor): Completions {
  const before = text.slice(0, column - 1);
  const records = () =>
    db.all<{ ref: string; key: string; label: string | null; title: string }>(
      `SELECT ref, key, label, title FROM records WHERE status <> '' ORDER BY governs DESC, label, ref`,
    );
  const [, typed] = (isReconPath(path) && REF_KEY.exec(before)) || [];
  if (typed !== undefined) {
    const [, type, rest = typed] = /^([a-z]+):(.*)/.exec(typed) ?? [];
    const has = (value: string) => value.toLowerCase().includes(rest.toLowerCase());
    const wants = (...types: string[]) => type === undefined || types.includes(type);
    const files = new PathList(db).all();
    const symbols =
      wants('symbol') && rest.length > 1
        ? db.column<string>(
            'SELECT DISTINCT ref FROM symbols WHERE instr(lower(ref), lower(?)) ORDER BY length(ref) LIMIT ?',
            rest,
            MOST_COMPLETIONS,
          )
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
      ? one.key.includes(id)
      : one.label?.startsWith(letters) || one.label?.includes(`/${letters}`);
    return fits ? { text: byId ? one.key : (one.label ?? ''), detail: one.title } : [];
  });
  return { length: (label ?? id).length, items: items.slice(0, 5 * MOST_COMPLETIONS) };
}
