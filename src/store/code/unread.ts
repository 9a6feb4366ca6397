import { languageOf, titleOfLanguage } from '../../code/languages.ts';
import { familyOf, unreadLanguageOf } from '../../code/unread-languages.ts';
import { isWithin } from '../../platform/paths.ts';
import { type Gap, summarise, type Unread } from '../../snapshot/tree/gaps.ts';
import type { Index, Stored } from '../model/index.ts';
import { forFiles } from '../model/index.ts';

/** Says which unread files an answer could have rested on. */
export type Bearing = (path: string) => boolean;

/** The files in languages that Recon does not read. */
export function unreadLanguages({ db }: Stored, bears: Bearing): Unread[] {
  return summarise(
    db.all<Gap>('SELECT path, language FROM unread_files').filter(({ path }) => bears(path)),
  );
}

/** The code that the index lacks, wholly or in part. Excluded code was never meant to be read. */
export async function unreadCode(
  index: Index,
  bears: Bearing = () => true,
  others: Gap[] = [],
): Promise<Unread[]> {
  const db = await forFiles(index, bears);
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

/** The code that was not read, or has a syntax error in a function, and that could call code in these files. */
export async function unreadCallers(index: Index, paths: string[]): Promise<Unread[]> {
  const broken = (await index.with('calls')).all<Gap>(
    `SELECT path, 'syntax error' AS reason, line FROM syntax_errors e JOIN file_manifest f ON f.id = e.id >> 20 WHERE status = 'read'`,
  );
  return unreadCode(index, ableToUse(paths), broken);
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
export async function codeFilesIn(index: Index, places: string[]): Promise<string[]> {
  if (places.length === 0) return [];
  return (await forFiles(index, below(...places)))
    .column<string>('SELECT path FROM unread_files UNION ALL SELECT path FROM files')
    .filter(below(...places));
}

/** Code that is not read, or whose language has no routing, may have routes and outcomes of its own. */
export async function unreadByFlows(index: Index): Promise<Unread[]> {
  const files = (await index.with('code'))
    .column<string>('SELECT path FROM files WHERE NOT is_test')
    .flatMap((path): Gap[] => {
      const language = languageOf(path);
      return language && !language.linking?.routing
        ? [{ path, untraced: titleOfLanguage(language) }]
        : [];
    });
  return unreadCode(index, APPLICATION_CODE, files);
}

/** The source files that the index has in part or not at all, and how many more it leaves out on purpose. */
export async function skippedFiles(index: Index) {
  const db = await index.with('code');
  return {
    skipped_files: db.all<{ path: string; status: string; reason: string }>(
      `SELECT path, status, reason FROM file_manifest WHERE status IN ('skipped', 'partial') ORDER BY path`,
    ),
    excluded_files:
      db.value<number>(`SELECT count(*) FROM file_manifest WHERE status = 'excluded'`) ?? 0,
  };
}
