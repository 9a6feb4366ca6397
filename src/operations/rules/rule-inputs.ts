import { CHECK_KEYS, type CheckKey } from '../../records/evidence.ts';
import type { Field } from '../../records/fields.ts';
import { CHECK_TYPE_NAMES } from '../../rules/check-types.ts';
import type { InputOf, Parameter } from '../contract/inputs.ts';
import { flag, grouped, text, texts } from '../contract/inputs.ts';
import type { CheckInput } from './typed-rule.ts';

const INPUT_TYPES = { flag: 'flag', count: 'count', texts: 'texts', list: 'texts' } as const;
type InputType<Type> = Type extends keyof typeof INPUT_TYPES ? (typeof INPUT_TYPES)[Type] : 'text';

/** One flag for each key of a rule. */
const FLAGS = Object.fromEntries(
  Object.entries<Field & { value?: string }>(CHECK_KEYS).map(([key, { type, value, about }]) => [
    key,
    { type: INPUT_TYPES[type as keyof typeof INPUT_TYPES] ?? 'text', value, about },
  ]),
) as { [Key in CheckKey]: Parameter & { type: InputType<(typeof CHECK_KEYS)[Key]['type']> } };

const { scope, where, kind, ignore, except, known, message, examples, ...says } = FLAGS;

/** The keys of a rule, as `rule try`, `rule add` and `rule edit` take them. */
export const RULE_INPUTS = {
  ...grouped('What the rule says', {
    type: text('type', CHECK_TYPE_NAMES.join(', ')),
    ...says,
    spec: text('json', 'The whole rule as JSON'),
  }),
  ...grouped('Where it applies', {
    scope,
    where,
    kind,
    ignore,
    except,
    known: {
      ...known,
      about: 'A file or symbol with one known violation; again for each further one',
    },
  }),
  ...grouped('How it explains itself', {
    message,
    fails: texts('code', 'An example that the rule must catch'),
    passes: texts('code', 'An example that the rule must let pass'),
    examples,
  }),
};

export const ACCEPT_EXISTING = flag(
  'Let the violations that are there now pass, and fail on any new one',
);

export function typedRule(input: InputOf<typeof RULE_INPUTS>): CheckInput {
  return Object.fromEntries(
    Object.entries(input).filter(([name]) => Object.hasOwn(RULE_INPUTS, name)),
  );
}
