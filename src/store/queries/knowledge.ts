import { placeOfFile } from '../../code/languages.ts';
import type { Citation } from '../../knowledge/records/citations.ts';
import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import { addCitations, knownRecord } from '../../knowledge/records/knowledge.ts';
import { groupBy } from '../../platform/collections.ts';
import { kindNamed } from '../../records/kinds.ts';
import type { IncomingEdge, LoadedRecord } from '../../records/record.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { Governed } from '../../review/context.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { forFiles } from '../model/pending.ts';
import { citedWhere } from './cited.ts';
import { governing, refsAroundPath, targetsStarting } from './governing.ts';
import { brokenFiles, refStates } from './surroundings.ts';

interface Row {
  kind: string;
  id: string;
  ref: string;
  title: string;
  path: string;
  governs: number;
  live: number;
  superseded: number;
  data: string;
  part: string | null;
  origin: string | null;
  lines: string;
  warnings: string | null;
}

/** The records that meet a condition, by their refs. */
export function knownRecords(
  db: Db,
  condition = '1',
  ...params: string[]
): Map<string, KnownRecord> {
  const rows = db.all<Row>(
    `SELECT kind, key AS id, ref, title, path, governs, live, superseded, data, part, origin, lines, warnings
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
export function readKnowledge(
  index: Db,
  around: Surroundings,
  citedIn: string[] | undefined,
): Knowledge {
  const wanted = citedIn && new Set(citedIn);
  const isWanted = (path: string) => wanted?.has(path) !== false;
  const citations = forFiles(index, isWanted, 'comments')
    .all<Citation>('SELECT * FROM citations ORDER BY path, line, token')
    .filter(({ path }) => isWanted(path));
  const refs = refStates(
    index,
    'ref IN (SELECT m.ref FROM mentions m JOIN records r ON r.ref = owner WHERE live)',
  );
  const knowledge = {
    ...around,
    records: knownRecords(index),
    refs,
    broken: brokenFiles(index),
    citations: [],
  };
  addCitations(knowledge, citations);
  return knowledge;
}

/** A file need not exist any more, so its symbols are those that records and comments name there. */
export function tiesOfFiles(index: Db, paths: string[]): Governed[] {
  const wanted = new Set(paths);
  const cited = groupBy(
    citedWhere(
      forFiles(index, (path) => wanted.has(path), 'comments'),
      '1',
    ),
    ({ path }) => path,
  );
  // Those comments have been read now, so no tie need ask again.
  const tiesTo = governing(index, 'live', false);
  return paths.flatMap((path) =>
    tiesTo([
      ...targetsStarting(index, `symbol:${placeOfFile(path)}:`),
      ...(cited.get(path) ?? []).map(({ target }) => target),
      ...refsAroundPath('file', path),
    ])
      .filter(({ relation }) => relation === 'affects' || relation === 'checks')
      .map(({ record, via, glob, written }) => ({
        record,
        path,
        via: written ? `glob:${written}` : via,
        glob,
      })),
  );
}
