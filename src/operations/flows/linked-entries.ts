import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';

/** An entry point, with the code that registers and serves it. */
export interface EntryCode {
  ref: string;
  spots: { file: string; symbol: string | null }[];
}

/** Inside a read: the entry points that edges lead to, or `all`. Without any, no code is scanned. */
export async function linkedEntries(snapshot: Snapshot, all: boolean): Promise<EntryCode[]> {
  const { db } = snapshot;
  const linked = `FROM mentions JOIN ref_states USING (ref)
    WHERE ref > 'entry:' AND ref < 'entry;' AND confidence IS NOT NULL`;
  if (!all && !db.asIs.value(`SELECT 1 ${linked}`)) return [];
  const targets = new Set(db.column<string>(`SELECT target ${linked}`));
  const { entries } = await snapshot.survey();
  return entries
    .filter(({ ref }) => all || targets.has(ref))
    .map((entry) => ({ ref: entry.ref, spots: [entry, ...entry.handlers] }));
}
