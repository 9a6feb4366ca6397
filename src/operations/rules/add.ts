import { badInput, named } from '../../platform/errors.ts';
import { DECISION, PATTERN } from '../../records/kinds.ts';
import { givenIn } from '../contract/check-input.ts';
import { DRY_RUN, flag, optionalArgument, prose, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { writeRecord } from '../record/record.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { RULE_INPUTS, typedRule } from './rule-inputs.ts';

export const addRule = operation({
  summary: 'Store a rule',
  about:
    'It takes the flags of `recon rule try`. The rule becomes a new pattern, or a part of a record that you have.',
  inputs: {
    title: {
      ...optionalArgument(text('text', 'One line that states the rule')),
      alsoFlag: true as const,
    },
    reason: prose('Why the rule is there'),
    ...RULE_INPUTS,
    to: text('record', 'Add the rule to this decision, pattern or ADR'),
    acceptExisting: flag('Let the violations that are there now pass, and fail on any new one'),
    status: text('status', 'active (default), or proposed for a rule that is not in force yet'),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon rule add "Only main exits" --type no_call --symbol os.Exit --except ./main.go --reason "Deferred calls would not run."',
    'recon rule add --to ADR-7 --layers src/web,src/domain,src/db --accept-existing',
  ],
  async run(workspace, input) {
    const { title, reason, to, status, acceptExisting, dryRun } = input;
    const check = typedRule(input);
    if (givenIn(check).length === 1 && !(to && acceptExisting))
      throw badInput(
        `Give the rule, by ${named('type')} with its keys. \`recon rule try\` runs one without storing it.`,
      );
    if (to === undefined && title === undefined)
      throw badInput(`Give the rule a title, or name its record with ${named('to')}.`);
    const ref =
      to &&
      (await workspace.read((db) =>
        new TypedRefs(db, workspace.repository).record(to, [DECISION.name, PATTERN.name]),
      ));
    const kind = ref?.startsWith(`${DECISION.name}:`) ? DECISION : PATTERN;
    return writeRecord(workspace, kind, {
      update: ref,
      // The record keeps its own prose, so the reason goes beside the rule.
      values: ref ? { title, status } : { title, status, description: reason },
      evidenceSummary: ref ? reason : undefined,
      check,
      acceptExisting,
      autoLink: false,
      dryRun,
    });
  },
});
