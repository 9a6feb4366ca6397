import type { Entry } from '../../git/tree.ts';
import type { Detail } from './detail.ts';
import type { Import, Outline, TokenList } from './outline.ts';

/** Turns one file's text into facts. No reader throws, whatever the text. */
export interface Reader {
  outline(source: string): Omit<Outline, 'lines'>;
  /** Only a language with `linking` needs it. */
  detail?(source: string): Detail;
  tokens(source: string): TokenList;
}

/** What resolving an import may look at: the tree alone, never what is installed. */
export interface Project {
  files: ReadonlyMap<string, Entry>;
  /** The paths of the language's manifests, and their text. */
  manifests: ReadonlyMap<string, string>;
  hasFolder(path: string): boolean;
  /** The text of any other file that a manifest names. */
  textOf(path: string): string | undefined;
}

/** Where an import leads, as far as the tree shows. With neither `place` nor `perhaps`, it leads outside. */
export interface Destination {
  /** The module as a rule would name it. Of a computed import, only the start. */
  name: string;
  /** The file or folder that it certainly leads to or into, even one that is generated later. */
  place?: string;
  /** It may lead to any of these files, or anywhere below these folders. */
  perhaps?: string[];
}

export interface ImportResolver {
  /** The file, or in Go the folder, that an import names. Undefined if it is not in the tree. */
  resolve(from: string, specifier: string): string | undefined;
  /** All that one import statement brings in. */
  follow(from: string, statement: Import): Destination[];
  /** The file or folder that a module's name stands for, with all its parts. */
  locate(from: string, name: string): string | undefined;
}

/** Everything that sets one language apart. Its readers load only when a file needs them. */
export interface Language {
  name: string;
  /** File ending → dialect. Facts are cached per dialect. */
  dialects: Record<string, string>;
  /** About how fast outlines are read, for deciding on threads and background work. */
  bytesPerMs: number;
  isTest(path: string): boolean;
  loadReader(dialect: string): Promise<Reader>;
  /** The files of a folder share one scope, so a symbol's ref names the folder rather than the file. */
  folderScope?: true;
  /** A type's members are declared apart from it. */
  detachedMembers?: true;
  /** Its reader builds no syntax tree, so a large file takes little memory. */
  streamed?: true;
  /** Very long lines mean that a tool wrote the file. */
  mayBeMinified?: true;
  /** Without this, an import rule over its files is unchecked. */
  imports?: Imports;
  /** Without this, its calls are not linked, and it has no flows. */
  linking?: Linking;
}

export interface Imports {
  /** Separates the parts of an import's specifier. */
  separator: string;
  isManifest(name: string): boolean;
  /** Other files that a manifest may name, so that a change to one can redirect imports. */
  mayBeExtended?(name: string): boolean;
  /** Whether a rule against a module covers one whose name goes on with this, where not all do. */
  isPartOf?(module: string, rest: string): boolean;
  loadResolver(): Promise<(project: Project) => ImportResolver>;
}

export interface Linking {
  /** What a module gives to its importers: what it marks, what it declares, or also what it imports. */
  exports: 'marked' | 'declared' | 'visible';
  /** Which of several inherited members wins: the least deeply embedded, or the first base's. */
  inheritance: 'shallowest' | 'leftmost';
  /** Whether `a.b` may be a module of its own. */
  submodules?: true;
  /** The method that runs when a class is instantiated. Without one, `T(x)` is a conversion. */
  initialiser?: string;
  /** A value has the type that is declared for it, whatever was assigned. */
  staticTypes?: true;
  /** `F[T]` may be a generic function with its type argument, though it looks like a type. */
  indexedGenerics?: true;
  /** A method declares its receiver's type parameters again. */
  receiverGenerics?: true;
  /** What the methods of built-in collections give, and which of them visit the items. */
  collections?: { item: string[]; same: string[]; visit: string[] };
  /** What its web frameworks agree on. */
  routing: {
    /** Of a route that names no method. */
    defaultMethod: 'GET' | 'ANY';
    /** A handler may itself be a router. */
    routersAreHandlers?: true;
    /** A `/` that is mounted at `/users` serves `/users`, not `/users/`. */
    dropsFinalSlash?: true;
  };
}

export type LinkedLanguage = Language & { linking: Linking };

export function isLinked(language: Language | undefined): language is LinkedLanguage {
  return language?.linking !== undefined;
}
