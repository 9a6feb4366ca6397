import { groupBy, lazy, remember, unique } from '../../platform/collections.ts';
import {
  baseName,
  commonFolder,
  enclosingFolders,
  folderOf,
  isWithin,
} from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';
import { type Import, impliedBy } from '../model/outline.ts';
import { fileFinder, resolverOf } from './by-path.ts';

/** How a language finds what a name means. */
export interface Naming {
  separator: string;
  /** The namespaces whose names need no import: the file's own, or those around that too. */
  sees: 'none' | 'own' | 'enclosing';
  /** Each file starts with its one `package`. */
  statesPackage?: true;
  /** The case of a name does not count. */
  caseless?: true;
  /** Names that belong to the language, whichever file adds to them. */
  builtIn?: string[];
  /** Namespaces that every file has open. */
  prelude?: string[];
  /** Loads the reader of what a manifest imports for all the files below it. */
  loadProjectReader?(): Promise<(manifest: string) => ProjectImport[]>;
  /** The module of a file, where the path and not the source says it. */
  moduleOf?(path: string): string;
  /** Imports that name a file instead, and the ending that they may leave out. */
  paths?: { pattern: RegExp; ending?: string };
}

export type ProjectImport = Pick<Import, 'specifier' | 'names' | 'computed'>;

interface Context {
  aliases: Map<string, string>;
  /** The namespaces to look in, nearest first. */
  visible: string[];
  /** Its project imports something that could not be read, so it may see any namespace. */
  isOpen: boolean;
}

interface Declaring {
  name: string;
  files: string[];
}

const dotted = (name: string) =>
  name
    .replace(/::|\\/g, '.')
    .replace(/^global\./, '.')
    .replace(/\.(\*|_|given)$/, '');
const within = (namespace: string, name: string) => (namespace ? `${namespace}.${name}` : name);
const prefixesOf = (name: string) =>
  name.split('.').map((_, cut, parts) => parts.slice(0, parts.length - cut).join('.'));

export async function resolverByName(
  naming: Naming,
): Promise<(project: Project) => ImportResolver> {
  const readProject = await naming.loadProjectReader?.();
  return (project) => {
    const names = new Names(project, naming, readProject);
    const byPath = resolverOf(fileFinder(project, naming.paths?.ending), project);
    const isPath = (specifier: string) => naming.paths?.pattern.test(specifier) === true;
    return {
      resolve: (from, specifier) =>
        isPath(specifier)
          ? byPath.resolve(from, specifier)
          : names.destinationOf(from, specifier).place,
      follow: (from, statement) =>
        statement.computed || isPath(statement.specifier)
          ? byPath.follow(from, statement)
          : [names.destinationOf(from, statement.specifier, statement.implied)],
      locate: () => undefined,
      implied: (from) => impliedBy(project.headOf(from)),
      visibleFrom: (path) =>
        names.visibleFrom(path).map((name) => name.replaceAll('.', naming.separator)),
      namespaceOf: (path) => names.namespaceOf(path).replaceAll('.', naming.separator),
      setting: () => names.setting(),
      declaring: (from, name) => names.lookUp(from, dotted(name)),
    };
  };
}

/** What the files of a family declare, by qualified name. */
class Names {
  readonly #declared = new Map<string, string[]>();
  readonly #namespaces = new Map<string, string[]>();
  readonly #contexts = new Map<string, Context>();
  readonly #folders = new Map<string, string>();
  readonly #byLastName = lazy(() =>
    groupBy(this.#declared, ([name]) => name.slice(name.lastIndexOf('.') + 1)),
  );
  readonly #opened = lazy(() => this.#openedByFolder());

  constructor(
    private readonly project: Project,
    private readonly naming: Naming,
    private readonly readProject?: (manifest: string) => ProjectImport[],
  ) {
    for (const [path, { provides = [] }] of project.declared) {
      const module = naming.moduleOf?.(path) ?? '';
      for (const name of provides.filter((one) => !naming.builtIn?.includes(one)))
        remember(this.#declared, this.#keyOf(within(module, name)), () => []).push(path);
      remember(this.#namespaces, this.namespaceOf(path), () => []).push(path);
    }
  }

  #keyOf(name: string): string {
    return this.naming.caseless ? name.toLowerCase() : name;
  }

  setting(): string {
    const all = [...this.#opened()].map(([folder, imports]) => [
      folder,
      imports.map(({ specifier, names }) => [specifier, names]),
    ]);
    return JSON.stringify(all);
  }

  visibleFrom(path: string): string[] {
    return this.#contextOf(path).visible;
  }

  namespaceOf(path: string): string {
    return this.naming.moduleOf?.(path) ?? this.project.declared.get(path)?.package ?? '';
  }

  destinationOf(from: string, specifier: string, implied = false): Destination {
    const written = dotted(specifier);
    const spelled = (name: string) =>
      name.replace(/^\./, '').replaceAll('.', this.naming.separator);
    const found = (implied ? undefined : this.#find('', written)) ?? this.lookUp(from, written);
    if (found?.files.includes(from)) return { name: '' };
    // Whether a member is that extension depends on its receiver's type.
    if (written.startsWith('#')) return { name: '', perhaps: found?.files };
    if (found) return { name: spelled(found.name), ...this.#placeOf(found, from) };
    const { aliases, visible, isOpen } = this.#contextOf(from);
    if (implied) {
      const [head = '', ...rest] = written.split('.');
      const alias = aliases.get(head);
      if (alias || head === '') return { name: spelled([alias ?? '', ...rest].join('.')) };
      return {
        name: spelled(written),
        perhaps: isOpen
          ? this.#byLastName()
              .get(head)
              ?.flatMap(([, files]) => files)
          : undefined,
        within: visible
          .filter(Boolean)
          .map((scope) => [spelled(scope), spelled(within(scope, written))]),
      };
    }
    const name = ['', ...visible]
      .map((scope) => within(scope, written))
      .find((one) => this.#namespaces.has(one));
    if (name) return { name: spelled(name), place: this.#folderOf(name) };
    // A class that no file declares is made by a compiler, as Kotlin's `RowsKt` is, from the files of its package.
    const [, home = '', type = ''] =
      (this.naming.sees === 'own' && /^([^A-Z]+)\.([A-Z]\w*)/.exec(written)) || [];
    const files = this.#namespaces.get(home || '?') ?? [];
    const own = files.find(
      (file) => `${baseName(file).replace(/\.\w+$/, '')}Kt`.toLowerCase() === type.toLowerCase(),
    );
    return own
      ? { name: spelled(written), place: own }
      : { name: spelled(written), perhaps: files.filter((file) => this.#mayMake(file, type)) };
  }

  #mayMake(file: string, type: string): boolean {
    const { problem, skipped } = this.project.headOf(file) ?? {};
    if (problem || skipped) return true;
    // `@file:JvmName("Rows")`
    return !file.endsWith('.java') && this.project.textOf(file)?.includes(`"${type}"`) !== false;
  }

  lookUp(from: string, name: string): Declaring | undefined {
    if (name.startsWith('.')) return this.#find('', name.slice(1));
    const { aliases, visible } = this.#contextOf(from);
    const [head = ''] = name.split('.', 1);
    const alias = aliases.get(head);
    if (alias) return this.#find('', alias + name.slice(head.length));
    if (name.startsWith('#')) {
      const files = visible.flatMap((scope) => this.#declared.get(within(scope, name)) ?? []);
      return files.length > 0 ? { name, files: unique(files) } : undefined;
    }
    for (const scope of visible) {
      const found = this.#find(scope, name);
      if (found) return found;
    }
    return undefined;
  }

  /** The longest start of a name that a file declares in a namespace. The rest names its members. */
  #find(scope: string, name: string): Declaring | undefined {
    for (const start of name.includes('.') ? prefixesOf(name) : [name]) {
      const files = this.#declared.get(this.#keyOf(within(scope, start)));
      if (files) return { name: within(scope, name), files };
    }
    return undefined;
  }

  /** Partial and reopened classes are in several files. The one that is named after the class is its home. */
  #placeOf({ name, files }: Declaring, from: string): Omit<Destination, 'name'> {
    if (files.length === 1) return { place: files[0] };
    // Where two modules of a build declare one class, a file sees that of its own.
    const module = from.slice(0, from.indexOf('/src/') + 1);
    const [near, rival] = module
      ? this.#preferSource(files.filter((file) => file.startsWith(`${module}src/`)))
      : [];
    if (near && !rival && this.naming.sees === 'own') return { place: near };
    const plain = (text: string) => text.replaceAll('_', '').toLowerCase();
    const parts = name.split('.').map(plain);
    const homes = files.filter((file) =>
      parts.includes(plain(baseName(file).replace(/\.\w+$/, ''))),
    );
    const candidates = this.#preferSource(homes.length > 0 ? homes : files);
    return candidates.length === 1
      ? { place: candidates[0] }
      : { place: commonFolder(candidates), perhaps: candidates };
  }

  #folderOf(namespace: string): string {
    return remember(this.#folders, namespace, () =>
      commonFolder(this.#preferSource(this.#namespaces.get(namespace) ?? [])),
    );
  }

  #preferSource(files: string[]): string[] {
    const source = files.filter((file) => !this.project.isTest(file));
    return source.length > 0 ? source : files;
  }

  #contextOf(path: string): Context {
    return remember(this.#contexts, path, () => {
      const { imports = [], provides = [] } = this.project.headOf(path) ?? {};
      const { sees, prelude = [] } = this.naming;
      const own = this.namespaceOf(path);
      const around = [...provides, own].flatMap(prefixesOf).sort((a, b) => b.length - a.length);
      const shared = [...this.#opened()].flatMap(([folder, all]) =>
        isWithin(path, folder) ? all : [],
      );
      const all = [...imports, ...shared];
      const opened = all
        .filter(({ opens, names }) => opens && names.length === 0)
        .flatMap(({ specifier }) => [
          // An import inside a namespace may leave that namespace out.
          ...(sees === 'enclosing' ? prefixesOf(own) : [])
            .map((scope) => within(scope, dotted(specifier)))
            .filter((name) => this.#namespaces.has(name)),
          dotted(specifier),
        ]);
      return {
        isOpen: shared.some(({ computed }) => computed),
        aliases: new Map(
          all.flatMap(({ names, specifier }) =>
            names.map((name) => [name, dotted(specifier).replace(/^\./, '')]),
          ),
        ),
        visible: unique([
          ...{ none: [], own: [own], enclosing: around }[sees],
          ...opened,
          ...prelude,
          '',
        ]),
      };
    });
  }

  /** What is imported for a whole project, by the folder of its manifest. */
  #openedByFolder() {
    const { manifests, declared, headOf } = this.project;
    const opened = new Map<string, (ProjectImport & Pick<Import, 'opens'>)[]>();
    for (const [path, text] of manifests) {
      const all = (this.readProject?.(text) ?? []).map((one) => ({
        ...one,
        opens: 'project' as const,
      }));
      remember(opened, folderOf(path), () => []).push(...all);
    }
    const projects = new Set(
      [...manifests.keys()].filter((path) => !/\.(props|targets)$/.test(path)).map(folderOf),
    );
    for (const path of this.readProject ? declared.keys() : []) {
      const { imports = [] } = headOf(path) ?? {};
      for (const statement of imports.filter(({ opens }) => opens === 'project')) {
        const folder = enclosingFolders(path).find((one) => projects.has(one)) ?? '.';
        remember(opened, folder, () => []).push(statement);
      }
    }
    return opened;
  }
}
