import { type Expr, hasForm, type Site, UNKNOWN } from '../../code/model/detail.ts';
import type { File, Program, Sym } from './program.ts';
import {
  type Bound,
  bind,
  type Callable,
  type Fn,
  instanceOf,
  isVariable,
  type Named,
  shapeOf,
  substitute,
  type Value,
} from './value.ts';

/** What one file's links were derived from. When any of it changes, the file is linked again. */
export class Trace {
  readonly files = new Set<number>();
  /** Places whose list of names was consulted. */
  readonly places = new Set<string>();
  /** Files that the result holds a line of. */
  readonly lines = new Set<number>();
  /** Names that were looked up in namespaces, so that any file may come to declare them. */
  readonly names = new Set<string>();
  /** `<from>\0<specifier>` → where it led. */
  readonly imports = new Map<string, string>();
  /** The result holds lines or positions of other files, which even an edit to a body shifts. */
  positional = false;
}

/** Gives the type arguments that a call's own arguments imply. */
export type Infer = (fn: Fn) => Bound | undefined;

/** One way of finding what code means. A language names its own in `linking.lookup`. */
export interface Lookup {
  evaluate(evaluator: Evaluator, file: File, expr: Expr): Value;
  member(evaluator: Evaluator, value: Value, name: string): Value;
  memberAt(evaluator: Evaluator, file: File, object: Expr, name: string): Value;
  lineage(evaluator: Evaluator, start: Value): Value[];
  bases(evaluator: Evaluator, value: Value): Value[];
  itemOf(evaluator: Evaluator, value: Value): Value;
  functionOf(evaluator: Evaluator, value: Value): Callable;
  targetOf(evaluator: Evaluator, callee: Value): Named | undefined;
  calleeOf(evaluator: Evaluator, file: File, site: Site): Value;
  overrideOf(evaluator: Evaluator, self: Value, method: Sym): Sym | undefined;
  resultOf(evaluator: Evaluator, callee: Value, position: number, infer?: Infer): Value;
}

const MAX_DEPTH = 150;
/** For one expression. Definitions that lead back to each other in several ways would take forever within that depth. */
const MAX_STEPS = 20_000;

/**
 * The state of linking one file, with the lookup of its language. One evaluator serves one file, so
 * that a file's links never depend on which files were linked before it.
 */
export class Evaluator {
  /** What the lookups have worked out so far. Null is for a name that is still being worked out. */
  readonly memory = {
    names: new Map<File, Map<string, Value | null>>(),
    members: new Map<Sym, Map<string, Value>>(),
    lineages: new Map<Sym, Value[]>(),
    types: new Map<File, Map<string, Sym | null>>(),
    parts: new Map<Sym, Sym[]>(),
    /** Overloads that suit a call equally well, but give different results. */
    undecided: new Set<object>(),
  };
  /** Null for what is unknown, or still being worked out. */
  readonly #known = new Map<object, Value | null>();
  #depth = 0;
  #steps = 0;

  constructor(
    readonly program: Program,
    readonly current: File,
    readonly lookup: Lookup,
    readonly trace = new Trace(),
  ) {}

  evaluate(file: File, expr: Expr): Value {
    if (this.#depth === 0) this.#steps = 0;
    if (typeof expr === 'number' || this.#depth > MAX_DEPTH || ++this.#steps > MAX_STEPS)
      return undefined;
    this.#depth++;
    const value = this.lookup.evaluate(this, file, expr);
    this.#depth--;
    return value;
  }

  /** Computes once for each key. Something that is defined by itself is unknown. */
  once(key: object | undefined, compute: () => Value): Value {
    if (!key) return undefined;
    const known = this.#known.get(key);
    if (known !== undefined) return known ?? undefined;
    this.#known.set(key, null);
    const value = compute();
    if (value) this.#known.set(key, value);
    return value;
  }

  evaluateOnce(key: object | undefined, file: File, expr: Expr): Value {
    return typeof expr === 'number' ? undefined : this.once(key, () => this.evaluate(file, expr));
  }

  ownValue(symbol: Sym): Value {
    this.trace.files.add(symbol.file.id);
    return this.evaluateOnce(symbol, symbol.file, symbol.shape.value);
  }

  member(value: Value, name: string): Value {
    return this.lookup.member(this, value, name);
  }

  memberAt(file: File, object: Expr, name: string): Value {
    return this.lookup.memberAt(this, file, object, name);
  }

  lineage(start: Value): Value[] {
    return this.lookup.lineage(this, start);
  }

  lineageOfType(type: Sym): Value[] {
    return this.lineage(instanceOf(type));
  }

  bases(value: Value): Value[] {
    return this.lookup.bases(this, value);
  }

  itemOf(value: Value): Value {
    return this.lookup.itemOf(this, value);
  }

  functionOf(value: Value): Callable {
    return this.lookup.functionOf(this, value);
  }

  targetOf(callee: Value): Named | undefined {
    return this.lookup.targetOf(this, callee);
  }

  calleeOf(file: File, site: Site | undefined): Value {
    return site && this.once(site, () => this.lookup.calleeOf(this, file, site));
  }

  overrideOf(self: Value, method: Sym): Sym | undefined {
    return this.lookup.overrideOf(this, self, method);
  }

  parameter(file: File, index: number, position: number, type: Expr): Value {
    const expected = file.detail.functions[index]?.expected ?? UNKNOWN;
    const stated = type !== UNKNOWN && !hasForm(type, 'varying');
    const fromContext =
      stated || expected === UNKNOWN
        ? undefined
        : this.parameterOf(this.functionOf(this.evaluate(file, expected)), position);
    const value = fromContext ?? this.evaluate(file, type);
    return value?.is === 'external' ? { ...value, parameter: [file, index, position] } : value;
  }

  parameterOf(callee: Value, position: number): Value {
    if (callee?.is === 'builtin') return position === 0 ? callee.visits : undefined;
    const local = shapeOf(callee)?.parameters[position];
    if (callee?.is !== 'function' || local === undefined) return undefined;
    return substitute(this.evaluate(callee.file, ['local', local]), callee.bound);
  }

  /** What a variable, a getter or a type parameter stands for. Other values are themselves. */
  settle(value: Value): Value {
    let settled = value;
    for (let depth = 0; depth < 10; depth++) {
      if (settled?.is === 'generic') {
        settled = settled.constraint;
      } else if (settled?.is === 'symbol' && isVariable(settled.symbol)) {
        const own = substitute(this.ownValue(settled.symbol), settled.bound);
        settled = settled.symbol.shape.getter ? this.resultOf(own, 0) : own;
      } else {
        return settled;
      }
    }
    return undefined;
  }

  /** What a named type is made of: its fields, or the collection or function that it is. */
  underlying(value: Value): Value {
    let settled = this.settle(value);
    for (let depth = 0; settled?.is === 'instance' && depth < 8; depth++) {
      const { of, args } = settled;
      settled = substitute(this.ownValue(of), bind(of.file, of.shape.typeParameters, args));
    }
    return settled;
  }

  resultOf(callee: Value, position: number, infer?: Infer): Value {
    return this.lookup.resultOf(this, callee, position, infer);
  }
}
