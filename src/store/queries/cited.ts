import type { Citation } from '../../knowledge/records/citations.ts';
import { citedFinder } from '../../knowledge/records/citations.ts';
import { type Db, list } from '../../sqlite/sqlite.ts';

/** The citations that meet a condition on the table, each with the one record that it means. */
export function citedWhere(
  db: Db,
  condition: string,
  ...params: string[]
): (Citation & { record: string })[] {
  const rows = db.all<Citation>(
    `SELECT * FROM citations WHERE ${condition} ORDER BY path, line, token`,
    ...params,
  );
  if (rows.length === 0) return [];
  const find = recordFinder(
    db,
    rows.map(({ token }) => token),
  );
  return rows.flatMap((row) => {
    const [record, rival] = find(row) ?? [];
    return record && !rival && !isMuted(db, record, row.target) ? { ...row, record } : [];
  });
}

/** `--unlink` mutes a citation without touching its comment. */
function isMuted(db: Db, record: string, target: string): boolean {
  return (
    db.value(
      `SELECT 1 FROM records, json_each(data, '$.unlinked') WHERE ref = ? AND value = ?`,
      record,
      target,
    ) !== undefined
  );
}

/** Tells the records that each of some citations may mean. */
export function recordFinder(db: Db, tokens: string[]): ReturnType<typeof citedFinder> {
  return citedFinder(
    db.all(
      `SELECT ref, coalesce(document, '') AS path, label, origin ->> 'url' AS url FROM records
       WHERE document IS NOT NULL OR (kind <> 'thought' AND key IN (SELECT value FROM json_each(?))) ORDER BY ref`,
      list(tokens.map((token) => token.replace(/^.*[: ]/, ''))),
    ),
  );
}
