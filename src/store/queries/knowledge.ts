import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import { addCitations, knownRecord } from '../../knowledge/records/knowledge.ts';
import { kindNamed } from '../../records/kinds.ts';
import type { IncomingEdge, LoadedRecord } from '../../records/record.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { list } from '../../sqlite/sqlite.ts';
import type { Index, Stored } from '../model/index.ts';
import { citingComments } from './cited.ts';
import { refStates } from './ref-states.ts';
import { brokenFiles } from './surroundings.ts';

interface Row {
  kind: string;
  id: string;
  ref: string;
  path: string;
  superseded: number;
  data: string;
  part: string | null;
  origin: string | null;
  lines: string;
  warnings: string | null;
}

/** Some records, and those that hold some refs. */
export function recordsAround({ db }: Stored, records: string[], held: string[]) {
  return knownRecords(
    db,
    `ref IN (SELECT value FROM json_each(?) UNION SELECT owner FROM json_each(?) CROSS JOIN mentions m ON m.ref = value)`,
    list(records),
    list(held),
  );
}

export function governingGuides({ db }: Stored): KnownRecord[] {
  return [...knownRecords(db, `governs AND kind = 'pattern' AND document IS NOT NULL`).values()];
}

/** The records that meet a condition, by their refs. */
function knownRecords(db: Db, condition = '1', ...params: string[]): Map<string, KnownRecord> {
  const rows = db.all<Row>(
    `SELECT kind, key AS id, ref, path, superseded, data, part, origin, lines, warnings
     FROM records WHERE ${condition} ORDER BY path`,
    ...params,
  );
  return new Map(rows.map((row) => [row.ref, recordOfRow(db, row)]));
}

function recordOfRow(db: Db, { id, ref, path, ...row }: Row): KnownRecord {
  const loaded: LoadedRecord = {
    kind: kindNamed(row.kind),
    id,
    path,
    data: JSON.parse(row.data),
    lines: JSON.parse(row.lines),
    warnings: JSON.parse(row.warnings ?? '[]'),
    document: row.part ? JSON.parse(row.part) : undefined,
    origin: row.origin ? JSON.parse(row.origin) : undefined,
  };
  const incoming = row.superseded
    ? db.all<IncomingEdge>(
        `SELECT owner AS "from", role AS relation, status FROM mentions m JOIN records r ON r.ref = owner
         WHERE m.ref = ? ORDER BY path`,
        ref,
      )
    : [];
  return knownRecord(loaded, incoming);
}

/** Each record also gets the code that cites it, in the files of `citedIn`. */
export async function readKnowledge(
  index: Index,
  around: Surroundings,
  citedIn: string[] | undefined,
): Promise<Knowledge> {
  const citations = await citingComments(index, citedIn);
  await index.with('entry states');
  const knowledge = knowledgeSoFar(index, around);
  addCitations(knowledge, citations);
  return knowledge;
}

/** It has no citations, and waits for no entry point. */
export function knowledgeSoFar(stored: Stored, around: Surroundings): Knowledge {
  return {
    ...around,
    records: knownRecords(stored.db),
    refs: refStates(stored, 'live'),
    broken: brokenFiles(stored),
    citations: [],
  };
}
