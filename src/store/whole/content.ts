import type { Index } from '../model/index.ts';

/** What a rebuild must agree on. Numbers and row ids may differ. */
const CONTENT = [
  'PRAGMA integrity_check',
  'SELECT path, language, entry, lines, status, reason FROM file_manifest',
  'SELECT path, name, files, lines FROM packages',
  'SELECT file, ref, kind, signature, line_start, line_end, exported FROM symbols',
  'SELECT ref, path, title, status, confidence, governs, live, created_at, data FROM records',
  'SELECT * FROM record_errors',
  'SELECT * FROM mentions',
  'SELECT * FROM evidence_lines',
  `SELECT ref, state, target FROM ref_states WHERE ref NOT GLOB 'entry:*'`,
  `SELECT r.ref, relation, target, source, e.confidence
   FROM edges e LEFT JOIN records r ON kind = from_type AND number = from_id WHERE NOT derived`,
];

/** All that an index says, to compare it with another. */
export async function contentOf(index: Index) {
  const db = await index.with('code', 'results');
  const rowsOf = (sql: string) => db.all(sql).map((row) => JSON.stringify(row));
  const results = db.map<string, string>(
    `SELECT spec, json_array(state, message, hits, known) FROM check_results WHERE state <> 'deferred'`,
  );
  return { rows: CONTENT.flatMap((sql) => rowsOf(sql).sort()).join('\n'), results };
}
