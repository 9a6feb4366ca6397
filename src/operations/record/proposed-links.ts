import { isTestFile } from '../../code/languages.ts';
import { familyOf } from '../../code/unread-languages.ts';
import { walkHistory } from '../../git/history.ts';
import { fetching } from '../../git/repository.ts';
import { compareText, groupBy, mapInTurn, unique } from '../../platform/collections.ts';
import { compileGlobs } from '../../platform/glob.ts';
import { baseName, enclosingFolders, folderOf, isBinaryName } from '../../platform/paths.ts';
import { stemsOf } from '../../platform/words.ts';
import { isProse } from '../../records/documents/logs.ts';
import { namesInText } from '../../records/names-in-text.ts';
import { splitRef } from '../../records/refs.ts';
import { componentsOf, partsSpelledIn, refOfFolders } from '../../review/components.ts';
import { codeFinder } from '../../store/code/named-code.ts';
import { edgesMatching } from '../../store/queries/edges.ts';
import { documentNames, isLeftOut } from '../../store/queries/mentions.ts';
import { explainedSoFar, type Summary } from '../../store/queries/summary.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export interface Suggestion {
  to: string;
  reasons: string[];
}

const MOST = 5;
const MOST_ROOTS = 6;
/** A larger commit is a merge of many things, and says nothing about one document. */
const MOST_FILES = 25;

/** A part's name is often an ordinary word. Outside the title, it takes many mentions to propose that part. */
const LEAST_FOR_WORDS = 0.9;

type Clue = { to: string; weight: number; reason: string; isWord?: true };

/** The code that changed in the commits which wrote each file. */
async function changedWith(
  { repository, seen }: Workspace,
  paths: string[],
  isCode: (path: string) => boolean,
): Promise<Map<string, Clue[]>> {
  const clues = new Map<string, Clue[]>(paths.map((path) => [path, []]));
  if (!seen?.head || paths.length === 0) return clues;
  for await (const { id, changes } of walkHistory(
    fetching(repository),
    // The first commit brings everything, so it is no clue.
    ['--no-merges', '--min-parents=1', '--full-diff', '-500', seen.head],
    paths,
  )) {
    const own = changes.filter(({ path }) => clues.has(path));
    const code = changes.map(({ path }) => path).filter(isCode);
    if (own.length > 2 || changes.length > MOST_FILES) continue;
    const folders = [...groupBy(code, folderOf)];
    const refs = folders.flatMap(([folder, files]) =>
      files.length > 2 && folder !== '.'
        ? `package:${folder}`
        : files.map((file) => `file:${file}`),
    );
    for (const { path, before } of own) {
      const reason = `changed in ${id.slice(0, 8)}, which ${before ? 'edited' : 'added'} this record`;
      clues
        .get(path)
        ?.push(
          ...refs.map((to) => ({ to, reason, weight: (before ? 1 : 5) / Math.sqrt(refs.length) })),
        );
    }
  }
  return clues;
}

/** Where some parts are written as names, with a capital, the others are mere words. */
function asNames<Spelled extends { isCapital: boolean }>(found: Spelled[]): Spelled[] {
  return found.some(({ isCapital }) => isCapital)
    ? found.filter(({ isCapital }) => isCapital)
    : found;
}

/** The parts of the program that a record speaks of. Its title and what it decides count most. */
function namedParts(parts: Map<string, string[]>, texts: [text: string, weight: number][]): Clue[] {
  return texts.flatMap(([text, weight]) =>
    [...groupBy(asNames(partsSpelledIn(text, parts)), ({ key }) => key)].flatMap(([key, same]) => {
      const folders = parts.get(key) ?? [];
      if (folders.length > MOST_ROOTS) return [];
      const { words = '' } = same[0] ?? {};
      return {
        to: refOfFolders(folders),
        weight: weight * Math.log2(1 + same.length),
        reason: `the text speaks of "${words}"`,
        isWord: true,
      };
    }),
  );
}

/** Files whose whole name is in the title. One word is too weak a sign. */
function namedInTitle(title: string, byName: Map<string, string[]>): Clue[] {
  const words = stemsOf(title);
  return words.flatMap((_, at) =>
    [2, 3, 4].flatMap((length) => {
      const refs =
        at + length <= words.length
          ? (byName.get(words.slice(at, at + length).join('')) ?? [])
          : [];
      return refs.length > 3
        ? []
        : refs.map((to) => ({ to, weight: 0.8 / refs.length, reason: 'its name is in the title' }));
    }),
  );
}

export async function suggestionsFor(
  workspace: Workspace,
  snapshot: Snapshot,
  records: Summary[],
): Promise<(Summary & { suggestions: Suggestion[] })[]> {
  const view = await snapshot.view();
  const isCode = (path: string) =>
    view.tree.files.has(path) &&
    !view.exclusionOf(path) &&
    !view.isGenerated(path) &&
    !isProse(path) &&
    !isBinaryName(path) &&
    !isTestFile(path) &&
    !isIgnored(path);
  const isIgnored = compileGlobs(view.config.reviewIgnore);
  const files = view.filesBelow('.').filter(isCode);
  const places = [
    ...files.map((path) => `file:${path}`),
    ...unique(files.flatMap((path) => enclosingFolders(path).slice(0, -1))).map(
      (path) => `package:${path}`,
    ),
  ];
  const byName = groupBy(places, (ref) =>
    stemsOf(baseName(splitRef(ref).target).replace(/(?<=.)\..*/, '')).join(''),
  );
  const together = await changedWith(
    workspace,
    records.map(({ document, path }) => document ?? path),
    isCode,
  );
  const parts = componentsOf(
    view
      .filesBelow('.')
      .filter((path) => familyOf(path) && !view.exclusionOf(path) && !view.isGenerated(path)),
  );
  return mapInTurn(records, async (record) => {
    const { ref, title, document, path } = record;
    const { summary, reasoning } = explainedSoFar(snapshot, ref);
    const names = document
      ? documentNames(snapshot, ref).map(({ name }) => name)
      : namesInText(`${title}\n${reasoning}`);
    const find = await codeFinder(snapshot, names);
    const named = names.flatMap((name) => {
      const to = find(name);
      const weight = title.includes(name) ? 4 : 2;
      return to && !isProse(to) ? { to, weight, reason: `the text names ${name}` } : [];
    });
    const held = new Set(
      (await edgesMatching(snapshot, { from: ref, relation: 'affects' })).map(({ to }) => to.ref),
    );
    const clues: Clue[] = [
      ...named,
      ...(together.get(document ?? path) ?? []),
      ...namedInTitle(title, byName),
      ...namedParts(parts, [
        [title, 1],
        [summary ?? '', 0.5],
        [reasoning.slice(0, 20_000), 0.15],
      ]),
    ].filter(({ to }) => !held.has(to) && !isLeftOut(snapshot, ref, to));
    const ranked = [...groupBy(clues, ({ to }) => to)]
      .map(([to, own]) => ({
        to,
        reasons: unique(own.map(({ reason }) => reason)),
        weight: own.reduce((sum, { weight }) => sum + weight, 0),
        least: own.every(({ isWord }) => isWord) ? LEAST_FOR_WORDS : 0,
      }))
      .filter(({ weight, least }) => weight >= least)
      .sort((a, b) => b.weight - a.weight || compareText(a.to, b.to));
    return {
      ...record,
      suggestions: ranked.slice(0, MOST).map(({ to, reasons }) => ({ to, reasons })),
    };
  });
}
