import { agreeOn } from '../../code/model/detail.ts';
import { remember } from '../../platform/collections.ts';
import { modelYieldedBy } from './models.ts';
import type { File, Sym } from './program.ts';
import { Scopes } from './scopes.ts';
import { about, bind, extend, isTypeLike, isVariable, substitute, type Value } from './value.ts';

type Instance = Extract<Value, { is: 'instance' }>;

const MOST_ANCESTORS = 60;

/** Finds the members of values: own, embedded and inherited. */
export abstract class Members extends Scopes {
  /** The file being linked. */
  protected abstract readonly current: File;
  readonly #members = new Map<Sym, Map<string, Value>>();

  /** What a variable, a getter or a type parameter stands for. Other values are themselves. */
  abstract settle(value: Value): Value;
  /** A symbol's own value, guarded against cycles. */
  abstract ownValue(symbol: Sym): Value;

  member(value: Value, name: string): Value {
    if (value?.is === 'symbol') {
      const { symbol } = value;
      if (isTypeLike(symbol)) return this.member(this.instance(value, []), name);
      const own = this.declared(symbol.file.module, `${symbol.name}.${name}`, symbol.file);
      if (own) return { is: 'symbol', symbol: own };
      // Decorators such as click's turn a function into an object of the library.
      const [outermost] = symbol.shape.decorators ?? [];
      if (outermost && !symbol.shape.getter) {
        return this.member(this.evaluate(symbol.file, outermost), name);
      }
    }
    const settled = this.settle(value);
    switch (settled?.is) {
      case 'external':
        return extend(settled, `.${name}`);
      case 'module':
        return this.memberOfModule(settled, name);
      case 'symbol':
        return settled === value ? undefined : this.member(settled, name);
      case 'instance':
        return this.#ofInstance(settled, name);
      case 'object':
        return this.inherited(this.lineage(settled), name);
      case 'collection':
        return this.#ofCollection(settled, name);
      case 'promise':
        return name === 'then'
          ? { is: 'builtin', result: undefined, visits: settled.value }
          : undefined;
      default:
        return undefined;
    }
  }

  #ofInstance(instance: Instance, name: string): Value {
    if (instance.args.length > 0) return this.inherited(this.lineage(instance), name);
    const known = remember(this.#members, instance.of, () => new Map<string, Value>());
    // An unknown may be known later, once what it depends on is no longer being worked out.
    const value = known.get(name) ?? this.inherited(this.lineage(instance), name);
    known.set(name, value);
    return value;
  }

  /** A value of the type that `type` names. */
  instance(type: Value, args: Value[]): Value {
    if (type?.is === 'external')
      return about(type.chain.endsWith(')') ? type : extend(type, '()'), args);
    if (type?.is === 'module') return this.instance(this.wholeOf(type.module), args);
    if (type?.is !== 'symbol') return type;
    const { file, name } = type.symbol;
    const of = isTypeLike(type.symbol)
      ? type.symbol
      : (this.declared(file.module, name, file, true) ?? type.symbol);
    if (of.shape.kind === 'func' && file.language.linking.indexedGenerics) {
      const generic = this.ownValue(of);
      const parameters =
        generic?.is === 'function'
          ? file.detail.functions[generic.index]?.typeParameters
          : undefined;
      return { ...type, bound: bind(file, parameters, args) };
    }
    if (isVariable(of)) return this.instance(this.settle(type), args);
    if (of.shape.alias) {
      return substitute(this.ownValue(of), bind(of.file, of.shape.typeParameters, args));
    }
    return { is: 'instance', of, args };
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

  /** The value itself, then all that it embeds or extends, in the order that its language searches. */
  lineage(start: Value): Value[] {
    if (start?.is !== 'instance' && start?.is !== 'object') return [start];
    const { file } = start.is === 'instance' ? start.of : start;
    const found: Value[] = [start];
    if (file.language.linking.inheritance === 'shallowest') {
      const seen = new Set<Sym>();
      for (let at = 0; at < found.length && found.length < MOST_ANCESTORS; at++) {
        const next = found[at];
        if (next?.is === 'instance' && seen.has(next.of)) continue;
        if (next?.is === 'instance') seen.add(next.of);
        found.push(...this.bases(next));
      }
      return found;
    }
    const visit = (value: Value): void => {
      for (const base of this.bases(value)) if (found.push(base) < MOST_ANCESTORS) visit(base);
    };
    visit(start);
    // A base that several bases share comes after them all.
    const lastOf = (value: Value) =>
      found.findLastIndex(
        (other) => other?.is === 'instance' && value?.is === 'instance' && other.of === value.of,
      );
    return found.filter(
      (value, at) => at === 0 || value?.is !== 'instance' || lastOf(value) === at,
    );
  }

  protected bases(value: Value): Value[] {
    if (value?.is === 'instance') {
      // `type A B` has the methods of B only if that is an interface.
      const defined = this.ownValue(value.of);
      if (defined?.is === 'instance' && defined.of.shape.structural) return [defined];
    }
    const shape = this.underlying(value);
    if (shape?.is !== 'object') return [];
    return shape.bases.map((base) =>
      this.settle(substitute(this.evaluate(shape.file, base), shape.bound)),
    );
  }

  protected inherited(lineage: Value[], name: string): Value {
    for (const ancestor of lineage) {
      const method = ancestor?.is === 'instance' ? this.#ownMember(ancestor, name) : undefined;
      if (method && (!isVariable(method.symbol) || this.settle(method))) return method;
      const shape = this.underlying(ancestor);
      const field = shape?.is === 'object' && shape.fields.find((entry) => entry[0] === name);
      if (field) return substitute(this.evaluate(shape.file, field[1]), shape.bound) ?? method;
      if (method) return method;
    }
    const outside = lineage.find((ancestor) => ancestor?.is === 'external');
    return outside && extend(outside.owner ? outside : about(outside, lineage), `.${name}`);
  }

  #ownMember({ of, args }: Instance, name: string): Extract<Value, { is: 'symbol' }> | undefined {
    const symbol = this.declared(of.file.module, `${of.name}.${name}`, of.file);
    if (!symbol) return undefined;
    let bound = bind(of.file, of.shape.typeParameters, args);
    const own =
      args.length > 0 && of.file.language.linking.receiverGenerics
        ? this.ownValue(symbol)
        : undefined;
    if (own?.is === 'function') {
      bound = bind(own.file, own.file.detail.functions[own.index]?.typeParameters, args, bound);
    }
    return { is: 'symbol', symbol, bound };
  }

  #ofCollection(collection: Extract<Value, { is: 'collection' }>, name: string): Value {
    const { written } = collection;
    if (/^\d+$/.test(name)) {
      const entry = written?.entries[Number(name)];
      return written ? entry && this.evaluate(written.file, entry[1]) : collection.item;
    }
    const item = this.itemOf(collection);
    const methods = this.current.language.linking.collections;
    const visits = methods?.visit.includes(name) ? item : undefined;
    if (methods?.item.includes(name)) return { is: 'builtin', result: item, visits };
    if (methods?.same.includes(name)) return { is: 'builtin', result: collection, visits };
    if (name === 'values') {
      return { is: 'builtin', result: { ...collection, keyed: false }, visits };
    }
    return visits && { is: 'builtin', result: undefined, visits };
  }

  itemOf(value: Value): Value {
    // `f[T]` instantiates a generic function or type.
    if (value?.is === 'symbol' && !isVariable(value.symbol)) return value;
    const shape = this.underlying(value);
    if (shape?.is === 'external') return modelYieldedBy(shape) ?? extend(shape, '[]');
    if (shape?.is !== 'collection') return undefined;
    if (shape.item || !shape.written) return shape.item;
    const alike = this.evaluate(shape.written.file, [
      'varying',
      agreeOn(shape.written.entries.map(([, expr]) => expr)),
    ]);
    return alike?.is === 'instance' ? alike : undefined;
  }
}
