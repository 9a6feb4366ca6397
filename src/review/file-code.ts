import { maskOf } from '../code/comments.ts';
import { languageOf } from '../code/languages.ts';
import { readOne } from '../git/tree.ts';
import type { Knowledge } from '../knowledge/records/knowledge.ts';
import { unique } from '../platform/collections.ts';
import { decode } from '../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { tokensOf } from '../refs/moves/similarity.ts';
import { resolverOf } from '../snapshot/tree/resolvers.ts';

/** What a file says, without comments and layout. */
export interface FileCode {
  tokens: string[];
  /** Its imports from outside the repository. Those from inside follow moves, and do not count. */
  outside: string[];
}

/** Undefined if the file cannot be read. */
export async function fileCode(
  { view, code }: Knowledge,
  path: string,
): Promise<FileCode | undefined> {
  const language = languageOf(path);
  if (!language) {
    const content = readOne(view.tree, path, MAX_SOURCE_BYTES);
    return 'unread' in content ? undefined : plainCode(path, decode(content));
  }
  const list = (await tokensOf(view.tree, [path])).get(path);
  if (!list) return undefined;
  const { imports: all = [], symbols = [] } = (await code.outlineOf(path)) ?? {};
  const imports = all.filter(({ computed }) => !computed);
  const firstSymbol = symbols[0]?.start;
  const heading = imports.filter(({ line }) => firstSymbol === undefined || line < firstSymbol);
  const importLines = new Set(heading.map(({ line }) => line));
  const specifiers = unique(imports.map(({ specifier }) => specifier));
  const quoted = new Set(specifiers.map((specifier) => `"${specifier}"`));
  // Where a folder is one scope, only the package's name and imports come before the first declaration.
  const firstLine = language.folderScope ? (firstSymbol ?? 0) : 0;
  const tokens = list.texts.filter((token, at) => {
    const line = list.lines[at] ?? 0;
    return line >= firstLine && !importLines.has(line) && !quoted.has(token);
  });
  const { resolve } = await resolverOf(view, language);
  const outside = specifiers.filter((specifier) => resolve(path, specifier) === undefined);
  return { tokens, outside: outside.sort() };
}

async function plainCode(path: string, text: string): Promise<FileCode> {
  const code = (await maskOf(path, text))?.text ?? text;
  return { tokens: code.match(/\w+|\S/g) ?? [], outside: [] };
}
