import { type Expr, hasForm, type Site, siteOf, UNKNOWN } from '../../code/model/detail.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import type { Evaluator } from '../model/evaluator.ts';
import type { File, Sym } from '../model/program.ts';
import {
  extend,
  genericKey,
  identityOf,
  isFunction,
  isVariable,
  type Named,
  signatureOf,
  type Value,
} from '../model/value.ts';
import { listValue } from './library.ts';
import {
  evaluateName,
  fieldOf,
  fromOutside,
  inheritedFromLibrary,
  membersIn,
  ownersOf,
  receiverOf,
} from './members.ts';
import { EXACT, fitOf, inferFrom, MAYBE, NO } from './overloads.ts';
import { filesDeclaring } from './type-names.ts';

interface Choice {
  member: Named;
  fits: number[];
}

const sum = ({ fits }: Choice) => fits.reduce((total, fit) => total + fit, 0);

/** Works out which method a call means in Java and C#. */

export function evaluateNominal(evaluator: Evaluator, file: File, expr: Expr): Value {
  const site = siteOf(file.detail, expr);
  const callee = evaluator.calleeOf(file, site);
  if (callee && evaluator.memory.undecided.has(callee)) return undefined;
  if (callee?.is !== 'builtin' || !callee.maps) return evaluateName(evaluator, file, expr);
  return evaluator.once(site?.args, () =>
    listValue(evaluator.resultOf(evaluator.evaluate(file, site?.args[0] ?? UNKNOWN), 0)),
  );
}

export function targetOfNominal(_: Evaluator, callee: Value): Named | undefined {
  return callee?.is === 'symbol' ? callee : undefined;
}

export function calleeOfNominal(evaluator: Evaluator, file: File, site: Site): Value {
  const { callee } = site;
  if (site.form === 'new') return constructorOf(evaluator, file, site);
  if (hasForm(callee, 'member')) return calledOn(evaluator, file, site, callee);
  if (!hasForm(callee, 'name')) return evaluator.evaluate(file, callee);
  for (const owner of ownersOf(evaluator, file, callee)) {
    const method = methodIn(evaluator, evaluator.lineage(owner), callee[1], file, site);
    if (method) return method;
  }
  const [self] = ownersOf(evaluator, file, callee);
  return self ? fromOutside(evaluator, self, callee[1]) : undefined;
}

/** Where a call on an expression looks for its method. */
function lineageAt(evaluator: Evaluator, file: File, expr: Expr): Value[] {
  return hasForm(expr, 'super')
    ? lineageAt(evaluator, file, expr[1]).slice(1)
    : evaluator.lineage(receiverOf(evaluator, evaluator.evaluate(file, expr)));
}

function constructorOf(evaluator: Evaluator, file: File, site: Site): Value {
  const type = lineageAt(evaluator, file, site.callee).find((one) => one?.is !== 'object');
  if (type?.is !== 'instance') return type?.is === 'external' ? type : undefined;
  const all = membersIn(evaluator, [type], type.of.shape.name).filter(({ symbol }) =>
    isFunction(symbol),
  );
  return bestOverload(evaluator, all, file, site, true) ?? { is: 'symbol', symbol: type.of };
}

function calledOn(
  evaluator: Evaluator,
  file: File,
  site: Site,
  [, object, name]: Extract<Expr, ['member', ...unknown[]]>,
): Value {
  const lineage = lineageAt(evaluator, file, object);
  const [receiver] = lineage;
  const known =
    methodIn(evaluator, lineage, name, file, site) ??
    inheritedFromLibrary(evaluator, receiver, name) ??
    extensionOn(evaluator, receiver, name, file, site);
  if (known) return known;
  // The accessors of records and those that Lombok writes have no declaration.
  const property = name.replace(/^get(.)/, (_, first) => first.toLowerCase());
  const field = fieldOf(evaluator, receiver, property);
  if (field) return { is: 'builtin', result: evaluator.settle(field), visits: undefined };
  return receiver?.is === 'external'
    ? extend(receiver, `.${name}`)
    : fromOutside(evaluator, receiver, name);
}

function methodIn(
  evaluator: Evaluator,
  lineage: Value[],
  name: string,
  file: File,
  site: Site,
): Value {
  const [first] = lineage;
  const unlisted = first?.is === 'object' && first.fields.find(([key]) => key === `${name}()`);
  if (unlisted) return evaluator.evaluate(first.file, unlisted[1]);
  const members = membersIn(evaluator, lineage, name);
  const isClosed = lineage.every((one) => one?.is === 'instance');
  const methods = members.filter(({ symbol }) => isFunction(symbol));
  return (
    bestOverload(evaluator, methods, file, site, isClosed) ??
    members.find(
      (member) => isVariable(member.symbol) && evaluator.functionOf(member) && site.args.length > 0,
    )
  );
}

/** Nothing says what an expression of unknown type can do by itself, so that is left open. */
function extensionOn(
  evaluator: Evaluator,
  receiver: Value,
  name: string,
  file: File,
  site: Site,
): Value {
  if (!receiver) return undefined;
  const all = filesDeclaring(evaluator, file, `#${name}`).files.flatMap(({ symbols }) =>
    symbols.filter((symbol) => symbol.shape.name === name && signatureOf(symbol)?.extends),
  );
  const members = all.map((symbol): Named => ({ is: 'symbol', symbol }));
  return bestOverload(evaluator, members, file, site, false, receiver);
}

/** With `oneMustFit`, a conversion that Recon does not know explains an argument that suits none. */
function bestOverload(
  evaluator: Evaluator,
  members: Named[],
  file: File,
  site: Site,
  oneMustFit: boolean,
  receiver?: Value,
): Value {
  if (members.length === 0) return undefined;
  const args = site.args.map((arg) => evaluator.evaluate(file, arg));
  const choices = members.flatMap(
    (member) => choiceOf(evaluator, member, args, site, receiver) ?? [],
  );
  const fitting = choices.filter(({ fits }) => !fits.includes(NO));
  const [best, ...others] = (fitting.length === 0 && oneMustFit ? choices : fitting).sort(
    (a, b) => sum(b) - sum(a),
  );
  if (!best) return undefined;
  const chosen = withTypeArguments(evaluator, best.member, file, site, args, receiver);
  const resultOf = (member: Named) => identityOf(evaluator.resultOf(member, 0));
  const isRival = ({ member, fits }: Choice) =>
    fits.includes(MAYBE) &&
    sum({ member, fits }) === sum(best) &&
    member.symbol.shape.receiver === best.member.symbol.shape.receiver &&
    resultOf(member) !== resultOf(best.member);
  if (others.some(isRival)) evaluator.memory.undecided.add(chosen);
  return chosen;
}

/** How well each argument suits a method, if their number does. */
function choiceOf(
  evaluator: Evaluator,
  member: Named,
  given: Value[],
  site: Site,
  receiver: Value,
): Choice | undefined {
  const signature = signatureOf(member.symbol);
  if (!signature) return { member, fits: [] };
  const { parameters, least = parameters.length, variadic, typeParameters } = signature;
  // An extension method can be called as a static one, too.
  const args = signature.extends && !receiver ? given.slice(1) : given;
  if (args.length < least || (args.length > parameters.length && !variadic)) return undefined;
  if (site.types?.length && site.types.length !== typeParameters?.length) return undefined;
  const fn = evaluator.functionOf(member);
  const fits = args.map((arg, at) => {
    const wanted = evaluator.parameterOf(fn, Math.min(at, parameters.length - 1));
    if (!variadic || at < parameters.length - 1) return fitOf(evaluator, arg, wanted);
    return (
      Math.max(fitOf(evaluator, arg, wanted), fitOf(evaluator, arg, evaluator.itemOf(wanted))) * 0.9
    );
  });
  if (receiver) {
    const extended = evaluator.evaluate(member.symbol.file, signature.extends ?? UNKNOWN);
    fits.push(fitOf(evaluator, receiver, extended));
  }
  return { member, fits };
}

function withTypeArguments(
  evaluator: Evaluator,
  member: Named,
  file: File,
  site: Site,
  args: Value[],
  receiver: Value,
): Named {
  const { typeParameters, extends: extended = UNKNOWN } = signatureOf(member.symbol) ?? {};
  if (!typeParameters) return { ...member };
  const home = member.symbol.file;
  const written = site.types?.map((type) => evaluator.evaluate(file, type)) ?? [];
  const own = new Map(typeParameters.map((local, at) => [genericKey(home, local), written[at]]));
  inferFrom(evaluator, receiver, evaluator.evaluate(home, extended), own);
  const fn = evaluator.functionOf(member);
  for (const [at, arg] of args.entries())
    inferFrom(evaluator, evaluator.settle(arg), evaluator.parameterOf(fn, at), own);
  return { ...member, bound: new Map([...(member.bound ?? []), ...own]) };
}

export function overrideOfNominal(evaluator: Evaluator, self: Value, method: Sym): Sym | undefined {
  const inherited = signatureOf(method);
  if (!inherited || inherited.fixed || lastPart(method.shape.receiver) === method.shape.name)
    return undefined;
  const base = membersIn(evaluator, evaluator.lineage(self), method.shape.name).find(
    ({ symbol }) => symbol === method,
  );
  const typesOf = (member: Value) =>
    inherited.parameters.map((_, at) => evaluator.parameterOf(evaluator.functionOf(member), at));
  const agree = (a: Value, b: Value) =>
    !a ||
    !b ||
    a.is === 'generic' ||
    b.is === 'generic' ||
    fitOf(evaluator, a, b) === EXACT ||
    identityOf(a) === identityOf(b);
  const wanted = typesOf(base);
  return membersIn(evaluator, [self], method.shape.name).find(
    (own) =>
      signatureOf(own.symbol)?.parameters.length === wanted.length &&
      typesOf(own).every((type, at) => agree(type, wanted[at])),
  )?.symbol;
}
