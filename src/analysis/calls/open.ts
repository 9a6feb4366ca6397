import { dialectOf, languageOf, loadReaderFor } from '../../code/languages.ts';
import { type Detail, emptyDetail } from '../../code/model/detail.ts';
import type { ImportResolver, Language, Linking, Reader } from '../../code/model/language.ts';
import { familyOf } from '../../code/unread-languages.ts';
import { readerOf } from '../../git/tree.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { factKey } from '../facts/facts.ts';
import type { TreeView } from '../tree/tree-view.ts';
import { Evaluator, type Lookup } from './model/evaluator.ts';
import { type File, Program, type Source } from './model/program.ts';
import { NOMINAL } from './nominal/lookup.ts';
import { SCOPED } from './scoped/lookup.ts';

/** Above this speed, reading a file's bodies again is as fast as loading them from the cache. */
const FASTER_THAN_CACHE = 10_000;

const isCached = (path: string) => (languageOf(path)?.bytesPerMs ?? 0) < FASTER_THAN_CACHE;

/** Reads the bodies of files that are sure to be linked, in parallel. */
export function deriveDetails({ facts, tree }: TreeView, paths: string[]): Promise<void> {
  return facts.each('detail', tree, paths.filter(isCached), () => {});
}

/** Some files of a tree. `prepare` must have been called for those that are to be linked. */
export async function programOf(view: TreeView, sources: Source[]): Promise<Program> {
  const { facts, tree } = view;
  const readers = new Map<string, Reader>();
  // Linking loads files as it reaches them and cannot wait, so a whole family's readers are made ready.
  const prepare = async (linked: Source[]) => {
    const families = new Set(linked.map(({ path }) => familyOf(path)));
    for (const { path } of sources.filter((source) => families.has(familyOf(source.path)))) {
      if (!readers.has(dialectOf(path))) readers.set(dialectOf(path), await loadReaderFor(path));
    }
  };
  const read = readerOf(
    tree,
    sources.map(({ path }) => path),
    MAX_SOURCE_BYTES,
  );
  const detailOf = (source: Source, whole: boolean): Detail => {
    const key = factKey('detail', source.path, tree.files.get(source.path) ?? '');
    const cached = isCached(source.path) ? facts.cache.get<Detail>(key) : undefined;
    if (cached) return cached;
    const content = read(source.path);
    const reader = readers.get(dialectOf(source.path));
    if ('unread' in content || !reader) return emptyDetail([]);
    if (!whole && reader.surface) return reader.surface(decode(content));
    const detail = reader.detail?.(decode(content));
    if (detail && isCached(source.path)) facts.cache.set(key, detail);
    return detail ?? emptyDetail([]);
  };

  const resolvers = new Map<Language, ImportResolver>();
  for (const language of new Set(sources.map((source) => source.language)))
    resolvers.set(language, await view.resolverOf(language));
  return new Program(sources, { prepare, detailOf }, resolvers);
}

/** Calls that are only listed as they are written need no lookup of their own. */
const LOOKUPS: Record<Linking['lookup'], Lookup> = {
  scoped: SCOPED,
  nominal: NOMINAL,
  written: SCOPED,
};

export function lookupOf(file: File): Lookup {
  return LOOKUPS[file.language.linking.lookup];
}

export function evaluatorOf(program: Program, file: File): Evaluator {
  return new Evaluator(program, file, lookupOf(file));
}
