import { isTestFile } from '../../code/languages.ts';
import type { Language } from '../../code/model/language.ts';
import { remember, unique } from '../../platform/collections.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { headsOf } from '../../snapshot/tree/heads.ts';
import { nameableFrom } from '../../snapshot/tree/packages.ts';
import { languageAt } from '../../snapshot/tree/sources.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { CheckContext } from '../model/check-type.ts';
import { countedImports, destinationsOf, isCode } from '../model/scope.ts';
import { resolversFor } from './excepted.ts';

/** One import, with the code files that it brings in. */
export interface Edge {
  line: number;
  /** The file or folder that it names. */
  place: string;
  files: string[];
}

/** An import that may lead to any of some places. */
export interface Doubt {
  gap: Gap;
  perhaps: string[];
  /** Where the graph is followed: the code in those places, unless that is all there is. */
  files?: string[];
}

export interface ImportGraph {
  edges: Map<string, Edge[]>;
  doubts: Doubt[];
}

/** The imports between a tree's own files: those of `paths`, and with `follows` on through the certain imports, or the doubtful ones too. */
export async function importGraph(
  context: CheckContext,
  paths: string[],
  follows?: 'edges' | 'doubts',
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
  const counts = (path: string) => isCode(path) && !isExempt(path) && view.isSearched(path);
  const codeBelow = (places: string[]) =>
    places.flatMap((place) => view.filesBelow(place)).filter(counts);
  for (let pending = paths; pending.length > 0; ) {
    const heads = await headsOf(view, pending);
    const among = follows ? await nameableFrom(view, pending, heads) : about;
    const resolvers = await resolversFor(context, pending, among);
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
              files: follows && !perhaps.includes('.') ? codeBelow(perhaps) : undefined,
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
    const reached = [
      ...(follows ? pending.flatMap((path) => graph.edges.get(path) ?? []) : []),
      ...(follows === 'doubts' ? graph.doubts : []),
    ].map(({ files = [] }) => files);
    pending = unique(unique(reached).flat()).filter(
      (path) => !graph.edges.has(path) && counts(path),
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
