import { isBuiltin } from 'node:module';
import { groupBy, lazy, oncePer, remember, unique } from '../../platform/collections.ts';
import { folderOf, isWithin, joinPath } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';
import { aliasFinder } from './aliases.ts';
import { autoImportsIn } from './auto-imports.ts';
import {
  asObject,
  asTexts,
  type CompilerOptions,
  fromConfig,
  type Json,
  Manifests,
  splitSpecifier,
} from './manifests.ts';

const ENDINGS = [
  '.ts',
  '.tsx',
  '.d.ts',
  '.js',
  '.jsx',
  '.mts',
  '.mjs',
  '.cts',
  '.cjs',
  '.json',
  '.vue',
  '.svelte',
];
const SOURCES: Record<string, string[]> = {
  js: ['.ts', '.tsx'],
  jsx: ['.tsx'],
  mjs: ['.mts'],
  cjs: ['.cts'],
};

function firstFound<T>(items: T[], find: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** All the paths of an `exports` entry, whatever their conditions. */
function targetsOf(value: unknown, depth = 8): string[] {
  if (typeof value === 'string') return [value];
  const inner = depth > 0 && typeof value === 'object' ? Object.values(value ?? {}) : [];
  return inner.flatMap((item) => targetsOf(item, depth - 1));
}

/** The targets for a specifier in `paths`, `exports` or `imports`. The longest prefix wins. */
function mapped(patterns: Json, specifier: string): string[] {
  if (Object.hasOwn(patterns, specifier)) return targetsOf(patterns[specifier]);
  const [best] = Object.keys(patterns)
    .map((pattern) => ({ pattern, parts: pattern.split('*') }))
    .filter(
      ({ parts: [head = '', tail] }) =>
        tail !== undefined && specifier.startsWith(head) && specifier.endsWith(tail),
    )
    .sort((a, b) => b.pattern.indexOf('*') - a.pattern.indexOf('*'));
  if (!best) return [];
  const [head = '', tail = ''] = best.parts;
  const middle = specifier.slice(head.length, specifier.length - tail.length);
  return targetsOf(patterns[best.pattern]).map((target) => target.split('*').join(middle));
}

const PLATFORM = /\.(?:android|ios|native|web|windows|macos)\.[cm]?[jt]sx?$/;
const RELATIVE = /^\.\.?(\/|$)/;
const PACKAGE_NAME = /^(@[\w.-]+\/[\w.-]+|\w[\w.-]*)$/;
/** Modules that a runtime or a framework provides: `node:fs`, `https://…`, SvelteKit's `$app/stores`. */
const PROVIDED = /^([\w-]+:|\$(app|env)\/|\$service-worker$)/;

/** Without what only a bundler reads: `raw-loader!./a` and `./a?raw`. */
function plain(specifier: string): string {
  return specifier.slice(specifier.lastIndexOf('!') + 1).replace(/(?<=.)[?#].*/s, '');
}

const FROM_REGISTRY =
  /^(?:npm:|jsr:|https:\/\/(?:esm\.(?:sh|run)|unpkg\.com|cdn\.skypack\.dev|cdn\.jsdelivr\.net\/npm)\/)(@?[^@]+)(?:@[^/]*)?/;

/** The name that a rule knows a module by. */
const nameOf = (specifier: string) => specifier.replace(/^node:/, '').replace(FROM_REGISTRY, '$1');

const textOfPaths = oncePer((paths: object) => JSON.stringify(paths));

type Answers<T> = Map<CompilerOptions | string, Map<string, T>>;

export function typescriptResolver(project: Project): ImportResolver {
  const { files, hasFolder } = project;
  const manifests = new Manifests(project);
  const aliasesOf = aliasFinder(manifests);

  const asFile = (path: string): string | undefined => {
    const [, stem = '', ending = ''] = /^(.*)\.([cm]?js|jsx)$/s.exec(path) ?? [];
    const sources = (SOURCES[ending] ?? []).map((source) => stem + source);
    const tries = [...sources, path, ...ENDINGS.map((end) => path + end), `${stem}.d.ts`];
    return tries.find((candidate) => files.has(candidate));
  };

  const asPath = (folder: string, written: string): string | undefined => {
    const path = joinPath(folder, written);
    if (path === undefined) return undefined;
    const file = /(^|\/)\.{0,2}$/.test(written) ? undefined : asFile(path);
    return file ?? mainsOf(path)[0] ?? asFile(joinPath(path, 'index') ?? '');
  };

  /** Manifests name built files, which git does not have: look for their sources. */
  const built = (folder: string, target: string): string | undefined => {
    const path = joinPath(folder, target.replace(/\.d\.([cm]?)ts$/, '.$1js'));
    if (path === undefined) return undefined;
    const { outDir, rootDir } = manifests.optionsFor(`${folder}/-`)[0];
    const inside = path.slice(folder === '.' ? 0 : folder.length + 1);
    const output = /^(dist|build|lib|out)\/((esm|cjs|types)\/)?/.exec(inside)?.[0];
    const rest =
      outDir && isWithin(path, outDir)
        ? path.slice(outDir.length)
        : output && inside.slice(output.length);
    const source = rest && joinPath(rootDir ?? `${folder}/src`, rest.replace(/\.[cm]?js$/, ''));
    return (source && asFile(source)) || asFile(path);
  };

  const mainsOf = (folder: string): string[] => {
    const { source, types, module, main, browser, 'react-native': native } = manifests.json(folder);
    return asTexts([source, module, main, types, browser, native]).flatMap(
      (target) => built(folder, target) ?? [],
    );
  };

  const inPackage = (from: string, specifier: string): string[] => {
    const { name, rest } = splitSpecifier(specifier);
    const folder = manifests.packageFolder(from, name);
    if (folder === undefined) return [];
    const { exports } = manifests.json(folder);
    if (exports === undefined)
      return rest === ''
        ? [...mainsOf(folder), asPath(folder, rest) ?? []].flat()
        : [asPath(folder, rest) ?? built(folder, rest) ?? []].flat();
    const byPath = Object.keys(asObject(exports)).some((key) => key.startsWith('.'));
    const targets = mapped(byPath ? asObject(exports) : { '.': exports }, rest ? `./${rest}` : '.');
    return targets.flatMap((target) => built(folder, target) ?? []);
  };

  /** The paths, existing or not, that a relative or an aliased specifier may stand for. */
  const pathsOf = (from: string, specifier: string, options = optionsFor(from)[0]): string[] => {
    const { paths, baseUrl, rootDirs = [] } = options;
    // A final slash rules a file of that name out.
    const ending = /(^|\/)\.{0,2}$/.test(specifier) ? '/' : '';
    const present = (places: (string | undefined)[]) =>
      places.flatMap((path) => (path === undefined ? [] : path + ending));
    if (RELATIVE.test(specifier)) {
      const path = joinPath(folderOf(from), specifier);
      const root = rootDirs.findLast((folder) => isWithin(path ?? '', folder));
      const inner = root === '.' ? path : root && path?.slice(root.length);
      return present([path, ...(inner ? rootDirs.map((folder) => joinPath(folder, inner)) : [])]);
    }
    const [home = '.'] = manifests.around(from, 'package.json');
    const aliases = aliasesOf(from).filter(({ name }) => isWithin(specifier, name));
    return present([
      ...mapped(paths?.patterns ?? {}, specifier).map((target) =>
        fromConfig(baseUrl ?? paths?.folder ?? '.', paths?.home ?? '.', target),
      ),
      ...aliases.map(
        ({ name, target }) => target && joinPath(target, specifier.slice(name.length)),
      ),
      // Vite counts these from the project's folder.
      specifier.startsWith('/') ? joinPath(home, specifier) : undefined,
    ]);
  };

  const subpathTargets = (from: string, specifier: string) => {
    const [folder = '.'] = manifests.around(from, 'package.json');
    return { folder, targets: mapped(asObject(manifests.json(folder).imports), specifier) };
  };

  /** The files that a bundler for another platform takes in the place of a path. */
  const variantsOf = (path: string): string[] =>
    platforms().get(
      path
        .replace(/\/$/, '')
        .replace(/(\.d)?\.[cm]?[jt]sx?$/, '')
        .replace(/\/index$/, ''),
    ) ?? [];
  const platforms = lazy(() =>
    groupBy(
      [...files.keys()].filter((path) => PLATFORM.test(path)),
      (path) => path.replace(PLATFORM, '').replace(/\/index$/, ''),
    ),
  );

  /** Every file that a specifier may lead to, the likeliest first. */
  const search = (from: string, specifier: string): string[] => {
    const direct = optionsFor(from).flatMap((options) => {
      const paths = pathsOf(from, specifier, options);
      const inBase = () =>
        (options.baseUrl && !RELATIVE.test(specifier) && asPath(options.baseUrl, specifier)) || [];
      return [
        firstFound(paths, (path) => asPath('.', path)) ?? inBase(),
        ...paths.map(variantsOf),
      ].flat();
    });
    if (direct.length > 0 || RELATIVE.test(specifier)) return direct;
    if (!specifier.startsWith('#')) return inPackage(from, specifier);
    const { folder, targets } = subpathTargets(from, specifier);
    return targets.flatMap((target) =>
      RELATIVE.test(target) ? (built(folder, target) ?? []) : inPackage(from, target),
    );
  };

  const options = new Map<string, [CompilerOptions, ...CompilerOptions[]]>();
  const optionsFor = (from: string) => remember(options, from, () => manifests.optionsFor(from));
  /** A name means the same in all the folders that have the same manifests around them. */
  const keyOf = (from: string, specifier: string) =>
    `${specifier[0] === '.' ? folderOf(from) : settingOf(folderOf(from))}\0${specifier}`;
  const homes = new Set([...project.manifests.keys()].map(folderOf));
  const settings = new Map<string, string>();
  const settingOf = (folder: string): string =>
    remember(settings, folder, () =>
      folder === '.' || homes.has(folder) ? folder : settingOf(folderOf(folder)),
    );
  const answersFor = <T>(table: Answers<T>, from: string) => {
    const all = optionsFor(from);
    return remember(table, all.length > 1 ? from : all[0], () => new Map<string, T>());
  };
  const [found, located]: [Answers<string[]>, Answers<string | undefined>] = [new Map(), new Map()];
  const filesOf = (from: string, specifier: string) =>
    remember(answersFor(found, from), keyOf(from, specifier), () =>
      unique(search(from, plain(specifier))),
    );
  const resolve = (from: string, specifier: string) => filesOf(from, specifier)[0];

  /** For a specifier that names no file of the tree. */
  const unresolved = (from: string, name: string): Destination => {
    const { name: pack } = splitSpecifier(name);
    const member = RELATIVE.test(name) ? undefined : manifests.packageFolder(from, pack);
    if (member !== undefined) return { name, place: member, perhaps: [member] };
    const version = manifests.versionOf(from, pack);
    const aliased = aliasesOf(from).some(
      (alias) => isWithin(name, alias.name) && !PROVIDED.test(alias.written),
    );
    if (
      PROVIDED.test(name) ||
      isBuiltin(name) ||
      (version !== undefined && !version.startsWith('workspace:'))
    )
      return { name };
    // The file may be generated, or ignored by git.
    const [place] = optionsFor(from).flatMap((one) => pathsOf(from, name, one));
    const isCatchAll =
      PACKAGE_NAME.test(pack) &&
      !aliased &&
      Object.hasOwn(optionsFor(from)[0].paths?.patterns ?? {}, '*');
    if (place !== undefined && !isCatchAll) return { name, place: place.replace(/\/$/, '') };
    if (RELATIVE.test(name)) return { name };
    const {
      folder,
      targets: [target],
    } = subpathTargets(from, name);
    if (target)
      return RELATIVE.test(target) ? { name, place: joinPath(folder, target) } : { name: target };
    const isBroken = [...manifests.broken].some((broken) => isWithin(from, broken));
    if (aliased || isBroken || !PACKAGE_NAME.test(pack)) return { name, perhaps: ['.'] };
    // An undeclared package may be one of the repository's, or a folder on a bundler's module path.
    const roots = [...manifests.around(from, 'package.json'), '.'].flatMap((root) => [
      root,
      `${root}/src`,
      `${root}/app`,
    ]);
    const nearby = roots.flatMap((root) => asPath(root, name) ?? []);
    return { name, perhaps: [...(manifests.everyPackage().get(pack) ?? []), ...nearby] };
  };

  const computed = (from: string, start: string): Destination => {
    if (!start.includes('/')) return { name: start, perhaps: PROVIDED.test(start) ? [] : ['.'] };
    const { place, perhaps = [] } = unresolved(from, `${start.slice(0, start.lastIndexOf('/'))}/-`);
    return {
      name: start,
      perhaps: place?.endsWith('/-') || place === '-' ? [folderOf(place)] : perhaps,
    };
  };

  const destinationsOf = (from: string, specifier: string): Destination[] => {
    const name = nameOf(plain(specifier));
    const places = filesOf(from, specifier).map((place) => ({ name, place }));
    const { name: pack, rest } = splitSpecifier(name);
    const real = RELATIVE.test(name) ? pack : manifests.realName(from, pack);
    const renamed = real === pack ? [] : [{ name: rest ? `${real}/${rest}` : real }];
    // Under one condition, a subpath may be a package from outside.
    const outside =
      name[0] === '#'
        ? subpathTargets(from, name).targets.filter(
            (target) => !RELATIVE.test(target) && inPackage(from, target).length === 0,
          )
        : [];
    if (places.length > 0) return [...places, ...outside.map((target) => ({ name: target }))];
    if (name !== plain(specifier)) return [{ name }];
    const own = unresolved(from, name);
    const behind = packagesBehind(from, name).map((one) => ({ name: one }));
    return [...(own.place === undefined && renamed.length > 0 ? renamed : [own]), ...behind];
  };

  /** The packages from outside that an alias stands for, or that a path leads into. */
  const packagesBehind = (from: string, name: string): string[] => [
    ...aliasesOf(from)
      .filter((alias) => isWithin(name, alias.name) && /^[@\w]/.test(alias.written))
      .filter(({ target }) => target === undefined || !(hasFolder(target) || asFile(target)))
      .map((alias) => nameOf(alias.written.replace(/\/$/, '')) + name.slice(alias.name.length)),
    ...optionsFor(from)
      .flatMap((options) => pathsOf(from, name, options))
      .flatMap((path) => /.*(?:^|\/)node_modules\/(.+)/.exec(path)?.[1] ?? []),
  ];
  const followed: Answers<Destination[]> = new Map();

  return {
    resolve,
    follow(from, { specifier, computed: isComputed }) {
      if (isComputed) return [computed(from, specifier)];
      return remember(answersFor(followed, from), keyOf(from, specifier), () =>
        destinationsOf(from, specifier),
      );
    },
    implied: autoImportsIn(project),
    renames: (from, name) =>
      optionsFor(from).some(
        ({ paths }) => paths && textOfPaths(paths).includes(splitSpecifier(name).name),
      ),
    declares: (from, name) =>
      manifests.versionOf(from, name) !== undefined &&
      manifests.packageFolder(from, name) === undefined,
    locate: (from, name) =>
      remember(answersFor(located, from), keyOf(from, name), () => {
        const { name: pack, rest } = splitSpecifier(name);
        const member = rest === '' ? manifests.packageFolder(from, pack) : undefined;
        return member ?? pathsOf(from, name).find(hasFolder) ?? resolve(from, name);
      }),
  };
}
