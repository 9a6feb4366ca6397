import { groupBy, remember } from '../../platform/collections.ts';
import { baseName, folderOf, isWithin } from '../../platform/paths.ts';
import type { ImportResolver, Project } from '../model/language.ts';
import { hiddenAt, lineCounter } from '../model/lexed.ts';
import type { Import } from '../model/outline.ts';
import { hiddenIn } from './lexer.ts';

const PROVIDING =
  /^(?:app\/|src\/|server\/|shared\/)?(composables|utils|stores|components)\/(.+?)(?:\/index)?(?:\.(?:client|server))?\.(?:[cm]?[jt]sx?|vue)$/;
const EXPORTED =
  /^export\s+(?:(?:async\s+)?function\*?|const|let|class|enum)\s+([\w$]+)|^export\s*\{([^}]*)\}/gm;
const NAME = /(?<![\w$.-])(?:<([a-z]+(?:-\w+)+)|[A-Za-z_$][\w$]*(?![\w$]*\s*:))/g;

const pascal = (name: string) =>
  name.replace(/(?:^|[-_/.])(\w)/g, (_, first: string) => first.toUpperCase());

/** Nuxt imports its components, and what its composables, stores and utilities export, wherever their names are used. */
export function autoImportsIn({ files, manifests, textOf }: Project): ImportResolver['implied'] {
  const roots = [...manifests.keys()]
    .filter((path) => baseName(path).startsWith('nuxt.config.'))
    .map(folderOf);
  if (roots.length === 0) return undefined;
  const namesOf = (path: string, folder: string, stem: string): string[] => {
    if (folder === 'components')
      return [pascal(stem), pascal(baseName(stem))].flatMap((name) => [name, `Lazy${name}`]);
    const text = textOf(path) ?? '';
    const listed = [...text.matchAll(EXPORTED)].flatMap(
      ([, name, list = '']) => name ?? list.match(/[\w$]+(?=\s*(?:,|$))/g) ?? [],
    );
    const byFile = pascal(baseName(stem)).replace(/^./, (first) => first.toLowerCase());
    return /^export default\b/m.test(text) ? [...listed, byFile] : listed;
  };
  const providedIn = (root: string) => {
    const all = [...files.keys()].flatMap((path) => {
      const [, folder, stem = ''] =
        (isWithin(path, root) &&
          PROVIDING.exec(root === '.' ? path : path.slice(root.length + 1))) ||
        [];
      return folder
        ? [...new Set(namesOf(path, folder, stem))].map((name) => ({ name, path }))
        : [];
    });
    return groupBy(all, ({ name }) => name);
  };
  const provided = new Map<string, ReturnType<typeof providedIn>>();
  return (from, stated) => {
    const root = roots.findLast((folder) => isWithin(from, folder));
    const text = root === undefined ? '' : (textOf(from) ?? '');
    // In a component's markup, a quoted value is code.
    const hidden = (!from.endsWith('.vue') && hiddenIn(text, /x$/.test(from))) || [];
    const [seen, lineOf, uses] = [
      new Set(stated.flatMap(({ names }) => names)),
      lineCounter(text),
      [] as Import[],
    ];
    for (const { 0: word, 1: tag, index } of text.matchAll(NAME)) {
      const name = tag ? pascal(tag) : word;
      const homes = remember(provided, root ?? '', () => providedIn(root ?? '')).get(name);
      if (!homes || seen.has(name) || hiddenAt(hidden, index)) continue;
      seen.add(name);
      if (
        new RegExp(`\\b(?:function|const|let|var|class)\\s+${name.replaceAll('$', '\\$')}\\b`).test(
          text,
        )
      )
        continue;
      const up = '../'.repeat(from.split('/').length - 1) || './';
      for (const { path } of homes)
        uses.push({
          specifier: up + path,
          line: lineOf(index),
          names: [],
          implied: true,
          unsure: homes.length > 1 || undefined,
        });
    }
    return uses;
  };
}
