import { ensureEntryStates, ensureSurvey } from '../../workspace/lazy-tables.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** An entry point, with the code that registers and serves it. */
export interface EntryCode {
  ref: string;
  spots: { file: string; symbol: string | null }[];
}

/** Inside a read: the entry points that edges lead to, or `all`. Without any, no code is scanned. */
export async function linkedEntries(workspace: Workspace, all: boolean): Promise<EntryCode[]> {
  const { db } = workspace;
  const linked = `FROM mentions JOIN ref_states USING (ref)
    WHERE ref > 'entry:' AND ref < 'entry;' AND confidence IS NOT NULL`;
  if (!all && !db.value(`SELECT 1 ${linked}`)) return [];
  await ensureSurvey(workspace);
  await ensureEntryStates(workspace);
  const targets = new Set(db.column<string>(`SELECT target ${linked}`));
  const { entries } = (await import('../../tables/flows/stored.ts')).storedSurvey(db);
  return entries
    .filter(({ ref }) => all || targets.has(ref))
    .map((entry) => ({ ref: entry.ref, spots: [entry, ...entry.handlers] }));
}
