import type { Entry, Tree } from '../../git/tree.ts';
import type { BrokenFile } from '../../knowledge/records/load-records.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { LoadedConfig, TreeView } from '../../snapshot/tree/tree-view.ts';
import { readJson, readMetadata, writeMetadata } from '../../sqlite/index-file.ts';
import { Damaged, type Db } from '../../sqlite/sqlite.ts';
import { codeFromIndex } from '../code/code-source.ts';
import type { Stored } from '../model/index.ts';
import { recordOfDocument } from './records.ts';

export function indexSurroundings(db: Db, view: TreeView): Surroundings {
  return {
    view,
    code: codeFromIndex(db, view),
    recordOfDocument: (path) => recordOfDocument({ db }, path),
    recordAt(ref) {
      if (db.value('SELECT 1 FROM records WHERE ref = ?', ref)) return 'loaded';
      return db.value('SELECT 1 FROM record_errors WHERE ref = ?', ref) ? 'broken' : undefined;
    },
  };
}

export function brokenFiles({ db }: Stored): BrokenFile[] {
  return db.all('SELECT path, ref, line, message FROM record_errors ORDER BY path');
}

export function storedConfig(db: Db): LoadedConfig {
  const config = readJson<LoadedConfig>(db, 'config');
  if (!config) throw new Damaged('The index has no config');
  return config;
}

/** One sync asks for the listing several times. */
const listings = new WeakMap<Db, { text: string; files: Tree['files'] }>();

export function indexedFiles(db: Db): Tree['files'] {
  const text = readMetadata(db, 'tree') ?? '';
  const known = listings.get(db);
  if (known?.text === text) return known.files;
  const listing = text.split('\0');
  const files = new Map<string, Entry>();
  for (let at = 0; at + 1 < listing.length; at += 2) {
    files.set(listing[at] ?? '', listing[at + 1] ?? '');
  }
  listings.set(db, { text, files });
  return files;
}

/** Path, entry, path, entry, with NULs between: one value is read and written faster than a table. */
export function storeFiles(db: Db, files: Tree['files']): void {
  const listing: string[] = [];
  files.forEach((entry, path) => {
    listing.push(path, entry);
  });
  const text = listing.join('\0');
  writeMetadata(db, 'tree', text);
  listings.set(db, { text, files });
}

export function brokenFileOf({ db }: Stored, ref: string): BrokenFile | undefined {
  return db.get('SELECT path, ref, line, message FROM record_errors WHERE ref = ?', ref);
}
