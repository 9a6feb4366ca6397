import { parse } from 'jsonc-parser';
import { groupBy, lazy, remember } from '../../platform/collections.ts';
import { compileGlobs, hasWildcard } from '../../platform/glob.ts';
import { asRecord } from '../../platform/json.ts';
import { baseName, enclosingFolders, folderOf, isWithin, joinPath } from '../../platform/paths.ts';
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

function anyOf(globs: string[]): (path: string) => boolean {
  try {
    return compileGlobs(globs.map((glob) => `./${glob}`));
  } catch {
    return () => false;
  }
}

/** The `packages` of a pnpm-workspace.yaml, as a block or on one line. */
function pnpmMembers(text: string): string[] {
  const list = /^packages:\s*(\[[^\]]*\]|.*(?:\r?\n(?:[ \t#-].*)?)*)/m.exec(text)?.[1] ?? '';
  const items = list
    .replace(/(^|\s)#.*/g, '')
    .matchAll(/"([^"]*)"|'([^']*)'|[^\s,[\]'"-][^\s,\]]*/g);
  return [...items].map(([plain, double, single]) => double ?? single ?? plain);
}

/** package.json and tsconfig files, read as they are needed. */
export class Manifests {
  readonly #parsed = new Map<string, Json>();
  readonly #options = new Map<string, CompilerOptions[]>();
  readonly #workspaces = new Map<string, Map<string, string | undefined>>();

  readonly texts: Project['manifests'];

  constructor(private readonly project: Project) {
    this.texts = project.manifests;
  }

  json(folder: string, name = 'package.json'): Json {
    const path = joinPath(folder, name) ?? '';
    return remember(this.#parsed, path, () => {
      try {
        return asObject(
          parse(this.texts.get(path) ?? this.project.textOf(path) ?? '', [], {
            allowTrailingComma: true,
          }),
        );
      } catch {
        return {};
      }
    });
  }

  /** The folders around a file that have such a manifest, nearest first. */
  around(path: string, ...names: string[]): string[] {
    const has = (folder: string) =>
      names.some((name) => this.texts.has(joinPath(folder, name) ?? ''));
    return enclosingFolders(path).filter(has);
  }

  optionsFor(path: string): CompilerOptions {
    const [folder] = this.around(path, 'tsconfig.json', 'jsconfig.json');
    if (folder === undefined) return NO_OPTIONS;
    const [own = {}, ...referred] = remember(this.#options, folder, () => {
      const [config = ''] = this.#configs(folder, ['./tsconfig.json', './jsconfig.json']);
      const references = [this.json('.', config).references]
        .flat()
        .flatMap((reference) => asTexts(asObject(reference).path));
      const beside = this.#configs(
        folder,
        references.map((one) => `./${one}`),
      ).filter((other) => folderOf(other) === folder);
      return [config, ...beside].map((one) => this.#read(one, folder, new Set()));
    });
    // A "solution" config leaves each file to the config beside it that includes the file.
    const mapping = [...referred, own].filter(
      ({ paths, baseUrl, rootDirs }) => paths || baseUrl || rootDirs,
    );
    return (
      mapping.find(({ covers }) => covers?.(path)) ?? mapping.find(({ covers }) => !covers) ?? own
    );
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
    return asTexts(lists.find((list) => Object.hasOwn(list, name))?.[name])[0];
  }

  /** The folder of a package of this repository, as the file at `from` would find it by name. */
  packageFolder(from: string, name: string): string | undefined {
    for (const folder of this.around(from, 'package.json', 'pnpm-workspace.yaml')) {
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
    const pnpm = this.texts.get(joinPath(root, 'pnpm-workspace.yaml') ?? '') ?? '';
    const listed = pnpmMembers(pnpm);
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

/** Tests for the package.json of a workspace's member. Globs that are refused match nothing. */
function memberTest(root: string, globs: string[]): (path: string) => boolean {
  const plain = globs.filter((glob) => !hasWildcard(glob));
  const listed = new Set(plain.map((folder) => joinPath(root, folder, 'package.json')));
  try {
    // The class keeps the glob from also matching what is below a folder of that name.
    const matches = compileGlobs(
      globs.filter(hasWildcard).map((glob) => `./${root}/${glob}/package.jso[n]`),
    );
    return (path) => listed.has(path) || matches(path);
  } catch {
    return (path) => listed.has(path);
  }
}

/** `@scope/name/sub/path` → its package and the rest. */
export function splitSpecifier(specifier: string): { name: string; rest: string } {
  const parts = specifier.split('/');
  const length = specifier.startsWith('@') ? 2 : 1;
  return { name: parts.slice(0, length).join('/'), rest: parts.slice(length).join('/') };
}
