import { CHECK_TYPES, globsOfCheck } from '../../analysis/checks/types.ts';
import { languageOf, placeOfFile } from '../../code/languages.ts';
import { type Db, list } from '../../db/sqlite.ts';
import { lazy, unique, uniqueBy } from '../../platform/collections.ts';
import { type Glob, globIfValid, hasWildcard } from '../../platform/glob.ts';
import { enclosingFolders, folderOf, isWithin } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import { citedWhere } from '../../tables/cited.ts';
import type { SymbolRow } from '../../tables/indexed-code.ts';
import { PathList } from '../../tables/path-list.ts';
import { requireCode, requireComments } from '../../tables/pending-code.ts';
import { CONFIDENCE_ORDER } from './summary.ts';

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
export function scopesOf(db: Db): { record: string; glob: Glob }[] {
  const rows = db.all<{ record: string; spec: string }>(
    `SELECT owner AS record, json_remove(spec, '$.known') AS spec FROM evidence_lines JOIN records r ON r.ref = owner
     WHERE governs AND spec ->> 'type' IN (SELECT value FROM json_each(?)) ORDER BY r.number`,
    list(CHECK_TYPES.filter(({ mend }) => mend).map(({ name }) => name)),
  );
  // The check itself reports a scope that is no glob.
  return rows.flatMap(({ record, spec }) =>
    globsOfCheck(JSON.parse(spec) as Check)
      .flatMap((scope) => globIfValid(scope) ?? [])
      .map((glob) => ({ record, glob })),
  );
}

/** Which records count: those whose broken refs matter, or those that were rejected. */
const STANDINGS = { live: 'r.live', rejected: `r.status = 'rejected'` };

/** The globs that records hold, in edges and in the scopes of their rules. */
function globsOf(db: Db, standing: keyof typeof STANDINGS) {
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

/** Each record that is tied to any of the refs, once, by the earliest of them. A glob ranks just before its folder. */
export function tiesTo(db: Db, refs: string[], standing: keyof typeof STANDINGS = 'live'): Tie[] {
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
  const inFolder = lazy(() =>
    new PathList(db).all().filter((path) => isWithin(path, folder ?? '')),
  );
  const coverOf = ({ root, matches }: Glob) => {
    const file = files.find(matches);
    if (file) return `file:${file}`;
    return folder && isWithin(folder, root) && inFolder().some(matches) ? first : undefined;
  };
  const placed = (glob: Glob, covers: string) =>
    Math.max((rank.get(`package:${glob.root}`) ?? 0) - 0.5, (rank.get(covers) ?? 0) + 0.25);
  const byGlob = globsOf(db, standing).flatMap(({ tie, glob }) => {
    const covers = coverOf(glob);
    return covers ? { tie: { ...tie, covers, cited_at: null }, at: placed(glob, covers) } : [];
  });
  const enforced = (standing === 'live' ? scopesOf(db) : []).flatMap(({ record, glob }) => {
    const covers = coverOf(glob);
    return covers
      ? {
          tie: {
            record,
            via: covers,
            moved_from: null,
            relation: 'checks',
            source: 'manual',
            covers,
            cited_at: null,
          },
          at: refs.length,
        }
      : [];
  });
  const ranked = [...citedTies(db, refs, standing), ...linked].map((tie) => ({
    tie,
    at: rank.get(tie.covers) ?? 0,
  }));
  return uniqueBy(
    [...ranked, ...byGlob, ...enforced].sort((a, b) => a.at - b.at).map(({ tie }): Tie => tie),
    ({ record }) => record,
  );
}

function citedTies(db: Db, refs: string[], standing: keyof typeof STANDINGS): Tie[] {
  const places = new Set(
    refs.filter((ref) => /^(file|symbol):/.test(ref)).map((ref) => placeOf(splitRef(ref))),
  );
  requireComments(db, (path) => places.has(path) || places.has(placeOfFile(path)));
  return citedWhere(db, 'target IN (SELECT value FROM json_each(?))', list(refs))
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

/** The citations in a file, or below a folder. */
export function citedBelow(db: Db, path: string) {
  requireComments(db, (file) => isWithin(file, path));
  return citedWhere(
    db,
    `? = '.' OR path = ? OR (path > ? AND path < ?)`,
    path,
    path,
    `${path}/`,
    `${path}0`,
  );
}

/** The code refs that records hold inside a file or folder. */
export function refsInside(db: Db, path: string): string[] {
  if (languageOf(path)) requireCode(db, path);
  const declared = db.column<string>(
    `SELECT 'symbol:' || ref FROM symbols WHERE file = ? ORDER BY line_start`,
    path,
  );
  if (declared.length > 0) return declared;
  const prefixes = ['package', 'file', 'symbol', 'glob'].flatMap((type) =>
    path === '.' ? [`${type}:`] : [`${type}:${path}/`],
  );
  const held = [`symbol:${path}:`, ...prefixes].flatMap((prefix) =>
    db.column<string>(
      'SELECT DISTINCT target FROM ref_states WHERE target >= ? AND target < ? ORDER BY target',
      prefix,
      `${prefix}\u{10ffff}`,
    ),
  );
  return unique([...held, ...citedBelow(db, path).map(({ target }) => target)]);
}

/** The live records tied to code in or around a path, for `--path`. */
export function recordsNear(db: Db, path: string): Set<string> {
  const refs = [...refsInside(db, path), `package:${path}`, ...refsAroundPath('file', path)];
  const sql = `SELECT owner FROM json_each(?) wanted
    CROSS JOIN ref_states s ON s.target = wanted.value CROSS JOIN mentions m ON m.ref = s.ref
    UNION SELECT ref FROM records WHERE path >= ? AND path < ?`;
  const scoped = scopesOf(db).filter(
    ({ glob }) => isWithin(glob.root, path) || isWithin(path, glob.root),
  );
  return new Set([
    ...db.column<string>(sql, list(refs), `${path}/`, `${path}0`),
    ...scoped.map(({ record }) => record),
    ...citedBelow(db, path).map(({ record }) => record),
    ...tiesTo(db, refsAroundPath(new PathList(db).typeOf(path) ?? 'file', path)).map(
      ({ record }) => record,
    ),
  ]);
}

/** Tells the folder that a code ref is in or is. Any other ref has none. */
export function moduleFinder(db: Db): (ref: string) => string | undefined {
  const packages = new Set(db.column<string>('SELECT path FROM packages'));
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
