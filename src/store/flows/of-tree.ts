import { languageOf } from '../../code/languages.ts';
import type { EntryPoint } from '../../flows/entries.ts';
import type { Survey } from '../../flows/survey.ts';
import { loadRecords } from '../../knowledge/records/load-records.ts';
import { shortHash } from '../../platform/hash.ts';
import { ENDPOINT } from '../../records/flow-kinds.ts';
import { isReconPath } from '../../records/record-paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { resetIndex } from '../../sqlite/index-file.ts';
import { Db } from '../../sqlite/sqlite.ts';
import { updateCode } from '../sync/code-tables.ts';
import { surveyOf } from './survey.ts';

/** The flows of any tree, from an index that lives in memory only. */

async function inMemory<T>(work: (db: Db) => Promise<T>): Promise<T> {
  const db = new Db(':memory:');
  try {
    resetIndex(db);
    return await work(db);
  } finally {
    db.close();
  }
}

async function survey(db: Db, view: TreeView, changed: Iterable<string>): Promise<Survey> {
  await updateCode(db, view, [...changed].filter(languageOf));
  const { loaded } = await loadRecords(view.facts, view.tree);
  return surveyOf(db, view, loaded);
}

/** Cached by the tree's code, since scanning a tree is costly. */
export async function entriesOfTree(view: TreeView): Promise<EntryPoint[]> {
  const code = [...view.tree.files]
    .filter(([path]) => !isReconPath(path) || path.includes(`/${ENDPOINT.folder}/`))
    .sort();
  const key = `entries ${shortHash(JSON.stringify([code, view.config.data]), 32)}`;
  const known = view.facts.cache.get<EntryPoint[]>(key);
  if (known) return known;
  const { entries } = await inMemory((db) => survey(db, view, view.tree.files.keys()));
  view.facts.cache.set(key, entries);
  return entries;
}
