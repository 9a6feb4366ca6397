import type { Unread } from '../../analysis/tree/gaps.ts';
import { indexPath } from '../../db/index-file.ts';
import type { Db } from '../../db/sqlite.ts';
import { KINDS } from '../../records/kinds.ts';
import { checkProblems, currentProblems, type Problem } from '../../tables/problems.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { unreadCode } from '../lookup/unread.ts';

/** Beside these, one count for each kind of record, under the name of its folder. */
export type Counts = Record<'packages' | 'files' | 'symbols' | 'edges' | 'decisions', number> &
  Record<string, number>;

export function countsOf(db: Db): Counts {
  const count = (table: string) => db.value<number>(`SELECT count(*) FROM ${table}`) ?? 0;
  const records = db.map<string, number>('SELECT kind, count(*) FROM records GROUP BY kind');
  return {
    packages: count('packages'),
    files: count('files'),
    symbols: count('declarations'),
    decisions: 0,
    ...Object.fromEntries(KINDS.map(({ name, folder }) => [folder, records.get(name) ?? 0])),
    edges: count('edges'),
  };
}

export interface OpenRef {
  ref: string;
  state: string;
  moved_to: string | null;
  note: string | null;
  candidates: string[];
  held_by: { ref: string; title: string; path: string; line: number }[];
}

export interface Status {
  index: string;
  branch: string | null;
  head: string | null;
  counts: Counts;
  unresolved_refs: OpenRef[];
  failing_evidence: Problem[];
  record_errors: Problem[];
  skipped_files: { path: string; status: string; reason: string }[];
  excluded_files: number;
  unread: Unread[];
  /** Checks of governing records that neither pass nor fail. */
  unchecked_evidence: Problem[];
}

/** `prepare` runs first, in the same read. */
export function status(
  workspace: Workspace,
  prepare: (workspace: Workspace) => Promise<void>,
): Promise<Status> {
  return workspace.read(async (db) => {
    await prepare(workspace);
    const problems = currentProblems(db);
    return {
      index: indexPath(workspace.places),
      branch: workspace.seen?.branch ?? null,
      head: workspace.seen?.head ?? null,
      counts: countsOf(db),
      unresolved_refs: openRefs(db),
      failing_evidence: problems.filter(({ type }) => type === 'check'),
      unchecked_evidence: checkProblems(db, 'unchecked'),
      unread: unreadCode(db),
      record_errors: problems.filter(({ type }) => type === 'record'),
      skipped_files: db.all(
        `SELECT path, status, reason FROM file_manifest WHERE status IN ('skipped', 'partial')
         ORDER BY path`,
      ),
      excluded_files:
        db.value<number>(`SELECT count(*) FROM file_manifest WHERE status = 'excluded'`) ?? 0,
    };
  });
}

function openRefs(db: Db): OpenRef[] {
  const rows = db.all<Omit<OpenRef, 'candidates' | 'held_by'> & { candidates: string | null }>(
    `SELECT ref, state, iif(state = 'moved', target, NULL) AS moved_to, note, candidates
     FROM ref_states WHERE state <> 'resolved' ORDER BY state = 'unchecked', state, ref`,
  );
  return rows.map((row) => ({
    ...row,
    ref: row.ref.replace(/^import:/, 'package:'),
    moved_to: row.moved_to?.replace(/^import:/, 'package:') ?? null,
    candidates: JSON.parse(row.candidates ?? '[]') as string[],
    held_by: db.all(
      `SELECT r.ref, title, path, min(line) AS line FROM mentions m JOIN records r ON r.ref = m.owner
       WHERE m.ref = ? GROUP BY r.ref ORDER BY r.ref`,
      row.ref,
    ),
  }));
}
