import { languageOf, titleOfLanguage } from '../../code/languages.ts';
import { unreadLanguageOf } from '../../code/unread-languages.ts';
import { frameworksOf, isAside } from '../../flows/frameworks/in-use.ts';
import { compareText, groupBy } from '../../platform/collections.ts';
import { enclosingFolders, extensionOf, folderOf } from '../../platform/paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { writeJson } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';

export interface Folder {
  path: string;
  files: number;
  /** Of the files that Recon reads. */
  lines: number;
  /** What it mostly holds. `other` is no code, and counts all that lies below it. */
  holds: 'source' | 'data' | 'tests' | 'other';
}

/** A first look at a tree, whatever of it Recon reads. */
export interface Overview {
  languages: { name: string; files: number; read: boolean }[];
  frameworks: string[];
  folders: Folder[];
}

function holdingOf(path: string): Folder['holds'] {
  const language = languageOf(path);
  if (isAside(path)) return 'tests';
  return (language?.data && !language.imports) || language?.script ? 'data' : 'source';
}

function titleOf(path: string): string | undefined {
  const language = languageOf(path);
  return language
    ? (language.titles?.[extensionOf(path)] ?? titleOfLanguage(language))
    : unreadLanguageOf(path)?.name;
}

export async function updateOverview(db: Db, view: TreeView): Promise<void> {
  const lines = db.map<string, number>('SELECT path, lines FROM files');
  const own = view
    .filesBelow('.')
    .filter((path) => !view.exclusionOf(path) && !view.isGenerated(path));
  const code = own.filter((path) => lines.has(path) || unreadLanguageOf(path));
  const folders = [...groupBy(code, folderOf)].map(([path, files]): Folder => {
    const holdings = new Set(files.map(holdingOf));
    return {
      path,
      files: files.length,
      lines: files.reduce((sum, file) => sum + (lines.get(file) ?? 0), 0),
      holds: (['source', 'data'] as const).find((one) => holdings.has(one)) ?? 'tests',
    };
  });
  const topOf = (path: string) => enclosingFolders(path).at(-2) ?? '.';
  const withCode = new Set(code.map(topOf));
  for (const [path, files] of groupBy(own, topOf)) {
    if (!withCode.has(path) && !path.startsWith('.'))
      folders.push({ path, files: files.length, lines: 0, holds: 'other' });
  }
  const languages = [...groupBy(code, (path) => titleOf(path) ?? '')]
    .map(([name, files]) => ({
      name,
      files: files.length,
      read: files.some((file) => lines.has(file)),
    }))
    .sort((a, b) => b.files - a.files || compareText(a.name, b.name));
  writeJson(db, 'overview', {
    languages,
    frameworks: (await frameworksOf(view)).map(({ name }) => name),
    folders,
  } satisfies Overview);
}
