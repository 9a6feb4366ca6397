import type { Hit } from '../../analysis/checks/check-type.ts';
import { describeHit, describeResult } from '../../analysis/checks/results.ts';
import { findCheckType, globsOfCheck } from '../../analysis/checks/types.ts';
import type { Db } from '../../db/sqlite.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { globIfValid } from '../../platform/glob.ts';
import { firstSentence } from '../../platform/wording.ts';
import type { Check } from '../../records/evidence.ts';
import { describeCheck, ruleOf } from '../../records/evidence.ts';
import type { RecordName } from '../../records/record.ts';
import { recordNamed } from '../../records/record.ts';
import { currentProblems } from '../../tables/problems.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { explained } from '../lookup/summary.ts';

/** One violation, broken ref or record that does not load. */
export interface Trouble {
  /** The same for as long as it is the same trouble, on whatever line. */
  key: string;
  /** Where to look. */
  path: string;
  line: number;
  message: string;
  record?: RecordName & { reason: string };
}

/** All that is wrong in the work tree. With `only`, violations in other files are left out. */
export async function troublesOf(
  workspace: Workspace,
  db: Db,
  only?: ReadonlySet<string>,
): Promise<Trouble[]> {
  const withReason = (record: RecordName) => {
    const { summary, reasoning } = explained(db, record.ref);
    return { ...record, reason: firstSentence(summary ?? reasoning) };
  };
  const troubles = currentProblems(db)
    .filter(({ type, moved_to }) => type !== 'check' && !moved_to)
    .map(
      ({ key, path, line, message, record }): Trouble => ({
        key,
        path,
        line,
        message,
        record: record && withReason(record),
      }),
    );
  const rows = db.all<{ spec: string; ref: string; title: string; path: string; line: number }>(
    `SELECT spec, ref, title, path, line FROM check_results CROSS JOIN evidence_lines USING (spec) CROSS JOIN records ON ref = owner
     WHERE state IN ('failed', 'deferred') AND live ORDER BY path, line`,
  );
  if (rows.length === 0) return troubles;
  const [{ runCheck }, { readTexts }, { indexSurroundings, readRefState }] = await Promise.all([
    import('../../analysis/checks/run.ts'),
    import('../../analysis/checks/texts.ts'),
    import('../../tables/state-tables.ts'),
  ]);
  const around = indexSurroundings(db, await workspace.view());
  for (const { spec, line, ...name } of rows) {
    const check = JSON.parse(spec) as Check;
    const globs = globsOfCheck(check);
    const needsCalls = findCheckType(check.type)?.dependsOn === 'calls';
    if (
      needsCalls &&
      only &&
      globs.length > 0 &&
      ![...only].some((path) => globs.some((glob) => globIfValid(glob)?.matches(path)))
    )
      continue;
    const { state, message, hits } = await runCheck(around, check, (ref) => readRefState(db, ref), {
      only,
    });
    const [record, rule] = [withReason(recordNamed(name)), `${name.ref} ${ruleOf(check)}`];
    if (state === 'failed' && hits.length === 0)
      troubles.push({
        key: rule,
        path: name.path,
        line,
        message: describeResult(check, state, message),
        record,
      });
    const texts = new Map(
      [...readTexts(around.view, unique(hits.map(({ path }) => path)), [])].map(([path, text]) => [
        path,
        text.split('\n'),
      ]),
    );
    const keyOf = (hit: Hit) =>
      `${rule} ${hit.path} ${hit.violation.startsWith('lacks') ? '' : texts.get(hit.path)?.[hit.line - 1]?.trim().slice(0, 200)}`;
    for (const [key, same] of groupBy(hits, keyOf)) {
      for (const [at, hit] of same.entries()) {
        const what = describeHit(hit).slice(`${hit.path}:${hit.line} `.length);
        troubles.push({
          key: `${key} ${at}`,
          path: hit.path,
          line: hit.line,
          message: `${what}, against ${describeCheck(check)}`,
          record,
        });
      }
    }
  }
  return troubles;
}
