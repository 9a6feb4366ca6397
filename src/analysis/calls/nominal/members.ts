import type { Expr } from '../../../code/model/detail.ts';
import { hasForm } from '../../../code/model/detail.ts';
import type { Library } from '../../../code/model/language.ts';
import { lastPart } from '../../tree/code-source.ts';
import type { Evaluator } from '../evaluator.ts';
import { methodsOf } from '../method-sets.ts';
import type { File, Sym } from '../program.ts';
import type { Value } from '../value.ts';
import { about, bind, extend, external, isTypeLike, isVariable } from '../value.ts';
import { elementOf, libraryMember, libraryType } from './library.ts';
import type { Name } from './type-names.ts';
import { instanceOf, TypeNames } from './type-names.ts';

export type Member = Extract<Value, { is: 'symbol' }>;

/** Finds fields, properties and methods, in a language where a bare name may be one. */
export abstract class NominalMembers extends TypeNames {
  readonly #lineages = new Map<Sym, Value[]>();

  protected get library(): Library {
    return this.current.language.linking.library ?? { types: {}, members: {} };
  }

  override evaluate(file: File, expr: Expr): Value {
    if (hasForm(expr, 'name')) return this.once(expr, () => this.#named(file, expr));
    if (hasForm(expr, 'each')) {
      const over = this.#collectionIn(this.evaluate(file, expr[1]));
      return over && elementOf(over);
    }
    if (!hasForm(expr, 'of') || !hasForm(expr[1], 'name')) return super.evaluate(file, expr);
    const [, name, ...written] = expr;
    // The text of a string is no type argument.
    const args = written
      .filter((arg) => !hasForm(arg, 'text') && !hasForm(arg, 'concat'))
      .map((arg) => this.evaluate(file, arg));
    const of = this.typeNamed(file, name, args.length);
    if (of) return { is: 'instance', of, args };
    return (
      libraryType(this.library, lastPart(name[1]), args) ??
      about(external(this.#importedAs(file, name[1]), '()'), args)
    );
  }

  #importedAs(file: File, name: string): string {
    const [binding] = file.bindings.get(name) ?? [];
    return hasForm(binding, 'module') ? binding[1] : name;
  }

  /** What a bare name may be a member of, nearest first. */
  protected *ownersOf(file: File, [, name, ...selves]: Name): Generator<Value> {
    for (const self of selves) yield this.evaluate(file, ['local', self]);
    for (const binding of file.bindings.get(name) ?? []) {
      const owner = hasForm(binding, 'module') && binding[1].replace(/\.[^.]*$/, '');
      const type = owner && this.typeNamed(file, ['name', `.${owner}`]);
      if (type) yield instanceOf(type);
    }
    yield* this.openedTypes(file);
  }

  #named(file: File, name: Name): Value {
    const owners = [...this.ownersOf(file, name)];
    for (const owner of owners) {
      const field = this.fieldOf(owner, name[1]);
      if (field) return field;
    }
    const symbol = this.typeNamed(file, name);
    if (symbol) return { is: 'symbol', symbol };
    const [method] = owners.flatMap((owner) => this.#asValue(owner, name[1]) ?? []);
    // A name in lower case may be a package, or a field that is inherited from outside.
    const isType = /^[A-Z]/.test(name[1]);
    return method ?? (isType ? external(this.#importedAs(file, name[1])) : external('', name[1]));
  }

  override lineage(start: Value): Value[] {
    if (start?.is !== 'instance' || start.args.length > 0) return super.lineage(start);
    const known = this.#lineages.get(start.of);
    if (known) return known;
    this.#lineages.set(start.of, [start]);
    const all = super.lineage(start);
    this.#lineages.set(start.of, all);
    return all;
  }

  /** The value whose members `x.` gives. Those of a type are found through an instance. */
  protected receiverOf(value: Value): Value {
    const settled = this.settle(value);
    return settled?.is === 'symbol' && isTypeLike(settled.symbol)
      ? instanceOf(settled.symbol)
      : settled;
  }

  /** Nearest first. */
  protected membersIn(lineage: Value[], name: string): Member[] {
    return lineage.flatMap((ancestor) =>
      (ancestor?.is === 'instance' ? this.membersOf(ancestor.of, name) : []).map(
        (symbol): Member => {
          const { of, args } = ancestor as Extract<Value, { is: 'instance' }>;
          return { is: 'symbol', symbol, bound: bind(of.file, of.shape.typeParameters, args) };
        },
      ),
    );
  }

  protected fieldOf(owner: Value, name: string): Value {
    const own = owner?.is === 'object' && owner.fields.find(([key]) => key === name);
    if (own) return this.evaluate(owner.file, own[1]);
    return this.membersIn(this.lineage(owner), name).find(({ symbol }) => isVariable(symbol));
  }

  /** A method that is named but not called, or a nested type. */
  #asValue(owner: Value, name: string): Value {
    return this.membersIn(this.lineage(owner), name).find(({ symbol }) => !isVariable(symbol));
  }

  /** The name of a Java method that is passed as a value ends in `()`. */
  override member(value: Value, written: string): Value {
    const owner = this.receiverOf(value);
    const name = written.replace('()', '');
    if (owner?.is === 'external') return extend(owner, `.${name}`);
    const own =
      (name === written ? this.fieldOf(owner, name) : undefined) ?? this.#asValue(owner, name);
    const known = own ?? this.inheritedFromLibrary(owner, name);
    return known?.is === 'builtin' ? known.result : (known ?? this.fromOutside(owner, name));
  }

  protected inheritedFromLibrary(owner: Value, name: string): Value {
    return this.lineage(owner).flatMap((one) => libraryMember(this.library, one, name) ?? [])[0];
  }

  /** A member that no class of the repository has, where all of those classes are known. */
  protected fromOutside(owner: Value, name: string): Value {
    const lineage = this.lineage(owner);
    if (lineage.includes(undefined)) return undefined;
    return extend(
      lineage.find((one) => one?.is === 'external') ?? external('Object', '()'),
      `.${name}`,
    );
  }

  /** A qualified name looks like a member of something from outside until it ends at a type. */
  protected override memberAt(file: File, object: Expr, name: string): Value {
    const value = this.evaluate(file, object);
    const path =
      value?.is === 'external' && !value.chain.includes('(') && value.module + value.chain;
    const symbol = path && /^[A-Z]/.test(name) && this.typeNamed(file, ['name', `${path}.${name}`]);
    return symbol ? { is: 'symbol', symbol } : this.member(value, name);
  }

  #collectionIn(value: Value) {
    return this.lineage(this.settle(value)).find((one) => one?.is === 'collection');
  }

  override itemOf(value: Value): Value {
    return this.settle(this.fieldOf(this.settle(value), 'this')) ?? this.#collectionIn(value)?.item;
  }

  /** A lambda can stand for an interface with one method. */
  override functionOf(value: Value): ReturnType<Evaluator['functionOf']> {
    const settled = this.settle(value);
    if (settled?.is !== 'instance' || settled.of.shape.kind !== 'interface')
      return super.functionOf(value);
    const lineage = this.lineage(settled);
    const [only, ...others] = lineage
      .flatMap((one) => (one?.is === 'instance' ? methodsOf(one.of) : []))
      .filter(
        ({ file, shape: { value: fn } }) =>
          hasForm(fn, 'fn') && file.detail.functions[fn[1]]?.bodiless,
      );
    if (!only) return lineage.find((one) => one?.is === 'builtin');
    const { name } = only.shape;
    return others.every(({ shape }) => shape.name === name)
      ? super.functionOf(this.membersIn(lineage, name)[0])
      : undefined;
  }
}
