import { lastPart } from '../../snapshot/tree/code-source.ts';
import type { Evaluator } from '../model/evaluator.ts';
import { identityOf, shapeOf, type Value } from '../model/value.ts';

export const [NO, MAYBE, YES, EXACT] = [0, 1, 2, 3];

const SPELLINGS: Record<string, string> = { integer: 'int', character: 'char', bool: 'boolean' };
const NUMBER = /^(s?byte|u?short|u?int|u?long|char|float|double|decimal|number)$/;
const SEALED = /^(string|boolean)$/;
const OF_A_STRING = /^(charsequence|i?comparable|serializable|ienumerable)$/;

/** The name of a type from outside, where the source states it. */
function outsideName(value: Value): string | undefined {
  if (value?.is !== 'external' || value.chain !== '()') return undefined;
  const name = lastPart(value.module).toLowerCase();
  return Object.hasOwn(SPELLINGS, name) ? SPELLINGS[name] : name;
}

const isPlain = (name = '') => NUMBER.test(name) || SEALED.test(name);

/** How well an argument suits the type of a parameter, as far as the source shows. */
export function fitOf(evaluator: Evaluator, argument: Value, parameter: Value): number {
  const [given, wanted] = [evaluator.settle(argument), evaluator.settle(parameter)];
  const [from, to] = [outsideName(given), outsideName(wanted)];
  if (!given || !wanted || (given.is === 'external' && !from)) return MAYBE;
  if (given.is === 'function' || given.is === 'symbol') {
    const arityOf = (one: Value) => shapeOf(evaluator.functionOf(one))?.parameters.length;
    const [own, other] = [arityOf(given), arityOf(wanted)];
    const differs = given.is === 'function' && other !== undefined && own !== other;
    return differs || isPlain(to) || wanted.is === 'collection'
      ? NO
      : YES - Number(to === 'object');
  }
  if (to === 'object') return MAYBE;
  if (from && to) {
    if (from === to) return EXACT;
    if (NUMBER.test(from) && NUMBER.test(to)) return YES;
    return isPlain(to) || (isPlain(from) && !OF_A_STRING.test(to)) ? NO : MAYBE;
  }
  if (isPlain(from) || isPlain(to)) return NO;
  const lineage = evaluator.lineage(given);
  const at = lineage.findIndex((ancestor) =>
    wanted.is === 'instance' || to
      ? identityOf(ancestor) === identityOf(wanted)
      : ancestor?.is === wanted.is,
  );
  if (at >= 0) return at === 0 ? EXACT : YES + 0.5 / at;
  if (lineage.includes(undefined)) return MAYBE;
  return wanted.is !== 'instance' && lineage.some((one) => one?.is !== 'instance') ? MAYBE : NO;
}

/** Binds the type parameters in the type of a parameter to what an argument has in their place. */
export function inferFrom(
  evaluator: Evaluator,
  argument: Value,
  parameter: Value,
  bound: Map<string, Value>,
): void {
  if (parameter?.is === 'generic') {
    if (bound.has(parameter.key) && !bound.get(parameter.key)) bound.set(parameter.key, argument);
    return;
  }
  for (const given of evaluator.lineage(evaluator.settle(argument))) {
    if (given?.is === 'collection' && parameter?.is === 'collection') {
      inferFrom(evaluator, given.item, parameter.item, bound);
    } else if (
      given?.is === 'instance' &&
      parameter?.is === 'instance' &&
      given.of === parameter.of
    ) {
      for (const [at, arg] of parameter.args.entries())
        inferFrom(evaluator, given.args[at], arg, bound);
    }
  }
}
