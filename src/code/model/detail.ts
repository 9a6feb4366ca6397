import type { Declaration, Problem } from './outline.ts';

/**
 * What a source file's bodies say, in terms that all languages share. It depends on that one file
 * alone, so it can be cached by content; linking gives it meaning across files.
 */
export interface Detail {
  /** One for each symbol of the outline, in the same order. */
  shapes: Shape[];
  /** Name and value of every local variable and parameter. */
  locals: [string, Expr][];
  functions: FunctionShape[];
  sites: Site[];
  /** Names that imports bring into the file. */
  bindings: [string, Expr][];
  /** Modules whose names are all visible here: Go's dot imports, Python's `import *`. */
  opened: string[];
  /** Imports whose name only the imported package knows. */
  unnamed: string[];
  /** Where exports are explicit. `=` stands for the whole module. */
  exports: [string, Expr][];
  reexported: string[];
  /** Such as `'use server'`, each with the function that it opens, or -1, and that function's name. */
  directives?: [text: string, within: number, name: string][];
  /** A hash of all that other files can depend on. */
  surface?: string;
  /** The names that were asked about, by where they end. One that is called is given as its site. */
  seen?: [end: number, Expr][];
  /** Some of the bodies were not read, so a call that is not listed may still be there. */
  problem?: Problem;
  /** The first one. An outline does not know of those inside a function. */
  syntaxError?: Problem;
  /** The parser ran out of time, so this is never cached. */
  isLate?: true;
}

export interface Shape extends Pick<Declaration, 'name' | 'receiver' | 'kind' | 'start'> {
  /** A function's `fn`, a class's or struct's `object`, a variable's type or value. */
  value: Expr;
  /** The names outside itself that it mentions. */
  uses: Expr[];
  /** Another name for the type in `value`. */
  alias?: true;
  /** A Go interface, satisfied by any type with its methods. */
  structural?: true;
  /** Other files may declare more of this type. */
  partial?: true;
  /** An interface or an abstract class. */
  abstract?: true;
  /** Reading it calls it. */
  getter?: true;
  decorators?: Expr[];
  /** Annotations, attributes and decorators that describe it and leave it what it is. */
  annotations?: Annotation[];
  typeParameters?: number[];
  /** The environment variables that it reads as `process.env.NAME`. */
  env?: string[];
}

export type Annotation = Pick<Site, 'callee' | 'args' | 'named' | 'line'>;

export interface FunctionShape {
  /** Indexes into `locals`. */
  parameters: number[];
  results: Expr[];
  /** In Go, what its last `return` gives, which may say more than the stated result. */
  returned?: Expr;
  /** The function type that is expected where it stands, which types its parameters. */
  expected: Expr;
  /** The symbol that it is or is in, and the function around it. Either may be -1. */
  symbol: number;
  parent: number;
  line: number;
  end: number;
  typeParameters?: number[];
  /** How many arguments it needs, where that is fewer than its parameters. */
  least?: number;
  variadic?: true;
  bodiless?: true;
  /** Those of a function literal. */
  annotations?: Annotation[];
  /** It is static or private, so nothing overrides it. */
  fixed?: true;
  isPublic?: true;
  /** The type that an extension method is called on. */
  extends?: Expr;
}

export interface Site {
  callee: Expr;
  args: Expr[];
  line: number;
  symbol: number;
  /** The innermost function around it, or -1. */
  within: number;
  /** `literal` is no call: a struct or table whose fields may hold functions. */
  form?: 'new' | 'literal';
  /** Type arguments, where they are written. */
  types?: Expr[];
  /** Python's keyword arguments. */
  named?: Entries;
  /** The function that this call decorates. */
  decorates?: number;
}

export type Entries = [string, Expr][];

/** In a literal that stands for `list += more`: the key of the list. The other entry is what is added. */
export const ADDED_TO = '+=';

/** The key of a call signature among an object type's fields. */
export const CALL_SIGNATURE = '()';

export const UNKNOWN = 0;
/** `null`, `nil` or `None`, which says nothing about a variable's type. */
export const NOTHING = 1;

/** A value, or a type written as "some value of that type". */
export type Expr =
  | typeof UNKNOWN
  | typeof NOTHING
  /** With the locals that hold `this`, innermost first, where a name may be a member of one. */
  | ['name', string, ...number[]]
  /** A callee as it is written, in a language whose calls are not resolved. */
  | ['open', string]
  | ['local', number]
  | ['symbol', number]
  | ['module', string]
  | ['member', Expr, string]
  /** A site, and which of its results. */
  | ['call', number, number]
  /** What calling a function would give. */
  | ['result', Expr]
  /** A value of the named type, with any type arguments. */
  | ['of', Expr, ...Expr[]]
  | ['super', Expr]
  | ['fn', number]
  /** Function, position and declared type. */
  | ['parameter', number, number, Expr]
  /** The type that a site's callee expects at a position. */
  | ['argument', number, number]
  /** A type parameter, with its constraint. */
  | ['generic', Expr]
  /** Keys and items. */
  | ['collection', Expr, Expr]
  | ['item', Expr]
  | ['key', Expr]
  /** What a `for` loop over it yields. */
  | ['each', Expr]
  | ['promise', Expr]
  | ['await', Expr]
  /** Fields, and what it embeds or extends. */
  | ['object', Entries, Expr[]]
  /** A type, and the entries written for it. Items of a list have the key `''`. */
  | ['literal', Expr, Entries]
  | ['text', string]
  | ['concat', ...Expr[]]
  /** A declared type and the initial value. */
  | ['as', Expr, Expr]
  /** Assigned again later, so only its type is known. */
  | ['varying', Expr]
  /** Known only if all the alternatives are the same. */
  | ['agree', ...Expr[]];

export function emptyDetail(symbols: Declaration[]): Detail {
  return {
    shapes: symbols.map(({ name, receiver, kind, start, signature }): Shape => {
      const shape = { name, receiver, kind, start, value: UNKNOWN, uses: [] } satisfies Shape;
      return kind === 'interface' || (kind === 'class' && /\babstract\b/.test(signature))
        ? { ...shape, abstract: true }
        : shape;
    }),
    locals: [],
    functions: [],
    sites: [],
    bindings: [],
    opened: [],
    unnamed: [],
    exports: [],
    reexported: [],
  };
}

const MAX_TEXT = 300;
const MAX_ALTERNATIVES = 16;

export function textExpr(text: string): Expr {
  return ['text', text.slice(0, MAX_TEXT)];
}

export function agreeOn(alternatives: Expr[]): Expr {
  const telling = alternatives.filter((expr) => expr !== NOTHING);
  if (telling.includes(UNKNOWN) || telling.length > MAX_ALTERNATIVES) return UNKNOWN;
  return telling.length > 1 ? ['agree', ...telling] : (telling[0] ?? NOTHING);
}

export function hasForm<Form extends Exclude<Expr, number>[0]>(
  expr: Expr | undefined,
  form: Form,
): expr is Extract<Expr, [Form, ...unknown[]]> {
  return Array.isArray(expr) && expr[0] === form;
}

/** The entries of a list, which have no keys. */
export const itemsOf = (values: Expr[]): Entries => values.map((value) => ['', value]);

export function listOf(item: Expr): Expr {
  return ['collection', UNKNOWN, item];
}

/** The call that an expression is the result of. */
export function siteOf({ sites }: Detail, expr: Expr | undefined): Site | undefined {
  return hasForm(expr, 'call') ? sites[expr[1]] : undefined;
}

/** The function that an expression is. */
export function functionIn(detail: Detail, expr: Expr | undefined): FunctionShape | undefined {
  return hasForm(expr, 'fn') ? detail.functions[expr[1]] : undefined;
}

/** All that a call is given, by position or by name. */
export function argumentsOf({ args, named = [] }: Annotation): Expr[] {
  return [...args, ...named.map(([, value]) => value)];
}

/** An expression roughly as it was written, as in `s.db.Begin().Exec`. */
export function spell(detail: Detail, expr: Expr, depth = 6): string {
  if (typeof expr === 'number' || depth === 0) return '…';
  const inner = (part: Expr) => spell(detail, part, depth - 1);
  switch (expr[0]) {
    case 'name':
    case 'open':
    case 'module':
      return expr[1];
    case 'local':
      return detail.locals[expr[1]]?.[0] ?? '…';
    case 'symbol':
      return detail.shapes[expr[1]]?.name ?? '…';
    case 'member':
      return `${inner(expr[1])}.${expr[2]}`;
    case 'call':
      return `${inner(detail.sites[expr[1]]?.callee ?? UNKNOWN)}()`;
    case 'item':
      return `${inner(expr[1])}[]`;
    case 'super':
      return 'super';
    case 'of':
    case 'await':
    case 'literal':
    case 'as':
      return inner(expr[1]);
    default:
      return '…';
  }
}
