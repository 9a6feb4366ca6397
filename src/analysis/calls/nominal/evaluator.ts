import type { Expr, FunctionShape, Site } from '../../../code/model/detail.ts';
import { hasForm, UNKNOWN } from '../../../code/model/detail.ts';
import { lastPart } from '../../tree/code-source.ts';
import type { File, Sym } from '../program.ts';
import type { Value } from '../value.ts';
import { extend, genericKey, identityOf, isFunction, isVariable } from '../value.ts';
import { listValue } from './library.ts';
import type { Member } from './members.ts';
import { NominalMembers } from './members.ts';
import { EXACT, fitOf, inferFrom, MAYBE, NO } from './overloads.ts';

interface Choice {
  member: Member;
  fits: number[];
}

const sum = ({ fits }: Choice) => fits.reduce((total, fit) => total + fit, 0);

function signatureOf({ file, shape: { value } }: Sym): FunctionShape | undefined {
  return hasForm(value, 'fn') ? file.detail.functions[value[1]] : undefined;
}

/** Works out which method a call means in Java and C#. */
export class NominalEvaluator extends NominalMembers {
  /** Overloads that suit a call equally well, but give different results. */
  readonly #undecided = new WeakSet<object>();

  override evaluate(file: File, expr: Expr): Value {
    const site = hasForm(expr, 'call') ? file.detail.sites[expr[1]] : undefined;
    const callee = site && this.calleeOf(file, site);
    if (callee && this.#undecided.has(callee)) return undefined;
    if (callee?.is !== 'builtin' || !callee.maps) return super.evaluate(file, expr);
    return this.once(site?.args, () =>
      listValue(this.resultOf(this.evaluate(file, site?.args[0] ?? UNKNOWN), 0)),
    );
  }

  override targetOf(callee: Value): Member | undefined {
    return callee?.is === 'symbol' ? callee : undefined;
  }

  override calleeOf(file: File, site: Site | undefined): Value {
    return this.once(site, () => {
      if (!site) return undefined;
      const { callee } = site;
      if (site.form === 'new') return this.#constructorOf(file, site);
      if (hasForm(callee, 'member')) return this.#calledOn(file, site, callee);
      if (!hasForm(callee, 'name')) return this.evaluate(file, callee);
      for (const owner of this.ownersOf(file, callee)) {
        const method = this.#methodIn(this.lineage(owner), callee[1], file, site);
        if (method) return method;
      }
      const [self] = this.ownersOf(file, callee);
      return self ? this.fromOutside(self, callee[1]) : undefined;
    });
  }

  /** Where a call on an expression looks for its method. */
  #lineageAt(file: File, expr: Expr): Value[] {
    return hasForm(expr, 'super')
      ? this.#lineageAt(file, expr[1]).slice(1)
      : this.lineage(this.receiverOf(this.evaluate(file, expr)));
  }

  #constructorOf(file: File, site: Site): Value {
    const type = this.#lineageAt(file, site.callee).find((one) => one?.is !== 'object');
    if (type?.is !== 'instance') return type?.is === 'external' ? type : undefined;
    const all = this.membersIn([type], type.of.shape.name).filter(({ symbol }) =>
      isFunction(symbol),
    );
    return this.#best(all, file, site, true) ?? { is: 'symbol', symbol: type.of };
  }

  #calledOn(
    file: File,
    site: Site,
    [, object, name]: Extract<Expr, ['member', ...unknown[]]>,
  ): Value {
    const lineage = this.#lineageAt(file, object);
    const [receiver] = lineage;
    const known =
      this.#methodIn(lineage, name, file, site) ??
      this.inheritedFromLibrary(receiver, name) ??
      this.#extensionOn(receiver, name, file, site);
    if (known) return known;
    // The accessors of records and those that Lombok writes have no declaration.
    const field = this.fieldOf(
      receiver,
      name.replace(/^get(.)/, (_, first) => first.toLowerCase()),
    );
    if (field) return { is: 'builtin', result: this.settle(field), visits: undefined };
    return receiver?.is === 'external'
      ? extend(receiver, `.${name}`)
      : this.fromOutside(receiver, name);
  }

  #methodIn(lineage: Value[], name: string, file: File, site: Site): Value {
    const [first] = lineage;
    const unlisted = first?.is === 'object' && first.fields.find(([key]) => key === `${name}()`);
    if (unlisted) return this.evaluate(first.file, unlisted[1]);
    const members = this.membersIn(lineage, name);
    const isClosed = lineage.every((one) => one?.is === 'instance');
    const methods = members.filter(({ symbol }) => isFunction(symbol));
    return (
      this.#best(methods, file, site, isClosed) ??
      members.find(
        (member) => isVariable(member.symbol) && this.functionOf(member) && site.args.length > 0,
      )
    );
  }

  /** Nothing says what an expression of unknown type can do by itself, so that is left open. */
  #extensionOn(receiver: Value, name: string, file: File, site: Site): Value {
    if (!receiver) return undefined;
    const all = this.declaring(file, `#${name}`).files.flatMap(({ symbols }) =>
      symbols.filter((symbol) => symbol.shape.name === name && signatureOf(symbol)?.extends),
    );
    return this.#best(
      all.map((symbol) => ({ is: 'symbol', symbol })),
      file,
      site,
      false,
      receiver,
    );
  }

  /** With `oneMustFit`, a conversion that Recon does not know explains an argument that suits none. */
  #best(members: Member[], file: File, site: Site, oneMustFit: boolean, receiver?: Value): Value {
    if (members.length === 0) return undefined;
    const args = site.args.map((arg) => this.evaluate(file, arg));
    const choices = members.flatMap((member) => this.#choice(member, args, site, receiver) ?? []);
    const fitting = choices.filter(({ fits }) => !fits.includes(NO));
    const [best, ...others] = (fitting.length === 0 && oneMustFit ? choices : fitting).sort(
      (a, b) => sum(b) - sum(a),
    );
    if (!best) return undefined;
    const chosen = this.#withTypeArguments(best.member, file, site, args, receiver);
    const resultOf = (member: Member) => identityOf(this.resultOf(member, 0));
    const isRival = ({ member, fits }: Choice) =>
      fits.includes(MAYBE) &&
      sum({ member, fits }) === sum(best) &&
      member.symbol.shape.receiver === best.member.symbol.shape.receiver &&
      resultOf(member) !== resultOf(best.member);
    if (others.some(isRival)) this.#undecided.add(chosen);
    return chosen;
  }

  /** How well each argument suits a method, if their number does. */
  #choice(member: Member, given: Value[], site: Site, receiver: Value): Choice | undefined {
    const signature = signatureOf(member.symbol);
    if (!signature) return { member, fits: [] };
    const { parameters, least = parameters.length, variadic, typeParameters } = signature;
    // An extension method can be called as a static one, too.
    const args = signature.extends && !receiver ? given.slice(1) : given;
    if (args.length < least || (args.length > parameters.length && !variadic)) return undefined;
    if (site.types?.length && site.types.length !== typeParameters?.length) return undefined;
    const fn = this.functionOf(member);
    const fits = args.map((arg, at) => {
      const wanted = this.parameterOf(fn, Math.min(at, parameters.length - 1));
      if (!variadic || at < parameters.length - 1) return fitOf(this, arg, wanted);
      return Math.max(fitOf(this, arg, wanted), fitOf(this, arg, this.itemOf(wanted))) * 0.9;
    });
    if (receiver)
      fits.push(
        fitOf(this, receiver, this.evaluate(member.symbol.file, signature.extends ?? UNKNOWN)),
      );
    return { member, fits };
  }

  #withTypeArguments(
    member: Member,
    file: File,
    site: Site,
    args: Value[],
    receiver: Value,
  ): Member {
    const { typeParameters, extends: extended = UNKNOWN } = signatureOf(member.symbol) ?? {};
    if (!typeParameters) return { ...member };
    const home = member.symbol.file;
    const written = site.types?.map((type) => this.evaluate(file, type)) ?? [];
    const own = new Map(typeParameters.map((local, at) => [genericKey(home, local), written[at]]));
    inferFrom(this, receiver, this.evaluate(home, extended), own);
    for (const [at, arg] of args.entries()) {
      inferFrom(this, this.settle(arg), this.parameterOf(this.functionOf(member), at), own);
    }
    return { ...member, bound: new Map([...(member.bound ?? []), ...own]) };
  }

  override overrideOf(self: Value, method: Sym): Sym | undefined {
    const inherited = signatureOf(method);
    if (!inherited || inherited.fixed || lastPart(method.shape.receiver) === method.shape.name)
      return undefined;
    const base = this.membersIn(this.lineage(self), method.shape.name).find(
      ({ symbol }) => symbol === method,
    );
    const typesOf = (member: Value) =>
      inherited.parameters.map((_, at) => this.parameterOf(this.functionOf(member), at));
    const agree = (a: Value, b: Value) =>
      !a ||
      !b ||
      a.is === 'generic' ||
      b.is === 'generic' ||
      fitOf(this, a, b) === EXACT ||
      identityOf(a) === identityOf(b);
    const wanted = typesOf(base);
    return this.membersIn([self], method.shape.name).find(
      (own) =>
        signatureOf(own.symbol)?.parameters.length === wanted.length &&
        typesOf(own).every((type, at) => agree(type, wanted[at])),
    )?.symbol;
  }
}
