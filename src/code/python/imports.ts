import { groupBy, lazy, remember, unique } from '../../platform/collections.ts';
import { baseName, enclosingFolders, folderOf, joinPath } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';
import { rootsDeclaredBy } from './manifests.ts';

/** Finds a module by its path without an ending. */
type Finder = (path: string) => string | undefined;

/** `a.b` for `a.b.c`, `..` for `..c`, and nothing for `c`. */
function parentOf(name: string): string {
  return name.slice(0, name.lastIndexOf('.') + 1).replace(/(?<=[^.])\.$/, '');
}

/**
 * Python finds modules on a path that is only known when it runs. The roots tried here are the
 * ones that a tree implies: the folder above the file's outermost package, each project around it
 * with its `src/` and the roots that it declares, the top level, and then any other project that
 * alone has the module.
 */
export function pythonResolver({ files, manifests }: Project): ImportResolver {
  const declared = [...manifests].flatMap(([path, text]) =>
    rootsDeclaredBy(path, text).map((root) => ({ ...root, project: folderOf(path) })),
  );
  const projects = new Set([...manifests.keys()].map(folderOf));
  const unnamed = groupBy(
    declared.filter(({ name }) => name === ''),
    ({ project }) => project,
  );
  const named = declared
    .filter(({ name }) => name !== '')
    .sort((a, b) => b.name.length - a.name.length);
  const rootsOfProject = (project: string) => [
    ...(unnamed.get(project) ?? []).map(({ folder }) => folder),
    project,
    joinPath(project, 'src') ?? project,
  ];
  const everyRoot = unique([...projects].flatMap(rootsOfProject));
  const isPackage = (folder: string) => files.has(joinPath(folder, '__init__.py') ?? '');
  const sources = lazy(() => [...files.keys()].filter((path) => /\.py[ix]?$/.test(path)));
  const sourceFolders = lazy(() => new Set(sources().flatMap(enclosingFolders)));

  const asFile: Finder = (path) =>
    [joinPath(path, '__init__.py') ?? '', `${path}.py`, `${path}.pyi`].find((file) =>
      files.has(file),
    );
  /** A folder without `__init__.py` can be imported too. */
  const asFileOrFolder: Finder = (path) =>
    asFile(path) ??
    [`${path}.pyx`].find((file) => files.has(file)) ??
    (sourceFolders().has(path) ? path : undefined);
  const below = (root: string, dotted: string) => joinPath(root, dotted.replaceAll('.', '/')) ?? '';

  const [rootsByFolder, rootsByPackage] = [
    new Map<string, string[]>(),
    new Map<string, string[]>(),
  ];
  const rootsOf = (from: string): string[] => {
    const folders = enclosingFolders(from);
    const own = folders[folders.findLastIndex(isPackage) + 1] ?? '.';
    const around = [...folders.filter((folder) => projects.has(folder)), '.'];
    return unique([own, ...around.flatMap(rootsOfProject)]);
  };

  const search = (from: string, specifier: string, find: Finder): string | undefined => {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    if (dots > 0) {
      const base = joinPath(folderOf(from), '../'.repeat(dots - 1));
      return base && find(below(base, specifier.slice(dots)));
    }
    const own = named.find(({ name }) => `${specifier}.`.startsWith(`${name}.`));
    if (own) return find(below(own.folder, specifier.slice(own.name.length)));
    const near = remember(rootsByFolder, folderOf(from), () => rootsOf(from))
      .map((root) => find(below(root, specifier)))
      .find(Boolean);
    if (near) return near;
    const [top = ''] = specifier.split('.');
    const far = remember(rootsByPackage, top, () =>
      everyRoot.filter((root) => isPackage(`${root}/${top}`)),
    );
    return far.length === 1 ? find(below(far[0] ?? '', specifier)) : undefined;
  };

  const known = new Map<string, string | undefined>();
  const resolve = (from: string, specifier: string) =>
    remember(known, `${folderOf(from)}\0${specifier}`, () => search(from, specifier, asFile));
  const places = new Map<string, string | undefined>();
  const placeOf = (from: string, name: string) =>
    remember(
      places,
      `${folderOf(from)}\0${name}`,
      () => resolve(from, name) ?? search(from, name, asFileOrFolder),
    );

  /** By name: the modules and folders that are in no package, so that their folder may be on the path. */
  const outermost = lazy(() => {
    const modules = [...sourceFolders(), ...sources().map((path) => path.replace(/\.\w+$/, ''))];
    return groupBy(
      modules.filter((path) => !enclosingFolders(path).some(isPackage)),
      baseName,
    );
  });
  const destinationOf = (from: string, name: string): Destination => {
    const place = placeOf(from, name);
    if (place !== undefined) return { name, place };
    // A module that is generated or compiled later is still in its package.
    const parent = parentOf(name);
    const home = parent === '' || parent === name ? undefined : locate(from, parent);
    if (home !== undefined && !files.has(home))
      return { name, place: below(home, name.slice(parent.length)) };
    const [top = ''] = name.split('.');
    const perhaps = (outermost().get(top) ?? []).flatMap(
      (path) => asFileOrFolder(below(folderOf(path), name)) ?? [],
    );
    return { name, perhaps };
  };
  const locate = (from: string, name: string) =>
    placeOf(from, name)?.replace(/\/__init__\.py$/, '');

  return {
    resolve,
    locate,
    follow(from, { specifier, members = [], computed }) {
      if (computed) {
        const parent = parentOf(specifier);
        const home = /^\.*$/.test(parent) ? '.' : locate(from, parent);
        return [{ name: specifier, perhaps: home === undefined ? [] : [home] }];
      }
      const stem = specifier.endsWith('.') ? specifier : `${specifier}.`;
      const whole = destinationOf(from, specifier);
      // What is taken from a module is mostly no module itself.
      const parts = members.map((member): Destination => {
        const part = destinationOf(from, stem + member);
        return placeOf(from, part.name) === undefined
          ? { name: part.name, perhaps: part.perhaps }
          : part;
      });
      return [whole, ...parts];
    },
  };
}
