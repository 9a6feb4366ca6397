import type { Follow } from '../../analysis/flows/connections.ts';
import type { Survey } from '../../analysis/flows/survey.ts';
import { readJson } from '../../db/index-file.ts';
import type { Db } from '../../db/sqlite.ts';
import type { Data } from '../../records/fields.ts';
import type { Kind } from '../../records/kinds.ts';
import type { LoadedRecord } from '../../records/record.ts';

/** What the flows of the work tree start from, as the index has it. */

export function recordsOf(db: Db, kind: Kind): LoadedRecord[] {
  const rows = db.all<{ key: string; path: string; data: string }>(
    'SELECT key, path, data FROM records WHERE kind = ? ORDER BY created_at, key',
    kind.name,
  );
  return rows.map(({ key, path, data }) => {
    return { kind, id: key, path, data: JSON.parse(data) as Data, lines: {}, warnings: [] };
  });
}

export function followerOf(db: Db): Follow {
  return (ref) => db.value<string>('SELECT target FROM ref_states WHERE ref = ?', ref) ?? ref;
}

export function storedSurvey(db: Db): Survey {
  const survey = readJson<Survey>(db, 'survey');
  if (!survey) throw new Error('The flows were read before they were built');
  return survey;
}
