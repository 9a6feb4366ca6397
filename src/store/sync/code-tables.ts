import { languageOf, MINIFIED, placeOfFile } from '../../code/languages.ts';
import {
  describeProblem,
  type Outline,
  problemIn,
  skippedOutline,
} from '../../code/model/outline.ts';
import { unreadLanguageOf } from '../../code/unread-languages.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db } from '../../sqlite/sqlite.ts';

/** The ids of a file's rows. The first migration explains the scheme. */
const ROWS_PER_FILE = 2 ** 20;

export function firstId(fileId: number): number {
  return fileId * ROWS_PER_FILE;
}

export function deleteRowsOf(db: Db, table: string, fileId: number): void {
  db.run(`DELETE FROM ${table} WHERE id >= ? AND id < ?`, firstId(fileId), firstId(fileId + 1));
}

/** Brings files, packages, symbols and imports up to date for the paths that changed. */
export async function updateCode(db: Db, view: TreeView, sources: string[]): Promise<void> {
  const ids = new Map<string, number>();
  const toRead: string[] = [];
  for (const path of sources) {
    const id = db.value<number>('SELECT id FROM file_manifest WHERE path = ?', path);
    if (id !== undefined) {
      for (const table of ['declarations', 'import_lines']) deleteRowsOf(db, table, id);
    }
    if (!view.tree.files.has(path)) {
      db.run('DELETE FROM file_manifest WHERE path = ?', path);
      continue;
    }
    if (id !== undefined) ids.set(path, id);
    const exclusion = view.exclusionOf(path) ?? (view.isGenerated(path) && 'generated or vendored');
    if (exclusion) store(db, view, path, id, skippedOutline(exclusion), true);
    else toRead.push(path);
  }
  const isFirstLoad =
    toRead.length > 100 + (db.value<number>('SELECT count(*) FROM file_manifest') ?? 0);
  await db.unindexed(isFirstLoad ? ['declarations'] : [], () =>
    view.facts.each('outline', view.tree, toRead, (path, outline) => {
      store(db, view, path, ids.get(path), outline, outline.skipped === MINIFIED);
    }),
  );
  for (const folder of new Set(sources.map(folderOf))) updatePackage(db, folder);
}

export function updateUnread(db: Db, view: TreeView, path: string): void {
  const language = unreadLanguageOf(path);
  if (!language) return;
  const isThere = view.tree.files.has(path) && !view.exclusionOf(path) && !view.isGenerated(path);
  if (isThere) db.run('INSERT OR IGNORE INTO unread_files VALUES (?, ?)', path, language.name);
  else db.run('DELETE FROM unread_files WHERE path = ?', path);
}

function store(
  db: Db,
  view: TreeView,
  path: string,
  known: number | undefined,
  outline: Outline,
  excluded: boolean,
): void {
  const language = languageOf(path);
  const problem = problemIn(outline);
  const status = excluded ? 'excluded' : statusOf(outline);
  const id = db.run(
    'INSERT OR REPLACE INTO file_manifest VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    known ?? null,
    path,
    language?.name ?? '',
    folderOf(path),
    placeOfFile(path),
    outline.package ?? '',
    view.tree.files.get(path) ?? '',
    outline.lines,
    Number(language?.isTest(path)),
    status,
    problem ? describeProblem(problem) : null,
    problem?.reason ?? null,
    problem?.line ?? null,
    Number(outline.isLate ?? false),
  );
  db.insertAll(
    'declarations',
    outline.symbols.map(
      ({ name, receiver, kind, signature, start, end, exported, decorators, minor }, index) => {
        const decorated = decorators ? JSON.stringify(decorators) : null;
        return [
          firstId(id) + index,
          name,
          receiver,
          kind,
          signature,
          start,
          end,
          Number(exported),
          decorated,
          Number(minor === true),
        ];
      },
    ),
  );
  db.insertAll(
    'import_lines',
    outline.imports.map(({ specifier, line, names, members, computed, manner, opens }, index) => {
      return [
        firstId(id) + index,
        specifier,
        line,
        names.join(' '),
        members?.join(' ') ?? null,
        Number(computed === true),
        0,
        opens ? 'opens' : (manner ?? null),
      ];
    }),
  );
}

function statusOf({ skipped, problem }: Outline): string {
  if (skipped) return 'skipped';
  return problem ? 'partial' : 'read';
}

function updatePackage(db: Db, folder: string): void {
  db.run('DELETE FROM packages WHERE path = ?', folder);
  db.run(
    `INSERT INTO packages (path, name, files, lines)
     SELECT folder, coalesce(min(iif(package <> '' AND NOT is_test, package, NULL)), ?),
       count(*), sum(lines)
     FROM file_manifest WHERE folder = ? AND status <> 'excluded' GROUP BY folder`,
    baseName(folder),
    folder,
  );
}
