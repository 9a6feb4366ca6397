import { citationsIn, vocabularyOf } from '../../knowledge/records/citations.ts';
import { unique } from '../../platform/collections.ts';
import { isBinaryName } from '../../platform/paths.ts';
import { isReconPath } from '../../records/record-paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readMetadata, writeMetadata } from '../../sqlite/index-file.ts';
import { type Db, list } from '../../sqlite/sqlite.ts';
import { type Deferring, pendingCode, setPendingCode } from '../model/pending.ts';

/** Beyond this many changed files, their comments wait until something asks. */
const READ_AT_ONCE = 12;

function vocabularyIn(db: Db): string {
  return vocabularyOf(
    db.all(`SELECT ref, document AS path, label FROM records WHERE document IS NOT NULL
       UNION ALL SELECT ref, '', NULL FROM records WHERE origin IS NOT NULL`),
  );
}

/** Notes the files whose citations may have changed. That is all of them when a new log comes. */
export async function noteChangedComments(
  db: Db,
  view: TreeView,
  changed: string[],
  all: boolean,
  defers: Deferring,
): Promise<void> {
  const vocabulary = vocabularyIn(db);
  const isNew = all || vocabulary !== readMetadata(db, 'vocabulary');
  const paths = unique([...changed, ...(isNew ? view.tree.files.keys() : [])]).filter(
    (path) => !isReconPath(path) && !isBinaryName(path),
  );
  if (isNew) writeMetadata(db, 'vocabulary', vocabulary);
  if (paths.length === 0) return;
  db.run('DELETE FROM citations WHERE path IN (SELECT value FROM json_each(?))', list(paths));
  const present = paths.filter((path) => view.tree.files.has(path));
  if (defers !== 'everything' && present.length <= READ_AT_ONCE)
    await readComments(db, view, present);
  else setPendingCode(db, unique([...pendingCode(db, 'comments'), ...present]), 'comments');
}

export async function readComments(db: Db, view: TreeView, paths: string[]): Promise<void> {
  const found = await citationsIn(view, paths, readMetadata(db, 'vocabulary') ?? vocabularyIn(db));
  db.run('DELETE FROM citations WHERE path IN (SELECT value FROM json_each(?))', list(paths));
  db.insertAll(
    'citations',
    found.map(({ path, token, line, last, target }) => [path, token, line, last, target]),
  );
  const done = new Set(paths);
  setPendingCode(
    db,
    pendingCode(db, 'comments').filter((path) => !done.has(path)),
    'comments',
  );
}
