import { describeResult } from '../analysis/checks/results.ts';
import type { Db } from '../db/sqlite.ts';
import type { Check } from '../records/evidence.ts';
import { ruleOf } from '../records/evidence.ts';
import type { RecordName } from '../records/record.ts';
import { recordNamed } from '../records/record.ts';
import { describeRefState } from '../records/refs.ts';

/** Something that is wrong with the knowledge, as the index has it. */
export interface Problem {
  type: 'record' | 'ref' | 'check';
  /** The same for as long as it is the same problem. */
  key: string;
  path: string;
  line: number;
  message: string;
  /** The record concerned, unless it is one that does not load. */
  record?: RecordName;
  /** Where a ref's target is now, if it has moved. */
  moved_to?: string;
}

interface Owner {
  path: string;
  line: number;
  owner: string;
  title: string;
}

export function brokenFiles(db: Db): Problem[] {
  const rows = db.all<{ path: string; line: number; message: string }>(
    'SELECT path, line, message FROM record_errors ORDER BY path',
  );
  return rows.map(({ path, line, message }) => ({
    type: 'record',
    key: `record ${path}`,
    path,
    line,
    message: `does not load: ${message}`,
  }));
}

function problem(type: Problem['type'], key: string, row: Owner, message: string): Problem {
  const { path, line, owner, title } = row;
  return {
    type,
    key: `${type} ${owner} ${key}`,
    path,
    line,
    message,
    record: recordNamed({ ref: owner, title, path }),
  };
}

/** `all_results` has the checks that need calls too. */
export function checkProblems(
  db: Db,
  state: 'failed' | 'unchecked',
  table: 'check_results' | 'all_results' = 'check_results',
): Problem[] {
  const rows = db.all<Owner & { spec: string; message: string }>(
    `SELECT path, line, owner, title, spec, message
     FROM ${table} CROSS JOIN evidence_lines USING (spec) CROSS JOIN records r ON r.ref = owner
     WHERE state = ? AND live ORDER BY path, line`,
    state,
  );
  return rows.map((row) =>
    problem(
      'check',
      ruleOf(JSON.parse(row.spec) as Check),
      row,
      describeResult(JSON.parse(row.spec) as Check, state, row.message),
    ),
  );
}

/** Files that do not load, then failing checks and broken refs of the records that matter. */
export function currentProblems(db: Db): Problem[] {
  const refs = db.all<Owner & { ref: string; state: string; target: string }>(
    `SELECT coalesce(file, path) AS path, min(line) AS line, owner, title, s.ref, state, target
     FROM ref_states s INDEXED BY idx_ref_states_open CROSS JOIN mentions m USING (ref)
     CROSS JOIN records r ON r.ref = owner
     WHERE state <> 'resolved' AND state <> 'unchecked' AND live
       AND (role <> 'check' OR state = 'moved')
     GROUP BY owner, s.ref ORDER BY state = 'moved', path, line`,
  );
  return [
    ...brokenFiles(db),
    ...checkProblems(db, 'failed'),
    ...refs.map((row) => ({
      ...problem(
        'ref',
        `${row.ref} ${row.state === 'moved'}`,
        row,
        describeRefState(row.ref, row.state, row.target),
      ),
      moved_to: row.state === 'moved' ? row.target.replace(/^import:/, 'package:') : undefined,
    })),
  ];
}
