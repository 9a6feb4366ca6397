import type { Language } from '../../code/model/language.ts';
import { groupBy, remember } from '../../platform/collections.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import { manifestsOf, resolverOf } from '../../snapshot/tree/resolvers.ts';
import { languageAt } from '../../snapshot/tree/sources.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';

const computing = new WeakMap<TreeView, Map<string, boolean>>();

/** Those of some files that cannot import a package from outside, since they neither spell nor compute its name. Their imports need not be read. */
export async function silentAbout(
  view: TreeView,
  name: string,
  paths: string[],
): Promise<Set<string>> {
  const silent = new Set<string>();
  const known = remember(computing, view, () => new Map<string, boolean>());
  for (const [language, own] of groupBy(paths, (path) => languageAt(view, path))) {
    if (!language) continue;
    const { script, imports } = language;
    const words = script
      ? [baseName(name)]
      : ((imports?.spell?.(name) ?? name).match(/\w+/g) ?? []);
    const candidates = script ? own : await whereSpelt(view, language, name, own);
    for (const [path, text] of readTexts(view, candidates, [])) {
      view.facts.budget.spend();
      const mayImport =
        words.every((word) => text.includes(word)) ||
        remember(known, path, () => imports?.computes?.some((sign) => sign.test(text)) === true);
      if (!mayImport) silent.add(path);
    }
  }
  return silent;
}

/** The files in which the name means a package from outside, and one that an import has to spell. */
async function whereSpelt(
  view: TreeView,
  language: Language,
  name: string,
  paths: string[],
): Promise<string[]> {
  const { computes, needsNoSpelling } = language.imports ?? {};
  if (!computes || needsNoSpelling?.(name, [...manifestsOf(view, language).values()])) return [];
  const { locate, renames } = await resolverOf(view, language, []);
  const isOutside = new Map<string, boolean>();
  return paths.filter(
    (path) =>
      remember(isOutside, folderOf(path), () => locate(path, name) === undefined) &&
      !renames?.(path, name),
  );
}
