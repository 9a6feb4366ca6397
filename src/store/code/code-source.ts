import { lazy, remember } from '../../platform/collections.ts';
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
  const pendingAt = new Map<string, [paths: string[], hasOthers: boolean]>();
  const isStored = (path: string) => !pending().has(path) && view.isIndexed(path);
  return {
    async declares(place, name) {
      if (outlines.hasSeen(place, name)) return true;
      const ref = `${place}:${name}`;
      const sql = 'SELECT file FROM symbols WHERE name = ? AND +place = ? AND ref = ?';
      const [fresh, hasOthers] = remember(pendingAt, place, () => {
        const all = view.filesOfPlace(place);
        const some = all.filter((path) => pending().has(path));
        return [some, some.length < all.length];
      });
      // The outlines of a whole package are read only for a name that is in neither part of it.
      const isFound =
        hasOthers &&
        (db.column<string>(sql, lastPart(name), place, ref).some((file) => !pending().has(file)) ||
          (await outlines.namedIn(fresh, lastPart(name))).some((one) => one.ref === ref));
      return isFound || outlines.declares(place, name);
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
    prepareFor: (names) => outlines.prepareFor(names, (path) => !isStored(path)),
    prepare: (paths) => outlines.prepare(paths.filter((path) => !isStored(path))),
  };
}
