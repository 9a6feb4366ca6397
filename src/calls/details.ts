/** Where linking gets each file's detail from: memory, the cache, another thread or the source. */
import { dialectOf, languageOf, loadReaderFor } from '../code/languages.ts';
import { type Detail, emptyDetail } from '../code/model/detail.ts';
import type { Reader } from '../code/model/language.ts';
import type { Outline } from '../code/model/outline.ts';
import { familyOf } from '../code/unread-languages.ts';
import { readerOf } from '../git/tree.ts';
import { oncePer } from '../platform/collections.ts';
import { decode } from '../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { textsOfDetail } from '../snapshot/facts/derive.ts';
import { factKey } from '../snapshot/facts/facts.ts';
import type { Begun } from '../snapshot/facts/pool.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import type { DetailReader, Source } from './model/program.ts';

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

export function detailReaderOf(
  view: TreeView,
  paths: string[],
): DetailReader & { readPackage(path: string): string } {
  const { facts, tree } = view;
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
    for (const path of paths.filter((one) => families.has(familyOf(one)))) {
      if (!readers.has(dialectOf(path))) readers.set(dialectOf(path), await loadReaderFor(path));
    }
  };
  const readAhead = async (linked: Source[]) => {
    begun = await facts.begin('detail', tree, linked.map(({ path }) => path).filter(isCached));
  };
  const read = readerOf(tree, paths, MAX_SOURCE_BYTES);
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

  return { prepare, readAhead, detailOf, readPackage };
}
