import { formatNeededBy } from '../../analysis/records/format.ts';
import { folderOf } from '../../platform/paths.ts';
import type { Data } from '../../records/fields.ts';
import type { DocumentPart } from '../../records/record.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { doesNotLoad } from '../../workspace/edits.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { choice, orElse } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';

export interface Exported {
  kind: string;
  id: string;
  /** The subfolder of its kind's folder, if it is in one. */
  in?: string;
  fields: Data;
  /** For a record with a document: the keys that its YAML file has, or null. */
  own?: Data | null;
}

/** An export that silently lacked a record would be a bad backup, so one that does not load is an error. */
function exportAll(workspace: Workspace): Promise<{ format: number; records: Exported[] }> {
  return workspace.read((db) => {
    const broken = db.get<{ path: string; line: number; message: string }>(
      'SELECT path, line, message FROM record_errors WHERE ref IS NOT NULL',
    );
    if (broken) throw doesNotLoad(broken);
    const rows = db.all<{
      kind: string;
      id: string;
      path: string;
      data: string;
      part: string | null;
    }>('SELECT kind, key AS id, path, data, part FROM records WHERE origin IS NULL ORDER BY ref');
    const records = rows.map(({ kind, id, path, data, part }) => ({
      kind,
      id,
      in: (isReconPath(path) && folderOf(path).split('/').slice(2).join('/')) || undefined,
      fields: JSON.parse(data) as Data,
      own: part ? ((JSON.parse(part) as DocumentPart).own ?? null) : undefined,
    }));
    return {
      format: records.reduce((most, { fields }) => Math.max(most, formatNeededBy(fields)), 1),
      records,
    };
  });
}

export const exportRecords = operation({
  summary: 'Print all records as JSON or JSONL',
  inputs: { format: orElse(choice('format', 'What to print', ['json', 'jsonl']), 'json') },
  examples: ['recon snapshot export --format jsonl > knowledge.jsonl'],
  run: exportAll,
});
