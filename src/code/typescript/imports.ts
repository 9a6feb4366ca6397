import { isBuiltin } from 'node:module';
import { remember } from '../../platform/collections.ts';
import { folderOf, isWithin, joinPath } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';
import { aliasFinder } from './aliases.ts';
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

const RELATIVE = /^\.\.?(\/|$)/;
const PACKAGE_NAME = /^(@[\w.-]+\/[\w.-]+|\w[\w.-]*)$/;
/** Modules that a runtime or a framework provides: `node:fs`, `https://…`, SvelteKit's `$app/stores`. */
const PROVIDED = /^([\w-]+:|\$(app|env)\/|\$service-worker$)/;

/** Without what only a bundler reads: `raw-loader!./a` and `./a?raw`. */
function plain(specifier: string): string {
  return specifier.slice(specifier.lastIndexOf('!') + 1).replace(/(?<=.)[?#].*/s, '');
}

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
    return file ?? mainOf(path) ?? asFile(joinPath(path, 'index') ?? '');
  };

  /** Manifests name built files, which git does not have: look for their sources. */
  const built = (folder: string, target: string): string | undefined => {
    const path = joinPath(folder, target.replace(/\.d\.([cm]?)ts$/, '.$1js'));
    if (path === undefined) return undefined;
    const { outDir, rootDir } = manifests.optionsFor(`${folder}/-`);
    const inside = path.slice(folder === '.' ? 0 : folder.length + 1);
    const output = /^(dist|build|lib|out)\/((esm|cjs|types)\/)?/.exec(inside)?.[0];
    const rest =
      outDir && isWithin(path, outDir)
        ? path.slice(outDir.length)
        : output && inside.slice(output.length);
    const source = rest && joinPath(rootDir ?? `${folder}/src`, rest.replace(/\.[cm]?js$/, ''));
    return (source && asFile(source)) || asFile(path);
  };

  const mainOf = (folder: string): string | undefined => {
    const { source, types, module, main } = manifests.json(folder);
    return firstFound(asTexts([source, module, main, types]), (target) => built(folder, target));
  };

  const inPackage = (from: string, specifier: string): string | undefined => {
    const { name, rest } = splitSpecifier(specifier);
    const folder = manifests.packageFolder(from, name);
    if (folder === undefined) return undefined;
    const { exports } = manifests.json(folder);
    if (exports === undefined) return asPath(folder, rest) ?? built(folder, rest);
    const byPath = Object.keys(asObject(exports)).some((key) => key.startsWith('.'));
    const targets = mapped(byPath ? asObject(exports) : { '.': exports }, rest ? `./${rest}` : '.');
    return firstFound(targets, (target) => built(folder, target));
  };

  /** The paths, existing or not, that a relative or an aliased specifier may stand for. */
  const pathsOf = (from: string, specifier: string): string[] => {
    const { paths, baseUrl, rootDirs = [] } = optionsFor(from);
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

  const search = (from: string, specifier: string): string | undefined => {
    const direct = firstFound(pathsOf(from, specifier), (path) => asPath('.', path));
    if (direct || RELATIVE.test(specifier)) return direct;
    if (specifier.startsWith('#')) {
      const { folder, targets } = subpathTargets(from, specifier);
      return firstFound(targets, (target) =>
        RELATIVE.test(target) ? built(folder, target) : inPackage(from, target),
      );
    }
    const { baseUrl } = optionsFor(from);
    return (baseUrl && asPath(baseUrl, specifier)) || inPackage(from, specifier);
  };

  const options = new Map<string, CompilerOptions>();
  const optionsFor = (from: string) => remember(options, from, () => manifests.optionsFor(from));
  const known = new Map<CompilerOptions, Map<string, string | undefined>>();
  const resolve = (from: string, specifier: string) => {
    const answers = remember(known, optionsFor(from), () => new Map<string, string | undefined>());
    return remember(answers, `${folderOf(from)}\0${specifier}`, () =>
      search(from, plain(specifier)),
    );
  };

  /** For a specifier that names no file of the tree. */
  const unresolved = (from: string, name: string): Destination => {
    const { name: pack, rest } = splitSpecifier(name);
    const member = RELATIVE.test(name) ? undefined : manifests.packageFolder(from, pack);
    if (member !== undefined) return { name, place: member, perhaps: [member] };
    const version = manifests.versionOf(from, pack);
    const real = /^npm:(@?[^@]+)/.exec(version ?? '')?.[1];
    if (real) return { name: rest ? `${real}/${rest}` : real };
    const aliased = aliasesOf(from).some((alias) => isWithin(name, alias.name));
    if (
      PROVIDED.test(name) ||
      isBuiltin(name) ||
      (version !== undefined && !version.startsWith('workspace:'))
    )
      return { name };
    // The file may be generated, or ignored by git.
    const [place] = pathsOf(from, name);
    const isCatchAll =
      PACKAGE_NAME.test(pack) &&
      !aliased &&
      Object.hasOwn(optionsFor(from).paths?.patterns ?? {}, '*');
    if (place !== undefined && !isCatchAll) return { name, place: place.replace(/\/$/, '') };
    if (RELATIVE.test(name)) return { name };
    const {
      folder,
      targets: [target],
    } = subpathTargets(from, name);
    if (target)
      return RELATIVE.test(target) ? { name, place: joinPath(folder, target) } : { name: target };
    if (aliased || !PACKAGE_NAME.test(pack)) return { name, perhaps: ['.'] };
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

  return {
    resolve,
    follow(from, statement) {
      const name = plain(statement.specifier).replace(
        /^node:|^(?:npm|jsr):(@?[^@]+)(?:@[^/]*)?/,
        '$1',
      );
      if (statement.computed) return [computed(from, statement.specifier)];
      const place = resolve(from, statement.specifier);
      if (place !== undefined) return [{ name, place }];
      return [name === plain(statement.specifier) ? unresolved(from, name) : { name }];
    },
    locate(from, name) {
      const { name: pack, rest } = splitSpecifier(name);
      const member = rest === '' ? manifests.packageFolder(from, pack) : undefined;
      return member ?? pathsOf(from, name).find(hasFolder) ?? resolve(from, name);
    },
  };
}
