import { manifestAt } from '../../code/dependencies.ts';
import { isTestFile } from '../../code/languages.ts';
import { compareText } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_RECORD_BYTES } from '../../platform/limits.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { FRAMEWORKS, frameworksFor } from './all.ts';

const MOST_MANIFESTS = 200;

function* manifestsIn(
  view: TreeView,
  isWanted: (path: string) => boolean,
  most = Number.POSITIVE_INFINITY,
) {
  const paths = view
    .filesBelow('.')
    .filter((path) => manifestAt(path) && !view.exclusionOf(path) && isWanted(path));
  for (const [path, content] of view.tree.read(paths.slice(0, most), MAX_RECORD_BYTES)) {
    const manifest = manifestAt(path);
    if (manifest && !('unread' in content)) yield { ...manifest, path, text: decode(content) };
  }
}

/** Each of some npm packages, with the folders whose package.json depends on it, outermost first. */
export async function packagesUsing(
  view: TreeView,
  names: string[],
): Promise<Record<string, string[]>> {
  const folders = new Map<string, string[]>();
  for (const { path, text, read } of manifestsIn(view, (one) => baseName(one) === 'package.json'))
    folders.set(folderOf(path), await read(text, true));
  const inOrder = [...folders.keys()].sort((a, b) => a.length - b.length || compareText(a, b));
  return Object.fromEntries(
    names.map((name) => [name, inOrder.filter((folder) => folders.get(folder)?.includes(name))]),
  );
}

/** The frameworks that the product's manifests list. */
export async function frameworksOf(view: TreeView): Promise<{ name: string; untraced: boolean }[]> {
  const found = new Set<string>();
  const isOwn = (path: string) => !view.isGenerated(path) && !isAside(path);
  for (const { ecosystem, text, read } of manifestsIn(view, isOwn, MOST_MANIFESTS)) {
    const lists = [await read(text, false), ecosystem === 'npm' ? await read(text, true) : []];
    const [toRun = [], toBuild = []] = lists.map((names) =>
      names.map((name) => name.toLowerCase()),
    );
    for (const { packages = {}, isBuildTool } of FRAMEWORKS[ecosystem].frameworks) {
      for (const [title, name] of Object.entries(packages)) {
        const isIt = (listed: string) =>
          name.endsWith('*') ? listed.startsWith(name.slice(0, -1)) : listed === name;
        if ((isBuildTool ? toBuild : toRun).some(isIt)) found.add(title);
      }
    }
  }
  return frameworksFor().flatMap(({ packages = {}, untraced = false }) =>
    Object.keys(packages).flatMap((name) => (found.has(name) ? { name, untraced } : [])),
  );
}

/** Whether a file is a test, an example or the like rather than part of the product. */
export function isAside(path: string): boolean {
  return (
    isTestFile(path) ||
    /^(docs?|examples?|samples?|bench(marks?|es)?)\/|(^|\/)(fixtures?|[\w-]+-tests?)\/|(^|\/)\.\w+\//.test(
      path,
    )
  );
}
