import { placeOfFile } from '../../code/languages.ts';
import { lazy } from '../../platform/collections.ts';
import {
  type CodeSource,
  codeFromOutlines,
  lastPart,
  type Named,
  preferExact,
} from '../../snapshot/tree/code-source.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { pendingCode } from '../model/pending.ts';

/** The work tree's code, as refs and checks need it. What the index lacks comes from outlines. */
export function codeFromIndex(db: Db, view: TreeView): CodeSource {
  const outlines = codeFromOutlines(view);
  const pending = lazy(() => new Set(pendingCode(db)));
  const pendingPlaces = lazy(() => new Set([...pending()].map(placeOfFile)));
  const isStored = (path: string) => !pending().has(path) && view.isIndexed(path);
  return {
    async declares(place, name) {
      if (pendingPlaces().has(place)) return outlines.declares(place, name);
      const sql = 'SELECT 1 FROM symbols WHERE name = ? AND +place = ? AND ref = ?';
      return (
        db.value(sql, lastPart(name), place, `${place}:${name}`) === 1 ||
        outlines.declares(place, name)
      );
    },
    async named(name) {
      const stored = db.all<Named & { file: string }>(
        'SELECT ref, minor, file FROM symbols WHERE name = ?',
        lastPart(name),
      );
      const fresh = await outlines.namedIn([...pending()], lastPart(name));
      return preferExact([...stored.filter(({ file }) => isStored(file)), ...fresh], name);
    },
    async doubtAbout(path) {
      const isWhole =
        isStored(path) &&
        db.value(`SELECT 1 FROM file_manifest WHERE path = ? AND reason IS NULL`, path);
      return isWhole ? undefined : outlines.doubtAbout(path);
    },
    outlineOf: outlines.outlineOf,
    symbolsOf: outlines.symbolsOf,
    prepare: (paths) => outlines.prepare(paths.filter((path) => !isStored(path))),
  };
}
