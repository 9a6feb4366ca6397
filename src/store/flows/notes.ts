import type { EntryPoint } from '../../flows/entries.ts';
import { type Spot, spotOf } from '../../flows/marks.ts';
import { textAt } from '../../records/fields.ts';
import { ANNOTATION } from '../../records/flow-kinds.ts';
import { type LoadedRecord, refOfRecord } from '../../records/record.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { declarationsAt } from '../code/symbols.ts';
import { indexSurroundings } from '../queries/surroundings.ts';
import { followerOf, recordsOf } from './stored.ts';

/** An annotation record, placed in the code as it is now. */
export interface Note extends Spot {
  record: string;
  text: string;
  dimension: string;
  entry: string | undefined;
  at: string | undefined;
  /** The code has changed since the record was written or confirmed. */
  stale: boolean;
}

export async function notesOf(db: Db, view: TreeView, entries: EntryPoint[]): Promise<Note[]> {
  const records = recordsOf(db, ANNOTATION);
  const stale = await drifted(db, view, records);
  const follow = followerOf(db);
  return records.map((record) => {
    const [entry, at] = ['entry', 'at']
      .map((key) => textAt(record.data, key))
      .map((ref) => ref && follow(ref));
    const anchor = entries.find(({ ref }) => ref === entry);
    const fallback = anchor ? spotOf(anchor) : { file: record.path, line: 1, symbol: null };
    return {
      ...(at ? spotAt(db, at) : fallback),
      record: refOfRecord(record),
      text: String(record.data.text),
      dimension: String(record.data.dimension),
      entry,
      at,
      stale: stale.has(refOfRecord(record)),
    };
  });
}

async function drifted(db: Db, view: TreeView, records: LoadedRecord[]): Promise<Set<string>> {
  if (records.length === 0) return new Set();
  const { driftOf } = await import('../../review/drift.ts');
  const { knowledgeSoFar } = await import('../queries/knowledge.ts');
  const drift = await driftOf(
    knowledgeSoFar({ db }, indexSurroundings(db, view)),
    records.map(refOfRecord),
  );
  return new Set(drift.map(({ ref }) => ref));
}

function spotAt(db: Db, ref: string): Spot {
  const [symbol] = ref.startsWith('symbol:') ? declarationsAt(db, ref) : [];
  return symbol
    ? { file: symbol.file, line: symbol.line_start, symbol: symbol.ref }
    : { file: ref.replace(/^\w+:/, ''), line: 1, symbol: null };
}
