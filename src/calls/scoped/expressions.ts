import { CALL_SIGNATURE, type Expr, hasForm, type Site, UNKNOWN } from '../../code/model/detail.ts';
import type { Evaluator, Infer } from '../model/evaluator.ts';
import type { File, Sym } from '../model/program.ts';
import {
  areSame,
  type Bound,
  type Callable,
  extend,
  type Fn,
  genericKey,
  isFunction,
  isTypeLike,
  isVariable,
  joined,
  type Named,
  shapeOf,
  substitute,
  type Value,
  withWritten,
} from '../model/value.ts';
import { modelGivenBy, modelYieldedBy, narrowedQuery } from './django.ts';
import { inheritedMember, instanceFor } from './members.ts';
import { moduleAt, valueOfName, wholeOf } from './scopes.ts';

/** What expressions are, from scopes, imports and the types that the source states or plainly implies. */

export function evaluateScoped(evaluator: Evaluator, file: File, expr: Expr): Value {
  if (typeof expr === 'number') return undefined;
  switch (expr[0]) {
    case 'name':
      return valueOfName(evaluator, file, expr[1]);
    case 'local':
      return localValue(evaluator, file, expr[1]);
    case 'member':
      return evaluator.memberAt(file, expr[1], expr[2]);
    case 'call':
      return resultAt(evaluator, file, expr[1], expr[2]);
    case 'module':
      return moduleAt(evaluator, file, expr[1]);
    case 'parameter':
      return evaluator.parameter(file, expr[1], expr[2], expr[3]);
    case 'argument':
      return expectedAt(evaluator, file, expr[1], expr[2]);
    case 'of':
      return instanceFor(
        evaluator,
        evaluator.evaluate(file, expr[1]),
        valuesFrom(evaluator, file, expr, 2),
      );
    case 'fn':
      return { is: 'function', file, index: expr[1] };
    case 'text':
      return { is: 'text', text: expr[1] };
    case 'object':
      return { is: 'object', file, fields: expr[1], bases: expr[2] };
    default:
      return compoundForm(evaluator, file, expr);
  }
}

function valuesFrom(
  evaluator: Evaluator,
  file: File,
  expr: readonly unknown[],
  from: number,
): Value[] {
  const values: Value[] = [];
  for (let at = from; at < expr.length; at++)
    values.push(evaluator.evaluate(file, expr[at] as Expr));
  return values;
}

function localValue(evaluator: Evaluator, file: File, index: number): Value {
  const local = file.detail.locals[index];
  const value = local?.[1] ?? UNKNOWN;
  if (!hasForm(value, 'generic')) return evaluator.evaluateOnce(local, file, value);
  const constraint = evaluator.evaluateOnce(local, file, value[1]);
  return { is: 'generic', key: genericKey(file, index), constraint };
}

function compoundForm(evaluator: Evaluator, file: File, expr: Exclude<Expr, number>): Value {
  const of = (inner: Expr) => evaluator.evaluate(file, inner);
  switch (expr[0]) {
    case 'symbol': {
      const symbol = file.symbols[expr[1]];
      return symbol && { is: 'symbol', symbol };
    }
    case 'result':
      return evaluator.resultOf(of(expr[1]), 0);
    case 'super': {
      const self = instanceFor(evaluator, of(expr[1]), []);
      const shape = self?.is === 'instance' ? evaluator.underlying(self) : undefined;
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
      return evaluator.itemOf(of(expr[1]));
    case 'key':
    case 'each':
      return yielded(evaluator, of(expr[1]), expr[0]);
    case 'promise':
      return { is: 'promise', value: of(expr[1]) };
    case 'await': {
      const value = of(expr[1]);
      const settled = evaluator.settle(value);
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
        valuesFrom(evaluator, file, expr, 1).map((part) => evaluator.settle(part)),
      );
    case 'as':
      return declaredAs(evaluator, of(expr[1]), () => of(expr[2]));
    case 'varying': {
      const value = evaluator.settle(of(expr[1]));
      return value?.is === 'symbol' || value?.is === 'text' ? undefined : value;
    }
    case 'agree': {
      const values = valuesFrom(evaluator, file, expr, 1);
      if (areSame(values)) return values[0];
      const settled = values.map((value) => evaluator.settle(value));
      return areSame(settled) ? settled[0] : narrowedQuery(settled);
    }
    default:
      return undefined;
  }
}

/** What a loop gets. Go ranges over a function by the parameters of the function that it is given. */
function yielded(evaluator: Evaluator, source: Value, form: 'key' | 'each'): Value {
  const over = evaluator.underlying(source);
  if (over?.is === 'function') {
    return evaluator.parameterOf(evaluator.functionOf(evaluator.parameterOf(over, 0)), 0);
  }
  if (over?.is === 'external') return modelYieldedBy(over);
  if (over?.is !== 'collection') return undefined;
  if (form === 'key') return over.key;
  return over.keyed ? undefined : evaluator.itemOf(over);
}

/** The declared type counts. Where it is not from the repository, the value may say more. */
function declaredAs(evaluator: Evaluator, type: Value, initial: () => Value): Value {
  if (type && type.is !== 'external' && type.is !== 'collection') return type;
  const value = evaluator.settle(initial());
  if (type?.is === 'collection') {
    return value?.is === 'collection' || value?.is === 'object'
      ? { ...type, written: value.written }
      : type;
  }
  const telling =
    value?.is === 'external' ||
    value?.is === 'text' ||
    (!type && !evaluator.current.language.linking.staticTypes);
  return telling ? value : type;
}

function expectedAt(evaluator: Evaluator, file: File, index: number, position: number): Value {
  const callee = evaluator.calleeOf(file, file.detail.sites[index]);
  if (callee?.is === 'builtin') return position === 0 ? callee : undefined;
  const fn = evaluator.functionOf(evaluator.targetOf(callee) ?? callee);
  return evaluator.parameterOf(fn, position);
}

/** The signature of whatever can be called. */
export function functionOf(evaluator: Evaluator, value: Value): Callable {
  const settled = evaluator.settle(value);
  if (settled?.is === 'symbol' && isFunction(settled.symbol)) {
    const own = substitute(evaluator.ownValue(settled.symbol), settled.bound);
    return own?.is === 'function' ? own : undefined;
  }
  const shape = evaluator.underlying(settled);
  if (shape?.is === 'function' || shape?.is === 'builtin') return shape;
  if (shape?.is !== 'object') return undefined;
  const signature = inheritedMember(evaluator, evaluator.lineage(shape), CALL_SIGNATURE);
  return signature?.is === 'function' ? signature : undefined;
}

export function calleeOf(evaluator: Evaluator, file: File, { callee }: Site): Value {
  const value = evaluator.evaluate(file, callee);
  if (value?.is === 'module') return wholeOf(evaluator, value.module);
  // `super(…)` runs the constructor of the base class.
  const { initialiser = '' } = file.language.linking;
  return hasForm(callee, 'super') ? evaluator.member(value, initialiser) : value;
}

/** The symbol that calling a value runs: a function, a class's initialiser, or a variable that holds one. */
export function targetOf(evaluator: Evaluator, callee: Value): Named | undefined {
  if (callee?.is !== 'symbol') return undefined;
  const { initialiser } = callee.symbol.file.language.linking;
  // A Go variable can be assigned from anywhere, so it is no alias.
  const aliased = initialiser && isVariable(callee.symbol) ? evaluator.settle(callee) : undefined;
  const target = aliased?.is === 'symbol' ? aliased : callee;
  if (!isTypeLike(target.symbol)) return target;
  const run = initialiser ? evaluator.member(target, initialiser) : undefined;
  if (run?.is === 'symbol') return run;
  return initialiser ? target : undefined;
}

/** The method of a value's own class that runs in place of an inherited one. */
export function overrideOf(
  evaluator: Evaluator,
  self: Value,
  { file, shape }: Sym,
): Sym | undefined {
  if (shape.name === file.language.linking.initialiser) return undefined;
  const own = evaluator.member(self, shape.name);
  return own?.is === 'symbol' ? own.symbol : undefined;
}

function resultAt(evaluator: Evaluator, file: File, index: number, position: number): Value {
  const site = file.detail.sites[index];
  const compute = (): Value => {
    const callee = evaluator.calleeOf(file, site);
    if (!site || site.form === 'literal') return callee;
    const settled = evaluator.settle(callee);
    if (settled?.is === 'external') {
      if (position > 0) return undefined;
      const model = modelGivenBy(settled, () => evaluator.evaluate(file, site.args[0] ?? UNKNOWN));
      return model ?? { ...extend(settled, '()'), site: [file, index] };
    }
    if (site.form === 'new') {
      return settled?.is === 'symbol' ? instanceFor(evaluator, settled, []) : undefined;
    }
    return evaluator.resultOf(settled, position, (fn) =>
      inferredArguments(evaluator, fn, file, site),
    );
  };
  return position === 0 ? evaluator.once(site?.args, compute) : compute();
}

export function resultOf(
  evaluator: Evaluator,
  callee: Value,
  position: number,
  infer?: Infer,
): Value {
  if (callee?.is === 'symbol' && isTypeLike(callee.symbol))
    return instanceFor(evaluator, callee, []);
  const fn = evaluator.functionOf(callee);
  if (fn?.is !== 'function') return fn?.result;
  const results = shapeOf(fn)?.results;
  const compute = () => evaluator.evaluate(fn.file, results?.[position] ?? UNKNOWN);
  const result = position === 0 ? evaluator.once(results, compute) : compute();
  return substitute(substitute(result, fn.bound), result && infer?.(fn));
}

/** Type arguments that a call's own arguments give outright. */
function inferredArguments(
  evaluator: Evaluator,
  fn: Fn,
  file: File,
  site: Site,
): Bound | undefined {
  if (!shapeOf(fn)?.typeParameters) return undefined;
  const bound = new Map<string, Value>();
  for (const [position, arg] of site.args.entries()) {
    const wanted = evaluator.parameterOf(fn, position);
    const generic = heldBy(evaluator, wanted, wanted);
    if (generic?.is !== 'generic' || bound.get(generic.key)) continue;
    const given = evaluator.settle(evaluator.evaluate(file, arg));
    bound.set(generic.key, heldBy(evaluator, given, wanted));
  }
  return bound;
}

/** The part of a value that a parameter's type would name: its item, its result, or itself. */
function heldBy(evaluator: Evaluator, value: Value, wanted: Value): Value {
  if (wanted?.is === 'collection') return value === wanted ? wanted.item : evaluator.itemOf(value);
  return wanted?.is === 'function' ? evaluator.resultOf(value, 0) : value;
}
