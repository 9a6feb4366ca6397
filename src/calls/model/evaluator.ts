import type { Expr, Site } from '../../code/model/detail.ts';
import type { File, Program, Sym } from './program.ts';
import type { Bound, Value } from './value.ts';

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

export type Fn = Extract<Value, { is: 'function' }>;
type Callable = Fn | Extract<Value, { is: 'builtin' }> | undefined;
type Named = Extract<Value, { is: 'symbol' }>;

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
  calleeOf(evaluator: Evaluator, file: File, site: Site | undefined): Value;
  overrideOf(evaluator: Evaluator, self: Value, method: Sym): Sym | undefined;
  parameter(evaluator: Evaluator, file: File, index: number, position: number, type: Expr): Value;
  parameterOf(evaluator: Evaluator, callee: Value, position: number): Value;
  settle(evaluator: Evaluator, value: Value): Value;
  underlying(evaluator: Evaluator, value: Value): Value;
  resultOf(
    evaluator: Evaluator,
    callee: Value,
    position: number,
    infer?: (fn: Fn) => Bound | undefined,
  ): Value;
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

  ownValue(symbol: Sym): Value {
    const { file, shape } = symbol;
    this.trace.files.add(file.id);
    return typeof shape.value === 'number'
      ? undefined
      : this.once(symbol, () => this.evaluate(file, shape.value));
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
    return this.lookup.calleeOf(this, file, site);
  }

  overrideOf(self: Value, method: Sym): Sym | undefined {
    return this.lookup.overrideOf(this, self, method);
  }

  parameter(file: File, index: number, position: number, type: Expr): Value {
    return this.lookup.parameter(this, file, index, position, type);
  }

  parameterOf(callee: Value, position: number): Value {
    return this.lookup.parameterOf(this, callee, position);
  }

  /** What a variable, a getter or a type parameter stands for. Other values are themselves. */
  settle(value: Value): Value {
    return this.lookup.settle(this, value);
  }

  underlying(value: Value): Value {
    return this.lookup.underlying(this, value);
  }

  resultOf(callee: Value, position: number, infer?: (fn: Fn) => Bound | undefined): Value {
    return this.lookup.resultOf(this, callee, position, infer);
  }
}
