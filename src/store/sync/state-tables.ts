import { languageOf } from '../../code/languages.ts';
import type { FileChange } from '../../git/tree.ts';
import { lazy } from '../../platform/collections.ts';
import { globIfValid } from '../../platform/glob.ts';
import { requireFewRules } from '../../platform/limits.ts';
import { enclosingFolders } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
import { textsAt } from '../../records/fields.ts';
import { findKind } from '../../records/kinds.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import { resolveRefs, type Surroundings } from '../../refs/ref-states.ts';
import { seesOnlyHeads, withAlterations } from '../../rules/alterations.ts';
import { findCheckType } from '../../rules/check-types.ts';
import { followed, refsOfCheck } from '../../rules/held-refs.ts';
import type { CheckResult, CheckType } from '../../rules/model/check-type.ts';
import { placesOfHits, result } from '../../rules/model/results.ts';
import { globsOfCheck } from '../../rules/model/spelling.ts';
import { reachOf } from '../../rules/reach.ts';
import { perBlob } from '../../snapshot/tree/per-blob.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { type Db, list } from '../../sqlite/sqlite.ts';
import { readRefState, refStates } from '../queries/ref-states.ts';
import { rulingsSoFar } from '../queries/results.ts';
import { indexSurroundings } from '../queries/surroundings.ts';

/** What a sync changed, which bounds the refs and checks that it must look at again. */
export interface SyncReach {
  files: FileChange[];
  records: ReadonlySet<string>;
  /** Refs that the changed records mention or used to. */
  mentioned: ReadonlySet<string>;
  everything: boolean;
  /** A first index leaves its checks for later, so that the first answer is quick. */
  runsChecks: boolean;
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
  for (const [ref, { state, target, note, candidates, cause }] of await resolveRefs(around, [
    ...due,
  ])) {
    const parts = splitRef(ref);
    const wrote = db.value(
      `INSERT INTO ref_states VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET (state, target, note, candidates, cause)
         = (excluded.state, excluded.target, excluded.note, excluded.candidates, excluded.cause)
       WHERE (state, target, note, candidates)
         IS NOT (excluded.state, excluded.target, excluded.note, excluded.candidates)
       RETURNING 1`,
      ref,
      findKind(parts.type) ? ref : (placeOf(parts) ?? ''),
      state,
      target,
      note ?? null,
      candidates ? JSON.stringify(candidates) : null,
      cause ?? null,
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
  const importing = lazy(async () =>
    (await withAlterations(around.view, code)).filter(({ alters }) => alters !== 'nothing'),
  );
  const moved = lazy(() => refStates({ db }, 'moved'));
  const checks = db.all<{ spec: string; state: string | null }>(
    `SELECT DISTINCT spec, state FROM evidence_lines LEFT JOIN check_results USING (spec) WHERE spec IS NOT NULL`,
  );
  const due = new Map<string, FileChange[] | undefined>();
  for (const { spec, state } of checks) {
    const written = JSON.parse(spec) as Check;
    const type = findCheckType(written.type);
    const refs = lazy(() => refsOfCheck(written).map(({ ref }) => ref));
    const isStale =
      !state ||
      state === 'deferred' ||
      reach.everything ||
      (changedRefs.size > 0 && refs().some((ref) => changedRefs.has(ref)));
    if (!isStale && (code.length === 0 || !type)) continue;
    const check = moved().size > 0 ? followed(written, (ref) => moved().get(ref)) : written;
    const changes =
      !isStale && type?.dependsOn === 'imports' && seesOnlyHeads(check) ? await importing() : code;
    if (!isStale && type && reachOf(around.view, check, type, changes) === 'nowhere') continue;
    // To a first index every file is new, which says nothing about what broke.
    const isNow =
      reach.runsChecks &&
      (type?.dependsOn !== 'calls' ||
        (!reach.everything && (await mayBreak(around.view, check, type, code))));
    if (isNow) due.set(spec, isStale ? undefined : changes);
    else if (state !== 'deferred') storeResult(db, spec, result('deferred'));
  }
  await updateResults(db, around, [...due.keys()], HURRIED_MS, (spec) => due.get(spec));
}

function storeResult(
  db: Db,
  spec: string,
  { state, message, hits, cause, tolerated, left, unread }: CheckResult,
): void {
  const lists = [left, hits, tolerated, unread].map((list) => (list ? JSON.stringify(list) : null));
  const sql = 'INSERT OR REPLACE INTO check_results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)';
  db.run(sql, spec, state, message, cause ?? null, tolerated?.length ?? null, ...lists);
}

/** What the rules may take where nobody has asked for a verdict. */
export const HURRIED_MS = 2000;

/**
 * Runs some checks, and stores how they went. What does not fit in the time stays deferred, and a slow
 * rule leaves time for the others. After some changes, a rule is run as far as they reach and where it had hits.
 */
export async function updateResults(
  db: Db,
  around: Surroundings,
  specs: string[],
  allowedMs = Number.POSITIVE_INFINITY,
  changesFor: (spec: string) => FileChange[] | undefined = () => undefined,
): Promise<void> {
  if (specs.length === 0) return;
  if (!Number.isFinite(allowedMs))
    requireFewRules(db.value<number>('SELECT count(*) FROM check_results') ?? 0);
  const { runCheck, runWithinReach } = await import('../../rules/run.ts');
  const stateOf = (ref: string) => readRefState({ db }, ref);
  // A hook keeps some of its time for telling the news.
  const deadline = Date.now() + Math.min(allowedMs, around.view.facts.budget.remainingMs * 0.75);
  for (const [at, spec] of specs.entries()) {
    const [check, changes] = [JSON.parse(spec) as Check, changesFor(spec)];
    const share = (deadline - Date.now()) / Math.min(specs.length - at, 2);
    const outcome = await around.view.facts.budget.within(share, async () => {
      const old = changes && placesOfHits(rulingsSoFar({ db }, { spec })[0]);
      return old
        ? runWithinReach(around, check, stateOf, changes, { earlier: old })
        : runCheck(around, check, stateOf);
    });
    if (outcome?.reach !== 'nowhere') storeResult(db, spec, outcome ?? result('deferred'));
  }
}

/** A glob that is no glob has failed its check, and no change to the code mends that. */
function touchesScope(globs: string[], changes: FileChange[]): boolean {
  return changes.some(
    ({ path }) => globs.length === 0 || globs.some((glob) => globIfValid(glob)?.matches(path)),
  );
}

const FEW_FILES = 100;

/**
 * Whether a change is likely to have broken a rule on calls, so that a sync runs it at once. A call
 * that is forbidden has to be spelled out. Any other such rule waits until something asks.
 */
async function mayBreak(
  view: TreeView,
  check: Check,
  { what }: CheckType,
  changes: FileChange[],
): Promise<boolean> {
  const globs = globsOfCheck(check);
  const own = changes.filter(
    (change) => change.after && languageOf(change.path) && touchesScope(globs, [change]),
  );
  if (own.length === 0 || own.length > FEW_FILES) return false;
  const words = textsAt(check, 'symbol').map((name) => /[\w$]*(?=\W*$)/.exec(name)?.[0] ?? '');
  if (what === 'symbol' || check.transitive) return true;
  const spelled = await perBlob<number>(
    { view },
    `has ${words}`,
    own.map(({ path }) => path),
    async (unknown, keep) => {
      for (const [path, text] of readTexts(view, unknown, []))
        keep(path, Number(words.some((word) => text.includes(word))));
    },
  );
  return [...spelled.values()].includes(1);
}
