import {
  type Entries,
  type Expr,
  type FunctionShape,
  functionIn,
} from '../../code/model/detail.ts';
import type { File, Module, Sym } from './program.ts';

/** Type parameter → its argument. */
export type Bound = ReadonlyMap<string, Value>;

/** The entries that were written for a value, and where. */
export interface Written {
  file: File;
  entries: Entries;
}

/** Something from outside the repository, known by how it was reached: `gin` `.Default().GET`. */
export interface External {
  is: 'external';
  module: string;
  chain: string;
  /** What it is a member or a result of. */
  parent?: External;
  /** The call that made it, or the parameter that it is. */
  site?: [File, number];
  parameter?: [File, number, number];
  written?: Written;
  /** The repository's own type that it is about: the class that inherits it, or its type argument. */
  owner?: Sym;
}

/** What an expression is known to be. Undefined is unknown, and never guessed. */
export type Value =
  | undefined
  | External
  | { is: 'module'; module: Module; specifier: string; from: File }
  | { is: 'symbol'; symbol: Sym; bound?: Bound }
  | { is: 'instance'; of: Sym; args: Value[]; written?: Written }
  | { is: 'function'; file: File; index: number; bound?: Bound }
  | { is: 'object'; file: File; fields: Entries; bases: Expr[]; bound?: Bound; written?: Written }
  | { is: 'collection'; keyed: boolean; key: Value; item: Value; written?: Written; named?: string }
  | { is: 'promise'; value: Value; named?: string }
  | { is: 'generic'; key: string; constraint: Value }
  | { is: 'text'; text: string }
  /** A method of a built-in collection. One that `maps` gives a list of its argument's results. */
  | { is: 'builtin'; result: Value; visits: Value; maps?: true };

export type ValueOf<Is> = Extract<Value, { is: Is }>;
export type Named = ValueOf<'symbol'>;
export type Fn = ValueOf<'function'>;
export type Callable = Fn | ValueOf<'builtin'> | undefined;

export function instanceOf(of: Sym): Value {
  return { is: 'instance', of, args: [] };
}

/** The signature that a symbol is declared with, if it is a function. */
export function signatureOf({ file, shape }: Sym): FunctionShape | undefined {
  return functionIn(file.detail, shape.value);
}

export function shapeOf(value: Value): FunctionShape | undefined {
  return value?.is === 'function' ? value.file.detail.functions[value.index] : undefined;
}

export function external(module: string, chain = ''): External {
  return { is: 'external', module, chain };
}

/** `Repository<User>` is about `User`. */
export function about(value: External, [first]: Value[]): External {
  return first?.is === 'instance' ? { ...value, owner: first.of } : value;
}

/** A long chain is a builder's, and its start and end say all there is to say. */
export function extend(parent: External, link: string): External {
  const chain =
    parent.chain.length > 300
      ? `${parent.chain.slice(0, 100)}…${parent.chain.slice(-100)}`
      : parent.chain;
  const { module, owner } = parent;
  return { is: 'external', module, chain: chain + link, parent, owner };
}

export function isTypeLike({ shape: { kind } }: Sym): boolean {
  return kind === 'type' || kind === 'interface' || kind === 'class' || kind === 'enum';
}

export function isVariable({ shape: { kind, getter } }: Sym): boolean {
  return kind === 'var' || kind === 'const' || kind === 'property' || getter === true;
}

export function isFunction({ shape: { kind, getter } }: Sym): boolean {
  return (kind === 'func' || kind === 'method') && !getter;
}

export function genericKey(file: File, local: number): string {
  return `${file.id} ${local}`;
}

export function bind(
  file: File,
  parameters: number[] | undefined,
  args: Value[],
  outer?: Bound,
): Bound | undefined {
  if (!parameters || args.length === 0) return outer;
  return new Map([
    ...(outer ?? []),
    ...parameters.map((local, at) => [genericKey(file, local), args[at]] as const),
  ]);
}

/** Puts type arguments in place of their parameters. */
export function substitute(value: Value, bound: Bound | undefined): Value {
  if (!value || !bound) return value;
  switch (value.is) {
    case 'generic':
      return bound.get(value.key) ?? value;
    case 'instance':
      return { ...value, args: value.args.map((arg) => substitute(arg, bound)) };
    case 'collection':
      return { ...value, key: substitute(value.key, bound), item: substitute(value.item, bound) };
    case 'promise':
      return { ...value, value: substitute(value.value, bound) };
    case 'builtin':
      return {
        ...value,
        result: substitute(value.result, bound),
        visits: substitute(value.visits, bound),
      };
    case 'symbol':
    case 'function':
    case 'object':
      return { ...value, bound: new Map([...bound, ...(value.bound ?? [])]) };
    default:
      return value;
  }
}

/** Equal for values that are the same thing, or of the same type. */
export function identityOf(value: Value): string {
  switch (value?.is) {
    case undefined:
    case 'builtin':
      return '?';
    case 'external':
      return `${value.module}${value.chain}`;
    case 'module':
      return value.module.place;
    case 'symbol':
      return `${value.symbol.file.place}:${value.symbol.name}`;
    case 'instance':
      return `${value.of.file.place}:${value.of.name}()`;
    case 'function':
      return `${value.file.path} ${value.index}`;
    case 'object':
      return `{${value.file.path} ${JSON.stringify([value.fields, value.bases])}}`;
    case 'collection':
      return `[${identityOf(value.key)}]${identityOf(value.item)}`;
    case 'promise':
      return `promise ${identityOf(value.value)}`;
    case 'generic':
      return value.key;
    case 'text':
      return JSON.stringify(value.text);
  }
}

export function areSame(values: Value[]): boolean {
  return new Set(values.map(identityOf)).size === 1;
}

/** A value of a type, with the entries that a literal gives it. */
export function withWritten(type: Value, written: Written): Value {
  switch (type?.is) {
    case 'instance':
    case 'collection':
    case 'external':
    case 'object':
      return { ...type, written };
    default:
      return undefined;
  }
}

/** What `+` gives. In Go, the sum of a named type is of that type. */
export function joined({ language }: File, parts: Value[]): Value {
  if (parts.every((part) => part?.is === 'text')) {
    const whole = parts.map(({ text }) => text).join('');
    return { is: 'text', text: whole.slice(0, 2000) };
  }
  return language.linking.staticTypes ? parts.find((part) => part?.is === 'instance') : undefined;
}

export function methodsOf(type: Sym): Sym[] {
  return type.file.module.members.get(type.name)?.filter(isFunction) ?? [];
}

/** The type that a member belongs to. */
export function ownerOf({ file, shape }: Sym): Sym | undefined {
  return file.module.symbols.get(shape.receiver)?.find(isTypeLike);
}
