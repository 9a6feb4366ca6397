import { remember } from '../../platform/collections.ts';
import {
  agreeOn,
  type Detail,
  type Entries,
  type Expr,
  emptyDetail,
  type FunctionShape,
  functionIn,
  hasForm,
  type Site,
  UNKNOWN,
} from './detail.ts';
import type { Declaration } from './outline.ts';

const MAX_DEPTH = 300;
const MAX_ENTRIES = 200;

class TooDeep extends Error {}

/** The scopes and lists that every language's reader of bodies fills. */
export class DetailBuilder {
  readonly detail: Detail;
  /** The symbol and the function being read, or -1. */
  symbol = -1;
  within = -1;
  /** What the function being read has returned so far. */
  returned: Expr[] = [];
  /** Every value that each local is given, until its type is stated. */
  readonly #assigned = new Map<number, Expr[]>();
  readonly #typed = new Set<number>();
  /** Visible locals by name, and what each declaration hid, to be restored when its scope ends. */
  readonly #visible = new Map<string, number | undefined>();
  readonly #hidden: [string, number | undefined][] = [];
  /** Each spelling, with the symbol that mentioned it last. */
  readonly #used = new Map<string, number>();
  readonly #seen = new Map<Expr, [number, Expr]>();
  #depth = 0;

  constructor(
    symbols: Declaration[],
    private readonly ends?: ReadonlySet<number>,
  ) {
    this.detail = emptyDetail(symbols);
    if (ends) this.detail.seen = [];
  }

  /** Notes a name or a member whose text ends at an offset, if that was asked about. */
  saw(end: number, expr: Expr): Expr {
    const isName =
      this.ends?.has(end) &&
      (hasForm(expr, 'name') || hasForm(expr, 'member') || hasForm(expr, 'local'));
    if (isName && !this.#seen.has(expr)) {
      const entry: [number, Expr] = [end, expr];
      this.#seen.set(expr, entry);
      this.detail.seen?.push(entry);
    }
    return expr;
  }

  /** Reads one top-level declaration. Of one that is nested absurdly deep, the rest is skipped. */
  topLevel(read: () => void): void {
    try {
      this.scope(read);
    } catch (error) {
      if (!(error instanceof TooDeep)) throw error;
      this.detail.problem ??= {
        reason: 'nested too deeply',
        line: this.detail.shapes[this.symbol]?.start,
      };
    }
    [this.symbol, this.within, this.#depth] = [-1, -1, 0];
  }

  /** Every recursive step of a reader is between `descend` and `ascend`. */
  descend(): void {
    if (++this.#depth > MAX_DEPTH) throw new TooDeep();
  }

  ascend<T>(result: T): T {
    this.#depth--;
    return result;
  }

  scope<T>(read: () => T): T {
    const mark = this.#hidden.length;
    try {
      this.descend();
      return this.ascend(read());
    } finally {
      while (this.#hidden.length > mark) {
        const hidden = this.#hidden.pop();
        if (hidden) this.#visible.set(hidden[0], hidden[1]);
      }
    }
  }

  inSymbol<T>(symbol: number, read: () => T): T {
    const outer = this.symbol;
    this.symbol = symbol;
    const result = read();
    this.symbol = outer;
    return result;
  }

  declare(name: string, value: Expr): number {
    const index = this.detail.locals.push([name, value]) - 1;
    this.#hidden.push([name, this.#visible.get(name)]);
    this.#visible.set(name, index);
    return index;
  }

  local(name: string): number | undefined {
    return this.#visible.get(name);
  }

  valueOfLocal(index: number): Expr {
    return this.detail.locals[index]?.[1] ?? UNKNOWN;
  }

  setLocal(index: number, value: Expr): void {
    const local = this.detail.locals[index];
    if (local) local[1] = value;
  }

  /** Notes a value of the local that has this name, where a variable is what all its values agree on. */
  give(name: string, value: Expr): void {
    const local = this.#visible.get(name);
    if (local === undefined || this.#typed.has(local)) return;
    remember(this.#assigned, local, () => []).push(value);
  }

  /** A local has a stated type, so later values do not count. With `value`, nor do earlier ones. */
  fix(local: number, value?: Expr): void {
    if (value !== undefined) this.#assigned.set(local, [value]);
    this.#typed.add(local);
  }

  /** The detail, in which each local has what its values agree on. */
  finish(): Detail {
    for (const [local, values] of this.#assigned) this.setLocal(local, agreeOn(values));
    return this.detail;
  }

  /** A name with dots in it. */
  path([first = '', ...rest]: string[]): Expr {
    return rest.reduce((object, name) => this.member(object, name), this.reference(first));
  }

  /** A name as it is meant here: a local if one is visible, else one of the file's scope. */
  reference(name: string, selves: number[] = []): Expr {
    const index = this.#visible.get(name);
    return index === undefined ? this.mention(name, selves) : ['local', index];
  }

  /** A name that no local can hide. */
  mention(name: string, selves: number[]): Expr {
    return this.#use(['name', name, ...selves], name);
  }

  member(object: Expr, name: string): Expr {
    const expr: Expr = ['member', object, name];
    const shape = this.detail.shapes[this.symbol];
    if (shape && isProcessEnv(object)) shape.env = [...(shape.env ?? []), name];
    return hasForm(object, 'name') ? this.#use(expr, `${object[1]}.${name}`) : expr;
  }

  #use(expr: Expr, spelling: string): Expr {
    if (this.#used.get(spelling) !== this.symbol) {
      this.#used.set(spelling, this.symbol);
      this.detail.shapes[this.symbol]?.uses.push(expr);
    }
    return expr;
  }

  /** Reads a function in a scope of its own. */
  function(line: number, end: number, read: (shape: FunctionShape, index: number) => void): Expr {
    const { symbol, within: parent, returned } = this;
    const shape: FunctionShape = {
      parameters: [],
      results: [],
      expected: UNKNOWN,
      symbol,
      parent,
      line,
      end,
    };
    const index = this.detail.functions.push(shape) - 1;
    this.within = index;
    this.returned = [];
    this.scope(() => read(shape, index));
    this.within = parent;
    this.returned = returned;
    return ['fn', index];
  }

  /** Declares the next parameter of the function being read. */
  parameter(name: string, type: Expr): number {
    const parameters = this.detail.functions[this.within]?.parameters ?? [];
    const index = this.declare(name, ['parameter', this.within, parameters.length, type]);
    parameters.push(index);
    return index;
  }

  /** Tells a function literal what type it is meant to have. */
  expect(value: Expr, type: Expr): void {
    const shape = functionIn(this.detail, value);
    if (shape) shape.expected = type;
  }

  call(callee: Expr, args: Expr[], line: number, form?: Site['form']): ['call', number, number] {
    const site: Site = { callee, args, line, symbol: this.symbol, within: this.within };
    if (form) site.form = form;
    const index = this.detail.sites.push(site) - 1;
    const seen = this.ends && form !== 'literal' && this.#seen.get(callee);
    if (seen) seen[1] = ['call', index, 0];
    for (let position = 0; position < args.length; position++) {
      const arg = args[position];
      if (hasForm(arg, 'fn')) this.expect(arg, ['argument', index, position]);
    }
    return ['call', index, 0];
  }

  /** A struct, object, list or map as written. It is a site too if it may hold a function. */
  literal(type: Expr, written: Entries, line: number): Expr {
    const entries = written.slice(0, MAX_ENTRIES);
    // A list that was cut must not pass for all there is.
    if (written.length > MAX_ENTRIES) entries.push(['', UNKNOWN]);
    const expr: Expr = ['literal', type, entries];
    const mayBeFunction = ([, value]: Entries[0]) =>
      hasForm(value, 'fn') || hasForm(value, 'name') || hasForm(value, 'member');
    if (!entries.some(mayBeFunction)) return expr;
    return this.call(expr, [], line, 'literal');
  }
}

function isProcessEnv(expr: Expr): boolean {
  return (
    hasForm(expr, 'member') &&
    expr[2] === 'env' &&
    hasForm(expr[1], 'name') &&
    expr[1][1] === 'process'
  );
}
