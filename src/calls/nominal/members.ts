import { type Expr, hasForm } from '../../code/model/detail.ts';
import type { Library } from '../../code/model/language.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import type { Evaluator } from '../model/evaluator.ts';
import type { File } from '../model/program.ts';
import {
  about,
  bind,
  type Callable,
  extend,
  external,
  instanceOf,
  isTypeLike,
  isVariable,
  methodsOf,
  type Named,
  signatureOf,
  type Value,
} from '../model/value.ts';
import { SCOPED } from '../scoped/lookup.ts';
import { searchLineage } from '../scoped/members.ts';
import { elementOf, libraryMember, libraryType } from './library.ts';
import { membersOf, type Name, openedTypes, typeNamed } from './type-names.ts';

/** Finds fields, properties and methods, in a language where a bare name may be one. */

export function evaluateName(evaluator: Evaluator, file: File, expr: Expr): Value {
  if (hasForm(expr, 'name')) return evaluator.once(expr, () => bareName(evaluator, file, expr));
  if (hasForm(expr, 'each')) {
    const over = collectionIn(evaluator, evaluator.evaluate(file, expr[1]));
    return over && elementOf(over);
  }
  if (!hasForm(expr, 'of') || !hasForm(expr[1], 'name'))
    return SCOPED.evaluate(evaluator, file, expr);
  const [, name, ...written] = expr;
  // The text of a string is no type argument.
  const args = written
    .filter((arg) => !hasForm(arg, 'text') && !hasForm(arg, 'concat'))
    .map((arg) => evaluator.evaluate(file, arg));
  const of = typeNamed(evaluator, file, name, args.length);
  if (of) return { is: 'instance', of, args };
  return (
    libraryType(libraryOf(evaluator), lastPart(name[1]), args) ??
    about(external(importedAs(file, name[1]), '()'), args)
  );
}

function importedAs(file: File, name: string): string {
  const [binding] = file.bindings.get(name) ?? [];
  return hasForm(binding, 'module') ? binding[1] : name;
}

/** What a bare name may be a member of, nearest first. */
export function* ownersOf(
  evaluator: Evaluator,
  file: File,
  [, name, ...selves]: Name,
): Generator<Value> {
  for (const self of selves) yield evaluator.evaluate(file, ['local', self]);
  for (const binding of file.bindings.get(name) ?? []) {
    const owner = hasForm(binding, 'module') && binding[1].replace(/\.[^.]*$/, '');
    const type = owner && typeNamed(evaluator, file, ['name', `.${owner}`]);
    if (type) yield instanceOf(type);
  }
  yield* openedTypes(evaluator, file);
}

function bareName(evaluator: Evaluator, file: File, name: Name): Value {
  const owners = [...ownersOf(evaluator, file, name)];
  for (const owner of owners) {
    const field = fieldOf(evaluator, owner, name[1]);
    if (field) return field;
  }
  const symbol = typeNamed(evaluator, file, name);
  if (symbol) return { is: 'symbol', symbol };
  const [method] = owners.flatMap((owner) => asValue(evaluator, owner, name[1]) ?? []);
  // A name in lower case may be a package, or a field that is inherited from outside.
  const isType = /^[A-Z]/.test(name[1]);
  return method ?? (isType ? external(importedAs(file, name[1])) : external('', name[1]));
}

export function lineageNominal(evaluator: Evaluator, start: Value): Value[] {
  if (start?.is !== 'instance' || start.args.length > 0) return searchLineage(evaluator, start);
  const known = evaluator.memory.lineages.get(start.of);
  if (known) return known;
  evaluator.memory.lineages.set(start.of, [start]);
  const all = searchLineage(evaluator, start);
  evaluator.memory.lineages.set(start.of, all);
  return all;
}

/** The value whose members `x.` gives. Those of a type are found through an instance. */
export function receiverOf(evaluator: Evaluator, value: Value): Value {
  const settled = evaluator.settle(value);
  return settled?.is === 'symbol' && isTypeLike(settled.symbol)
    ? instanceOf(settled.symbol)
    : settled;
}

/** Nearest first. */
export function membersIn(evaluator: Evaluator, lineage: Value[], name: string): Named[] {
  const found: Named[] = [];
  for (const ancestor of lineage) {
    if (ancestor?.is !== 'instance') continue;
    const { of, args } = ancestor;
    for (const symbol of membersOf(evaluator, of, name))
      found.push({ is: 'symbol', symbol, bound: bind(of.file, of.shape.typeParameters, args) });
  }
  return found;
}

export function fieldOf(evaluator: Evaluator, owner: Value, name: string): Value {
  const own = owner?.is === 'object' && owner.fields.find(([key]) => key === name);
  if (own) return evaluator.evaluate(owner.file, own[1]);
  return membersIn(evaluator, evaluator.lineage(owner), name).find(({ symbol }) =>
    isVariable(symbol),
  );
}

/** A method that is named but not called, or a nested type. */
function asValue(evaluator: Evaluator, owner: Value, name: string): Value {
  return membersIn(evaluator, evaluator.lineage(owner), name).find(
    ({ symbol }) => !isVariable(symbol),
  );
}

/** The name of a Java method that is passed as a value ends in `()`. */
export function memberNominal(evaluator: Evaluator, value: Value, written: string): Value {
  const owner = receiverOf(evaluator, value);
  const name = written.replace('()', '');
  if (owner?.is === 'external') return extend(owner, `.${name}`);
  const own =
    (name === written ? fieldOf(evaluator, owner, name) : undefined) ??
    asValue(evaluator, owner, name);
  const known = own ?? inheritedFromLibrary(evaluator, owner, name);
  return known?.is === 'builtin' ? known.result : (known ?? fromOutside(evaluator, owner, name));
}

export function inheritedFromLibrary(evaluator: Evaluator, owner: Value, name: string): Value {
  return evaluator
    .lineage(owner)
    .flatMap((one) => libraryMember(libraryOf(evaluator), one, name) ?? [])[0];
}

/** A member that no class of the repository has, where all of those classes are known. */
export function fromOutside(evaluator: Evaluator, owner: Value, name: string): Value {
  const lineage = evaluator.lineage(owner);
  if (lineage.includes(undefined)) return undefined;
  const outside = lineage.find((one) => one?.is === 'external');
  return extend(outside ?? external('Object', '()'), `.${name}`);
}

/** A qualified name looks like a member of something from outside until it ends at a type. */
export function memberAtNominal(
  evaluator: Evaluator,
  file: File,
  object: Expr,
  name: string,
): Value {
  const value = evaluator.evaluate(file, object);
  const path = value?.is === 'external' && !value.chain.includes('(') && value.module + value.chain;
  const symbol =
    path && /^[A-Z]/.test(name) && typeNamed(evaluator, file, ['name', `${path}.${name}`]);
  return symbol ? { is: 'symbol', symbol } : evaluator.member(value, name);
}

function collectionIn(evaluator: Evaluator, value: Value) {
  return evaluator.lineage(evaluator.settle(value)).find((one) => one?.is === 'collection');
}

export function itemOfNominal(evaluator: Evaluator, value: Value): Value {
  return (
    evaluator.settle(fieldOf(evaluator, evaluator.settle(value), 'this')) ??
    collectionIn(evaluator, value)?.item
  );
}

/** A lambda can stand for an interface with one method. */
export function functionOfNominal(evaluator: Evaluator, value: Value): Callable {
  const settled = evaluator.settle(value);
  if (settled?.is !== 'instance' || settled.of.shape.kind !== 'interface')
    return SCOPED.functionOf(evaluator, value);
  const lineage = evaluator.lineage(settled);
  const [only, ...others] = lineage
    .flatMap((one) => (one?.is === 'instance' ? methodsOf(one.of) : []))
    .filter((method) => signatureOf(method)?.bodiless);
  if (!only) return lineage.find((one) => one?.is === 'builtin');
  const { name } = only.shape;
  return others.every(({ shape }) => shape.name === name)
    ? SCOPED.functionOf(evaluator, membersIn(evaluator, lineage, name)[0])
    : undefined;
}

function libraryOf({ current }: Evaluator): Library {
  return current.language.linking.library ?? { types: {}, members: {} };
}
