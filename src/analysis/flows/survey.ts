import type { Db } from '../../db/sqlite.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { scanProgram } from '../../tables/flows/scan-program.ts';
import type { TreeView } from '../tree/tree-view.ts';
import { type Connection, connect, type Follow, type Question } from './connections.ts';
import { composeEntries, type Entry } from './entries.ts';
import type { Mark } from './marks.ts';
import { type Outcome, outcomesOf } from './outcomes.ts';

/** All that is known of a tree's flows before any pathway is traced. */
export interface Survey {
  marks: Mark[];
  entries: Entry[];
  outcomes: Outcome[];
  connections: Connection[];
  questions: Question[];
}

export async function surveyOf(
  db: Db,
  view: TreeView,
  connectionRecords: LoadedRecord[],
  follow: Follow = (ref) => ref,
): Promise<Survey> {
  const marks = await scanProgram(db, view);
  const entries = composeEntries(marks);
  const outcomes = outcomesOf(marks, entries);
  return { marks, entries, outcomes, ...connect(marks, entries, connectionRecords, follow) };
}
