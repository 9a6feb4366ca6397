import { walkHistory } from '../../git/history.ts';
import { fetching } from '../../git/repository.ts';
import { compareText, groupBy, lazy, remember, unique } from '../../platform/collections.ts';
import { folderOf, isWithin } from '../../platform/paths.ts';
import { PathList } from '../../store/code/path-list.ts';
import type { Folder } from '../../store/lazy/overview.ts';
import { citedBelow } from '../../store/queries/cited.ts';
import { moduleFinder, scopesOf } from '../../store/queries/governing.ts';
import { affectedCode } from '../../store/queries/mentions.ts';
import type { Ranked } from '../../store/queries/records.ts';
import { rankedRecords } from '../../store/queries/records.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const RECENT_DAYS = 30;
const HOT_COMMITS = 4;
const MOST_HOT = 3;
const HOLDINGS: Folder['holds'][] = ['source', 'data', 'tests', 'other'];

export interface Module extends Folder {
  recent_commits: number;
  heat: 'hot' | 'warm' | 'cold';
}

/** A record sits under the package that it affects, or that holds the file or symbol it affects. */
export async function knowledgeByModule(snapshot: Snapshot, near: Set<string> | undefined) {
  const targets = groupBy(await affectedCode(snapshot), ({ owner }) => owner);
  for (const { record: owner, target } of await citedBelow(snapshot, '.'))
    remember(targets, owner, () => []).push({ owner, target });
  const moduleOf = await moduleFinder(snapshot);
  const paths = lazy(() => new PathList(snapshot));
  for (const { record: owner, glob } of scopesOf(snapshot)) {
    const { root } = glob;
    // Most scopes are packages, which need no search of all the paths.
    const type =
      moduleOf(`file:${root}`) === root ? 'package' : (paths().typeOf(root) ?? 'package');
    if (root !== '.') remember(targets, owner, () => []).push({ owner, target: `${type}:${root}` });
  }
  const records = await rankedRecords(snapshot);
  const byModule = new Map<string, Ranked[]>();
  const general: Ranked[] = [];
  for (const record of records) {
    const modules = unique(
      targets.get(record.ref)?.flatMap(({ target }) => moduleOf(target) ?? []) ?? [],
    );
    if (near?.has(record.ref) === false && targets.has(record.ref)) continue;
    if (modules.length === 0) general.push(record);
    for (const path of modules) remember(byModule, path, () => []).push(record);
  }
  return { byModule, general };
}

export function modulesOf(
  folders: Folder[],
  root: string,
  byModule: Map<string, Ranked[]>,
  commits: string[][],
): Module[] {
  const known = new Set(folders.map(({ path }) => path));
  const touched = groupBy(commits.flat(), (folder) => folder);
  const commitsBelow = (path: string) =>
    commits.filter((changed) => changed.some((folder) => isWithin(folder, path))).length;
  // A folder that a record affects is a module even if all its code is further down.
  const parents = [...byModule.keys()]
    .filter((path) => !known.has(path))
    .map((path) => {
      const below = folders.filter((inner) => isWithin(inner.path, path));
      const sum = (key: 'files' | 'lines') => below.reduce((total, inner) => total + inner[key], 0);
      return {
        path,
        files: sum('files'),
        lines: sum('lines'),
        holds: 'source' as const,
        count: commitsBelow(path),
      };
    });
  const all = [
    ...folders.map((row) => ({
      ...row,
      count: row.holds === 'other' ? commitsBelow(row.path) : (touched.get(row.path)?.length ?? 0),
    })),
    ...parents,
  ].sort(
    (a, b) =>
      HOLDINGS.indexOf(a.holds) - HOLDINGS.indexOf(b.holds) ||
      b.count - a.count ||
      b.lines - a.lines ||
      b.files - a.files ||
      compareText(a.path, b.path),
  );
  const hot = all
    .filter(({ count }) => count >= HOT_COMMITS)
    .slice(0, Math.min(MOST_HOT, Math.ceil(all.length / 4)));
  return all
    .filter(({ path }) => isWithin(path, root) || (byModule.has(path) && isWithin(root, path)))
    .map(
      ({ count, ...row }): Module => ({
        ...row,
        recent_commits: count,
        heat: hot.some(({ path }) => path === row.path) ? 'hot' : mildHeatOf(count),
      }),
    )
    .sort((a, b) => Number(byModule.has(b.path)) - Number(byModule.has(a.path)));
}

/** The folders that each recent commit touched. The walk is cached by HEAD. */
export async function recentCommits({ repository, cache, seen }: Workspace): Promise<string[][]> {
  if (!seen?.head) return [];
  const since = new Date(Date.now() - RECENT_DAYS * 24 * 3600 * 1000).toISOString();
  const key = `heat ${seen.head}`;
  let commits = cache.get<{ date: string; folders: string[] }[]>(key);
  if (!commits) {
    commits = [];
    try {
      for await (const { date, changes } of walkHistory(
        repository,
        ['-100', '--no-merges', `--since=${since}`, seen.head],
        [],
      )) {
        commits.push({ date, folders: unique(changes.map(({ path }) => folderOf(path))) });
      }
      cache.set(key, commits);
    } catch (error) {
      // A partial clone may lack old trees. Heat is a nicety, so it goes without.
      if (!fetching(repository).fetches) throw error;
    }
  }
  return commits.filter(({ date }) => date >= since).map(({ folders }) => folders);
}

function mildHeatOf(commits: number): Module['heat'] {
  return commits > 0 ? 'warm' : 'cold';
}
