import { groupBy, lazy, unique, uniqueBy } from '../../platform/collections.ts';
import { type Glob, globIfValid, hasWildcard } from '../../platform/glob.ts';
import { enclosingFolders, folderOf, isWithin } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import { CHECK_TYPES } from '../../rules/check-types.ts';
import { globsOfCheck } from '../../rules/model/spelling.ts';
import { type Db, list } from '../../sqlite/sqlite.ts';
import { PathList } from '../code/path-list.ts';
import type { SymbolRow } from '../code/symbols.ts';
import type { Index, Stored } from '../model/index.ts';
import { forFiles } from '../model/index.ts';
import type { Cited } from './cited.ts';
import { citedBelow, citedSoFar } from './cited.ts';
import { CONFIDENCE_ORDER } from './records.ts';
import { targetsStarting } from './ref-states.ts';

/** A live record's edge to a piece of code. */
export interface Tie {
  record: string;
  /** The code, where it is now. */
  via: string;
  /** The ref that the record still has, if the code has moved. */
  moved_from: string | null;
  relation: string;
  source: string;
  /** Which of the refs that were asked about it covers. */
  covers: string;
  /** For a citation: the comment, and the last line that it is about. */
  cited_at: { path: string; line: number; last: number } | null;
}

/** The refs that cover a file or folder, nearest first. */
export function refsAroundPath(type: string, path: string): string[] {
  return [`${type}:${path}`, ...enclosingFolders(path).map((folder) => `package:${folder}`)];
}

/** The symbol, what it is a member of, its file and the packages around that. */
export function refsAroundSymbol(
  symbol: Pick<SymbolRow, 'ref' | 'receiver' | 'place' | 'file'>,
): string[] {
  const parts = symbol.receiver === '' ? [] : symbol.receiver.split('.');
  const owners = parts.map(
    (_, cut) => `symbol:${symbol.place}:${parts.slice(0, parts.length - cut).join('.')}`,
  );
  return [`symbol:${symbol.ref}`, ...owners, ...refsAroundPath('file', symbol.file)];
}

/** A rule governs the files in its scope, with or without an edge. */
export function scopesOf(
  { db }: Stored,
  types = CHECK_TYPES.filter(({ mend }) => mend).map(({ name }) => name),
): { record: string; glob: Glob; written: string }[] {
  const rows = db.all<{ record: string; spec: string }>(
    `SELECT owner AS record, json_remove(spec, '$.known') AS spec FROM evidence_lines JOIN records r ON r.ref = owner
     WHERE governs AND spec ->> 'type' IN (SELECT value FROM json_each(?)) ORDER BY r.number`,
    list(types),
  );
  // The check itself reports a scope that is no glob.
  return rows.flatMap(({ record, spec }) =>
    globsOfCheck(JSON.parse(spec) as Check).flatMap((written) => {
      const glob = globIfValid(written);
      return glob ? { record, glob, written } : [];
    }),
  );
}

/** Which records count: those whose broken refs matter, or those that were rejected. */
const STANDINGS = { live: 'r.live', rejected: `r.status = 'rejected'` };

type Standing = keyof typeof STANDINGS;

/** The globs that records hold, in edges and in the scopes of their rules. */
function globsOf(db: Db, standing: Standing) {
  const edges = db.all<Omit<Tie, 'covers' | 'cited_at'>>(
    `SELECT ${TIE} FROM ref_states s CROSS JOIN mentions m ON m.ref = s.ref CROSS JOIN records r ON r.ref = m.owner
     WHERE s.ref > 'glob:' AND s.ref < 'glob;' AND ${STANDINGS[standing]} AND m.confidence IS NOT NULL
     ORDER BY m.role <> 'affects', ${CONFIDENCE_ORDER}, r.kind, r.number`,
  );
  return edges.flatMap((tie) => {
    const glob = globIfValid(splitRef(tie.via).target);
    return glob ? { tie, glob } : [];
  });
}

const TIE = `r.ref AS record, s.target AS via, iif(s.state = 'moved', s.ref, NULL) AS moved_from, m.role AS relation, m.source`;

/** A tie, with the glob that it comes by, if it does, and how a rule's scope writes that. */
export type GlobTie = Tie & { glob?: Glob; written?: string };

/**
 * The one answer to "what governs this?". Given the refs that cover some code, nearest first, the
 * result gives every tie to any of them in that order. A glob ranks just before its folder, and the
 * scope of a rule last. The caller has had the comments of that code read, and its entry points traced.
 */
function governing(
  stored: Stored,
  standing: Standing = 'live',
  cited = (refs: string[]) => citedSoFar(stored, refs),
): (refs: string[]) => GlobTie[] {
  const { db } = stored;
  const globs = globsOf(db, standing);
  const scopes = standing === 'live' ? scopesOf(stored) : [];
  const paths = lazy(() => new PathList(stored).all());
  return (refs) => {
    const rank = new Map(refs.map((ref, at) => [ref, at] as const).reverse());
    const linked = db.all<Tie>(
      `SELECT ${TIE}, s.target AS covers, NULL AS cited_at
       FROM json_each(?) wanted CROSS JOIN ref_states s ON s.target = wanted.value
       CROSS JOIN mentions m ON m.ref = s.ref CROSS JOIN records r ON r.ref = m.owner
       WHERE ${STANDINGS[standing]} AND m.confidence IS NOT NULL
       ORDER BY m.role <> 'affects', ${CONFIDENCE_ORDER}, r.kind, r.number`,
      list(refs),
    );
    const files = refs.filter((ref) => ref.startsWith('file:')).map((ref) => splitRef(ref).target);
    const first = refs.find((ref) => /^(file|package):/.test(ref)) ?? '';
    const folder = first.startsWith('package:') ? splitRef(first).target : undefined;
    const inFolder = lazy(() => paths().filter((path) => isWithin(path, folder ?? '')));
    const coverOf = ({ root, matches }: Glob) => {
      const file = files.find((path) => isWithin(path, root) && matches(path));
      if (file) return `file:${file}`;
      return folder && isWithin(folder, root) && inFolder().some(matches) ? first : undefined;
    };
    const ranked: { tie: GlobTie; at: number }[] = [
      ...citedTies(db, cited(refs), standing),
      ...linked,
    ].map((tie) => ({
      tie,
      at: rank.get(tie.covers) ?? 0,
    }));
    for (const { tie, glob } of globs) {
      const covers = coverOf(glob);
      if (!covers) continue;
      const at = Math.max(
        (rank.get(`package:${glob.root}`) ?? 0) - 0.5,
        (rank.get(covers) ?? 0) + 0.25,
      );
      ranked.push({ tie: { ...tie, covers, cited_at: null, glob }, at });
    }
    for (const { record, glob, written } of scopes) {
      const covers = coverOf(glob);
      if (!covers) continue;
      const tie = { record, via: covers, moved_from: null, relation: 'checks', source: 'manual' };
      ranked.push({ tie: { ...tie, covers, cited_at: null, glob, written }, at: refs.length });
    }
    return ranked.sort((a, b) => a.at - b.at).map(({ tie }) => tie);
  };
}

/** As `tiesTo`, for a question about many places. It reads all citations once. */
export async function tiesFinder(
  index: Index,
  standing?: Standing,
): Promise<(refs: string[]) => Tie[]> {
  const byTarget = groupBy(await citedBelow(index, '.'), ({ target }) => target);
  const tiesOf = governing(index, standing, (refs) =>
    refs.flatMap((ref) => byTarget.get(ref) ?? []),
  );
  return (refs) => uniqueBy(tiesOf(refs), ({ record }) => record);
}

/** Each record that governs any of the refs, once, by its nearest tie. */
export async function tiesTo(index: Index, refs: string[], standing?: Standing): Promise<Tie[]> {
  const places = new Set(
    refs.filter((ref) => /^(file|symbol):/.test(ref)).map((ref) => placeOf(splitRef(ref))),
  );
  await forFiles(index, (path) => places.has(path) || places.has(folderOf(path)), 'comments');
  return uniqueBy(governing(index, standing)(refs), ({ record }) => record).map(
    ({ glob: _, written: __, ...tie }) => tie,
  );
}

function citedTies(db: Db, cited: Cited[], standing: Standing): Tie[] {
  return cited
    .filter(({ record }) =>
      db.value(`SELECT 1 FROM records r WHERE ref = ? AND ${STANDINGS[standing]}`, record),
    )
    .map(({ record, target, path, line, last }) => ({
      record,
      via: target,
      moved_from: null,
      relation: 'affects',
      source: 'cited',
      covers: target,
      cited_at: { path, line, last },
    }));
}

/** The code refs that records hold inside a file or folder. */
export async function refsInside(index: Index, path: string): Promise<string[]> {
  const declared = (await forFiles(index, (file) => file === path)).column<string>(
    `SELECT 'symbol:' || ref FROM symbols WHERE file = ? ORDER BY line_start`,
    path,
  );
  if (declared.length > 0) return declared;
  const below = path === '.' ? '' : `${path}/`;
  const prefixes = ['package', 'file', 'symbol', 'glob'].map((type) => `${type}:${below}`);
  const held = [`symbol:${path}:`, ...prefixes].flatMap((prefix) => targetsStarting(index, prefix));
  return unique([...held, ...(await citedBelow(index, path)).map(({ target }) => target)]);
}

/** The live records tied to code in or around a path, for `--path`. */
export async function recordsNear(index: Index, path: string): Promise<Set<string>> {
  const refs = [
    ...(await refsInside(index, path)),
    `package:${path}`,
    ...refsAroundPath('file', path),
  ];
  const sql = `SELECT owner FROM json_each(?) wanted
    CROSS JOIN ref_states s ON s.target = wanted.value CROSS JOIN mentions m ON m.ref = s.ref
    UNION SELECT ref FROM records WHERE path >= ? AND path < ?`;
  const others = [
    ...scopesOf(index).filter(({ glob }) => isWithin(glob.root, path) || isWithin(path, glob.root)),
    ...(await citedBelow(index, path)),
    ...(await tiesTo(index, refsAroundPath(new PathList(index).typeOf(path) ?? 'file', path))),
  ];
  return new Set([
    ...index.db.column<string>(sql, list(refs), `${path}/`, `${path}0`),
    ...others.map(({ record }) => record),
  ]);
}

/** Tells the folder that a code ref is in or is. Any other ref has none. */
export async function moduleFinder(index: Index): Promise<(ref: string) => string | undefined> {
  const packages = new Set((await index.with('code')).column<string>('SELECT path FROM packages'));
  return (ref) => {
    const place = placeOf(splitRef(ref));
    return place === undefined ||
      ref.startsWith('package:') ||
      packages.has(place) ||
      (ref.startsWith('glob:') && hasWildcard(ref))
      ? place
      : folderOf(place);
  };
}
