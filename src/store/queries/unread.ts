import { languageOf } from '../../code/languages.ts';
import { familyOf, unreadLanguageOf } from '../../code/unread-languages.ts';
import { isWithin } from '../../platform/paths.ts';
import { type Gap, summarise, type Unread } from '../../snapshot/tree/gaps.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { forFiles } from '../model/pending.ts';

/** Says which unread files an answer could have rested on. */
export type Bearing = (path: string) => boolean;

/** The files in languages that Recon does not read. */
export function unreadLanguages(db: Db, bears: Bearing): Unread[] {
  return summarise(
    db.all<Gap>('SELECT path, language FROM unread_files').filter(({ path }) => bears(path)),
  );
}

/** The code that the index lacks, wholly or in part. Excluded code was never meant to be read. */
export function unreadCode(index: Db, bears: Bearing = () => true, others: Gap[] = []): Unread[] {
  const db = forFiles(index, bears);
  const gaps = [
    ...others,
    ...db.all<Gap>('SELECT path, language FROM unread_files'),
    ...db.all<Gap>(
      `SELECT path, reason_text AS reason, reason_line AS line FROM file_manifest WHERE status IN ('skipped', 'partial')`,
    ),
  ];
  return summarise(gaps.filter(({ path }) => bears(path)));
}

export function below(...places: string[]): Bearing {
  return (path) => places.some((place) => isWithin(path, place));
}

/** The files that could call or import code in these files. */
export function ableToUse(paths: string[]): Bearing {
  const families = new Set(paths.map(familyOf));
  return (path) => families.has(familyOf(path));
}

/** Leaves out shell scripts and the like. */
export const APPLICATION_CODE: Bearing = (path) => {
  const language = languageOf(path);
  return !(language ?? unreadLanguageOf(path))?.script && !language?.data;
};

/** The source files in some places, read or not. */
export function codeFilesIn(db: Db, places: string[]): string[] {
  if (places.length === 0) return [];
  return db
    .column<string>('SELECT path FROM unread_files UNION ALL SELECT path FROM files')
    .filter(below(...places));
}
