import type { Entry } from '../../git/tree.ts';
import type { Detail } from './detail.ts';
import type { Import, Outline, TokenList } from './outline.ts';

/** Turns one file's text into facts. No reader throws, whatever the text. */
export interface Reader {
  outline(source: string): Omit<Outline, 'lines'>;
  detail(source: string): Detail;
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
  /** What a symbol's ref names before the symbol, and what shares one scope. */
  place: 'folder' | 'file';
  /** About how fast outlines are read, for deciding on threads and background work. */
  bytesPerMs: number;
  /** Separates the parts of an import's specifier. */
  separator: '/' | '.';
  isTest(path: string): boolean;
  isManifest(name: string): boolean;
  /** Other files that a manifest may name, so that a change to one can redirect imports. */
  mayBeExtended?(name: string): boolean;
  /** Whether a rule against a module covers one whose name goes on with this, where not all do. */
  isPartOf?(module: string, rest: string): boolean;
  loadReader(dialect: string): Promise<Reader>;
  loadResolver(): Promise<(project: Project) => ImportResolver>;
  linking: {
    /** Whether only what is exported can be imported. */
    explicitExports?: true;
    /** Whether `a.b` may be a module of its own. */
    submodules?: true;
    /** The method that runs when a class is instantiated. Without one, `T(x)` is a conversion. */
    initialiser?: string;
    /** Whether a value that comes from outside the repository is known to have an outside type. */
    staticTypes?: true;
    /** Which of several inherited members wins: the least deeply embedded, or the first base's. */
    inheritance: 'shallowest' | 'leftmost';
    /** What the methods of built-in collections give, and which of them visit the items. */
    collections?: { item: string[]; same: string[]; visit: string[] };
  };
}
