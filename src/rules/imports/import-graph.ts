import { isTestFile } from '../../code/languages.ts';
import type { Language } from '../../code/model/language.ts';
import { compareText, groupBy, remember, unique, uniqueBy } from '../../platform/collections.ts';
import type { Budget } from '../../snapshot/facts/budget.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { headsOf } from '../../snapshot/tree/heads.ts';
import { languageAt } from '../../snapshot/tree/sources.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { CheckContext, Violation } from '../model/check-type.ts';
import { countedImports, destinationsOf, isCode } from '../model/scope.ts';
import { resolversFor } from './excepted.ts';

/** One import, with the code files that it brings in. */
export interface Edge {
  line: number;
  /** The file or folder that it names. */
  place: string;
  files: string[];
}

export interface ImportGraph {
  edges: Map<string, Edge[]>;
  /** The imports that may lead to any of some places. */
  doubts: { gap: Gap; perhaps: string[] }[];
}

/** The imports between a tree's own files: those of `paths`, and on through every file that `follows` lets in. */
export async function importGraph(
  context: CheckContext,
  paths: string[],
  follows?: (path: string) => boolean,
  about = paths,
): Promise<ImportGraph> {
  const { view, isExempt } = context;
  const graph: ImportGraph = { edges: new Map(), doubts: [] };
  const filesAt = new Map<string, string[]>();
  const filesOf = (place: string) =>
    remember(filesAt, place, () =>
      view.tree.files.has(place)
        ? [place]
        : view.filesOfPlace(place).filter((path) => !isTestFile(path)),
    );
  for (let pending = paths; pending.length > 0; ) {
    const heads = await headsOf(view, pending);
    const resolvers = await resolversFor(context, pending, follows ? undefined : about);
    for (const path of pending) {
      view.facts.budget.spend();
      const stated = countedImports(context, heads.get(path));
      const resolver = resolvers.get(languageAt(view, path) as Language);
      const edges: Edge[] = [];
      graph.edges.set(path, edges);
      for (const statement of resolver
        ? [...stated, ...(resolver.implied?.(path, stated) ?? [])]
        : []) {
        const { line, specifier, computed, implied, unsure } = statement;
        const destinations = resolver ? destinationsOf(resolver, path, statement) : [];
        for (const { place, perhaps: possible = [] } of destinations) {
          const perhaps = unsure ? [place ?? []].flat() : possible;
          const isRepeat = implied && edges.some((edge) => edge.place === place);
          if (perhaps.length > 0)
            graph.doubts.push({
              gap: {
                path,
                line,
                specifier: computed ? `${specifier}…` : specifier.replace(/^#/, '.'),
              },
              perhaps,
            });
          // A namespace is no one place. The names that are taken from it are.
          else if (
            place !== undefined &&
            !isRepeat &&
            !(statement.opens && !view.tree.files.has(place))
          )
            edges.push({ line, place, files: filesOf(place) });
        }
      }
    }
    await leaveOutLoose(
      view,
      pending.flatMap((path) => graph.edges.get(path) ?? []),
    );
    const reached = follows
      ? unique(
          pending.flatMap((path) => graph.edges.get(path)?.flatMap(({ files }) => files) ?? []),
        )
      : [];
    pending = reached.filter(
      (path) =>
        !graph.edges.has(path) &&
        isCode(path) &&
        !isExempt(path) &&
        view.isSearched(path) &&
        follows?.(path),
    );
  }
  return graph;
}

/** Importing a folder does not bring in a file that is no part of its package. */
async function leaveOutLoose(view: TreeView, edges: Edge[]): Promise<void> {
  const ofFolders = edges.filter(({ place, files }) => files[0] !== place);
  const lists = unique(ofFolders.map(({ files }) => files));
  const heads = await headsOf(view, lists.flat());
  const kept = new Map(
    lists.map((files) => [files, files.filter((path) => !heads.get(path)?.isLoose)]),
  );
  for (const edge of ofFolders) edge.files = kept.get(edge.files) ?? [];
}

/**
 * The hits in `starts`, and one for each of their other imports and each forbidden thing that it
 * leads to, with the shortest way.
 */
export function throughOthers(
  { edges }: ImportGraph,
  starts: string[],
  direct: Violation[],
  budget: Budget,
): Violation[] {
  const importers = new Map<string, string[]>();
  for (const [path, own] of edges)
    for (const file of unique(own.flatMap(({ files }) => files)))
      remember(importers, file, () => []).push(path);
  const wanted = new Set(starts);
  const found = direct.filter(({ path }) => wanted.has(path));
  const directLines = new Set(found.map(({ path, line }) => `${path}:${line}`));
  for (const [what, same] of groupBy(direct, (hit) => hit.what)) {
    budget.spend();
    const last = new Map(same.toReversed().map((hit) => [hit.path, hit]));
    const next = new Map<string, string | undefined>(
      [...last.keys()].map((path) => [path, undefined]),
    );
    for (const path of next.keys())
      for (const importer of importers.get(path) ?? [])
        if (!next.has(importer)) next.set(importer, path);
    const wayFrom = (path: string) => {
      const way = [path];
      for (let step = next.get(path); step !== undefined; step = next.get(step)) way.push(step);
      return way;
    };
    for (const path of starts.filter((one) => next.has(one))) {
      const indirect = (edges.get(path) ?? []).flatMap(({ line, files }): Violation[] => {
        const way = files
          .filter((file) => next.has(file))
          .map(wayFrom)
          .find((one) => !one.includes(path));
        const end = last.get(way?.at(-1) ?? '');
        if (!way || !end || directLines.has(`${path}:${line}`)) return [];
        return [
          {
            path,
            line,
            what,
            violation: `${end.violation} through other files`,
            via: [path, ...way.slice(0, -1), `${end.path}:${end.line}`],
          },
        ];
      });
      found.push(...uniqueBy(indirect, ({ line }) => line));
    }
  }
  return found.sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
}
