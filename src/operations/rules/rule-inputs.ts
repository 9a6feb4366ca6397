import { CHECK_TYPE_NAMES } from '../../analysis/checks/check-types.ts';
import type { InputOf } from '../contract/inputs.ts';
import { grouped, text, texts } from '../contract/inputs.ts';
import { RULE_FLAGS } from '../record/check-flags.ts';
import type { CheckInput } from '../record/check-input.ts';

const { scope, where, kind, ignore, except, known, message, examples, ...says } = RULE_FLAGS;

/** The keys of a rule, as `rule try` and `rule add` take them. */
export const RULE_INPUTS = {
  ...grouped('What the rule says', {
    type: text('type', CHECK_TYPE_NAMES.join(', ')),
    ...says,
    spec: text('json', 'The whole rule as JSON'),
  }),
  ...grouped('Where it applies', { scope, where, kind, ignore, except, known }),
  ...grouped('How it explains itself', {
    message,
    fails: texts('code', 'An example that the rule must catch'),
    passes: texts('code', 'An example that the rule must let pass'),
    examples,
  }),
};

export function typedRule(input: InputOf<typeof RULE_INPUTS>): CheckInput {
  const own = Object.entries(input).filter(([name]) => Object.hasOwn(RULE_INPUTS, name));
  return { ...Object.fromEntries(own), isPlain: true };
}
