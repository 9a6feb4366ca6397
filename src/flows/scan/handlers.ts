import type { File, Sym } from '../../calls/model/program.ts';
import { isFunction, isVariable, shapeOf } from '../../calls/model/value.ts';
import { type Expr, hasForm, siteOf } from '../../code/model/detail.ts';
import type { Handler, Spot } from '../marks.ts';
import type { FlowEvaluator } from './flow-evaluator.ts';

const MOST_WRAPPERS = 3;
const MOST_WRAPPED = 6;

export interface Found {
  handler: Handler;
  /** The function whose parameters the framework fills. */
  fn: [file: File, index: number] | undefined;
}

export function refOf(symbol: Sym | undefined): string | null {
  return symbol ? `${symbol.file.place}:${symbol.name}` : null;
}

export function spotOfSymbol(symbol: Sym): Spot {
  return { file: symbol.file.path, line: symbol.shape.start, symbol: refOf(symbol) };
}

export function namedHandler(symbol: Sym): Handler {
  return { ...spotOfSymbol(symbol), name: symbol.name };
}

export function functionHandler(file: File, index: number): Found {
  const { symbol: ordinal = -1, line = 1, end = 1 } = file.detail.functions[index] ?? {};
  const symbol = file.symbols[ordinal];
  const isOwn = hasForm(symbol?.shape.value, 'fn') && symbol.shape.value[1] === index;
  const spot = { file: file.path, line, symbol: refOf(symbol) };
  const handler = isOwn ? { ...spot, name: symbol.name } : { ...spot, name: '(inline)', end };
  return { handler, fn: [file, index] };
}

/** The function that an argument stands for, through wrappers such as `catchErrors(handler)`. */
export function findHandler(
  evaluator: FlowEvaluator,
  from: File,
  written: Expr | undefined,
  wrappers = MOST_WRAPPERS,
): Found | undefined {
  const [file, expr] = evaluator.origin(from, written);
  if (expr === undefined) return undefined;
  if (hasForm(expr, 'call')) {
    const site = wrappers > 0 ? file.detail.sites[expr[1]] : undefined;
    const wrapped = wrappedBy(evaluator, file, expr, wrappers);
    const made = site && !wrapped ? returnedBy(evaluator, file, expr[1]) : undefined;
    // A function literal counts as the function that makes it.
    const named = hasForm(made?.[1], 'call')
      ? findHandler(evaluator, made[0], made[1], wrappers - 1)
      : undefined;
    return (
      wrapped ??
      (named?.handler.end ? undefined : named) ??
      findHandler(evaluator, file, site?.callee, 0)
    );
  }
  const named = evaluator.evaluate(file, expr);
  if (named?.is === 'symbol' && isVariable(named.symbol)) {
    const { symbol } = named;
    const wrapped = wrappedBy(evaluator, symbol.file, symbol.shape.value, wrappers);
    const isInside = wrapped?.handler.symbol === refOf(symbol);
    if (wrapped) return isInside ? { ...wrapped, handler: namedHandler(symbol) } : wrapped;
  }

  const value = evaluator.settle(named);
  if (value?.is === 'symbol' && isFunction(value.symbol)) {
    const fn = evaluator.functionOf(value);
    return {
      handler: namedHandler(value.symbol),
      fn: fn?.is === 'function' ? [fn.file, fn.index] : undefined,
    };
  }
  if (value?.is === 'function') {
    const found = functionHandler(value.file, value.index);
    return named?.is === 'symbol' ? { ...found, handler: namedHandler(named.symbol) } : found;
  }
  const serve = value?.is === 'instance' ? evaluator.member(value, 'ServeHTTP') : undefined;
  if (serve?.is !== 'symbol') return undefined;
  return findHandler(evaluator, serve.symbol.file, ['symbol', serve.symbol.ordinal], 0);
}

/** What the function that a site calls returns, as it is written there. */
export function returnedBy(
  evaluator: FlowEvaluator,
  file: File,
  site: number,
): [File, Expr] | undefined {
  const fn = evaluator.functionOf(evaluator.calleeAt(file, site));
  const returned = shapeOf(fn)?.returned;
  return fn?.is === 'function' && returned ? [fn.file, returned] : undefined;
}

function wrappedBy(
  evaluator: FlowEvaluator,
  file: File,
  expr: Expr,
  wrappers: number,
): Found | undefined {
  const site = wrappers > 0 ? siteOf(file.detail, expr) : undefined;
  return site?.args
    .slice(-MOST_WRAPPED)
    .map((arg) => findHandler(evaluator, file, arg, wrappers - 1))
    .findLast(Boolean);
}
