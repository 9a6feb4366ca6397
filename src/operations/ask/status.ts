import type { Unread } from '../../analysis/tree/gaps.ts';
import { indexPath } from '../../db/index-file.ts';
import type { Db } from '../../db/sqlite.ts';
import type { RecordName } from '../../records/record.ts';
import { checkProblems, currentProblems, type Problem } from '../../tables/problems.ts';
import { ensureEntryStates } from '../../workspace/lazy-tables.ts';
import { takeNews } from '../../workspace/news.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { operation } from '../contract/operation.ts';
import type { Counts } from '../lookup/counts.ts';
import { countsOf } from '../lookup/counts.ts';
import { unreadCode } from '../lookup/unread.ts';
import type { HookStatus } from '../setup/hooks/install.ts';
import { hookStatus } from '../setup/hooks/install.ts';

export interface OpenRef {
  ref: string;
  state: string;
  moved_to: string | null;
  note: string | null;
  candidates: string[];
  held_by: (RecordName & { line: number })[];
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
  hooks: HookStatus;
  unread: Unread[];
  /** Checks of governing records that neither pass nor fail. */
  unchecked_evidence: Problem[];
}

function statusOfWorkspace(workspace: Workspace): Promise<Status> {
  return workspace.read(async (db) => {
    await ensureEntryStates(workspace);
    // All that is wrong is in this answer, so it is no news afterwards.
    takeNews(db, workspace.places);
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
      hooks: hookStatus(workspace.repository),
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
      `SELECT r.ref, kind, key AS id, title, path, min(line) AS line
       FROM mentions m JOIN records r ON r.ref = m.owner
       WHERE m.ref = ? GROUP BY r.ref ORDER BY r.ref`,
      row.ref,
    ),
  }));
}

export const status = operation({
  summary: 'Show counts, the set-up, and all that does not resolve',
  inputs: {},
  examples: ['recon status'],
  reportsProblems: true,
  run: statusOfWorkspace,
});
