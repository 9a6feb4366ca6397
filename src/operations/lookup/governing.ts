import { CHECK_TYPES } from '../../analysis/checks/types.ts';
import { languageOf } from '../../code/languages.ts';
import { type Db, list } from '../../db/sqlite.ts';
import { uniqueBy } from '../../platform/collections.ts';
import { compileGlob, type Glob } from '../../platform/glob.ts';
import { enclosingFolders, folderOf, isWithin } from '../../platform/paths.ts';
import { formatRef, placeOf, splitRef } from '../../records/refs.ts';
import type { SymbolRow } from '../../tables/indexed-code.ts';
import { requireCode } from '../../tables/pending-code.ts';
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

/** A check that forbids something in a scope governs the files there, with or without an edge. */
export function scopesOf(db: Db): { record: string; scope: string; glob: Glob }[] {
  const rows = db.all<{ record: string; scope: string }>(
    `SELECT DISTINCT owner AS record, spec ->> 'scope' AS scope FROM evidence_lines
     JOIN records r ON r.ref = owner
     WHERE governs AND spec ->> 'type' IN (SELECT value FROM json_each(?)) AND scope IS NOT NULL ORDER BY r.number`,
    list(CHECK_TYPES.filter(({ forbids }) => forbids).map(({ name }) => name)),
  );
  return rows.flatMap((row) => {
    try {
      return [{ ...row, glob: compileGlob(row.scope) }];
    } catch {
      // The check itself reports a scope that is no glob.
      return [];
    }
  });
}

/** Each live record that is tied to any of the refs, once, by the earliest of them. */
export function tiesTo(db: Db, refs: string[]): Tie[] {
  const ties = db.all<Tie>(
    `SELECT r.ref AS record, s.target AS via, iif(s.state = 'moved', s.ref, NULL) AS moved_from,
       m.role AS relation, m.source
     FROM json_each(?) wanted CROSS JOIN ref_states s ON s.target = wanted.value
     CROSS JOIN mentions m ON m.ref = s.ref CROSS JOIN records r ON r.ref = m.owner
     WHERE r.live AND m.confidence IS NOT NULL
     ORDER BY wanted.key, m.role <> 'affects', ${CONFIDENCE_ORDER}, r.kind, r.number`,
    list(refs),
  );
  const paths = refs.filter((ref) => /^(file|package):/.test(ref)).map(splitRef);
  const enforced = scopesOf(db).flatMap(({ record, glob }): Tie[] => {
    const covered = paths.find(({ type, target }) =>
      type === 'file' ? glob.matches(target) : target === glob.root && target === paths[0]?.target,
    );
    return covered
      ? [
          {
            record,
            via: formatRef(covered),
            moved_from: null,
            relation: 'checks',
            source: 'manual',
          },
        ]
      : [];
  });
  return uniqueBy([...ties, ...enforced], ({ record }) => record);
}

/** The code refs that records hold inside a file or folder. */
export function refsInside(db: Db, path: string): string[] {
  if (languageOf(path)) requireCode(db, path);
  const declared = db.column<string>(
    `SELECT 'symbol:' || ref FROM symbols WHERE file = ? ORDER BY line_start`,
    path,
  );
  if (declared.length > 0) return declared;
  const prefixes = ['package', 'file', 'symbol'].flatMap((type) =>
    path === '.' ? [`${type}:`] : [`${type}:${path}/`],
  );
  return [`symbol:${path}:`, ...prefixes].flatMap((prefix) =>
    db.column<string>(
      'SELECT DISTINCT target FROM ref_states WHERE target >= ? AND target < ? ORDER BY target',
      prefix,
      `${prefix}\u{10ffff}`,
    ),
  );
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
  ]);
}

/** Tells the folder that a code ref is in or is. Any other ref has none. */
export function moduleFinder(db: Db): (ref: string) => string | undefined {
  const packages = new Set(db.column<string>('SELECT path FROM packages'));
  return (ref) => {
    const place = placeOf(splitRef(ref));
    return place === undefined || ref.startsWith('package:') || packages.has(place)
      ? place
      : folderOf(place);
  };
}
