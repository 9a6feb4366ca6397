import { languageOf } from '../../code/languages.ts';
import { unique } from '../../platform/collections.ts';
import { locateRecord } from '../../records/record-paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { type Db, list } from '../../sqlite/sqlite.ts';
import { type Deferring, pendingCode, setPendingCode } from '../model/pending.ts';
import { updateCode, updateUnread } from './code-tables.ts';

/** Reads pending files into the index, and any others of these on demand. */
export async function readCode(db: Db, view: TreeView, paths: string[]): Promise<void> {
  const pending = new Set(pendingCode(db));
  const sources = paths.filter((path) => pending.has(path));
  // Another process may have read a pending file meanwhile.
  const others = paths.filter(
    (path) => !pending.has(path) && !db.value('SELECT 1 FROM files WHERE path = ?', path),
  );
  await updateCode(db, view, sources.sort());
  for (const path of sources) pending.delete(path);
  setPendingCode(db, pending);

  const outlines = await view.facts.all(
    'outline',
    view.tree,
    others.filter((path) => view.tree.files.has(path) && view.isReadable(path)),
  );
  for (const path of others) {
    db.run(
      'INSERT OR REPLACE INTO named_files VALUES (?, ?)',
      path,
      JSON.stringify(outlines.get(path)?.symbols ?? []),
    );
  }
}

/** Notes which files a sync must read again. It reads them at once, unless it defers them. */
export async function noteChangedCode(
  db: Db,
  view: TreeView,
  changed: string[],
  defers: Deferring,
): Promise<void> {
  db.run(
    'DELETE FROM named_files WHERE path IN (SELECT value FROM json_each(?))',
    list(db.value('SELECT 1 FROM named_files') ? changed : []),
  );
  const code = changed.filter((path) => !locateRecord(path));
  for (const path of code) updateUnread(db, view, path);
  const pending = unique([...pendingCode(db), ...code.filter((path) => languageOf(path))]);
  const waits = defers === 'everything' || !view.facts.areQuick(view.tree, pending);
  if (!waits && pending.length > 0) await updateCode(db, view, pending.sort());
  // A file that the parser ran out of time on gets another try when it is next needed.
  const late = db.column<string>(
    `SELECT path FROM file_manifest WHERE status IN ('skipped', 'partial') AND timed_out`,
  );
  setPendingCode(
    db,
    unique([...(waits ? pending : []), ...late.filter((path) => !pending.includes(path))]),
  );
}
