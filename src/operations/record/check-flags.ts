import { camelCase } from '../../platform/wording.ts';
import { CHECK_KEYS, type CheckKey } from '../../records/evidence.ts';
import type { Field } from '../../records/fields.ts';
import type { Parameter } from '../contract/inputs.ts';

type Keys = typeof CHECK_KEYS;
type InputType<Type> = Type extends 'flag' | 'count'
  ? Type
  : Type extends 'texts' | 'list'
    ? 'texts'
    : 'text';
type FlagOf<Key extends CheckKey> = Parameter & { type: InputType<Keys[Key]['type']> };

const INPUT_TYPES: Record<string, Parameter['type']> = {
  flag: 'flag',
  count: 'count',
  texts: 'texts',
  list: 'texts',
};
const ABOUT: Partial<Record<CheckKey, string>> = {
  known: 'A file or symbol with one known violation; again for each further one',
};

function flagOf(key: CheckKey): Parameter {
  const field: Field & { value?: string } = CHECK_KEYS[key];
  return {
    type: INPUT_TYPES[field.type] ?? 'text',
    value: field.value,
    about: ABOUT[key] ?? field.about,
  };
}

const KEYS = Object.keys(CHECK_KEYS) as CheckKey[];

/** `--check-path` and the others, one for each key of a check. */
export const CHECK_FLAGS = Object.fromEntries(
  KEYS.map((key) => [camelCase(`check ${key}`), flagOf(key)]),
) as {
  [Key in CheckKey as `check${Capitalize<Key>}`]: FlagOf<Key>;
};

/** The same without their prefix, for `recon rule`. */
export const RULE_FLAGS = Object.fromEntries(KEYS.map((key) => [key, flagOf(key)])) as {
  [Key in CheckKey]: FlagOf<Key>;
};
