import { languageOf } from '../../code/languages.ts';
import type { EntryPoint } from '../../flows/entries.ts';
import type { Survey } from '../../flows/survey.ts';
import { loadRecords } from '../../knowledge/records/load-records.ts';
import { shortHash } from '../../platform/hash.ts';
import { ENDPOINT } from '../../records/flow-kinds.ts';
import { isReconPath } from '../../records/record-paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { resetIndex } from '../../sqlite/index-file.ts';
import { Db, IN_MEMORY } from '../../sqlite/sqlite.ts';
import { updateCode } from '../sync/code-tables.ts';
import { surveyOf } from './survey.ts';

/** The flows of any tree, from an index that lives in memory only. */

async function surveyInMemory(view: TreeView): Promise<Survey> {
  const db = new Db(IN_MEMORY);
  try {
    resetIndex(db);
    await updateCode(db, view, [...view.tree.files.keys()].filter(languageOf));
    const { loaded } = await loadRecords(view.facts, view.tree);
    return await surveyOf(db, view, loaded);
  } finally {
    db.close();
  }
}

/** Cached by the tree's code, since scanning a tree is costly. */
export async function entriesOfTree(view: TreeView): Promise<EntryPoint[]> {
  const code = [...view.tree.files]
    .filter(([path]) => !isReconPath(path) || path.includes(`/${ENDPOINT.folder}/`))
    .sort();
  const key = `entries ${shortHash(JSON.stringify([code, view.config.data]), 32)}`;
  const known = view.facts.cache.get<EntryPoint[]>(key);
  if (known) return known;
  const { entries } = await surveyInMemory(view);
  view.facts.cache.set(key, entries);
  return entries;
}
