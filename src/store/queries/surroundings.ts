import type { Entry } from '../../git/tree.ts';
import type { BrokenFile } from '../../knowledge/records/load-records.ts';
import type { RefState, Resolution } from '../../records/refs.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { LoadedConfig, TreeView } from '../../snapshot/tree/tree-view.ts';
import { readJson, readMetadata } from '../../sqlite/index-file.ts';
import { Damaged, type Db } from '../../sqlite/sqlite.ts';
import { codeFromIndex } from './code-source.ts';

export function indexSurroundings(db: Db, view: TreeView): Surroundings {
  return {
    view,
    code: codeFromIndex(db, view),
    recordOfDocument: (path) => db.value('SELECT ref FROM records WHERE document = ?', path),
    recordAt(ref) {
      if (db.value('SELECT 1 FROM records WHERE ref = ?', ref)) return 'loaded';
      return db.value('SELECT 1 FROM record_errors WHERE ref = ?', ref) ? 'broken' : undefined;
    },
  };
}

interface Row {
  ref: string;
  state: Resolution;
  target: string;
  note: string | null;
  candidates: string | null;
  cause: RefState['cause'] | null;
}

/** The states of the refs that meet a condition. */
export function refStates(db: Db, condition: string, ...params: string[]): Map<string, RefState> {
  const rows = db.all<Row>(
    `SELECT ref, state, target, note, candidates, cause FROM ref_states WHERE ${condition}`,
    ...params,
  );
  return new Map(
    rows.map(({ ref, state, target, note, candidates, cause }) => [
      ref,
      {
        state,
        target,
        note: note ?? undefined,
        candidates: candidates ? JSON.parse(candidates) : undefined,
        cause: cause ?? undefined,
      },
    ]),
  );
}

export function readRefState(db: Db, ref: string): RefState | undefined {
  return refStates(db, 'ref = ?', ref).get(ref);
}

export function brokenFiles(db: Db): BrokenFile[] {
  return db.all('SELECT path, ref, line, message FROM record_errors ORDER BY path');
}

export function storedConfig(db: Db): LoadedConfig {
  const config = readJson<LoadedConfig>(db, 'config');
  if (!config) throw new Damaged('The index has no config');
  return config;
}
export function indexedFiles(db: Db): Map<string, Entry> {
  const listing = readMetadata(db, 'tree')?.split('\0') ?? [];
  const files = new Map<string, Entry>();
  for (let at = 0; at + 1 < listing.length; at += 2) {
    files.set(listing[at] ?? '', listing[at + 1] ?? '');
  }
  return files;
}
