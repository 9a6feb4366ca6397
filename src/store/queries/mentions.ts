import type { RecordName } from '../../records/record.ts';
import { splitRef } from '../../records/refs.ts';
import { list } from '../../sqlite/sqlite.ts';
import type { Index, Stored } from '../model/index.ts';
import { recordOfDocument } from './records.ts';

/** The refs that records hold, in edges, checks and fields, and the names in their documents. */

export interface HeldMention {
  ref: string;
  /** For an edge, its relation. */
  role: string;
  source: string;
  /** The document that has the line, if not the record's own file. */
  file: string | null;
  line: number;
}

export function refsHeldBy({ db }: Stored, owner: string): HeldMention[] {
  return db.all('SELECT ref, role, source, file, line FROM mentions WHERE owner = ?', owner);
}

/** The records that hold a ref, each with its first line that does. */
export function holdersOf({ db }: Stored, ref: string): (RecordName & { line: number })[] {
  return db.all(
    `SELECT r.ref, kind, key AS id, title, path, min(line) AS line
     FROM mentions m JOIN records r ON r.ref = m.owner WHERE m.ref = ? GROUP BY r.ref ORDER BY r.ref`,
    ref,
  );
}

/** The other records that have an edge to a record. */
export function recordsLinkingTo({ db }: Stored, ref: string): string[] {
  return db.column(
    'SELECT DISTINCT owner FROM mentions WHERE ref = ? AND owner <> ref AND confidence IS NOT NULL ORDER BY owner',
    ref,
  );
}

/** Every line with a ref that leads to a target. */
export function linesLeadingTo({ db }: Stored, target: string): { path: string; line: number }[] {
  return db.all(
    `SELECT coalesce(file, r.path) AS path, line FROM ref_states s CROSS JOIN mentions m ON m.ref = s.ref
     CROSS JOIN records r ON r.ref = owner WHERE s.target = ? ORDER BY 1, 2`,
    target,
  );
}

/** Whether one record supersedes another, directly or through others. */
export function supersedes({ db }: Stored, newer: string, older: string): boolean {
  const sql = `WITH RECURSIVE older(ref) AS (
       SELECT ? UNION SELECT m.ref FROM older JOIN mentions m ON m.owner = older.ref WHERE role = 'supersedes')
     SELECT 1 FROM older WHERE ref = ?`;
  return db.value(sql, newer, older) !== undefined;
}

/** The code that each record affects, where that is now. */
export async function affectedCode(index: Index): Promise<{ owner: string; target: string }[]> {
  return (await index.with('entry states')).all(
    `SELECT owner, target FROM mentions m JOIN ref_states s USING (ref)
     WHERE role = 'affects' AND state IN ('resolved', 'moved', 'unchecked')`,
  );
}

/** The records that `heal` may change: they hold a broken ref or one of `mapped`, or have lists that follow the code. */
export function recordsToHeal({ db }: Stored, mapped: Iterable<string>): string[] {
  return db.column(
    `SELECT owner FROM mentions WHERE ref IN (
       SELECT ref FROM ref_states WHERE state <> 'resolved' UNION SELECT value FROM json_each(?))
     UNION SELECT owner FROM evidence_lines WHERE spec ->> 'known' IS NOT NULL
     UNION SELECT ref FROM records WHERE data ->> 'unlinked' IS NOT NULL`,
    list(mapped),
  );
}

const IS_ENTRY = `m.ref > 'entry:' AND m.ref < 'entry;'`;

/** The refs to entry points, each with the path of a record that holds it. */
export function heldEntries({ db }: Stored): { ref: string; path: string }[] {
  return db.all(
    `SELECT m.ref, path FROM mentions m JOIN records r ON r.ref = m.owner WHERE ${IS_ENTRY} ORDER BY path`,
  );
}

/** The entry points that edges lead to. Without any such edge, no code is scanned. */
export async function entriesWithEdges(index: Index): Promise<string[]> {
  const sql = `SELECT target FROM mentions m JOIN ref_states USING (ref) WHERE ${IS_ENTRY} AND confidence IS NOT NULL`;
  return index.db.value(sql) ? (await index.with('entry states')).column(sql) : [];
}

export function hasDocumentNames({ db }: Stored): boolean {
  return db.value('SELECT 1 FROM document_names') !== undefined;
}

/** The paths and names in the text of one document, or of all. */
export function documentNames({ db }: Stored, owner?: string): { name: string; owner: string }[] {
  return owner === undefined
    ? db.all('SELECT name, owner FROM document_names')
    : db.all('SELECT name, owner FROM document_names WHERE owner = ?', owner);
}

/** The paths that documents name and that have moved, with the refs that they are now. */
export async function movedNames(index: Index): Promise<Map<string, string>> {
  return (await index.with('moved names')).map('SELECT name, target FROM moved_names');
}

/** `--unlink` mutes a citation or a name without touching the text that has it. */
export function isUnlinked({ db }: Stored, record: string, target: string): boolean {
  const sql = `SELECT 1 FROM records, json_each(data, '$.unlinked') WHERE ref = ? AND value = ?`;
  return db.value(sql, record, target) !== undefined;
}

/** A name in a document is no edge if it was pruned, or is of another document. */
export function isLeftOut(stored: Stored, record: string, target: string): boolean {
  return (
    isUnlinked(stored, record, target) ||
    recordOfDocument(stored, splitRef(target).target) !== undefined
  );
}
