import type { Follow } from '../../analysis/flows/connections.ts';
import { connect } from '../../analysis/flows/connections.ts';
import { composeEntries } from '../../analysis/flows/entries.ts';
import { outcomesOf } from '../../analysis/flows/outcomes.ts';
import type { Survey } from '../../analysis/flows/survey.ts';
import type { TreeView } from '../../analysis/tree/tree-view.ts';
import { writeJson } from '../../db/index-file.ts';
import type { Db } from '../../db/sqlite.ts';
import { CONNECTION } from '../../records/flow-kinds.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { scanProgram } from './scan-program.ts';
import { followerOf, recordsOf } from './stored.ts';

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

export async function updateSurvey(db: Db, view: TreeView): Promise<void> {
  writeJson(db, 'survey', await surveyOf(db, view, recordsOf(db, CONNECTION), followerOf(db)));
}
