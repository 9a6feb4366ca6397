import { type ParseError, parse } from 'jsonc-parser';
import { parseDocument } from 'yaml';
import { groupBy, lazy, remember } from '../../platform/collections.ts';
import { globIfValid, hasWildcard } from '../../platform/glob.ts';
import { asRecord } from '../../platform/json.ts';
import { baseName, folderOf, isWithin, joinPath } from '../../platform/paths.ts';
import type { Project } from '../model/language.ts';

export type Json = Record<string, unknown>;

export function asObject(value: unknown): Json {
  return asRecord(value) ?? {};
}

export function asTexts(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** The settings of a tsconfig that bear on imports, with their paths from the top level. */
export interface CompilerOptions {
  /** Where the config lies. */
  folder?: string;
  baseUrl?: string;
  outDir?: string;
  rootDir?: string;
  rootDirs?: string[];
  /** Tells the files that the config is for. */
  covers?(path: string): boolean;
  paths?: { folder: string; home: string; patterns: Json };
}

const NO_OPTIONS: CompilerOptions = {};
const MAX_EXTENDED = 100;
const DEPENDENCY_KEYS = [
  'dependencies',
  'devDependencies',
  'peerDependencies',
  'optionalDependencies',
];

/** A path in a tsconfig counts from that file, or after `${configDir}` from the one that extends it. */
export function fromConfig(folder: string, home: string, written: string): string | undefined {
  const rest = written.replace(/^\$\{configDir\}/, '');
  return joinPath(rest === written ? folder : home, rest);
}

/** A glob that Recon refuses may cover any file. */
function anyOf(globs: string[]): (path: string) => boolean {
  const compiled = globs.map((glob) => globIfValid(`./${glob}`));
  return (path) => compiled.some((glob) => glob?.matches(path) !== false);
}

/** package.json and tsconfig files, read as they are needed. */
export class Manifests {
  readonly #parsed = new Map<string, Json>();
  readonly #around = new Map<string, Map<string, string[]>>();
  readonly #packages = new Map<string, string | undefined>();
  readonly #options = new Map<string, CompilerOptions[]>();
  readonly #workspaces = new Map<string, Map<string, string | undefined>>();

  /** The folders with a manifest that was needed and does not parse. A name there may lead anywhere. */
  readonly broken = new Set<string>();
  readonly texts: Project['manifests'];

  constructor(private readonly project: Project) {
    this.texts = project.manifests;
  }

  json(folder: string, name = 'package.json'): Json {
    const path = joinPath(folder, name) ?? '';
    return remember(this.#parsed, path, () => {
      const text = this.texts.get(path) ?? this.project.textOf(path) ?? '';
      const errors: ParseError[] = [];
      const isYaml = path.endsWith('.yaml');
      const document = isYaml ? parseDocument(text) : undefined;
      const value = document
        ? document.errors.length === 0 && document.toJS()
        : parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      if (errors.length > 0 || value === false) this.broken.add(folderOf(path));
      return asObject(value);
    });
  }

  /** The folders around a file that have such a manifest, nearest first. */
  around(path: string, ...names: string[]): string[] {
    const known = remember(this.#around, names.join(), () => new Map<string, string[]>());
    const from = (folder: string): string[] =>
      remember(known, folder, () => {
        const outer = folder === '.' ? [] : from(folderOf(folder));
        return names.some((name) => this.texts.has(joinPath(folder, name) ?? ''))
          ? [folder, ...outer]
          : outer;
      });
    return from(folderOf(path));
  }

  /** The options of each config that could govern a file, the likeliest first. */
  optionsFor(path: string): [CompilerOptions, ...CompilerOptions[]] {
    const [folder] = this.around(path, 'tsconfig.json', 'jsconfig.json');
    if (folder === undefined) return [NO_OPTIONS];
    const [own = {}, ...referred] = remember(this.#options, folder, () => {
      const [config = ''] = this.#configs(folder, ['./tsconfig.json', './jsconfig.json']);
      const references = [this.json('.', config).references]
        .flat()
        .flatMap((reference) => asTexts(asObject(reference).path));
      const others = this.#configs(
        folder,
        references.map((one) => `./${one}`),
      );
      return [config, ...others].map((one) => ({
        ...this.#read(one, folderOf(one), new Set()),
        folder: folderOf(one),
      }));
    });
    if (referred.length === 0) return [own];
    // A "solution" config leaves each file to the configs that it refers to.
    const mapping = [...referred, own].filter(
      ({ paths, baseUrl, rootDirs }) => paths || baseUrl || rootDirs,
    );
    const covering = mapping.filter(({ covers }) => covers?.(path));
    const open = mapping.filter((one) => !one.covers && isWithin(path, one.folder ?? '.'));
    const [first = own, ...others] = [...covering, ...open];
    return [first, ...others];
  }

  #configs(folder: string, specifiers: string[]): string[] {
    return specifiers.flatMap((specifier) => {
      const { name, rest } = splitSpecifier(specifier);
      const home = specifier.startsWith('.') ? undefined : this.packageFolder(`${folder}/-`, name);
      const base = home === undefined ? joinPath(folder, specifier) : joinPath(home, rest);
      const tries = [`${base}`, `${base}.json`, joinPath(base ?? '', 'tsconfig.json') ?? ''];
      return tries
        .filter((path) => path.endsWith('.json') && this.project.files.has(path))
        .slice(0, 1);
    });
  }

  /** `home` is the folder of the config that all this is read for. */
  #read(path: string, home: string, seen: Set<string>): CompilerOptions {
    if (seen.has(path) || seen.size > MAX_EXTENDED) return {};
    seen.add(path);
    const folder = folderOf(path);
    const config = this.json('.', path);
    const inherited = this.#configs(folder, asTexts(config.extends)).map((base) =>
      this.#read(base, home, seen),
    );
    const options: CompilerOptions = Object.assign({}, ...inherited);
    const own = asObject(config.compilerOptions);
    const pathsAt = (value: unknown) =>
      asTexts(value).flatMap((written) => fromConfig(folder, home, written) ?? []);
    for (const key of ['baseUrl', 'outDir', 'rootDir'] as const) {
      for (const place of pathsAt(own[key])) options[key] = place;
    }
    if (own.rootDirs) options.rootDirs = pathsAt(own.rootDirs);
    if (own.paths) options.paths = { folder, home, patterns: asObject(own.paths) };
    if (config.include || config.files) {
      const [included, excluded] = [
        pathsAt([config.include, config.files].flat()),
        pathsAt(config.exclude),
      ].map(anyOf);
      options.covers = (file) => Boolean(included?.(file) && !excluded?.(file));
    }
    return options;
  }

  /** The folders of all the packages in the repository, by name, in a workspace or not. */
  readonly everyPackage = lazy(() => {
    const folders = [...this.texts.keys()]
      .filter((path) => baseName(path) === 'package.json')
      .map(folderOf);
    return groupBy(folders, (folder) => this.json(folder).name);
  });

  /** The version that the nearest package.json asks for, of those around a file that name the package. */
  versionOf(from: string, name: string): string | undefined {
    const lists = this.around(from, 'package.json').flatMap((folder) =>
      DEPENDENCY_KEYS.map((key) => asObject(this.json(folder)[key])),
    );
    const [version] = asTexts(lists.find((list) => Object.hasOwn(list, name))?.[name]);
    if (!version?.startsWith('catalog:')) return version;
    const [root = '.'] = this.around(from, 'pnpm-workspace.yaml');
    const { workspaces, ...own } = this.json(root);
    const { catalog, catalogs } = { ...own, ...asObject(workspaces), ...this.#pnpm(root) };
    const list = asObject(catalogs)[version.slice('catalog:'.length) || 'default'] ?? catalog;
    return asTexts(asObject(list)[name])[0] ?? version;
  }

  /** The package that a name stands for, where a manifest gives it another. */
  realName(from: string, name: string): string {
    return (
      /^(?:npm|workspace|jsr):(@?[a-z][^@]*)/i.exec(this.versionOf(from, name) ?? '')?.[1] ?? name
    );
  }

  #pnpm(root: string): Json {
    return this.texts.has(joinPath(root, 'pnpm-workspace.yaml') ?? '')
      ? this.json(root, 'pnpm-workspace.yaml')
      : {};
  }

  /** The folder of a package of this repository, as the file at `from` would find it by name. */
  packageFolder(from: string, name: string): string | undefined {
    const folders = this.around(from, 'package.json', 'pnpm-workspace.yaml');
    return remember(this.#packages, `${folders[0]}\0${name}`, () =>
      this.#findPackage(folders, this.realName(from, name)),
    );
  }

  #findPackage(folders: string[], name: string): string | undefined {
    for (const folder of folders) {
      const manifest = this.json(folder);
      if (manifest.name === name && manifest.exports !== undefined) return folder;
      const version = DEPENDENCY_KEYS.flatMap((key) => asObject(manifest[key])[name] ?? []);
      const linked = /^(?:file:|link:|portal:|workspace:(?=\.))(.+)/.exec(
        asTexts(version)[0] ?? '',
      )?.[1];
      if (linked) return joinPath(folder, linked);
      const members = remember(this.#workspaces, folder, () => this.#workspace(folder));
      if (members.has(name)) return members.get(name);
    }
    return undefined;
  }

  #workspace(root: string): Map<string, string | undefined> {
    const { workspaces } = this.json(root);
    const listed = asTexts(this.#pnpm(root).packages);
    const globs = [...asTexts(asObject(workspaces).packages ?? workspaces), ...listed];
    const members = new Map<string, string | undefined>();
    const included = memberTest(
      root,
      globs.filter((glob) => !glob.startsWith('!')),
    );
    const excluded = memberTest(
      root,
      globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
    );
    for (const path of globs.length > 0 ? this.texts.keys() : []) {
      if (baseName(path) !== 'package.json' || !isWithin(path, root)) continue;
      if (!included(path) || excluded(path)) continue;
      for (const name of asTexts(this.json(folderOf(path)).name)) {
        members.set(name, members.has(name) ? undefined : folderOf(path));
      }
    }
    return members;
  }
}

/** Tests for the package.json of a workspace's member. */
function memberTest(root: string, globs: string[]): (path: string) => boolean {
  const listed = new Set(
    globs
      .filter((glob) => !hasWildcard(glob))
      .map((folder) => joinPath(root, folder, 'package.json')),
  );
  // The class keeps the glob from also matching what is below a folder of that name.
  const matches = anyOf(globs.filter(hasWildcard).map((glob) => `${root}/${glob}/package.jso[n]`));
  return (path) => listed.has(path) || matches(path);
}

/** `@scope/name/sub/path` → its package and the rest. */
export function splitSpecifier(specifier: string): { name: string; rest: string } {
  const parts = specifier.split('/');
  const length = specifier.startsWith('@') ? 2 : 1;
  return { name: parts.slice(0, length).join('/'), rest: parts.slice(length).join('/') };
}
