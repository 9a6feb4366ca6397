/** Runs all the rules of a tree, each as far as the changes since the latest such run can reach. */
import { changesBetween, type Entry } from '../git/tree.ts';
import { mapInTurn } from '../platform/collections.ts';
import { shortHash } from '../platform/hash.ts';
import type { Check } from '../records/evidence.ts';
import { isReconPath } from '../records/record-paths.ts';
import type { Surroundings } from '../refs/ref-states.ts';
import { sightOf } from '../snapshot/tree/tree-view.ts';
import type { CheckResult } from './model/check-type.ts';
import { placesOfHits } from './model/results.ts';
import { keyOfRule, runCheck, runWithinReach, type StateOf } from './run.ts';

interface Run {
  files: [path: string, entry: Entry][];
  results: Record<string, CheckResult>;
}

/** After fewer changes, storing a run again would cost more than the next one saves. */
const WORTH_STORING = 20;

export async function runAll(
  around: Surroundings,
  checks: Check[],
  stateOf: StateOf,
): Promise<CheckResult[]> {
  if (checks.length === 0) return [];
  const { facts, tree, config } = around.view;
  const key = `run ${shortHash(facts.repository.top + sightOf(config), 32)}`;
  const latest = facts.cache.get<Run>(key);
  const changes = (latest ? changesBetween(new Map(latest.files), tree.files) : []).filter(
    ({ path }) => !isReconPath(path),
  );
  const run: Run['results'] = {};
  let isOutdated = changes.length > WORTH_STORING;
  const results = await mapInTurn(checks, async (check) => {
    const rule = keyOfRule(check, stateOf);
    const earlier = latest?.results[rule];
    const places = placesOfHits(earlier);
    const { reach = 'anywhere', ...found } = places
      ? await runWithinReach(around, check, stateOf, changes, { earlier: places })
      : await runCheck(around, check, stateOf);
    isOutdated ||= !earlier || (reach === 'anywhere' && changes.length > 0);
    run[rule] = (reach === 'nowhere' && earlier) || found;
    return run[rule];
  });
  if (isOutdated) facts.cache.set(key, { files: [...tree.files], results: run } satisfies Run);
  return results;
}
