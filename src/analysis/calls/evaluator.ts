import { type Expr, hasForm, type Site, UNKNOWN } from '../../code/model/detail.ts';
import { Members } from './members.ts';
import { modelGivenBy, modelYieldedBy, narrowedQuery } from './models.ts';
import type { File, Program, Sym } from './program.ts';
import { Trace } from './scopes.ts';
import {
  areSame,
  type Bound,
  extend,
  genericKey,
  isFunction,
  isTypeLike,
  isVariable,
  joined,
  substitute,
  type Value,
  withWritten,
} from './value.ts';

const MAX_DEPTH = 150;
const CALL_SIGNATURE = '()';

type Fn = Extract<Value, { is: 'function' }>;

/**
 * Works out what expressions are, from scopes, imports and the types that the source states or
 * plainly implies. One evaluator serves one file, so that a file's links never depend on which
 * files were linked before it.
 */
export class Evaluator extends Members {
  /** Null for what is unknown, or still being worked out. */
  readonly #known = new Map<object, Value | null>();
  #depth = 0;

  constructor(
    program: Program,
    protected readonly current: File,
    trace = new Trace(),
  ) {
    super(program, trace);
  }

  evaluate(file: File, expr: Expr): Value {
    if (typeof expr === 'number' || this.#depth > MAX_DEPTH) return undefined;
    this.#depth++;
    const value = this.#evaluate(file, expr);
    this.#depth--;
    return value;
  }

  /** Computes once for each key. Something that is defined by itself is unknown. */
  protected once(key: object | undefined, compute: () => Value): Value {
    if (!key) return undefined;
    const known = this.#known.get(key);
    if (known !== undefined) return known ?? undefined;
    this.#known.set(key, null);
    const value = compute();
    if (value) this.#known.set(key, value);
    return value;
  }

  #evaluateOnce(key: object | undefined, file: File, expr: Expr): Value {
    return typeof expr === 'number' ? undefined : this.once(key, () => this.evaluate(file, expr));
  }

  /** The commonest forms, which need no closure. */
  #evaluate(file: File, expr: Exclude<Expr, number>): Value {
    switch (expr[0]) {
      case 'name':
        return this.name(file, expr[1]);
      case 'local':
        return this.#local(file, expr[1]);
      case 'member':
        return this.memberAt(file, expr[1], expr[2]);
      case 'call':
        return this.#resultAt(file, expr[1], expr[2]);
      case 'module':
        return this.module(file, expr[1]);
      case 'parameter':
        return this.parameter(file, expr[1], expr[2], expr[3]);
      case 'argument':
        return this.#expectedAt(file, expr[1], expr[2]);
      case 'of':
        return this.instance(this.evaluate(file, expr[1]), this.#all(file, expr, 2));
      case 'fn':
        return { is: 'function', file, index: expr[1] };
      case 'text':
        return { is: 'text', text: expr[1] };
      case 'object':
        return { is: 'object', file, fields: expr[1], bases: expr[2] };
      default:
        return this.#compound(file, expr);
    }
  }

  #all(file: File, expr: readonly unknown[], from: number): Value[] {
    const values: Value[] = [];
    for (let at = from; at < expr.length; at++) values.push(this.evaluate(file, expr[at] as Expr));
    return values;
  }

  #local(file: File, index: number): Value {
    const local = file.detail.locals[index];
    const value = local?.[1] ?? UNKNOWN;
    if (!hasForm(value, 'generic')) return this.#evaluateOnce(local, file, value);
    const constraint = this.#evaluateOnce(local, file, value[1]);
    return { is: 'generic', key: genericKey(file, index), constraint };
  }

  #compound(file: File, expr: Exclude<Expr, number>): Value {
    const of = (inner: Expr) => this.evaluate(file, inner);
    switch (expr[0]) {
      case 'symbol': {
        const symbol = file.symbols[expr[1]];
        return symbol && { is: 'symbol', symbol };
      }
      case 'result':
        return this.resultOf(of(expr[1]), 0);
      case 'super': {
        const self = this.instance(of(expr[1]), []);
        const shape = self?.is === 'instance' ? this.underlying(self) : undefined;
        return shape?.is === 'object' ? { ...shape, fields: [] } : undefined;
      }
      case 'collection':
        return {
          is: 'collection',
          keyed: expr[1] !== UNKNOWN,
          key: of(expr[1]),
          item: of(expr[2]),
        };
      case 'item':
        return this.itemOf(of(expr[1]));
      case 'key':
      case 'each':
        return this.#yielded(of(expr[1]), expr[0]);
      case 'promise':
        return { is: 'promise', value: of(expr[1]) };
      case 'await': {
        const value = of(expr[1]);
        const settled = this.settle(value);
        return settled?.is === 'promise' ? settled.value : value;
      }
      case 'literal': {
        const written = { file, entries: expr[2] };
        if (expr[1] !== UNKNOWN) return withWritten(of(expr[1]), written);
        return { is: 'object', file, fields: expr[2].toReversed(), bases: [], written };
      }
      case 'concat':
        return joined(
          file,
          this.#all(file, expr, 1).map((part) => this.settle(part)),
        );
      case 'as':
        return this.#declaredAs(of(expr[1]), () => of(expr[2]));
      case 'varying': {
        const value = this.settle(of(expr[1]));
        return value?.is === 'symbol' || value?.is === 'text' ? undefined : value;
      }
      case 'agree': {
        const values = this.#all(file, expr, 1);
        if (areSame(values)) return values[0];
        const settled = values.map((value) => this.settle(value));
        return areSame(settled) ? settled[0] : narrowedQuery(settled);
      }
      default:
        return undefined;
    }
  }

  /** What a loop gets. Go ranges over a function by the parameters of the function that it is given. */
  #yielded(source: Value, form: 'key' | 'each'): Value {
    const over = this.underlying(source);
    if (over?.is === 'function') {
      return this.parameterOf(this.functionOf(this.parameterOf(over, 0)), 0);
    }
    if (over?.is === 'external') return modelYieldedBy(over);
    if (over?.is !== 'collection') return undefined;
    if (form === 'key') return over.key;
    return over.keyed ? undefined : this.itemOf(over);
  }

  /** The declared type counts. Where it is not from the repository, the value may say more. */
  #declaredAs(type: Value, initial: () => Value): Value {
    if (type && type.is !== 'external' && type.is !== 'collection') return type;
    const value = this.settle(initial());
    if (type?.is === 'collection') {
      return value?.is === 'collection' || value?.is === 'object'
        ? { ...type, written: value.written }
        : type;
    }
    const telling =
      value?.is === 'external' ||
      value?.is === 'text' ||
      (!type && !this.current.language.linking.staticTypes);
    return telling ? value : type;
  }

  protected parameter(file: File, index: number, position: number, type: Expr): Value {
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
    if (callee?.is !== 'function') return undefined;
    const local = callee.file.detail.functions[callee.index]?.parameters[position];
    return local === undefined
      ? undefined
      : substitute(this.evaluate(callee.file, ['local', local]), callee.bound);
  }

  #expectedAt(file: File, index: number, position: number): Value {
    const callee = this.calleeOf(file, file.detail.sites[index]);
    if (callee?.is === 'builtin') return position === 0 ? callee : undefined;
    return this.parameterOf(this.functionOf(this.targetOf(callee) ?? callee), position);
  }

  ownValue(symbol: Sym): Value {
    this.trace.files.add(symbol.file.id);
    return this.#evaluateOnce(symbol, symbol.file, symbol.shape.value);
  }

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

  /** The signature of whatever can be called. */
  functionOf(value: Value): Fn | Extract<Value, { is: 'builtin' }> | undefined {
    const settled = this.settle(value);
    if (settled?.is === 'symbol' && isFunction(settled.symbol)) {
      const own = substitute(this.ownValue(settled.symbol), settled.bound);
      return own?.is === 'function' ? own : undefined;
    }
    const shape = this.underlying(settled);
    if (shape?.is === 'function' || shape?.is === 'builtin') return shape;
    const signature =
      shape?.is === 'object' ? this.inherited(this.lineage(shape), CALL_SIGNATURE) : undefined;
    return signature?.is === 'function' ? signature : undefined;
  }

  calleeOf(file: File, site: Site | undefined): Value {
    return this.once(site, () => {
      const value = this.evaluate(file, site?.callee ?? UNKNOWN);
      if (value?.is === 'module') return this.wholeOf(value.module);
      // `super(…)` runs the constructor of the base class.
      return hasForm(site?.callee, 'super')
        ? this.member(value, file.language.linking.initialiser ?? '')
        : value;
    });
  }

  /** The symbol that calling a value runs: a function, a class's initialiser, or a variable that holds one. */
  targetOf(callee: Value): Extract<Value, { is: 'symbol' }> | undefined {
    if (callee?.is !== 'symbol') return undefined;
    const { initialiser } = callee.symbol.file.language.linking;
    // A Go variable can be assigned from anywhere, so it is no alias.
    const aliased = initialiser && isVariable(callee.symbol) ? this.settle(callee) : undefined;
    const target = aliased?.is === 'symbol' ? aliased : callee;
    if (!isTypeLike(target.symbol)) return target;
    const run = initialiser ? this.member(target, initialiser) : undefined;
    if (run?.is === 'symbol') return run;
    return initialiser ? target : undefined;
  }

  /** The method of a value's own class that runs in place of an inherited one. */
  overrideOf(self: Value, { file, shape }: Sym): Sym | undefined {
    const own =
      shape.name === file.language.linking.initialiser ? undefined : this.member(self, shape.name);
    return own?.is === 'symbol' ? own.symbol : undefined;
  }

  #resultAt(file: File, index: number, position: number): Value {
    const site = file.detail.sites[index];
    const compute = (): Value => {
      const callee = this.calleeOf(file, site);
      if (!site || site.form === 'literal') return callee;
      const settled = this.settle(callee);
      if (settled?.is === 'external') {
        if (position > 0) return undefined;
        const model = modelGivenBy(settled, () => this.evaluate(file, site.args[0] ?? UNKNOWN));
        return model ?? { ...extend(settled, '()'), site: [file, index] };
      }
      if (site.form === 'new') {
        return settled?.is === 'symbol' ? this.instance(settled, []) : undefined;
      }
      return this.resultOf(settled, position, (fn) => this.#inferred(fn, file, site));
    };
    return position === 0 ? this.once(site?.args, compute) : compute();
  }

  resultOf(callee: Value, position: number, infer?: (fn: Fn) => Bound | undefined): Value {
    if (callee?.is === 'symbol' && isTypeLike(callee.symbol)) return this.instance(callee, []);
    const fn = this.functionOf(callee);
    if (fn?.is !== 'function') return fn?.result;
    const results = fn.file.detail.functions[fn.index]?.results;
    const compute = () => this.evaluate(fn.file, results?.[position] ?? UNKNOWN);
    const result = position === 0 ? this.once(results, compute) : compute();
    return substitute(substitute(result, fn.bound), result && infer?.(fn));
  }

  /** Type arguments that a call's own arguments give outright. */
  #inferred(fn: Fn, file: File, site: Site): Bound | undefined {
    if (!fn.file.detail.functions[fn.index]?.typeParameters) return undefined;
    const bound = new Map<string, Value>();
    for (const [position, arg] of site.args.entries()) {
      const wanted = this.parameterOf(fn, position);
      const generic = this.#heldBy(wanted, wanted);
      if (generic?.is !== 'generic' || bound.get(generic.key)) continue;
      bound.set(generic.key, this.#heldBy(this.settle(this.evaluate(file, arg)), wanted));
    }
    return bound;
  }

  /** The part of a value that a parameter's type would name: its item, its result, or itself. */
  #heldBy(value: Value, wanted: Value): Value {
    if (wanted?.is === 'collection') return value === wanted ? wanted.item : this.itemOf(value);
    return wanted?.is === 'function' ? this.resultOf(value, 0) : value;
  }
}
