import { webAddress } from '../../git/addresses.ts';
import { mapInTurn } from '../../platform/collections.ts';
import { describeCheck } from '../../records/evidence.ts';
import { type Data, textAt } from '../../records/fields.ts';
import { kindNamed } from '../../records/kinds.ts';
import type { DocumentPart, Origin, RecordName } from '../../records/record.ts';
import { upstreamOfRef } from '../../records/upstream-paths.ts';
import { Damaged, type Db } from '../../sqlite/sqlite.ts';
import type { Index, Stored } from '../model/index.ts';
import { deferredChecks, rulingsSoFar } from './results.ts';

/** A record as every list shows it. */
export interface Summary extends RecordName {
  number: number;
  status: string;
  confidence: string;
  governs: boolean;
  superseded: boolean;
  /** The governing records that change a part of it, by their labels or else their refs. */
  amended_by: string[];
  created: string;
  failing_evidence: { check: string; message: string }[];
  unchecked_evidence: { check: string; message: string }[];
  /** The path of its document, and how people know that, such as `ADR-0007`. */
  document: string | null;
  label: string | null;
}

export interface Explained extends Summary {
  /** The reasoning, the description or the notes. */
  reasoning: string;
  /** Of a document: what was decided, in a few lines, and what was not clear in it. */
  summary: string | null;
  doubts: string[];
  /** For an upstream's record: where it comes from, with the address of the original if that is known. */
  upstream?: Origin & { web: string | null };
}

/** It waits for the record's rules. */
export async function summaryOf(index: Index, ref: string): Promise<Summary> {
  await index.withSome('results', deferredChecks(index, { owner: ref }));
  return summarySoFar(index, ref);
}

export function summariesOf(index: Index, refs: string[]): Promise<Summary[]> {
  return mapInTurn(refs, (ref) => summaryOf(index, ref));
}

export async function explained(index: Index, ref: string): Promise<Explained> {
  await index.withSome('results', deferredChecks(index, { owner: ref }));
  return explainedSoFar(index, ref);
}

/** For a caller that has no use for the verdicts of its rules, or no time. */
export function summarySoFar(stored: Stored, ref: string): Summary {
  const { db } = stored;
  const row = db.get<
    Omit<Summary, 'governs' | 'superseded'> & { governs: number; superseded: number }
  >(
    `SELECT kind, key AS id, number, ref, title, status, confidence, governs, superseded,
       created_at AS created, path, document, label FROM records WHERE ref = ?`,
    ref,
  );
  if (!row) throw new Damaged(`${ref} is not in the index`);
  const open = rulingsSoFar(stored, { owner: ref, failing: true });
  const those = (wanted: string) =>
    open
      .filter(({ state }) => state === wanted)
      .map(({ check, message }) => ({ check: describeCheck(check), message }));
  return {
    ...row,
    governs: row.governs === 1,
    superseded: row.superseded === 1,
    amended_by: amendersOf(db, ref),
    failing_evidence: those('failed'),
    unchecked_evidence: those('unchecked'),
  };
}

function amendersOf(db: Db, ref: string): string[] {
  return db.column(
    `SELECT DISTINCT coalesce(label, r.ref) FROM mentions m CROSS JOIN records r ON r.ref = owner
     WHERE m.ref = ? AND role = 'amends' AND governs ORDER BY 1`,
    ref,
  );
}

export function dataOf({ db }: Stored, ref: string): Data {
  return JSON.parse(
    db.value<string>('SELECT data FROM records WHERE ref = ?', ref) ?? '{}',
  ) as Data;
}

export function documentPartOf({ db }: Stored, ref: string): DocumentPart | undefined {
  const part = db.value<string | null>('SELECT part FROM records WHERE ref = ?', ref);
  return part ? (JSON.parse(part) as DocumentPart) : undefined;
}

export function explainedSoFar(stored: Stored, ref: string): Explained {
  const summary = summarySoFar(stored, ref);
  const part = documentPartOf(stored, ref);
  const key = kindNamed(summary.kind).proseKeys[0] ?? '';
  return {
    ...summary,
    summary: part && part.own?.[key] === undefined ? part.summary : null,
    doubts: part?.doubts.map(({ message }) => message) ?? [],
    reasoning: textAt(dataOf(stored, ref), key) ?? '',
    upstream: upstreamOfRef(ref) ? originOf(stored.db, ref) : undefined,
  };
}

export function supersededBy({ db }: Stored, ref: string): string[] {
  return db.column(
    `SELECT m.ref FROM mentions m JOIN records r ON r.ref = m.ref
     WHERE owner = ? AND role = 'supersedes' AND owner <> m.ref ORDER BY m.ref`,
    ref,
  );
}

function originOf(db: Db, ref: string): Explained['upstream'] {
  const origin: Origin = JSON.parse(
    db.value<string>('SELECT origin FROM records WHERE ref = ?', ref) ?? '',
  );
  const web = webAddress(origin.url, origin.commit);
  return { ...origin, web: web && web + origin.path.split('/').map(encodeURIComponent).join('/') };
}
