import { CHECK_TYPE_NAMES } from '../../analysis/checks/check-types.ts';
import type { InputOf } from '../contract/inputs.ts';
import { text, texts } from '../contract/inputs.ts';
import { RULE_FLAGS } from '../record/check-flags.ts';
import type { CheckInput } from '../record/check-input.ts';

/** The keys of a rule, as `rule try` and `rule add` take them. */
export const RULE_INPUTS = {
  type: text('type', CHECK_TYPE_NAMES.join(', ')),
  ...RULE_FLAGS,
  fails: texts('code', 'An example that the rule must catch'),
  passes: texts('code', 'An example that the rule must let pass'),
  spec: text('json', 'The whole rule as JSON'),
};

export function typedRule(input: InputOf<typeof RULE_INPUTS>): CheckInput {
  const own = Object.entries(input).filter(([name]) => Object.hasOwn(RULE_INPUTS, name));
  return { ...Object.fromEntries(own), isPlain: true };
}
