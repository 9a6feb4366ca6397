import { dialectOf, languageOf, loadReaderFor, placeOfFile } from '../code/languages.ts';
import { type Detail, emptyDetail } from '../code/model/detail.ts';
import {
  type ImportResolver,
  isLinked,
  type Language,
  type Reader,
} from '../code/model/language.ts';
import type { Outline } from '../code/model/outline.ts';
import { familyOf } from '../code/unread-languages.ts';
import { readerOf } from '../git/tree.ts';
import { lazy, oncePer } from '../platform/collections.ts';
import { decode } from '../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { textsOfDetail } from '../snapshot/facts/derive.ts';
import { factKey } from '../snapshot/facts/facts.ts';
import type { Begun } from '../snapshot/facts/pool.ts';
import { resolverOf } from '../snapshot/tree/resolvers.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import { Evaluator, type Lookup } from './model/evaluator.ts';
import { type File, Program, type Source } from './model/program.ts';
import { NOMINAL } from './nominal/lookup.ts';
import { SCOPED } from './scoped/lookup.ts';

/** Above this speed, reading a file's bodies again is as fast as loading them from the cache. */
const FASTER_THAN_CACHE = 10_000;

const isCached = (path: string) => (languageOf(path)?.bytesPerMs ?? 0) < FASTER_THAN_CACHE;

const MOST_RECENT_SITES = 100_000;

/** Details that are not cached, so that the flows need not read again what the calls just have. */
const recentOf = oncePer((_: TreeView) => ({ sites: 0, byPath: new Map<string, Detail>() }));

/** Reads the bodies of files that are sure to be linked, in parallel. */
export function deriveDetails({ facts, tree }: TreeView, paths: string[]): Promise<void> {
  return facts.each('detail', tree, paths.filter(isCached));
}

/** A file to link. Without its package, that is read when it is needed. */
export interface Listed {
  id: number;
  path: string;
  package?: string;
}

/** The one way to link a tree's calls, for the index, the flows and the rules. `prepare` must have been called for those that are to be linked. */
export async function programOf(view: TreeView, files: Listed[]): Promise<Program> {
  const { facts, tree } = view;
  const sources = files.flatMap(({ id, path, package: stated }): Source | [] => {
    const language = languageOf(path);
    if (!isLinked(language)) return [];
    const hasPackage = language.folderScope || language.linking.lookup === 'nominal';
    const packageOf = lazy(() => stated ?? (hasPackage ? readPackage(path) : ''));
    return {
      id,
      path,
      language,
      place: placeOfFile(path),
      isTest: language.isTest(path),
      get package() {
        return packageOf();
      },
    };
  });
  const cached = <Fact>(kind: Parameters<typeof factKey>[0], path: string) =>
    facts.cache.get<Fact>(factKey(kind, path, tree.files.get(path) ?? ''));
  const readPackage = (path: string) => {
    const outline = cached<Outline>('outline', path);
    if (outline) return outline.package ?? '';
    const content = read(path);
    if ('unread' in content) return '';
    return readers.get(dialectOf(path))?.outline(decode(content)).package ?? '';
  };
  const readers = new Map<string, Reader>();
  const recent = recentOf(view);
  let begun: Begun | undefined;
  // Linking loads files as it reaches them and cannot wait, so a whole family's readers are made ready.
  const prepare = async (linked: Source[]) => {
    const families = new Set(linked.map(({ path }) => familyOf(path)));
    for (const { path } of sources.filter((source) => families.has(familyOf(source.path)))) {
      if (!readers.has(dialectOf(path))) readers.set(dialectOf(path), await loadReaderFor(path));
    }
  };
  const readAhead = async (linked: Source[]) => {
    begun = await facts.begin('detail', tree, linked.map(({ path }) => path).filter(isCached));
  };
  const read = readerOf(
    tree,
    sources.map(({ path }) => path),
    MAX_SOURCE_BYTES,
  );
  const readDetail = (path: string, whole: boolean): Detail => {
    const content = read(path);
    const reader = readers.get(dialectOf(path));
    if (!reader) throw new Error(`${path} was not prepared for linking`);
    if ('unread' in content) return { ...emptyDetail([]), problem: { reason: content.unread } };
    if (!whole && reader.surface) {
      const surface = reader.surface(decode(content));
      facts.cache.set(factKey('surface', path, tree.files.get(path) ?? ''), surface);
      return surface;
    }
    const detail = reader.detail?.(decode(content)) ?? emptyDetail([]);
    if (!isCached(path) && recent.sites < MOST_RECENT_SITES) {
      recent.sites += detail.sites.length;
      recent.byPath.set(path, detail);
    }
    if (detail.isLate || !isCached(path)) return detail;
    const texts = textsOfDetail(detail);
    facts.keep('detail', path, tree, texts);
    return whole ? detail : JSON.parse(texts.surface);
  };
  const detailOf = ({ path }: Source, whole: boolean): Detail => {
    const held = whole && recent.byPath.get(path);
    if (held) return held;
    for (;;) {
      begun?.collect();
      const known =
        (!whole || isCached(path)) && cached<Detail>(whole ? 'detail' : 'surface', path);
      if (known) return known;
      const next = begun?.claimFrom(path) ?? path;
      if (next === path) return readDetail(path, whole);
      readDetail(next, true);
    }
  };

  const resolvers = new Map<Language, ImportResolver>();
  for (const language of new Set(sources.map((source) => source.language)))
    resolvers.set(language, await resolverOf(view, language));
  return new Program(sources, { prepare, readAhead, detailOf }, resolvers);
}

/** Calls that are only listed as they are written need no lookup of their own. */
export function lookupOf(file: File): Lookup {
  return file.language.linking.lookup === 'nominal' ? NOMINAL : SCOPED;
}

export function evaluatorOf(program: Program, file: File): Evaluator {
  return new Evaluator(program, file, lookupOf(file));
}
