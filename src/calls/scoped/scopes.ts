import { agreeOn, type Expr, hasForm } from '../../code/model/detail.ts';
import { remember } from '../../platform/collections.ts';
import type { Evaluator } from '../model/evaluator.ts';
import type { File, Module, Sym } from '../model/program.ts';
import {
  extend,
  external,
  isFunction,
  isTypeLike,
  type Value,
  type ValueOf,
} from '../model/value.ts';

/** A name that was found, even if its value is unknown. */
type Found = { value: Value } | undefined;

/** Go's commonest built-in names, which no package is called. */
const PREDECLARED = /^(string|error|u?int\d*|bool|any|byte|rune|float\d+|panic|iota)$/;

/** Finds what a name means in a file, and what a module exports. */

/** Of several declarations of one name: the asking file's own, a value before a type, and the last overload. */
export function declaredIn(
  evaluator: Evaluator,
  module: Module,
  name: string,
  from?: File,
  wantType = false,
): Sym | undefined {
  evaluator.trace.places.add(module.place);
  const all = module.symbols.get(name);
  let symbol = all?.[0];
  if (all && all.length > 1) {
    const fitting = all.filter((twin) =>
      wantType ? isTypeLike(twin) : !/^(type|interface|namespace)$/.test(twin.shape.kind),
    );
    const pool = fitting.length > 0 ? fitting : all;
    const home = pool.find((twin) => twin.file === from)?.file ?? pool[0]?.file;
    const own = pool.filter((twin) => twin.file === home);
    symbol = own.findLast(isFunction) ?? own[0];
  }
  if (symbol) evaluator.trace.files.add(symbol.file.id);
  return symbol;
}

export function valueOfName(evaluator: Evaluator, file: File, name: string): Value {
  const names = remember(evaluator.memory.names, file, () => new Map<string, Value | null>());
  const known = names.get(name);
  if (known !== undefined) return known ?? undefined;
  // Imports can go in a circle.
  names.set(name, null);
  const value = findName(evaluator, file, name);
  if (value) names.set(name, value);
  return value;
}

function findName(evaluator: Evaluator, file: File, name: string): Value {
  const found = inScope(evaluator, file, name, new Set());
  if (found) return found.value;
  for (const specifier of PREDECLARED.test(name) ? [] : file.detail.unnamed) {
    const place = placeOfImport(evaluator, file, specifier);
    if (place !== undefined && evaluator.program.importedAt(place)?.package === name) {
      return moduleAt(evaluator, file, specifier);
    }
  }
  return external('', name);
}

function inScope(evaluator: Evaluator, file: File, name: string, seen: Set<Module>): Found {
  const symbol = declaredIn(evaluator, file.module, name, file);
  if (symbol) return { value: { is: 'symbol', symbol } };
  evaluator.trace.files.add(file.id);
  const bindings = file.bindings.get(name);
  if (bindings) return { value: evaluator.evaluate(file, agreeOn(bindings)) };
  return throughAll(evaluator, file, file.detail.opened, name, seen);
}

function throughAll(
  evaluator: Evaluator,
  file: File,
  specifiers: string[],
  name: string,
  seen: Set<Module>,
): Found {
  for (const specifier of specifiers) {
    const opened = moduleAt(evaluator, file, specifier);
    const found =
      opened?.is === 'module' ? exportOf(evaluator, opened.module, name, seen) : undefined;
    if (found) return found;
  }
  return undefined;
}

export function exportOf(
  evaluator: Evaluator,
  module: Module,
  name: string,
  seen: Set<Module>,
): Found {
  const [file] = module.files;
  if (!file || seen.has(module)) return undefined;
  seen.add(module);
  if (file.language.linking.exports === 'declared') {
    const symbol = declaredIn(evaluator, module, name);
    return symbol && { value: { is: 'symbol', symbol } };
  }
  if (file.language.linking.exports === 'visible') return inScope(evaluator, file, name, seen);
  evaluator.trace.files.add(file.id);
  const expr = file.exports.get(name);
  if (expr !== undefined) return { value: evaluator.evaluate(file, expr) };
  return name === 'default'
    ? undefined
    : throughAll(evaluator, file, file.detail.reexported, name, seen);
}

function placeOfImport(evaluator: Evaluator, file: File, specifier: string): string | undefined {
  const place = evaluator.program.resolve(file, specifier);
  evaluator.trace.imports.set(`${file.path}\0${specifier}`, place ?? '');
  if (place !== undefined) evaluator.trace.places.add(place);
  return place;
}

export function moduleAt(evaluator: Evaluator, from: File, specifier: string): Value {
  const place = placeOfImport(evaluator, from, specifier);
  if (place === undefined) return external(specifier.replace(/^node:/, ''));
  const source = evaluator.program.importedAt(place);
  return source && { is: 'module', module: evaluator.program.moduleOf(source), specifier, from };
}

/** What `module.exports =` made the whole module. */
export function wholeOf(evaluator: Evaluator, { files: [file] }: Module): Value {
  if (file) evaluator.trace.files.add(file.id);
  const whole = file?.exports.get('=');
  return file && whole !== undefined ? evaluator.evaluate(file, whole) : undefined;
}

export function memberOfModule(
  evaluator: Evaluator,
  value: ValueOf<'module'>,
  name: string,
): Value {
  const found = exportOf(evaluator, value.module, name, new Set())?.value;
  if (found) return found;
  if (value.from.language.linking.submodules) {
    return submoduleOf(evaluator, value.from, value.specifier, name);
  }
  const whole = wholeOf(evaluator, value.module);
  if (name === 'default') {
    return whole ?? (value.module.files[0]?.exports.has(name) ? undefined : value);
  }
  return evaluator.member(whole, name);
}

function submoduleOf(evaluator: Evaluator, from: File, specifier: string, name: string): Value {
  const inner = moduleAt(evaluator, from, specifier + (specifier.endsWith('.') ? '' : '.') + name);
  return inner?.is === 'external' ? undefined : inner;
}

/** In Python, a folder without `__init__.py` looks external until a path through it ends at a file. */
export function memberAt(evaluator: Evaluator, file: File, object: Expr, name: string): Value {
  const value = evaluator.evaluate(file, object);
  if (value?.is !== 'external') return evaluator.member(value, name);
  const isPath =
    file.language.linking.submodules && value.module !== '' && !value.chain.includes('(');
  const inner = isPath ? submoduleOf(evaluator, file, value.module + value.chain, name) : undefined;
  return (
    inner ?? (name === 'default' && hasForm(object, 'module') ? value : extend(value, `.${name}`))
  );
}
