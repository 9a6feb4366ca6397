export const SYMBOL_KINDS = [
  'func',
  'method',
  'type',
  'class',
  'interface',
  'enum',
  'namespace',
  'property',
  'var',
  'const',
] as const;

export type SymbolKind = (typeof SYMBOL_KINDS)[number];

export interface Declaration {
  name: string;
  /** The type, class or namespace that it belongs to, or `''`. */
  receiver: string;
  kind: SymbolKind;
  signature: string;
  start: number;
  end: number;
  exported: boolean;
  decorators?: string[];
  /** A prototype or a part of a data file, which a bare name means only if nothing else has it. */
  minor?: true;
}

export interface Import {
  specifier: string;
  line: number;
  /** The names that the file knows it by. */
  names: string[];
  /** Set if it takes only some of the module's names: those, or `true` where they are its `names`. */
  takes?: string[] | true;
  /** Python's `from a import b`, where `b` may be a module too. */
  members?: string[];
  /** The rest of the specifier is only known when the code runs. */
  computed?: true;
  /** It brings in only types, or is a call that loads the module when it runs. */
  manner?: 'types' | 'dynamic';
  /** It is inside a function. */
  lazy?: true;
  /** It is no statement, but a name that the code uses. */
  implied?: true;
  /** The name may be that of something else, such as a variable. */
  unsure?: true;
  /** It makes all the names in a namespace visible: in its file, or in its whole project. */
  opens?: 'file' | 'project';
}

/** The first depth of a source file's facts: how it relates to other files. */
export interface Head {
  /** The package or namespace that holds all of the file. */
  package?: string;
  imports: Import[];
  /** The qualified names that other files know its declarations by, with dots between the parts. */
  provides?: string[];
  /** Names that it may use without importing them, each with its first line, and marked if it may be something else. */
  uses?: [name: string, line: number, unsure?: 1][];
  /** It is no part of its folder's package, so importing that does not bring it in. */
  isLoose?: true;
  /** The file was only partly understood, so what is not listed may still be there. */
  problem?: Problem;
  /** Why the file was not read at all. */
  skipped?: string;
  /** The parser ran out of time. Another try may do better, so this is never cached. */
  isLate?: true;
}

/** The second depth adds the symbols. Function bodies are the third, which is read only when asked for. */
export interface Outline extends Head {
  lines: number;
  symbols: Declaration[];
}

/** Why a file is not read in full. */
export interface Problem {
  /** Completes "The file is …", or names a fault such as a syntax error. */
  reason: string;
  line?: number;
  detail?: string;
}

export function syntaxErrorAt(line: number, detail?: string): Problem {
  return { reason: 'syntax error', line, detail };
}

export function describeProblem({ reason, line, detail }: Problem): string {
  return `${reason}${line ? ` at line ${line}` : ''}${detail ? `: ${detail}` : ''}`;
}

export function problemIn({ skipped, problem }: Head): Problem | undefined {
  return skipped ? { reason: skipped } : problem;
}

export function skippedOutline(reason: string, lines = 0): Outline {
  return { lines, symbols: [], imports: [], skipped: reason };
}

/** `Store.Open`: the name as a ref has it. */
export function fullName({ receiver, name }: Pick<Declaration, 'receiver' | 'name'>): string {
  return receiver ? `${receiver}.${name}` : name;
}

const MAX_SIGNATURE = 300;

export function tidySignature(text: string): string {
  const line = text
    .slice(0, MAX_SIGNATURE * 4)
    .replace(/\s+/g, ' ')
    .replace(/([([]) /g, '$1')
    .replace(/,? ([)\]])/g, '$1')
    .trim();
  return line.length > MAX_SIGNATURE ? `${line.slice(0, MAX_SIGNATURE)}…` : line;
}

/** A file's tokens without comments or layout, for telling real changes from cosmetic ones. */
export interface TokenList {
  texts: string[];
  lines: number[];
}

/** Tells the line of an offset. */
export function lineFinder(source: string): (offset: number) => number {
  const starts = [0];
  for (let at = source.indexOf('\n'); at >= 0; at = source.indexOf('\n', at + 1)) {
    starts.push(at + 1);
  }
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}

/** Its name is not its author's choice. */
export function isConstructor({ name, receiver, kind }: Declaration): boolean {
  return (
    kind === 'method' &&
    (name.replace(/^~/, '') === receiver.split('.').at(-1) ||
      /^(constructor|__init__|__construct|initialize|operator\W.*)$/.test(name))
  );
}

/** Stands for something that looks like an import, and that no reader could place. */
export function unplacedImport(line: number): Import {
  return { specifier: '', line, names: [], computed: true };
}

export function impliedBy({ uses = [] }: Partial<Head> = {}): Import[] {
  return uses.map(([specifier, line, unsure]) => ({
    specifier,
    line,
    names: [],
    implied: true,
    unsure: unsure && true,
  }));
}
