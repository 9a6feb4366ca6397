import { contentChanges } from '../../git/tree.ts';
import { groupBy, lazy, remember, uniqueBy } from '../../platform/collections.ts';
import { ruleOf } from '../../records/evidence.ts';
import type { Hit } from '../checks/check-type.ts';
import { describeHits } from '../checks/results.ts';
import { readTexts } from '../checks/texts.ts';
import type { Knowledge } from './knowledge.ts';

/**
 * Compares each check's violations with those of earlier states, file by file and across renames.
 * Returns the rules that have more somewhere, and makes each of them lead with a new violation.
 */
export async function worsenedChecks(earlier: Knowledge[], now: Knowledge): Promise<Set<string>> {
  const worsened = new Set<string>();
  const sides = earlier.map((state) => ({ state, follow: renamesBetween(state, now) }));
  const live = [...now.records.values()].filter((record) => record.live);
  const checks = uniqueBy(
    live.flatMap((record) => record.checks.map((one) => ({ ...one, ref: record.ref }))),
    ({ identity }) => identity,
  );
  for (const { check, identity, ref } of checks) {
    const result = now.checks.get(identity);
    if (!check || !result || result.hits.length === 0) continue;
    const olds: { failing: Map<string, Hit[]>; all: Map<string, Hit[]> }[] = [];
    for (const { state, follow } of sides) {
      const twin = state.records
        .get(ref)
        ?.checks.find((one) => one.check && ruleOf(one.check) === ruleOf(check));
      const { hits = [], tolerated = [] } = state.checks.get(twin?.identity ?? identity) ?? {};
      const moved = async (some: Hit[]) => {
        const byFile = new Map<string, Hit[]>();
        for (const [path, own] of hitsByFile(some)) byFile.set(await follow(path), own);
        return byFile;
      };
      olds.push({ failing: await moved(hits), all: await moved([...hits, ...tolerated]) });
    }
    const fresh = [...hitsByFile(result.hits)].flatMap(([path, hits]) => {
      const among = (which: 'failing' | 'all') =>
        sides.map(({ state }, at) => ({ state, hits: olds[at]?.[which].get(path) ?? [] }));
      const worse = newAmong({ state: now, hits }, among('failing'));
      // Beside known violations, the lines tell which one is new.
      const newest = worse.length > 0 ? linesAdded({ state: now, hits }, among('all')) : [];
      return newest.length > 0 ? newest : worse;
    });
    if (fresh.length === 0) continue;
    worsened.add(ruleOf(check));
    result.hits = [...new Set([...fresh, ...result.hits])];
    result.message = describeHits(result.hits);
  }
  return worsened;
}

function hitsByFile(hits: Hit[]): Map<string, Hit[]> {
  return groupBy(hits, ({ path }) => path);
}

/** The hits of one file in one state. */
interface Side {
  state: Knowledge;
  hits: Hit[];
}

/** The lines tell which hits are new. After a merge, each line may come from either parent. */
function newAmong(now: Side, earlier: Side[]): Hit[] {
  return earlier.some(({ hits }) => hits.length >= now.hits.length) ? [] : linesAdded(now, earlier);
}

function linesAdded(now: Side, earlier: Side[]): Hit[] {
  if (earlier.every(({ hits }) => hits.length === 0)) return now.hits;
  const olds = earlier.map(hitsByText);
  const fresh = [...hitsByText(now)].flatMap(([text, hits]) =>
    hits.slice(Math.max(...olds.map((old) => old.get(text)?.length ?? 0))),
  );
  return fresh.sort((a, b) => a.line - b.line);
}

function hitsByText({ state, hits }: Side): Map<string, Hit[]> {
  const [[, text = ''] = []] = readTexts(
    state.view,
    hits.slice(0, 1).map(({ path }) => path),
    [],
  );
  const lines = text.split('\n');
  return groupBy(hits, ({ line }) => lines[line - 1]?.trim() ?? '');
}

/** Gives the path that a file of the earlier state has in the later one. */
export function renamesBetween(
  before: Knowledge,
  after: Knowledge,
): (path: string) => Promise<string> {
  const [old, now] = [before.view.tree, after.view.tree];
  const changes = lazy(() => contentChanges(old, now));
  const copies = lazy(() =>
    groupBy(
      changes().filter((change) => !change.before),
      ({ after }) => after,
    ),
  );
  const change = lazy(async () => {
    const { Change } = await import('../moves/successors.ts');
    return new Change(after.view.facts, changes(), { before: old, after: now }, (folder) =>
      before.view.hasFolder(folder),
    );
  });
  const known = new Map<string, Promise<string>>();
  const search = async (path: string) => {
    const copy = copies().get(old.files.get(path))?.shift();
    if (copy) return copy.path;
    const { successor } = await (await change()).successorOf(`file:${path}`);
    return successor?.slice('file:'.length) ?? path;
  };
  return async (path) => (now.files.has(path) ? path : remember(known, path, () => search(path)));
}
