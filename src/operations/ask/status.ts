import type { RecordName } from '../../records/record.ts';
import { shownRef } from '../../records/refs.ts';
import type { Finding } from '../../review/findings/finding.ts';
import type { Unread } from '../../snapshot/tree/gaps.ts';
import { indexPath } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { type Counts, countsOf } from '../../store/queries/counts.ts';
import { type Debt, knownViolations } from '../../store/queries/results.ts';
import { unreadCode } from '../../store/queries/unread.ts';
import { takeNews } from '../../workspace/news.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { operation } from '../contract/operation.ts';
import { type HookStatus, hookStatus } from '../setup/hooks/install.ts';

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
  skipped_files: { path: string; status: string; reason: string }[];
  excluded_files: number;
  hooks: HookStatus;
  unread: Unread[];
  known_violations: Debt[];
  /** All that is wrong, as `verify` lists it. */
  findings: Finding[];
}

function statusOfWorkspace(workspace: Workspace): Promise<Status> {
  return workspace.read(
    async (db, snapshot) => {
      const findings = await snapshot.findings();
      const answer = {
        findings,
        index: indexPath(workspace.places),
        branch: workspace.seen?.branch ?? null,
        head: workspace.seen?.head ?? null,
        counts: countsOf(db),
        unresolved_refs: openRefs(db),
        known_violations: knownViolations(db),
        unread: unreadCode(db),
        hooks: hookStatus(workspace.repository),
        skipped_files: db.all<Status['skipped_files'][number]>(
          `SELECT path, status, reason FROM file_manifest WHERE status IN ('skipped', 'partial')
         ORDER BY path`,
        ),
        excluded_files:
          db.value<number>(`SELECT count(*) FROM file_manifest WHERE status = 'excluded'`) ?? 0,
      };
      // All that is wrong is in this answer, so it is no news afterwards.
      await takeNews(snapshot, workspace.places, 'ready');
      return answer;
    },
    { wholeCode: true },
  );
}

/** A known violation whose place is gone was mended. */
const ONLY_KNOWN = `NOT EXISTS (SELECT 1 FROM mentions m WHERE m.ref = ref_states.ref AND role <> 'check')
  AND EXISTS (SELECT 1 FROM evidence_lines, json_each(spec, '$.known') WHERE value ->> 'at' = ref_states.ref)`;

/** What only an upstream holds cannot be mended here. */
const HELD_HERE = `EXISTS (SELECT 1 FROM mentions m WHERE m.ref = ref_states.ref
  AND (owner NOT LIKE '%/%' OR (source <> 'declared' AND role <> 'check')))`;

function openRefs(db: Db): OpenRef[] {
  const rows = db.all<Omit<OpenRef, 'candidates' | 'held_by'> & { candidates: string | null }>(
    `SELECT ref, state, iif(state = 'moved', target, NULL) AS moved_to, note, candidates
     FROM ref_states WHERE state <> 'resolved'
     AND (state = 'moved' OR NOT (${ONLY_KNOWN})) AND ${HELD_HERE} ORDER BY state = 'unchecked', state, ref`,
  );
  return rows.map((row) => ({
    ...row,
    ref: shownRef(row.ref),
    moved_to: row.moved_to && shownRef(row.moved_to),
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
  reportsProblems: 'all',
  run: statusOfWorkspace,
});
