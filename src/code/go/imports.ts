import { remember, unique } from '../../platform/collections.ts';
import { baseName, enclosingFolders, folderOf, isWithin, joinPath } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';
import { directives } from './go-mod.ts';

/** A module path and the folder that holds it. */
type Module = [path: string, folder: string];

function localReplacements(text: string, folder: string): Module[] {
  return directives(text, 'replace').flatMap((words): Module[] => {
    const target = words[words.indexOf('=>') + 1] ?? '';
    const local = /^\.\.?(\/|$)/.test(target) ? joinPath(folder, target) : undefined;
    return local && words[0] ? [[words[0], local]] : [];
  });
}

/** A file sees its own module, its workspace's, those replaced by a folder, and `std`. */
export function goResolver({ manifests, hasFolder }: Project): ImportResolver {
  const modules = new Map<string, string>();
  for (const [path, text] of manifests) {
    const name = baseName(path) === 'go.mod' && directives(text, 'module')[0]?.[0];
    if (name) modules.set(folderOf(path), name);
  }
  const standard = [...modules].find(([, name]) => name === 'std')?.[0];
  const manifest = (folder: string, name: string) => manifests.get(joinPath(folder, name) ?? '');

  const visibleFrom = (root: string): Module[] => {
    const work = [root, ...enclosingFolders(root)].find(
      (at) => manifest(at, 'go.work') !== undefined,
    );
    const workText = (work && manifest(work, 'go.work')) ?? '';
    const used = directives(workText, 'use').map(
      ([path]) => joinPath(work ?? '.', path ?? '') ?? '',
    );
    const members = used.includes(root) ? unique(used) : [root];
    return [
      ...members.map((folder): Module => [modules.get(folder) ?? '', folder]),
      ...(used.includes(root) ? localReplacements(workText, work ?? '.') : []),
      ...members.flatMap((folder) => localReplacements(manifest(folder, 'go.mod') ?? '', folder)),
    ].sort((a, b) => b[0].length - a[0].length);
  };

  const roots = new Map<string, string | undefined>();
  const rootOf = (folder: string) =>
    remember(roots, folder, () =>
      [folder, ...enclosingFolders(folder)].find((at) => modules.has(at)),
    );
  const visible = new Map<string, Module[]>();

  const resolveIn = (root: string | undefined, specifier: string) => {
    const known = root === undefined ? [] : remember(visible, root, () => visibleFrom(root));
    const [path, home = standard] =
      known.find(([name]) => specifier === name || specifier.startsWith(`${name}/`)) ?? [];
    const folder = home && joinPath(home, specifier.slice(path?.length ?? 0));
    // A folder below may be a module of its own, which an import only reaches by that module.
    return folder && hasFolder(folder) && rootOf(folder) === rootOf(home ?? '.')
      ? folder
      : undefined;
  };

  const answers = new Map<string, string | undefined>();
  const resolve = (from: string, specifier: string) => {
    const root = rootOf(folderOf(from));
    return remember(answers, `${root}\0${specifier}`, () => resolveIn(root, specifier));
  };

  const required = [...manifests.values()].flatMap((text) =>
    directives(text, 'require').map(([name]) => name),
  );
  /** The modules that another from outside stands in for. */
  const replaced = [...manifests.values()]
    .flatMap((text) => directives(text, 'replace'))
    .map((words): Module => [words[0] ?? '', words[words.indexOf('=>') + 1] ?? ''])
    .filter(([name, other]) => name !== other && /^\w/.test(other));
  const longestFirst = [...modules].sort((a, b) => b[1].length - a[1].length);
  /** A module of this repository is the same code, even where it is required by version. */
  const locate = (from: string, name: string) => {
    if (/^\.\.?(\/|$)/.test(name)) return joinPath(folderOf(from), name);
    const [home, module = ''] = longestFirst.find(([, module]) => isWithin(name, module)) ?? [];
    return resolve(from, name) ?? (home && joinPath(home, name.slice(module.length)));
  };
  const destinationOf = (from: string, name: string): Destination => {
    const place = locate(from, name);
    if (place !== undefined) return { name, place };
    if (required.some((module) => module && isWithin(name, module))) return { name };
    // Without a go.mod, as under GOPATH or Bazel, nothing says what the tree's import paths start with.
    if (rootOf(folderOf(from)) !== undefined) return { name };
    const parts = name.split('/');
    const endings = parts.slice(1).map((_, at) => parts.slice(at + 1).join('/'));
    return { name, perhaps: endings.filter(hasFolder) };
  };
  const followed = new Map<string, Destination[]>();
  return {
    resolve,
    locate,
    follow(from, { specifier, computed }) {
      if (computed) return [{ name: specifier, perhaps: ['.'] }];
      const folder = folderOf(from);
      return remember(
        followed,
        `${specifier[0] === '.' ? folder : rootOf(folder)}\0${specifier}`,
        () => [
          destinationOf(from, specifier),
          ...replaced
            .filter(([name]) => isWithin(specifier, name))
            .map(([name, other]) => ({ name: other + specifier.slice(name.length) })),
        ],
      );
    },
  };
}
