import type { EntryPoint } from '../../analysis/flows/entries.ts';
import type { Flows, Reach } from '../../analysis/flows/pathways.ts';
import type { Survey } from '../../analysis/flows/survey.ts';
import { loadRecords } from '../../analysis/records/load-records.ts';
import type { TreeView } from '../../analysis/tree/tree-view.ts';
import { languageOf } from '../../code/languages.ts';
import { resetIndex } from '../../db/index-file.ts';
import { Db } from '../../db/sqlite.ts';
import { shortHash } from '../../platform/hash.ts';
import { ENDPOINT } from '../../records/flow-kinds.ts';
import { isReconPath } from '../../records/layout.ts';
import { updateCode } from '../code-tables.ts';
import { storedFlows, storedReach } from './stored.ts';
import { surveyOf } from './survey.ts';
import { updateTraces } from './trace.ts';

/** The flows of any tree, from an index that lives in memory only. */

export type Traced = Flows & { reach: Reach };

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

/** The second tree is traced as a change to the first, so only what differs is paid for twice. */
export function flowsOfTrees(before: TreeView, after: TreeView): Promise<[Traced, Traced]> {
  return inMemory(async (db) => {
    const trace = async (view: TreeView, changed: Iterable<string>) => {
      const found = await survey(db, view, changed);
      updateTraces(db, found);
      const flows = storedFlows(db, found);
      // Copies, since what runs on the way is read from an index that is about to change.
      return {
        ...flows,
        pathways: flows.pathways.map((pathway) => ({ ...pathway })),
        reach: storedReach(db),
      };
    };
    const [old, now] = [before.tree.files, after.tree.files];
    const first = await trace(before, old.keys());
    const sameConfig = JSON.stringify(before.config.data) === JSON.stringify(after.config.data);
    const differs = (path: string) => !sameConfig || old.get(path) !== now.get(path);
    const changed = [...new Set([...old.keys(), ...now.keys()])].filter(differs);
    return [first, await trace(after, changed)];
  });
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
