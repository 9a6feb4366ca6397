import { agreeOn } from '../../code/model/detail.ts';
import { remember } from '../../platform/collections.ts';
import type { Evaluator } from '../model/evaluator.ts';
import type { Sym } from '../model/program.ts';
import {
  about,
  bind,
  extend,
  isTypeLike,
  isVariable,
  type Named,
  shapeOf,
  substitute,
  type Value,
  type ValueOf,
} from '../model/value.ts';
import { modelYieldedBy } from './django.ts';
import { declaredIn, memberOfModule, wholeOf } from './scopes.ts';

type Instance = ValueOf<'instance'>;

const MOST_ANCESTORS = 60;

/** Finds the members of values: own, embedded and inherited. */

export function memberOf(evaluator: Evaluator, value: Value, name: string): Value {
  if (value?.is === 'symbol') {
    const { symbol } = value;
    if (isTypeLike(symbol)) return evaluator.member(instanceFor(evaluator, value, []), name);
    const own = declaredIn(evaluator, symbol.file.module, `${symbol.name}.${name}`, symbol.file);
    if (own) return { is: 'symbol', symbol: own };
    // Decorators such as click's turn a function into an object of the library.
    const [outermost] = symbol.shape.decorators ?? [];
    if (outermost && !symbol.shape.getter) {
      return evaluator.member(evaluator.evaluate(symbol.file, outermost), name);
    }
  }
  const settled = evaluator.settle(value);
  switch (settled?.is) {
    case 'external':
      return extend(settled, `.${name}`);
    case 'module':
      return memberOfModule(evaluator, settled, name);
    case 'symbol':
      return settled === value ? undefined : evaluator.member(settled, name);
    case 'instance':
      return ofInstance(evaluator, settled, name);
    case 'object':
      return inheritedMember(evaluator, evaluator.lineage(settled), name);
    case 'collection':
      return ofCollection(evaluator, settled, name);
    case 'promise':
      return name === 'then'
        ? { is: 'builtin', result: undefined, visits: settled.value }
        : undefined;
    default:
      return undefined;
  }
}

function ofInstance(evaluator: Evaluator, instance: Instance, name: string): Value {
  if (instance.args.length > 0)
    return inheritedMember(evaluator, evaluator.lineage(instance), name);
  const known = remember(evaluator.memory.members, instance.of, () => new Map<string, Value>());
  // Look an unknown member up again: a circular lookup may not have finished the first time.
  const value = known.get(name) ?? inheritedMember(evaluator, evaluator.lineage(instance), name);
  known.set(name, value);
  return value;
}

/** A value of the type that `type` names. */
export function instanceFor(evaluator: Evaluator, type: Value, args: Value[]): Value {
  if (type?.is === 'external')
    return about(type.chain.endsWith(')') ? type : extend(type, '()'), args);
  if (type?.is === 'module') return instanceFor(evaluator, wholeOf(evaluator, type.module), args);
  if (type?.is !== 'symbol') return type;
  const { file, name } = type.symbol;
  const of = isTypeLike(type.symbol)
    ? type.symbol
    : (declaredIn(evaluator, file.module, name, file, true) ?? type.symbol);
  if (of.shape.kind === 'func' && file.language.linking.indexedGenerics) {
    return { ...type, bound: bind(file, shapeOf(evaluator.ownValue(of))?.typeParameters, args) };
  }
  if (isVariable(of)) return instanceFor(evaluator, evaluator.settle(type), args);
  if (of.shape.alias) {
    return substitute(evaluator.ownValue(of), bind(of.file, of.shape.typeParameters, args));
  }
  return { is: 'instance', of, args };
}

/** The value itself, then all that it embeds or extends, in the order that its language searches. */
export function lineageOf(evaluator: Evaluator, start: Value): Value[] {
  if (start?.is !== 'instance' || start.args.length > 0) return searchLineage(evaluator, start);
  const known = evaluator.memory.lineages.get(start.of);
  if (known) return known.with(0, start);
  const all = searchLineage(evaluator, start);
  // A base that is unknown may only be waiting for a circular lookup to end.
  if (all.length > 1 && !all.includes(undefined)) evaluator.memory.lineages.set(start.of, all);
  return all;
}

export function searchLineage(evaluator: Evaluator, start: Value): Value[] {
  if (start?.is !== 'instance' && start?.is !== 'object') return [start];
  const { file } = start.is === 'instance' ? start.of : start;
  const found: Value[] = [start];
  if (file.language.linking.inheritance === 'shallowest') {
    const seen = new Set<Sym>();
    for (let at = 0; at < found.length && found.length < MOST_ANCESTORS; at++) {
      const next = found[at];
      if (next?.is === 'instance' && seen.has(next.of)) continue;
      if (next?.is === 'instance') seen.add(next.of);
      found.push(...evaluator.bases(next));
    }
    return found;
  }
  const visit = (value: Value): void => {
    for (const base of evaluator.bases(value)) if (found.push(base) < MOST_ANCESTORS) visit(base);
  };
  visit(start);
  // A base that several bases share comes after them all.
  const last = new Map(found.map((value, at) => [value?.is === 'instance' && value.of, at]));
  return found.filter(
    (value, at) => at === 0 || value?.is !== 'instance' || last.get(value.of) === at,
  );
}

export function basesOf(evaluator: Evaluator, value: Value): Value[] {
  if (value?.is === 'instance') {
    // `type A B` has the methods of B only if that is an interface.
    const defined = evaluator.ownValue(value.of);
    if (defined?.is === 'instance' && defined.of.shape.structural) return [defined];
  }
  const shape = evaluator.underlying(value);
  if (shape?.is !== 'object') return [];
  return shape.bases.map((base) =>
    evaluator.settle(substitute(evaluator.evaluate(shape.file, base), shape.bound)),
  );
}

export function inheritedMember(evaluator: Evaluator, lineage: Value[], name: string): Value {
  for (const ancestor of lineage) {
    const method = ancestor?.is === 'instance' ? ownMember(evaluator, ancestor, name) : undefined;
    if (method && (!isVariable(method.symbol) || evaluator.settle(method))) return method;
    const shape = evaluator.underlying(ancestor);
    const field = shape?.is === 'object' && shape.fields.find((entry) => entry[0] === name);
    const own = field && evaluator.once(field, () => evaluator.evaluate(shape.file, field[1]));
    if (field) return substitute(own || undefined, shape.bound) ?? method;
    if (method) return method;
  }
  const outside = lineage.find((ancestor) => ancestor?.is === 'external');
  return outside && extend(outside.owner ? outside : about(outside, lineage), `.${name}`);
}

function ownMember(evaluator: Evaluator, { of, args }: Instance, name: string): Named | undefined {
  const symbol = declaredIn(evaluator, of.file.module, `${of.name}.${name}`, of.file);
  if (!symbol) return undefined;
  let bound = bind(of.file, of.shape.typeParameters, args);
  if (args.length > 0 && of.file.language.linking.receiverGenerics)
    bound = bind(symbol.file, shapeOf(evaluator.ownValue(symbol))?.typeParameters, args, bound);
  return { is: 'symbol', symbol, bound };
}

function ofCollection(
  evaluator: Evaluator,
  collection: ValueOf<'collection'>,
  name: string,
): Value {
  const { written } = collection;
  if (/^\d+$/.test(name)) {
    const entry = written?.entries[Number(name)];
    return written ? entry && evaluator.evaluate(written.file, entry[1]) : collection.item;
  }
  const item = evaluator.itemOf(collection);
  const methods = evaluator.current.language.linking.collections;
  const visits = methods?.visit.includes(name) ? item : undefined;
  if (methods?.item.includes(name)) return { is: 'builtin', result: item, visits };
  if (methods?.same.includes(name)) return { is: 'builtin', result: collection, visits };
  if (name === 'values') {
    return { is: 'builtin', result: { ...collection, keyed: false }, visits };
  }
  return visits && { is: 'builtin', result: undefined, visits };
}

export function itemOf(evaluator: Evaluator, value: Value): Value {
  // `f[T]` instantiates a generic function or type.
  if (value?.is === 'symbol' && !isVariable(value.symbol)) return value;
  const shape = evaluator.underlying(value);
  if (shape?.is === 'external') return modelYieldedBy(shape) ?? extend(shape, '[]');
  if (shape?.is !== 'collection') return undefined;
  if (shape.item || !shape.written) return shape.item;
  const alike = evaluator.evaluate(shape.written.file, [
    'varying',
    agreeOn(shape.written.entries.map(([, expr]) => expr)),
  ]);
  return alike?.is === 'instance' ? alike : undefined;
}
