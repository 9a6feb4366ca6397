import { connect, type Follow } from '../../flows/connections.ts';
import { composeEntries } from '../../flows/entries.ts';
import { frameworksOf } from '../../flows/frameworks/in-use.ts';
import { entryFinding, type Mark, marksThat } from '../../flows/marks.ts';
import { nameOfNode } from '../../flows/nodes.ts';
import { outcomesOf } from '../../flows/outcomes.ts';
import type { Survey } from '../../flows/survey.ts';
import { textAt } from '../../records/fields.ts';
import { CONNECTION, ENDPOINT } from '../../records/flow-kinds.ts';
import type { LoadedRecord } from '../../records/record.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { writeJson } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { declarationsAt } from '../code/symbols.ts';
import { ownRules, scanProgram } from './scan-program.ts';
import { followerOf, recordsOf } from './stored.ts';

/** `records` are the connections and the endpoints. */
export async function surveyOf(
  db: Db,
  view: TreeView,
  records: LoadedRecord[],
  follow: Follow = (ref) => ref,
): Promise<Survey> {
  const stated = records
    .filter(({ kind }) => kind === ENDPOINT)
    .flatMap((record) => markOfEndpoint(db, record, follow));
  const marks = [...(await scanProgram(db, view)), ...stated];
  const entries = composeEntries(marks);
  const matched = new Set(marksThat(marks, 'matched').map(({ rule }) => rule));
  return {
    marks,
    entries,
    outcomes: outcomesOf(marks, entries),
    ...connect(
      marks,
      entries,
      records.filter(({ kind }) => kind === CONNECTION),
      follow,
    ),
    unknownFrameworks: (await frameworksOf(view))
      .filter(({ untraced }) => untraced)
      .map(({ name }) => name),
    idleRules: ownRules(view).filter((_, at) => !matched.has(at)),
  };
}

/** An endpoint record whose function is gone gives no entry point, and `verify` reports its ref. */
function markOfEndpoint(db: Db, { data }: LoadedRecord, follow: Follow): Mark[] {
  const [label = '', category = '', at = ''] = ['label', 'category', 'at'].map((key) =>
    textAt(data, key),
  );
  return declarationsAt(db, follow(at))
    .slice(0, 1)
    .map(({ file, line_start: line, ref: symbol }): Mark => {
      const spot = { file, line, symbol };
      if (data.end === 'outcome')
        return { ...spot, is: 'outcome', category, call: '', target: label };
      const [, method = 'ANY', path = label] =
        (category === 'http_route' && /^(?:([A-Z]+) +)?(.*)/.exec(label)) || [];
      return {
        ...spot,
        ...entryFinding(category, path, { ...spot, name: nameOfNode(symbol) }),
        method,
      };
    });
}

export async function updateSurvey(db: Db, view: TreeView): Promise<void> {
  const records = [CONNECTION, ENDPOINT].flatMap((kind) => recordsOf(db, kind));
  writeJson(db, 'survey', await surveyOf(db, view, records, followerOf(db)));
}
