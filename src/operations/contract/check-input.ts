import { badInput, named } from '../../platform/errors.ts';
import { didYouMean } from '../../platform/suggest.ts';
import { ADDRESS } from '../../records/refs.ts';
import type { InputOf, Parameter, Parameters } from './inputs.ts';

/** Checks what a caller gave against an operation's inputs. Numbers may come as text, and text as numbers. */
export function checkInput<Inputs extends Parameters>(
  inputs: Inputs,
  given: unknown = {},
): InputOf<Inputs> {
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw badInput('The input must be an object.');
  const values: Record<string, unknown> = { ...given };
  const stray = Object.keys(values).find(
    (name) => values[name] !== undefined && !Object.hasOwn(inputs, name),
  );
  if (stray !== undefined)
    throw badInput(`There is no input "${stray}".${didYouMean(stray, Object.keys(inputs))}`);
  const entries = Object.entries(inputs).map(([name, parameter]) => {
    const value = read(name, parameter, values[name] ?? parameter.default);
    const isAbsent = value === undefined || (Array.isArray(value) && value.length === 0);
    if (isAbsent && parameter.required) throw badInput(`Give ${named(name)}.`);
    return [name, value];
  });
  return Object.fromEntries(entries) as InputOf<Inputs>;
}

function read(name: string, parameter: Parameter, value: unknown): unknown {
  const { type, choices, least = 1 } = parameter;
  const wrong = (expected: string) =>
    badInput(`${named(name)} must be ${expected}, not ${JSON.stringify(value)}.`);
  if (type === 'flag') {
    if (value === undefined || typeof value === 'boolean') return value === true;
    throw wrong('true or false');
  }
  if (type === 'texts')
    return [value ?? []]
      .flat()
      .map((item) => read(name, { ...parameter, type: 'text' }, item ?? null));
  if (value === undefined) return undefined;
  const written =
    typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
  if (type === 'count') {
    if (/^\d{1,9}$/.test(written ?? '') && Number(written) >= least) return Number(written);
    throw wrong(`a whole number from ${least} up`);
  }
  if (type === 'number') {
    if (written?.trim() && Number.isFinite(Number(written))) return Number(written);
    throw wrong('a number');
  }
  if (written === undefined) throw wrong('text');
  if (choices && !choices.includes(written)) throw wrong(`one of ${choices.join(', ')}`);
  return written;
}

/** The names of the inputs that have a value. */
export function givenIn(input: object): string[] {
  const isGiven = (value: unknown) =>
    Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
  return Object.entries(input).flatMap(([name, value]) => (isGiven(value) ? name : []));
}

/** The one of these inputs that was given, if any. */
export function oneOf<Input extends object, Name extends keyof Input & string>(
  input: Input,
  ...names: Name[]
): Name | undefined {
  const [first, second] = names.filter((name) => givenIn(input).includes(name));
  if (first && second) throw badInput(`${named(first)} and ${named(second)} cannot go together.`);
  return first;
}

/** Refuses every input that would be silently ignored in this mode. */
export function allowOnly<Input extends object>(
  input: Input,
  mode: string,
  ...names: (keyof Input & string)[]
): void {
  const stray = givenIn(input).find((name) => ![mode, ...names].includes(name));
  if (stray) throw badInput(`${named(stray)} does not go with ${named(mode)}.`);
}

/** Splits at the commas that no glob's braces or brackets hold. */
export function splitList(typed: string): string[] {
  const items = typed.match(/(?:\{[^{}]*\}|\[[^[\]]*\]|[^,])+/g) ?? [];
  return items.length > 1 ? items.map((item) => item.trim()).filter(Boolean) : [typed];
}

/** Values that may well have a comma of their own. */
const FREE_TEXT = /^(code|text|value|entry|key=value|old=new)$/;

/** Lets each flag for a list of paths or names take commas too. A path that exists stays whole. */
export function splitLists(
  inputs: Parameters,
  input: Record<string, unknown>,
  exists: (path: string) => boolean,
): void {
  for (const [name, { type, value = '', argument }] of Object.entries(inputs)) {
    if (type !== 'texts' || argument || FREE_TEXT.test(value)) continue;
    input[name] = (input[name] as string[]).flatMap((one) =>
      one.includes(',') && !ADDRESS.test(one.replace(/^url:/, '')) && !exists(one)
        ? splitList(one)
        : one,
    );
  }
}
