import { isTestFile, languageOf } from '../../code/languages.ts';
import type { Head } from '../../code/model/outline.ts';
import { familyOf, unreadLanguageOf } from '../../code/unread-languages.ts';
import { compareText, groupBy, remember, unique } from '../../platform/collections.ts';
import { folderOf } from '../../platform/paths.ts';
import { headsOf } from '../../snapshot/tree/heads.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { filesInScope, isCode, unfocused } from '../model/scope.ts';
import { graphOf, inCircles, shortestWay } from './circles.ts';
import { type Doubt, type Edge, importGraph } from './import-graph.ts';
import { filesInDoubt } from './unread.ts';

/** An import in `path` between two units, which are folders or files. */
interface Link {
  path: string;
  from: string;
  to: string;
  /** The change may have brought it. */
  isNew: boolean;
}

/** Every import between two folders of a circle is a violation, since removing any may be the cure. */
export async function withoutCycles(context: CheckContext): Promise<Found> {
  const { view, focus, changes } = context;
  const paths = filesInScope(unfocused(context), isCode);
  const { imports, possible } = await linksFrom(context, paths);
  const links = [...imports, ...possible];
  const [certain, widest] = [inCircles(imports), inCircles(links)];
  const [closing, open] = [[...certain], possible.filter((link) => widest.has(link))];
  // A circle that the old imports close by themselves was there before.
  const newAmong = (some: Link[], all: Link[]) => {
    const old = inCircles(all.filter(({ isNew }) => !isNew));
    return some.flatMap((link) => (old.has(link) ? [] : link.path));
  };
  const spread = changes ? [...newAmong(closing, imports), ...newAmong(open, links)] : [];
  const wanted = new Set(focus ? [...focus, ...spread] : paths);
  const [graph, ways] = [graphOf(imports), new Map<string, string[]>()];
  const hits = closing
    .filter(({ path }) => wanted.has(path))
    .map(({ path, line, place, from, to }) => {
      view.facts.budget.spend();
      return {
        path,
        line,
        violation: `imports ${place} in a circle`,
        what: place,
        via: [from, ...remember(ways, `${to}\0${from}`, () => shortestWay(graph, to, from))],
      };
    })
    .sort((a, b) => a.via.length - b.via.length);
  const application = paths.filter(
    (path) => wanted.has(path) && !(languageOf(path) ?? unreadLanguageOf(path))?.script,
  );
  const gaps = unique(open.flatMap(({ gap, path }) => (wanted.has(path) ? gap : [])));
  return { hits, gaps: [...gaps, ...(await filesInDoubt(view, application))] };
}

/** The links of the units in focus, and of all the units that those lead to. No circle through them leaves these. */
async function linksFrom(context: CheckContext, paths: string[]) {
  const { view, check, focus, changes } = context;
  const homeOf = (path: string) =>
    check.kind ? path : folderOf(view.homeOf(path)).split('/').slice(0, check.depth).join('/');
  const [homes, inScope] = [groupBy(paths, homeOf), new Set(paths)];
  const units = new Map<string, string>();
  const edges = new Map<string, Edge[]>();
  const doubts: Doubt[] = [];
  const filesMeant = ({ gap, perhaps }: Doubt) =>
    perhaps
      .flatMap((place) => view.filesBelow(place))
      .filter((path) => inScope.has(path) && familyOf(path) === familyOf(gap.path));
  let pending = paths.filter((path) => focus?.has(path) !== false);
  while (pending.length > 0) {
    const near = unique(pending.map(homeOf)).flatMap((home) => homes.get(home) ?? []);
    const heads = await headsOf(view, near);
    for (const path of near) units.set(path, isApart(path, heads.get(path)) ? path : homeOf(path));
    const reached = new Set(pending.map((path) => units.get(path)));
    const members = near.filter((path) => reached.has(units.get(path)));
    const graph = await importGraph(context, members, undefined, paths);
    for (const [path, own] of graph.edges) edges.set(path, own);
    doubts.push(...graph.doubts);
    pending = unique([
      ...unique([...graph.edges.values()].flat().map(({ files }) => files)).flat(),
      ...graph.doubts.flatMap(filesMeant),
    ]).filter((path) => inScope.has(path) && !edges.has(path));
  }

  const unitOf = (path: string) => units.get(path) ?? '';
  const changed = new Set(changes?.map(({ path }) => path));
  const arrived = new Set(changes?.flatMap(({ path, alters }) => (alters ? [] : path)));
  const imports = paths.flatMap((path) =>
    (edges.get(path) ?? []).flatMap(({ line, place, files }) => {
      const [from, to] = [unitOf(path), files.map(unitOf).find(Boolean)];
      const isNew = changed.has(path) || files.some((file) => arrived.has(file));
      return to && to !== from ? { path, line, place, from, to, isNew } : [];
    }),
  );
  doubts.sort((a, b) => compareText(a.gap.path, b.gap.path));
  const possible = doubts.flatMap((doubt) => {
    view.facts.budget.spend();
    const { gap } = doubt;
    const [{ path }, from] = [gap, unitOf(gap.path)];
    return [...groupBy(filesMeant(doubt), unitOf)].flatMap(([to, own]) => {
      const isNew = changed.has(path) || own.every((file) => arrived.has(file));
      return to === from ? [] : { gap, path, from, to, isNew };
    });
  });
  return { imports, possible };
}

const isApart = (path: string, head: Head | undefined) =>
  head?.isLoose || (isTestFile(path) && languageOf(path)?.imports?.isApart?.(head?.package ?? ''));
