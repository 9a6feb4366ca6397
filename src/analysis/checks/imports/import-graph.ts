import { isTestFile, languageOf } from '../../../code/languages.ts';
import type { Language } from '../../../code/model/language.ts';
import { groupBy, remember, unique, uniqueBy } from '../../../platform/collections.ts';
import type { Gap } from '../../tree/gaps.ts';
import type { CheckContext, Violation } from '../model/check-type.ts';
import { countedImports, isCode, resolversAbout } from '../model/scope.ts';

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
): Promise<ImportGraph> {
  const { view, code, isExempt } = context;
  const { clock } = context;
  const graph: ImportGraph = { edges: new Map(), doubts: [] };
  const filesAt = new Map<string, string[]>();
  const filesOf = (place: string) =>
    remember(filesAt, place, () =>
      view.tree.files.has(place)
        ? [place]
        : view.filesOfPlace(place).filter((path) => !isTestFile(path)),
    );
  for (let pending = paths; pending.length > 0; ) {
    await code.prepare(pending);
    const resolvers = await resolversAbout(view, pending, follows ? undefined : paths);
    await clock.run(async () => {
      for (const path of pending) {
        clock.tick();
        const resolver = resolvers.get(languageOf(path) as Language);
        const edges: Edge[] = [];
        graph.edges.set(path, edges);
        for (const statement of resolver
          ? [...(await countedImports(context, path)), ...(resolver.implied?.(path) ?? [])]
          : []) {
          const { line, specifier, computed, implied, members } = statement;
          const all = resolver?.follow(path, statement) ?? [];
          // `from shop import db` brings in the module `db`, and nothing of `shop` itself.
          const destinations =
            members && all.length > 1 && all.slice(1).every(({ place }) => place)
              ? all.slice(1)
              : all;
          for (const { place, perhaps = [] } of destinations) {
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
    });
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
        !view.exclusionOf(path) &&
        follows?.(path),
    );
  }
  return graph;
}

/** The hits in `starts`, and one for each of their other imports that leads to a file with a hit, with the shortest way. */
export function throughOthers(
  { edges }: ImportGraph,
  starts: string[],
  direct: Violation[],
): Violation[] {
  const importers = new Map<string, string[]>();
  for (const [path, own] of edges)
    for (const file of unique(own.flatMap(({ files }) => files)))
      remember(importers, file, () => []).push(path);
  const byFile = groupBy(direct, ({ path }) => path);
  const next = new Map<string, string | undefined>(
    [...byFile.keys()].map((path) => [path, undefined]),
  );
  for (const path of next.keys())
    for (const importer of importers.get(path) ?? [])
      if (!next.has(importer)) next.set(importer, path);
  const wayFrom = (path: string) => {
    const way = [path];
    for (let step = next.get(path); step !== undefined; step = next.get(step)) way.push(step);
    return way;
  };
  return starts.flatMap((path) => {
    const own = byFile.get(path) ?? [];
    const indirect = (edges.get(path) ?? []).flatMap(({ line, files }): Violation[] => {
      const way = files
        .filter((file) => next.has(file))
        .map(wayFrom)
        .find((one) => !one.includes(path));
      const [last] = byFile.get(way?.at(-1) ?? '') ?? [];
      if (!way || !last || own.some((hit) => hit.line === line)) return [];
      return [
        {
          path,
          line,
          what: last.what,
          violation: `${last.violation} through other files`,
          via: [path, ...way.slice(0, -1), `${last.path}:${last.line}`],
        },
      ];
    });
    return [...own, ...uniqueBy(indirect, ({ line }) => line)];
  });
}
