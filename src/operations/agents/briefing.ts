import { findCheckType } from '../../analysis/checks/check-types.ts';
import type { Db } from '../../db/sqlite.ts';
import { shortened } from '../../platform/wording.ts';
import { describeCheck, evidenceOf } from '../../records/evidence.ts';
import { kindNamed } from '../../records/kinds.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { refsAroundPath, refsInside, tiesTo } from '../../tables/queries/governing.ts';
import { dataOf, explained } from '../../tables/queries/summary.ts';

/** A record as an agent needs it at an edit. */
export interface Brief {
  ref: string;
  title: string;
  reason: string;
  rules: string[];
  isRejected: boolean;
}

/** The records that govern some files, nearest first, and then what was rejected there. */
export function briefsFor(db: Db, paths: string[], shown: string[]): Brief[] {
  const refs = paths.flatMap((path) =>
    isReconPath(path) ? [] : [...refsInside(db, path), ...refsAroundPath('file', path)],
  );
  const ties = [...tiesTo(db, refs), ...tiesTo(db, refs, 'rejected')].filter(
    ({ record, relation }) => /^(affects|checks)$/.test(relation) && !shown.includes(record),
  );
  return ties.slice(0, 30).flatMap(({ record: ref }) => {
    const { title, status, summary, reasoning, kind } = explained(db, ref);
    const checks = evidenceOf(dataOf(db, ref)).flatMap(({ check }) =>
      check && findCheckType(check.type)?.mend ? (check.message ?? describeCheck(check)) : [],
    );
    const reason = shortened((summary ?? reasoning).slice(0, 1000).replace(/\s+/g, ' '), 240);
    return kindNamed(kind).governs
      ? { ref, title, reason, rules: checks.slice(0, 2), isRejected: status === 'rejected' }
      : [];
  });
}
