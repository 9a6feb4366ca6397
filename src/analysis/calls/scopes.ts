import { agreeOn, type Expr, hasForm } from '../../code/model/detail.ts';
import { remember } from '../../platform/collections.ts';
import type { File, Module, Program, Sym } from './program.ts';
import { extend, external, isFunction, isTypeLike, type Value } from './value.ts';

/** Go's commonest built-in names, which no package is called. */
const PREDECLARED = /^(string|error|u?int\d*|bool|any|byte|rune|float\d+|panic|iota)$/;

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

const newNames = () => new Map<string, Value | null>();

/** Finds what a name means in a file, and what a module exports. */
export abstract class Scopes {
  readonly #names = new Map<File, ReturnType<typeof newNames>>();

  constructor(
    readonly program: Program,
    readonly trace: Trace,
  ) {}

  abstract evaluate(file: File, expr: Expr): Value;
  abstract member(value: Value, name: string): Value;

  /** Of several declarations of one name: the asking file's own, a value before a type, and the last overload. */
  protected declared(module: Module, name: string, from?: File, wantType = false): Sym | undefined {
    this.trace.places.add(module.place);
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
    if (symbol) this.trace.files.add(symbol.file.id);
    return symbol;
  }

  protected name(file: File, name: string): Value {
    const names = remember(this.#names, file, newNames);
    const known = names.get(name);
    if (known !== undefined) return known ?? undefined;
    // Imports can go in a circle.
    names.set(name, null);
    const value = this.#lookUp(file, name);
    if (value) names.set(name, value);
    return value;
  }

  #lookUp(file: File, name: string): Value {
    const found = this.#inScope(file, name, new Set());
    if (found) return found.value;
    for (const specifier of PREDECLARED.test(name) ? [] : file.detail.unnamed) {
      const place = this.#resolve(file, specifier);
      if (place !== undefined && this.program.importedAt(place)?.package === name) {
        return this.module(file, specifier);
      }
    }
    return external('', name);
  }

  #inScope(file: File, name: string, seen: Set<Module>): { value: Value } | undefined {
    const symbol = this.declared(file.module, name, file);
    if (symbol) return { value: { is: 'symbol', symbol } };
    this.trace.files.add(file.id);
    const bindings = file.bindings.get(name);
    if (bindings) return { value: this.evaluate(file, agreeOn(bindings)) };
    return this.#throughAll(file, file.detail.opened, name, seen);
  }

  #throughAll(
    file: File,
    specifiers: string[],
    name: string,
    seen: Set<Module>,
  ): { value: Value } | undefined {
    for (const specifier of specifiers) {
      const opened = this.module(file, specifier);
      const found = opened?.is === 'module' ? this.#exported(opened.module, name, seen) : undefined;
      if (found) return found;
    }
    return undefined;
  }

  #exported(module: Module, name: string, seen: Set<Module>): { value: Value } | undefined {
    const [file] = module.files;
    if (!file || seen.has(module)) return undefined;
    seen.add(module);
    if (file.language.linking.exports === 'declared') {
      const symbol = this.declared(module, name);
      return symbol && { value: { is: 'symbol', symbol } };
    }
    if (file.language.linking.exports === 'visible') return this.#inScope(file, name, seen);
    this.trace.files.add(file.id);
    const expr = file.exports.get(name);
    if (expr !== undefined) return { value: this.evaluate(file, expr) };
    return name === 'default'
      ? undefined
      : this.#throughAll(file, file.detail.reexported, name, seen);
  }

  #resolve(file: File, specifier: string): string | undefined {
    const place = this.program.resolve(file, specifier);
    this.trace.imports.set(`${file.path}\0${specifier}`, place ?? '');
    if (place !== undefined) this.trace.places.add(place);
    return place;
  }

  protected module(from: File, specifier: string): Value {
    const place = this.#resolve(from, specifier);
    if (place === undefined) return external(specifier.replace(/^node:/, ''));
    const source = this.program.importedAt(place);
    return source && { is: 'module', module: this.program.moduleOf(source), specifier, from };
  }

  /** What `module.exports =` made the whole module. */
  protected wholeOf({ files: [file] }: Module): Value {
    if (file) this.trace.files.add(file.id);
    const whole = file?.exports.get('=');
    return file && whole !== undefined ? this.evaluate(file, whole) : undefined;
  }

  protected memberOfModule(value: Extract<Value, { is: 'module' }>, name: string): Value {
    const found = this.#exported(value.module, name, new Set())?.value;
    if (found) return found;
    if (value.from.language.linking.submodules) {
      return this.#submodule(value.from, value.specifier, name);
    }
    const whole = this.wholeOf(value.module);
    if (name === 'default') {
      return whole ?? (value.module.files[0]?.exports.has(name) ? undefined : value);
    }
    return this.member(whole, name);
  }

  #submodule(from: File, specifier: string, name: string): Value {
    const inner = this.module(from, specifier + (specifier.endsWith('.') ? '' : '.') + name);
    return inner?.is === 'external' ? undefined : inner;
  }

  /** In Python, a folder without `__init__.py` looks external until a path through it ends at a file. */
  protected memberAt(file: File, object: Expr, name: string): Value {
    const value = this.evaluate(file, object);
    if (value?.is !== 'external') return this.member(value, name);
    const isPath =
      file.language.linking.submodules && value.module !== '' && !value.chain.includes('(');
    const inner = isPath ? this.#submodule(file, value.module + value.chain, name) : undefined;
    return (
      inner ?? (name === 'default' && hasForm(object, 'module') ? value : extend(value, `.${name}`))
    );
  }
}
