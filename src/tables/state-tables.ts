import { waitForChecks } from '../analysis/checks/check-time.ts';
import type { CheckResult } from '../analysis/checks/check-type.ts';
import { followed, refsOfCheck } from '../analysis/checks/held-refs.ts';
import { MOST_HITS, result } from '../analysis/checks/results.ts';
import { runCheck } from '../analysis/checks/run.ts';
import { findCheckType, globsOfCheck } from '../analysis/checks/types.ts';
import { resolveRefs, type Surroundings } from '../analysis/refs/ref-states.ts';
import { factKey } from '../analysis/tree/facts.ts';
import type { TreeView } from '../analysis/tree/tree-view.ts';
import { languageOf } from '../code/languages.ts';
import type { Outline } from '../code/model/outline.ts';
import { type Db, list } from '../db/sqlite.ts';
import type { FileChange } from '../git/tree.ts';
import { lazy } from '../platform/collections.ts';
import { globIfValid } from '../platform/glob.ts';
import { enclosingFolders } from '../platform/paths.ts';
import type { Check } from '../records/evidence.ts';
import { findKind } from '../records/kinds.ts';
import { isReconPath } from '../records/layout.ts';
import { placeOf, type RefState, splitRef } from '../records/refs.ts';
import { codeFromIndex } from './indexed-code.ts';

/** What a sync changed, which bounds the refs and checks that it must look at again. */
export interface SyncReach {
  files: FileChange[];
  records: ReadonlySet<string>;
  /** Refs that the changed records mention or used to. */
  mentioned: ReadonlySet<string>;
  /** Whether imports that were not edited may lead elsewhere now. */
  reshaped: boolean;
  everything: boolean;
}

export function indexSurroundings(db: Db, view: TreeView): Surroundings {
  return {
    view,
    code: codeFromIndex(db, view),
    recordOfDocument: (path) => db.value('SELECT ref FROM records WHERE document = ?', path),
    recordAt(ref) {
      if (db.value('SELECT 1 FROM records WHERE ref = ?', ref)) return 'loaded';
      return db.value('SELECT 1 FROM record_errors WHERE ref = ?', ref) ? 'broken' : undefined;
    },
  };
}

export function readRefState(db: Db, ref: string): RefState | undefined {
  const row = db.get<
    Omit<RefState, 'note' | 'candidates'> & { note: string | null; candidates: string | null }
  >('SELECT state, target, note, candidates FROM ref_states WHERE ref = ?', ref);
  return (
    row && {
      ...row,
      note: row.note ?? undefined,
      candidates: row.candidates ? JSON.parse(row.candidates) : undefined,
    }
  );
}

export async function updateStates(db: Db, view: TreeView, reach: SyncReach): Promise<void> {
  const around = indexSurroundings(db, view);
  const changedRefs = await updateRefs(db, around, reach);
  await updateChecks(db, around, reach, changedRefs);
}

/** Returns the refs whose state or target changed. */
async function updateRefs(db: Db, around: Surroundings, reach: SyncReach): Promise<Set<string>> {
  const due = new Set<string>();
  for (const ref of reach.mentioned) {
    if (db.value('SELECT 1 FROM mentions WHERE ref = ?', ref)) due.add(ref);
    else db.run('DELETE FROM ref_states WHERE ref = ?', ref);
  }
  const places = new Set(['', ...reach.records]);
  for (const { path } of reach.everything ? [] : reach.files) {
    for (const place of [path, ...enclosingFolders(path)]) places.add(place);
  }
  // What is not resolved depends on history too, and a forbidden import may have been a folder.
  const affected = reach.everything
    ? db.column<string>('SELECT ref FROM ref_states')
    : db.column<string>(
        `SELECT ref FROM ref_states WHERE place IN (SELECT value FROM json_each(?))
         UNION ALL SELECT ref FROM ref_states WHERE state <> 'resolved'
         UNION ALL SELECT ref FROM ref_states WHERE ref GLOB 'import:*'`,
        list(places),
      );
  for (const ref of affected) due.add(ref);

  const changed = new Set<string>();
  for (const [ref, { state, target, note, candidates }] of await resolveRefs(around, [...due])) {
    const parts = splitRef(ref);
    const wrote = db.value(
      `INSERT INTO ref_states VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET (state, target, note, candidates)
         = (excluded.state, excluded.target, excluded.note, excluded.candidates)
       WHERE (state, target, note, candidates)
         IS NOT (excluded.state, excluded.target, excluded.note, excluded.candidates)
       RETURNING 1`,
      ref,
      findKind(parts.type) ? ref : (placeOf(parts) ?? ''),
      state,
      target,
      note ?? null,
      candidates ? JSON.stringify(candidates) : null,
    );
    if (wrote) changed.add(ref);
  }
  return changed;
}

async function updateChecks(
  db: Db,
  around: Surroundings,
  reach: SyncReach,
  changedRefs: Set<string>,
): Promise<void> {
  if (reach.records.size > 0) {
    db.exec(
      `DELETE FROM check_results
       WHERE NOT EXISTS (SELECT 1 FROM evidence_lines e WHERE e.spec = check_results.spec)`,
    );
  }
  const code = reach.files.filter(({ path }) => !isReconPath(path));
  const { reshaped } = reach;
  const importing = lazy(() => code.filter((change) => changesImports(around.view, change)));
  const stateOf = (ref: string) => readRefState(db, ref);
  const isAffected = (written: Check) => {
    if (reach.everything || refsOfCheck(written).some(({ ref }) => changedRefs.has(ref)))
      return true;
    const check = followed(written, stateOf);
    const { dependsOn } = findCheckType(check.type) ?? {};
    if (dependsOn === 'scope') return touchesScope(globsOfCheck(check), code);
    if (dependsOn !== 'imports') return dependsOn === 'layout' && reshaped;
    const namesSymbols = refsOfCheck(check).some(({ ref }) => ref.startsWith('symbol:'));
    return (
      reshaped ||
      touchesScope(check.transitive ? [] : globsOfCheck(check), namesSymbols ? code : importing())
    );
  };
  // A check that ran out of time is tried again, since what slowed it may be gone.
  const checks = db.all<{ spec: string; known: number }>(
    `SELECT DISTINCT spec, c.spec IS NOT NULL AND c.cause IS NOT 'out_of_time' AS known
     FROM evidence_lines LEFT JOIN check_results c USING (spec) WHERE spec IS NOT NULL`,
  );
  for (const { spec, known } of checks) {
    const check = JSON.parse(spec) as Check;
    if (known && !isAffected(check)) continue;
    const isDeferred = findCheckType(check.type)?.dependsOn === 'calls';
    storeResult(
      db,
      'check_results',
      spec,
      isDeferred ? result('deferred') : await runCheck(around, check, stateOf),
    );
    around.view.facts.budget.spend();
  }
}

function storeResult(
  db: Db,
  table: string,
  spec: string,
  { state, message, hits, cause, tolerated, left }: CheckResult,
): void {
  db.run(
    `INSERT OR REPLACE INTO ${table} VALUES (?, ?, ?, ?, ?, ?, ?)`,
    spec,
    state,
    message,
    JSON.stringify(hits.slice(0, MOST_HITS)),
    cause ?? null,
    tolerated?.length ?? null,
    left ? JSON.stringify(left) : null,
  );
}

/** Runs the checks that a sync defers. */
export async function updateDeferredChecks(db: Db, view: TreeView): Promise<void> {
  const around = indexSurroundings(db, view);
  waitForChecks(view.facts);
  db.exec('DELETE FROM deferred_results');
  for (const spec of db.column<string>(`SELECT spec FROM check_results WHERE state = 'deferred'`)) {
    storeResult(
      db,
      'deferred_results',
      spec,
      await runCheck(around, JSON.parse(spec) as Check, (ref) => readRefState(db, ref)),
    );
  }
}

/** Most edits leave a file's imports as they are, on the same lines. */
function changesImports({ facts }: TreeView, { path, before, after }: FileChange): boolean {
  if (!languageOf(path)) return true;
  const [old, now] = [before, after].map((entry) =>
    facts.cache.get<Outline>(factKey('outline', path, entry ?? '')),
  );
  const seen = ({ imports, problem, skipped }: Outline) =>
    JSON.stringify([imports, problem, skipped]);
  return !old || !now || seen(old) !== seen(now);
}

/** A glob that is no glob has failed its check, and no change to the code mends that. */
function touchesScope(globs: string[], changes: FileChange[]): boolean {
  return changes.some(
    ({ path }) => globs.length === 0 || globs.some((glob) => globIfValid(glob)?.matches(path)),
  );
}
