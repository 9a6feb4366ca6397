import type { Citation } from '../../knowledge/records/citations.ts';
import { citedFinder } from '../../knowledge/records/citations.ts';
import { remember } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { type Db, list } from '../../sqlite/sqlite.ts';
import type { Index, Stored } from '../model/index.ts';
import { forFiles } from '../model/index.ts';
import { isUnlinked } from './mentions.ts';

export type Cited = Citation & { record: string };

/** The citations in a file, or below a folder. */
export async function citedBelow(index: Index, path: string): Promise<Cited[]> {
  const db = await forFiles(index, (file) => isWithin(file, path), 'comments');
  if (path === '.') return citedWhere(db, '1');
  return citedWhere(db, 'path = ? OR (path > ? AND path < ?)', path, `${path}/`, `${path}0`);
}

/** The citations in the code whose path or symbol has a name. */
export async function citedAtName(index: Index, name: string): Promise<Cited[]> {
  return citedWhere(await index.with('comments'), 'instr(target, ?)', name);
}

/** The citations in the files that have been read for them: all, or those about some refs. */
export function citedSoFar({ db }: Stored, targets?: string[]): Cited[] {
  return targets
    ? citedWhere(db, 'target IN (SELECT value FROM json_each(?))', list(targets))
    : citedWhere(db, '1');
}

/** The comments that may name a record, whichever that is, in some files or in all. */
export async function citingComments(index: Index, paths?: string[]): Promise<Citation[]> {
  const wanted = paths && new Set(paths);
  const isWanted = (path: string) => wanted?.has(path) !== false;
  return (await forFiles(index, isWanted, 'comments'))
    .all<Citation>('SELECT * FROM citations ORDER BY path, line, token')
    .filter(({ path }) => isWanted(path));
}

/** Each citation comes with the one record that it means, or that has replaced that. */
function citedWhere(db: Db, condition: string, ...params: string[]): Cited[] {
  const rows = db.all<Citation>(
    `SELECT * FROM citations WHERE ${condition} ORDER BY path, line, token`,
    ...params,
  );
  if (rows.length === 0) return [];
  const find = recordFinder(
    { db },
    rows.map(({ token }) => token),
  );
  const heirs = new Map<string, string | undefined>();
  return rows.flatMap((row) => {
    const [cited, rival] = find(row) ?? [];
    const record = cited && (remember(heirs, cited, () => heirOf(db, cited)) ?? cited);
    return record && !rival && !isUnlinked({ db }, record, row.target) ? { ...row, record } : [];
  });
}

function heirOf(db: Db, ref: string): string | undefined {
  return db.value(
    `WITH RECURSIVE later(ref) AS (
       SELECT ? UNION SELECT owner FROM later JOIN mentions m USING (ref) JOIN records r ON r.ref = owner
       WHERE role = 'supersedes' AND status IN ('active', 'archived'))
     SELECT ref FROM later JOIN records USING (ref) WHERE governs ORDER BY path`,
    ref,
  );
}

/** Tells the records that each of some citations may mean. */
export function recordFinder({ db }: Stored, tokens: string[]): ReturnType<typeof citedFinder> {
  return citedFinder(
    db.all(
      `SELECT ref, coalesce(document, '') AS path, label, origin ->> 'url' AS url FROM records
       WHERE document IS NOT NULL OR (kind <> 'thought' AND key IN (SELECT value FROM json_each(?))) ORDER BY ref`,
      list(tokens.map((token) => token.replace(/^.*[: ]/, ''))),
    ),
  );
}
