import type { Unread } from '../../analysis/tree/gaps.ts';
import { indexPath } from '../../db/index-file.ts';
import type { Db } from '../../db/sqlite.ts';
import type { Check } from '../../records/evidence.ts';
import { countOfKnown, describeCheck } from '../../records/evidence.ts';
import type { RecordName } from '../../records/record.ts';
import { recordNamed } from '../../records/record.ts';
import { checkProblems, currentProblems, type Problem } from '../../tables/problems.ts';
import { ensureDeferredChecks, ensureEntryStates } from '../../workspace/lazy-tables.ts';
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
  /** For each rule with a `known` list: how many violations that lists, and how many of them remain. */
  known_violations: { record: RecordName; check: string; listed: number; remaining: number }[];
}

function statusOfWorkspace(workspace: Workspace): Promise<Status> {
  return workspace.read(async (db) => {
    await ensureEntryStates(workspace);
    await ensureDeferredChecks(workspace);
    // All that is wrong is in this answer, so it is no news afterwards.
    takeNews(db, workspace.places);
    const problems = currentProblems(db);
    return {
      index: indexPath(workspace.places),
      branch: workspace.seen?.branch ?? null,
      head: workspace.seen?.head ?? null,
      counts: countsOf(db),
      unresolved_refs: openRefs(db),
      failing_evidence: checkProblems(db, 'failed', 'all_results'),
      unchecked_evidence: checkProblems(db, 'unchecked', 'all_results'),
      known_violations: knownViolations(db),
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

/** A known violation whose place is gone was mended. */
const ONLY_KNOWN = `NOT EXISTS (SELECT 1 FROM mentions m WHERE m.ref = ref_states.ref AND role <> 'check')
  AND EXISTS (SELECT 1 FROM evidence_lines, json_each(spec, '$.known') WHERE value ->> 'at' = ref_states.ref)`;

export function knownViolations(db: Db): Status['known_violations'] {
  const rows = db.all<{ ref: string; title: string; path: string; spec: string; known: number }>(
    `SELECT ref, title, path, spec, known FROM all_results JOIN evidence_lines USING (spec) JOIN records ON ref = owner
     WHERE live AND known IS NOT NULL ORDER BY path, line`,
  );
  return rows.map(({ spec, known, ...record }) => {
    const check = JSON.parse(spec) as Check;
    const listed = countOfKnown(check);
    return { record: recordNamed(record), check: describeCheck(check), listed, remaining: known };
  });
}

function openRefs(db: Db): OpenRef[] {
  const rows = db.all<Omit<OpenRef, 'candidates' | 'held_by'> & { candidates: string | null }>(
    `SELECT ref, state, iif(state = 'moved', target, NULL) AS moved_to, note, candidates
     FROM ref_states WHERE state <> 'resolved'
     AND (state = 'moved' OR NOT (${ONLY_KNOWN})) ORDER BY state = 'unchecked', state, ref`,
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
