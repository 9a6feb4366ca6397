import type { Detail, Expr, Shape } from '../../code/model/detail.ts';
import type { ImportResolver, Language, LinkedLanguage } from '../../code/model/language.ts';
import { fullName } from '../../code/model/outline.ts';
import { groupBy, lazy, remember, unique } from '../../platform/collections.ts';
import { shortHash } from '../../platform/hash.ts';

export interface Source {
  id: number;
  path: string;
  language: LinkedLanguage;
  /** Its folder in Go, else its path. */
  place: string;
  package: string;
  isTest: boolean;
}

export interface File extends Source {
  detail: Detail;
  module: Module;
  symbols: Sym[];
  bindings: Map<string, Expr[]>;
  exports: Map<string, Expr>;
}

/** The files that share one scope: a Go package, or a single file. */
export interface Module {
  place: string;
  files: File[];
  /** By full name. Overloads and twins share an entry. */
  symbols: Map<string, Sym[]>;
  /** By the full name of what they belong to. */
  members: Map<string, Sym[]>;
}

export interface Sym {
  file: File;
  ordinal: number;
  shape: Shape;
  name: string;
}

/** The files that declare the type which a name means, its qualified name, and the words of both names. */
interface Declaring {
  name: string | undefined;
  files: File[];
  parts: string[];
}

export interface DetailReader {
  prepare(linked: Source[]): Promise<void>;
  /** Has other threads read the bodies of files that are sure to be linked, in this order. */
  readAhead(linked: Source[]): Promise<void>;
  /** Unless it is wanted whole, a detail may lack the function bodies. */
  detailOf(source: Source, whole: boolean): Detail;
}

/** The source files of a tree, loaded module by module as linking reaches them. */
export class Program {
  /** Sites loaded so far, as a measure of memory. */
  weight = 0;
  readonly #places: Map<string, Source[]>;
  readonly #declaring = new Map<number, Map<string, Declaring>>();
  readonly #modules = new Map<string, Module>();
  /** The files whose bodies are kept in memory, if not all are. */
  #whole: Set<Source> | undefined;

  constructor(
    readonly sources: Source[],
    readonly reader: DetailReader,
    private readonly resolvers: ReadonlyMap<Language, ImportResolver>,
  ) {
    this.#places = groupBy(sources, ({ place }) => place);
  }

  /** Makes ready to link some files. With `alone`, only their own bodies will be looked into. */
  async prepare(linked: Source[], alone = false): Promise<void> {
    if (linked.length === 0) return;
    if (this.#whole) this.forget();
    // Where a surface is read from the source rather than from the cache, a file that is due is read only once.
    this.#whole = alone ? new Set(linked.filter(({ language }) => language.streamed)) : undefined;
    await this.reader.prepare(linked);
  }

  resolve(from: { path: string; language: Language }, specifier: string): string | undefined {
    return this.resolvers.get(from.language)?.resolve(from.path, specifier);
  }

  declaring(from: Source, name: string): Declaring {
    const known = remember(this.#declaring, from.id, () => new Map<string, Declaring>());
    return remember(known, name, () => {
      const found = this.resolvers.get(from.language)?.declaring?.(from.path, name);
      const sources = found?.files.flatMap((path) => this.#places.get(path) ?? []) ?? [];
      const parts = unique(`${name}.${found?.name ?? ''}`.split(/[.#]/));
      return { name: found?.name, files: sources.map((source) => this.fileOf(source)), parts };
    });
  }

  /** A hash of what decides the meaning of names in whole projects. */
  readonly setting = lazy(() =>
    shortHash([...this.resolvers.values()].map(({ setting }) => setting?.() ?? '').join(''), 8),
  );

  /** The package that an import of a place gives: not its external tests, nor a stray `main`. */
  importedAt(place: string): Source | undefined {
    const sources = this.#places.get(place) ?? [];
    return (
      sources.find(({ isTest, package: name }) => !isTest && name !== 'main' && name !== '') ??
      sources[0]
    );
  }

  moduleOf({ place, package: name }: Source): Module {
    return remember(this.#modules, `${name} ${place}`, () => {
      const module: Module = { place, files: [], symbols: new Map(), members: new Map() };
      for (const source of this.#places.get(place) ?? []) {
        if (source.package === name) this.#load(source, module);
      }
      return module;
    });
  }

  fileOf(source: Source): File {
    const file = this.moduleOf(source).files.find(({ id }) => id === source.id);
    if (!file) throw new Error(`${source.path} is not part of the program`);
    return file;
  }

  /** Lends a file with its bodies. Where only its surface is kept, they are let go of afterwards. */
  withBodies<T>(source: Source, use: (file: File) => T): T {
    const file = this.fileOf(source);
    if (this.#whole?.has(source) !== false) return use(file);
    const surface = file.detail;
    dress(file, this.reader.detailOf(source, true));
    const result = use(file);
    dress(file, surface);
    this.#declaring.delete(file.id);
    return result;
  }

  /** Lets go of all that was loaded. Nothing that was handed out may be used afterwards. */
  forget(): void {
    this.#modules.clear();
    this.#declaring.clear();
    this.weight = 0;
  }

  #load(source: Source, module: Module): void {
    const detail = this.reader.detailOf(source, this.#whole?.has(source) !== false);
    // A spread would give each file a shape of its own in V8, and slow every use of one.
    const { id, path, language, place, isTest } = source;
    const file: File = {
      id,
      path,
      language,
      place,
      package: source.package,
      isTest,
      detail,
      module,
      symbols: [],
      bindings: new Map(),
      exports: new Map(),
    };
    dress(file, detail);
    for (const [ordinal, shape] of detail.shapes.entries()) {
      const symbol = { file, ordinal, shape, name: fullName(shape) };
      file.symbols.push(symbol);
      remember(module.symbols, symbol.name, () => []).push(symbol);
      if (shape.receiver) remember(module.members, shape.receiver, () => []).push(symbol);
    }
    module.files.push(file);
    this.weight += detail.sites.length + detail.shapes.length;
  }
}

function dress(file: File, detail: Detail): void {
  file.detail = detail;
  file.exports = new Map(detail.exports);
  file.bindings = new Map();
  for (const [name, value] of detail.bindings) remember(file.bindings, name, () => []).push(value);
  for (const symbol of file.symbols) symbol.shape = detail.shapes[symbol.ordinal] ?? symbol.shape;
}
