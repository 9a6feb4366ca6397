import type { Data } from '../../records/fields.ts';
import type { Kind } from '../../records/kinds.ts';
import { type DocumentPart, type RecordName, recordNamed } from '../../records/record.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { REF_TYPES } from '../../records/refs.ts';
import { list } from '../../sqlite/sqlite.ts';
import type { Index, Stored } from '../model/index.ts';

/** Finding records, by their names and by what they hold. */

export function nameOfRecord({ db }: Stored, ref: string): RecordName {
  const row = db.get<{ title: string; path: string }>(
    'SELECT title, path FROM records WHERE ref = ?',
    ref,
  );
  return recordNamed({ ref, title: '', path: '', ...row });
}

/** Undefined if no such record loads. */
export function pathOfRecord({ db }: Stored, ref: string): string | undefined {
  return db.value('SELECT path FROM records WHERE ref = ?', ref);
}

export function recordOfDocument({ db }: Stored, path: string): string | undefined {
  return db.value('SELECT ref FROM records WHERE document = ?', path);
}

/** The record that a file is, or is the document of. */
export function recordOfFile(stored: Stored, path: string): string | undefined {
  return (
    recordOfDocument(stored, path) ??
    (isReconPath(path)
      ? stored.db.value('SELECT ref FROM records WHERE path = ?', path)
      : undefined)
  );
}

export function allRecordRefs({ db }: Stored): string[] {
  return db.column('SELECT ref FROM records');
}

/** Records that do not load count too, and letter case does not, since some file systems ignore it. */
export function isRefTaken({ db }: Stored, ref: string): boolean {
  const sql = `SELECT 1 FROM (SELECT ref FROM records UNION ALL SELECT ref FROM record_errors) WHERE ref = ? COLLATE NOCASE`;
  return db.value(sql, ref) !== undefined;
}

const LOOKUPS = {
  number: 'number = typed',
  name: 'typed IN (key, path, document)',
  'start of id': 'substr(key, 1, length(typed)) = typed',
};

export function recordsBy({ db }: Stored, what: keyof typeof LOOKUPS, typed: string): string[] {
  return db.column(
    `SELECT ref FROM (SELECT ? AS typed) CROSS JOIN records WHERE ${LOOKUPS[what]} ORDER BY ref`,
    typed,
  );
}

export interface Titled {
  ref: string;
  id: string;
  title: string;
  label: string | null;
}

/** The records of some kinds: those that govern first, and then by their labels. */
export function titlesOf({ db }: Stored, kinds: Kind[]): Titled[] {
  return db.all(
    `SELECT ref, key AS id, title, label FROM records WHERE kind IN (SELECT value FROM json_each(?)) ORDER BY governs DESC, label, ref`,
    list(kinds.map(({ name }) => name)),
  );
}

/** The records that have a document, with its path. */
export function documentsOf({ db }: Stored): (Titled & { path: string })[] {
  return db.all(
    'SELECT ref, key AS id, title, document AS path, label FROM records WHERE document IS NOT NULL ORDER BY ref',
  );
}

export interface StoredRecord extends Titled {
  kind: string;
  path: string;
  /** All that its file and its document say. */
  data: Data;
  part: DocumentPart | undefined;
  isLive: boolean;
}

/** All records in the order of their refs, or those that have a key, or those among some refs. */
export function storedRecords(
  { db }: Stored,
  { having, among }: { having?: string; among?: string[] } = {},
): StoredRecord[] {
  const rows = db.all<
    Titled & Record<'kind' | 'path' | 'data' | 'part', string> & { live: number }
  >(
    `SELECT ref, key AS id, title, label, kind, path, data, part, live FROM records
     WHERE data -> ? IS NOT NULL AND ${among ? 'ref IN (SELECT value FROM json_each(?))' : 1} ORDER BY ref`,
    having ?? '$',
    ...(among ? [list(among)] : []),
  );
  return rows.map(({ data, part, live, ...row }) => ({
    ...row,
    data: JSON.parse(data),
    part: part ? JSON.parse(part) : undefined,
    isLive: live === 1,
  }));
}

export const CONFIDENCE_ORDER = `CASE r.confidence
  WHEN 'high' THEN 0 WHEN 'medium' THEN 1 WHEN 'low' THEN 2 ELSE 3 END`;

export interface Ranked {
  ref: string;
  title: string;
  failing: number;
}

/** The governing records, the most certain first. */
export async function rankedRecords(index: Index): Promise<Ranked[]> {
  return (await index.with('results')).all(
    `SELECT ref, title, EXISTS (
       SELECT 1 FROM evidence_lines JOIN check_results USING (spec)
       WHERE owner = r.ref AND state = 'failed') AS failing
     FROM records r WHERE governs ORDER BY ${CONFIDENCE_ORDER}, kind, number DESC`,
  );
}

export function countOfGoverning({ db }: Stored): number {
  return db.value<number>('SELECT count(*) FROM records WHERE governs') ?? 0;
}

const TYING = REF_TYPES.filter(({ ties }) => ties).map(({ name }) => `'${name}'`);
const IS_LINKED = `EXISTS (
  SELECT 1 FROM edges WHERE from_type = r.kind AND from_id = r.number
    AND to_type IN (${TYING}) AND NOT (derived AND relation = 'related'))`;

/** Records of some kinds, a log in its own order and then the others, those that govern first. `unlinked` keeps the ones tied to no code. */
export async function listRecords(
  index: Index,
  kinds: Kind[],
  { unlinked, status }: { unlinked: boolean; status: string | undefined },
): Promise<string[]> {
  return (unlinked ? await index.with('derived edges') : index.db).column(
    `SELECT ref FROM json_each(?) wanted CROSS JOIN records r ON r.kind = wanted.value
     WHERE status = coalesce(?, status) AND NOT ${unlinked ? IS_LINKED : 0}
     ORDER BY wanted.key, governs OR label IS NOT NULL DESC, label IS NULL, iif(label IS NULL, '', rtrim(label, '0123456789')),
       CAST(substr(label, length(rtrim(label, '0123456789')) + 1) AS INTEGER), number`,
    list(kinds.map(({ name }) => name)),
    status ?? null,
  );
}
