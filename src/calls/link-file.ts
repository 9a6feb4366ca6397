import { argumentsOf, type Expr, hasForm, type Site } from '../code/model/detail.ts';
import type { Evaluator } from './model/evaluator.ts';
import type { File, Sym } from './model/program.ts';
import { instanceOf, isFunction, isTypeLike, methodsOf, type Value } from './model/value.ts';

export interface Call {
  /** Undefined for code outside any symbol. */
  caller: Sym | undefined;
  /** Undefined for what is outside the repository, or not certain. */
  callee: Sym | undefined;
  /** The callee as the source has it. An override has no such text. */
  written: Expr | undefined;
  line: number;
  type: 'direct' | 'interface' | 'handler' | 'dispatch';
  /** The name of a callee that is not resolved, and not known to be outside. A member's has a dot before it. */
  openName?: string;
  /** A callee from outside, as its module and the way to it: `os` `.Exit`. */
  outside?: string;
}

/** Resolves one file's calls. */
export function callsOf(evaluator: Evaluator, file: File): Call[] {
  const calls: Call[] = [];
  for (const site of file.detail.sites) linkSite(evaluator, file, site, calls);
  const { inheritingTypes } = file.language.linking;
  for (const symbol of file.symbols) {
    if (symbol.shape.kind === 'class' || (inheritingTypes && isTypeLike(symbol)))
      calls.push(...overrides(evaluator, symbol));
  }
  return calls;
}

/** The symbols that each of a file's symbols mentions. */
export function usesOf(evaluator: Evaluator, file: File): [user: Sym, used: Sym][] {
  const uses: [Sym, Sym][] = [];
  for (const symbol of file.symbols) {
    const used = new Set<Sym>();
    for (const expr of symbol.shape.uses) {
      const value = evaluator.evaluate(file, expr);
      if (value?.is === 'symbol' && value.symbol !== symbol) used.add(value.symbol);
    }
    for (const other of used) uses.push([symbol, other]);
  }
  return uses;
}

function linkSite(evaluator: Evaluator, file: File, site: Site, calls: Call[]): void {
  const caller = file.symbols[site.symbol];
  const add = (callee: Sym | undefined, written: Expr, type: Call['type']) =>
    calls.push({ caller, callee, written, line: site.line, type });
  const addIfHandler = (expr: Expr) => {
    if (!hasForm(expr, 'name') && !hasForm(expr, 'member')) return;
    const value = evaluator.evaluate(file, expr);
    if (value?.is === 'symbol' && isFunction(value.symbol)) add(value.symbol, expr, 'handler');
  };

  if (site.form === 'literal' && hasForm(site.callee, 'literal')) {
    for (const entry of site.callee[2]) addIfHandler(entry[1]);
    return;
  }
  const callee = evaluator.calleeOf(file, site);
  const target = evaluator.targetOf(callee);
  const isConversion = callee?.is === 'symbol' && !target;
  const choices =
    !target && hasForm(site.callee, 'item')
      ? tableOf(evaluator, evaluator.evaluate(file, site.callee[1]))
      : [];
  if (!isConversion && choices.length === 0) {
    const openName = target?.symbol ? undefined : openNameOf(file, site.callee, callee);
    calls.push({
      caller,
      callee: target?.symbol,
      written: site.callee,
      line: site.line,
      type: 'direct',
      openName,
      outside: callee?.is === 'external' ? callee.module + callee.chain : undefined,
    });
  }
  for (const choice of choices) add(choice, site.callee, 'dispatch');
  for (const arg of argumentsOf(site)) addIfHandler(arg);
}

/** Imports that look like this were meant to lead into the repository. */
const OWN_SPECIFIER = /^([.~$#]|@\/)/;

function openNameOf(file: File, written: Expr, callee: Value): string | undefined {
  if (hasForm(written, 'open')) return `.${/[^.:>\\]*$/.exec(written[1])?.[0]}`;
  if (callee?.is === 'builtin') return undefined;
  if (callee?.is === 'external' && !OWN_SPECIFIER.test(callee.module)) {
    // Without types, what an outside call returns may well be an object of the repository.
    // A generic method may return one, too.
    const { staticTypes, genericMethods } = file.language.linking;
    const isOutside = staticTypes
      ? callee.module !== '' && !(genericMethods && /\.\w+\(/.test(callee.chain))
      : isImportedName(written) && callee.module !== '' && !callee.chain.includes('(');
    if (isOutside) return undefined;
  }
  if (hasForm(written, 'member')) return `.${written[2]}`;
  if (!hasForm(written, 'name')) return undefined;
  return file.language.linking.implicitSelf ? `.${written[1]}` : written[1];
}

function isImportedName(expr: Expr): boolean {
  return hasForm(expr, 'member')
    ? isImportedName(expr[1])
    : hasForm(expr, 'name') || hasForm(expr, 'module');
}

/** The functions written in a table that is called by a key. */
function tableOf(evaluator: Evaluator, table: Value): Sym[] {
  const settled = evaluator.settle(table);
  const written = settled && 'written' in settled ? settled.written : undefined;
  const functions = new Set<Sym>();
  for (const [, expr] of written?.entries ?? []) {
    const value = written && evaluator.evaluate(written.file, expr);
    if (value?.is === 'symbol' && isFunction(value.symbol)) functions.add(value.symbol);
  }
  return [...functions];
}

/** Where classes name their bases: a call from each base's method to what runs in its stead. */
function overrides(evaluator: Evaluator, type: Sym): Call[] {
  const self = instanceOf(type);
  const calls = new Map<Sym, Call>();
  for (const ancestor of evaluator.lineage(self).slice(1)) {
    for (const method of ancestor?.is === 'instance' ? methodsOf(ancestor.of) : []) {
      const own = evaluator.overrideOf(self, method);
      if (own?.shape.receiver !== type.name || own.file !== type.file) continue;
      evaluator.trace.lines.add(method.file.id);
      calls.set(method, {
        caller: method,
        callee: own,
        written: undefined,
        line: method.shape.start,
        type: 'interface',
      });
    }
  }
  return [...calls.values()];
}
