import { entriesWithEdges } from '../../store/queries/mentions.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';

/** An entry point, with the code that registers and serves it. */
export interface EntryCode {
  ref: string;
  spots: { file: string; symbol: string | null }[];
}

/** Inside a read: the entry points that edges lead to, or `all`. Without any, no code is scanned. */
export async function linkedEntries(snapshot: Snapshot, all: boolean): Promise<EntryCode[]> {
  const targets = new Set(await entriesWithEdges(snapshot));
  if (!all && targets.size === 0) return [];
  const { entries } = await snapshot.survey();
  return entries
    .filter(({ ref }) => all || targets.has(ref))
    .map((entry) => ({ ref: entry.ref, spots: [entry, ...entry.handlers] }));
}
