import type { Entry } from '../../git/tree.ts';
import type { Detail } from './detail.ts';
import type { Hidden } from './lexed.ts';
import type { Masked } from './masks.ts';
import type { Head, Import, Outline, TokenList } from './outline.ts';
import type { Role } from './roles.ts';
import type { Cut } from './skeleton.ts';

/** Reads the first depth of a file's facts in a pass over its tokens, many times faster than a parser. */
export interface Scanner {
  /** `whole` is the reader's outline, where that has been read. */
  head(source: string, whole?: Head): Head;
  /** For a file that only holds code, as a notebook does: that code on its own lines, and the grammar that reads it. */
  embedded?(source: string): { code(): string; grammar: string; isEscaped?: true };
  /** The bodies and comments that an outline can do without, in order. */
  cuts?(source: string): Cut[];
  /** Its comments and strings, in order. Undefined if one never ends, or only a parser can tell. */
  hidden?(source: string): Hidden[] | undefined;
}

/** Turns one file's text into facts. No reader throws, whatever the text. */
export interface Reader {
  /** Where the language has a scanner, that adds the head. */
  outline(source: string): Omit<Outline, 'lines'>;
  /** Only a language with `linking` needs it. It also tells what the names that end at some offsets are. */
  detail?(source: string, ends?: ReadonlySet<number>): Detail;
  /** The detail without function bodies, where no other file's calls can depend on those. */
  surface?(source: string): Detail;
  tokens(source: string): TokenList;
  /** Where a pattern cannot tell comments and strings from code. Undefined if the parser gave up. */
  mask?(source: string, names?: number[]): Masked | undefined;
}

/** What resolving an import may look at: the tree alone, never what is installed. */
export interface Project {
  files: ReadonlyMap<string, Entry>;
  /** The paths of the language's manifests, and their text. */
  manifests: ReadonlyMap<string, string>;
  /** What the files of the language's family declare, if its `imports` ask for that. */
  declared: ReadonlyMap<string, Pick<Head, 'package' | 'provides'>>;
  /** Of one of those files. It may be read only now. */
  headOf(path: string): Head | undefined;
  isTest(path: string): boolean;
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
  /** The namespaces that a name which is not in the tree may come from, each with the full name. */
  within?: [namespace: string, name: string][];
}

export interface ImportResolver {
  /** The file, or in Go the folder, that an import names. Undefined if it is not in the tree. */
  resolve(from: string, specifier: string): string | undefined;
  /** All that one import statement brings in. */
  follow(from: string, statement: Import): Destination[];
  /** The file or folder that a module's name stands for, with all its parts. */
  locate(from: string, name: string): string | undefined;
  /** Whether a manifest names this as a package from outside. */
  declares?(from: string, name: string): boolean;
  /** Whether a config that governs a file, whatever its own name, may give this package another name. */
  renames?(from: string, name: string): boolean;
  /** What a file uses without importing it. `sought` is a name that is known to be a module, if only from outside. */
  implied?(from: string, stated: Import[], sought?: string): Import[];
  /** The namespaces whose names a file can use without importing each. */
  visibleFrom?(from: string): string[];
  /** The namespace that a file belongs to. */
  namespaceOf?(path: string): string | undefined;
  /** Changes when something outside a file changes what all its names mean. */
  setting?(): string;
  /** The files that declare the type which a name means in a file, and its qualified name. */
  declaring?(from: string, name: string): { name: string; files: string[] } | undefined;
}

/** Everything that sets one language apart. Its readers load only when a file needs them. */
export interface Language {
  name: string;
  /** As people write it, where that is not the name with a capital. */
  title?: string;
  /** File ending → title, for the dialects that people take for languages of their own. */
  titles?: Record<string, string>;
  /** Languages of one family can import and call each other. Without this, it is the name. */
  family?: string;
  /** File ending → dialect. Facts are cached per dialect. */
  dialects: Record<string, string>;
  /** Files that are known by their name rather than their ending. */
  fileNames?: RegExp;
  /** About how fast outlines are read, for deciding on threads and background work. */
  bytesPerMs: number;
  /** With `folderScope`: the pattern of what mostly stands before a name that is being declared. */
  beforeDeclaredName?: string;
  isTest(path: string): boolean;
  /** For an outline that takes no parser, and so need not wait for one to load. */
  loadOutliner?(): Promise<Reader['outline']>;
  loadReader(dialect: string): Promise<Reader>;
  /** Without this, the reader's outline stands in. */
  loadScanner?(dialect: string): Promise<Scanner>;
  /** The files of a folder share one scope, so a symbol's ref names the folder rather than the file. */
  folderScope?: true;
  /** A type's members are declared apart from it. */
  detachedMembers?: true;
  /** Its reader builds no syntax tree, so a large file takes little memory. */
  streamed?: true;
  /** It is not what applications are written in, so it holds no routes. */
  script?: true;
  /** Its files hold named parts rather than code. */
  data?: true;
  /** The role of a name, for a language that has no grammar. */
  roleAt?(code: string, start: number, end: number): Role;
  /** Without this, an import rule over its code is unchecked. */
  imports?: Imports;
  /** Without this, its calls are not listed. */
  linking?: Linking;
}

export interface Imports {
  /** Separates the parts of an import's specifier. */
  separator: string;
  /** The one spelling of a name, where a language has several. */
  spell?(name: string): string;
  /** Where imports name declarations: the files whose heads a rule needs, which are those that it is about or the whole family. */
  heads?: 'named' | 'all';
  /** Each file starts with its one package, and sees only that, what it spells and the prelude. */
  byPackage?: { prelude: string[] };
  /**
   * What starts an import. A reader without a scanner has to
   * account for each match in code. That also makes a syntax error elsewhere in the file harmless to import rules.
   */
  signs?: RegExp;
  /** Where an import has to spell its package: the signs that a file may compute or escape a name instead. */
  computes?: readonly RegExp[];
  /** Whether any file may reach this package without spelling it, given the texts of the manifests. */
  needsNoSpelling?(name: string, manifests: string[]): boolean;
  /** Whether, in a tree with these files, the resolver reads a file's body: for its own imports, or for those of others. */
  readsBodies?(paths: string[]): 'own' | 'others' | false;
  /** The path that a file counts as in a rule, where it belongs to a folder beside it. */
  homeOf?(path: string, hasFolder: (folder: string) => boolean): string;
  /** Whether the files of this package are apart from the others of their folder. */
  isApart?(name: string): boolean;
  /** A file that moves may leave one behind that passes on all its names. */
  leavesStubs?: true;
  isManifest(name: string): boolean;
  /** A file that changes where other imports lead by being there. */
  marksPackage?(name: string): boolean;
  /** Other files that a manifest may name, so that a change to one can redirect imports. */
  mayBeExtended?(name: string): boolean;
  /** Whether a rule against a module covers one whose name goes on with this, where not all do. */
  isPartOf?(module: string, rest: string, asksForParts: boolean): boolean;
  loadResolver(): Promise<(project: Project) => ImportResolver>;
}

export interface Linking {
  /**
   * Its way of linking calls. `scoped` finds names in scopes and imported modules, and `nominal`
   * through classes and namespaces, with overloads. `written` only lists calls as they are written.
   */
  lookup: 'scoped' | 'nominal' | 'written';
  /** What a module gives to its importers: what it marks, what it declares, or also what it imports. */
  exports: 'marked' | 'declared' | 'visible';
  /** Which of several inherited members wins: the least deeply embedded, or the first base's. */
  inheritance: 'shallowest' | 'leftmost';
  /** A method can be called without brackets. */
  bareCalls?: true;
  /** A block after a name may be the arguments of a call. */
  trailingBlocks?: true;
  /** Where calls are only listed: `a.b` without a call may be a method that is passed on. */
  methodValues?: true;
  /** `->` takes a member. */
  arrows?: true;
  /** The case of a function's name does not count. */
  caseless?: true;
  /** The functions that an operator calls, each with a pattern for that operator. */
  operators?: Map<string, RegExp>;
  /** A bare name may be a member of the class around it. */
  implicitSelf?: true;
  /** Interfaces and enums name their bases, as classes do. */
  inheritingTypes?: true;
  /** A method from outside may be generic, and so return a type of the repository. */
  genericMethods?: true;
  /** A function can be called as a member of its first argument. */
  extensionMethods?: true;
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
  /** For the nominal lookup. */
  library?: Library;
  /** What its web frameworks agree on. Without this, it has no flows. */
  routing?: {
    /** Of a route that names no method. */
    defaultMethod: 'GET' | 'ANY';
    /** A handler may itself be a router. */
    routersAreHandlers?: true;
    /** A `/` that is mounted at `/users` serves `/users`, not `/users/`. */
    dropsFinalSlash?: true;
  };
}

/** What linking knows of a standard library's generic types. Each is a list of names, separated by spaces. */
export interface Library {
  /** A `function` has its result as its last type argument, and an `action` has none. */
  types: Partial<Record<'list' | 'map' | 'promise' | 'function' | 'action', string>>;
  /** Types that have no subtype, and no base with methods of its own. */
  sealed?: string;
  /** Their members, by what each gives. `mapped` is a list of what the function that it is given returns. */
  members: Partial<
    Record<
      'item' | 'key' | 'value' | 'same' | 'keys' | 'values' | 'entries' | 'mapped' | 'other',
      string
    >
  >;
}

export type LinkedLanguage = Language & { linking: Linking };

export function isLinked(language: Language | undefined): language is LinkedLanguage {
  return language?.linking !== undefined;
}
