import type { Citation } from '../../knowledge/records/citations.ts';
import { citedFinder } from '../../knowledge/records/citations.ts';
import { remember } from '../../platform/collections.ts';
import { type Db, list } from '../../sqlite/sqlite.ts';

/** The citations that meet a condition on the table, each with the one record that it means, or that has replaced that. */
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
  const heirs = new Map<string, string | undefined>();
  return rows.flatMap((row) => {
    const [cited, rival] = find(row) ?? [];
    const record = cited && (remember(heirs, cited, () => heirOf(db, cited)) ?? cited);
    return record && !rival && !isMuted(db, record, row.target) ? { ...row, record } : [];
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
