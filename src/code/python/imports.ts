import { groupBy, lazy, remember, unique, uniqueBy } from '../../platform/collections.ts';
import { baseName, enclosingFolders, folderOf, joinPath } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';
import { hiddenAt, lineCounter } from '../model/lexed.ts';
import type { Import } from '../model/outline.ts';
import { rootsDeclaredBy } from './manifests.ts';
import { hiddenIn } from './scanner.ts';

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
export function pythonResolver({ files, manifests, textOf }: Project): ImportResolver {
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
    // A namespace package may be spread over several projects.
    const far = remember(rootsByPackage, top, () =>
      everyRoot.filter((root) => sourceFolders().has(`${root}/${top}`)),
    );
    const packages = far.filter((root) => isPackage(`${root}/${top}`));
    const isSpread = packages.length === 0 && specifier.includes('.');
    const [only, rival] = isSpread ? far.filter((root) => find(below(root, specifier))) : packages;
    return only && !rival ? find(below(only, specifier)) : undefined;
  };

  /** A full name means the same in all the folders that have the same roots. */
  const settings = new Map<string, string>();
  const keyOf = (from: string, name: string) => {
    const folder = folderOf(from);
    return `${name[0] === '.' ? folder : remember(settings, folder, () => rootsOf(from).join())}\0${name}`;
  };
  const known = new Map<string, string | undefined>();
  const resolve = (from: string, specifier: string) =>
    remember(known, keyOf(from, specifier), () => search(from, specifier, asFile));
  const places = new Map<string, string | undefined>();
  const placeOf = (from: string, name: string) =>
    remember(
      places,
      keyOf(from, name),
      () => resolve(from, name) ?? search(from, name, asFileOrFolder),
    );

  const modulesByName = lazy(() =>
    groupBy([...sourceFolders(), ...sources().map((path) => path.replace(/\.\w+$/, ''))], baseName),
  );
  /** What a name means if the folder of some module is on the path. */
  const elsewhere = (name: string, mayBeOnPath: (module: string) => boolean) =>
    (modulesByName().get(name.split('.', 1)[0] ?? '') ?? [])
      .filter(mayBeOnPath)
      .flatMap((path) => asFileOrFolder(below(folderOf(path), name)) ?? []);
  const destinations = new Map<string, Destination>();
  const destinationOf = (from: string, name: string) =>
    remember(destinations, keyOf(from, name), () => findDestination(from, name));
  const findDestination = (from: string, name: string): Destination => {
    const place = placeOf(from, name);
    if (place !== undefined) return { name, place };
    // A module that is generated or compiled later is still in its package.
    const parent = parentOf(name);
    const home = parent === '' || parent === name ? undefined : locate(from, parent);
    const perhaps = elsewhere(name, (path) => !enclosingFolders(path).some(isPackage));
    const isElsewhere = home !== undefined && perhaps.length > 0 && !isPackage(home);
    return home !== undefined && !files.has(home) && !isElsewhere
      ? { name, place: below(home, name.slice(parent.length)) }
      : { name, perhaps };
  };
  const locate = (from: string, name: string) =>
    placeOf(from, name)?.replace(/\/__init__\.py$/, '');

  const appsNamed = (specifier: string) =>
    [...sourceFolders()].flatMap((folder) =>
      `${baseName(folder)}.models` === specifier ? (asFileOrFolder(`${folder}/models`) ?? []) : [],
    );

  /** After `import app`, the code can reach any module below it, as in `app.db.query()`. */
  const usesThroughPackages = (from: string, stated: Import[], sought = ''): Import[] => {
    const packages = new Map<string, Import & { module: string }>();
    for (const statement of stated)
      for (const [at, name] of statement.names.entries()) {
        const { specifier, members } = statement;
        const whole = members ? specifier.replace(/(?<=\w)$/, '.') + members[at] : specifier;
        const module = members || !`${specifier}.`.startsWith(`${name}.`) ? whole : name;
        const home =
          /^\w+$/.test(name) && (!members || locate(from, specifier)) && locate(from, module);
        const leadsToSought = /^\w+$/.test(name) && sought.startsWith(`${module}.`);
        if ((home && !files.has(home)) || leadsToSought)
          packages.set(name, { ...statement, module });
      }
    const text = packages.size > 0 ? (textOf(from) ?? '') : '';
    const chains = [
      ...text.matchAll(
        new RegExp(
          `(?<![\\w.])(?<!(?:import|from) +)(${[...packages.keys()].join('|')})((?:\\.\\w+)+)`,
          'g',
        ),
      ),
    ];
    const hidden = hiddenIn(text, chains.at(-1)?.index ?? 0);
    const lineOf = lineCounter(text);
    const uses = chains.flatMap(({ 1: head = '', 2: rest = '', index }): Import[] => {
      const { module = '', manner } = packages.get(head) ?? {};
      const parts = rest.split('.');
      const specifier = parts
        .map((_, cut) => module + parts.slice(0, parts.length - cut).join('.'))
        .find((name) => name === sought || placeOf(from, name));
      const isStated = specifier === module || stated.some((one) => one.specifier === specifier);
      return specifier && !isStated && !hiddenAt(hidden, index)
        ? [{ specifier, line: lineOf(index), names: [], implied: true, manner }]
        : [];
    });
    return uniqueBy(uses, ({ specifier }) => specifier);
  };

  return {
    resolve,
    locate,
    declares: (_, name) =>
      /^\w+$/.test(name) &&
      [...manifests.values()].some((text) =>
        new RegExp(`^\\s*["']?${name}\\s*(?:[=<>~[]|["'],)`, 'im').test(text),
      ) &&
      !isPackage(name),
    implied: usesThroughPackages,
    follow(from, { specifier, members = [], computed, implied }) {
      // Django knows an app by the name of its folder, wherever that lies.
      const apps = implied && !placeOf(from, specifier) ? appsNamed(specifier) : [];
      if (apps.length > 0)
        return [
          apps.length > 1
            ? { name: specifier, perhaps: apps }
            : { name: specifier, place: apps[0] },
        ];
      if (computed) {
        const parent = parentOf(specifier);
        const home = /^\.*$/.test(parent) ? '.' : locate(from, parent);
        return [{ name: specifier, perhaps: home === undefined ? [] : [home] }];
      }
      const stem = specifier.endsWith('.') ? specifier : `${specifier}.`;
      const whole = destinationOf(from, specifier);
      const isOutside = whole.place === undefined && !whole.perhaps?.length && specifier[0] !== '.';
      // A file that changes the path can import from inside a package too.
      const inner = isOutside ? elsewhere(specifier, () => true) : [];
      if (inner.length > 0 && /\bsys\.path\b|\baddsitedir\b/.test(textOf(from) ?? ''))
        return [
          { name: specifier, perhaps: inner },
          ...members.map((member) => ({ name: stem + member })),
        ];
      // What is taken from a module is mostly no module itself.
      const parts = members.map((member): Destination => {
        if (isOutside) return { name: stem + member };
        const part = destinationOf(from, stem + member);
        return placeOf(from, part.name) === undefined
          ? { name: part.name, perhaps: part.perhaps }
          : part;
      });
      return [whole, ...parts];
    },
  };
}
