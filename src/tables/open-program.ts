import { Program, type Source } from '../analysis/calls/program.ts';
import { factKey } from '../analysis/tree/facts.ts';
import type { TreeView } from '../analysis/tree/tree-view.ts';
import { dialectOf, languageOf, loadReaderFor } from '../code/languages.ts';
import { type Detail, emptyDetail } from '../code/model/detail.ts';
import type { Reader } from '../code/model/language.ts';
import { isLinked } from '../code/model/language.ts';
import type { Db } from '../db/sqlite.ts';
import { readOne } from '../git/tree.ts';
import { decode } from '../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import type { PassTable } from './file-pass.ts';
import { resolversFor } from './import-tables.ts';

/** Above this speed, reading a file's bodies again is as fast as loading them from the cache. */
const FASTER_THAN_CACHE = 10_000;

/**
 * The indexed code, ready to be linked. The details of the files that the pass has yet to see are
 * derived first, in parallel.
 */
export async function openProgram(
  db: Db,
  view: TreeView,
  { table, tests, routed }: { table: PassTable; tests: boolean; routed?: true },
): Promise<Program> {
  const linked = db.map<number, string>(`SELECT file_id, entry FROM ${table}`);
  const needed = ({ id, path }: Source) => linked.get(id) !== view.tree.files.get(path);
  const rows = db.all<Omit<Source, 'language' | 'isTest'> & { is_test: number }>(
    `SELECT id, path, place, package, is_test FROM file_manifest
     WHERE status IN ('read', 'partial') AND is_test <= ? ORDER BY path`,
    Number(tests),
  );
  const sources = rows.flatMap(({ is_test, ...row }): Source[] => {
    const language = languageOf(row.path);
    return isLinked(language) && (!routed || language.linking.routing)
      ? [{ ...row, language, isTest: is_test === 1 }]
      : [];
  });
  const isCached = ({ language }: Source) => language.bytesPerMs < FASTER_THAN_CACHE;
  const { facts, tree } = view;
  await facts.each(
    'detail',
    tree,
    sources.filter((source) => isCached(source) && needed(source)).map(({ path }) => path),
    () => {},
  );

  // Linking loads files as it reaches them and cannot wait, so every reader is made ready.
  const readers = new Map<string, Reader>();
  for (const { path } of sources) {
    if (!readers.has(dialectOf(path))) readers.set(dialectOf(path), await loadReaderFor(path));
  }
  const detailOf = (source: Source): Detail => {
    const key = factKey('detail', source.path, tree.files.get(source.path) ?? '');
    const cached = isCached(source) ? facts.cache.get<Detail>(key) : undefined;
    if (cached) return cached;
    const content = readOne(tree, source.path, MAX_SOURCE_BYTES);
    const detail =
      'unread' in content
        ? undefined
        : readers.get(dialectOf(source.path))?.detail?.(decode(content));
    if (detail && isCached(source)) facts.cache.set(key, detail);
    return detail ?? emptyDetail([]);
  };
  return new Program(
    sources,
    detailOf,
    await resolversFor(
      view,
      sources.map(({ language }) => language),
    ),
  );
}
