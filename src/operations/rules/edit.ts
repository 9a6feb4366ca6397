import { badInput, named, ReconError } from '../../platform/errors.ts';
import { didYouMean } from '../../platform/suggest.ts';
import { CHECK_KEYS, type Check, describeCheck, evidenceOf } from '../../records/evidence.ts';
import { type Data, listAt } from '../../records/fields.ts';
import { tidyProse } from '../../records/scalars.ts';
import { upstreamOfRef } from '../../records/upstream-paths.ts';
import { givenIn } from '../contract/check-input.ts';
import { argument, count, DRY_RUN, prose, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import type { RecordEdit } from '../record/record.ts';
import { writeRecord } from '../record/record.ts';
import { holderOf } from './add.ts';
import { prove } from './prove.ts';
import { ACCEPT_EXISTING, RULE_INPUTS, typedRule } from './rule-inputs.ts';
import { checkFrom } from './typed-rule.ts';

const WHICH = {
  record: argument(text('record', 'The record that has the rule')),
  rule: count('Which of its rules, where it has several: 1 for the first'),
};

/** The item of `evidence` that holds the rule. */
function ruleIn({ ref, data }: RecordEdit, position: number | undefined): Data & { check: Check } {
  const rules = evidenceOf(data).flatMap(({ check, index }) => (check ? { check, index } : []));
  const meant = rules[(position ?? 1) - 1];
  const candidates = rules.map(({ check }, at) => `${at + 1}. ${describeCheck(check)}`);
  const listed = candidates.map((line) => `\n  ${line}`).join('');
  if (rules.length === 0 && upstreamOfRef(ref))
    throw badInput(
      `The rules of ${ref} are its upstream's. \`recon rule add --to\` takes exceptions to them, and \`recon rule waive\` opts out.`,
    );
  if (!meant)
    throw new ReconError(
      'not_found',
      `${ref} has no ${listed ? `rule ${position}. It has:${listed}` : 'rule.'}`,
    );
  if (position === undefined && rules.length > 1)
    throw new ReconError(
      'ambiguous',
      `Say which rule, by ${named('rule')} and its number:${listed}`,
      { candidates },
    );
  return listAt(data, 'evidence')[meant.index] as Data & { check: Check };
}

function without(check: Check, keys: string[]): Check {
  const known = Object.keys(CHECK_KEYS);
  const stray = keys.find((key) => !known.includes(key));
  if (stray) throw badInput(`A rule has no key "${stray}".${didYouMean(stray, known)}`);
  return Object.fromEntries(Object.entries(check).filter(([key]) => !keys.includes(key))) as Check;
}

export const editRule = operation({
  summary: 'Change a rule',
  about: 'It takes the flags of `recon rule add`. Each replaces its key, and the other keys stay.',
  inputs: {
    ...WHICH,
    title: text('text', "The record's title"),
    reason: prose('Why the rule is there'),
    ...RULE_INPUTS,
    unset: texts('key', 'Remove this key'),
    acceptExisting: ACCEPT_EXISTING,
    status: text('status', 'active, or proposed for a rule that is not in force yet'),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon rule edit only-main --except ./main.go,cmd',
    'recon rule edit ADR-7 --rule 2 --unset transitive',
  ],
  async run(workspace, input) {
    const { title, reason, status } = input;
    if (givenIn(input).every((name) => /^(record|rule|dryRun)$/.test(name)))
      throw badInput(`Say what to change, as with ${named('scope')} or ${named('unset')}.`);
    const holder = await holderOf(workspace, input.record);
    return writeRecord(
      workspace,
      holder.kind,
      { update: holder.ref, values: { title, status } },
      async (edit) => {
        const item = ruleIn(edit, input.rule);
        item.check = await checkFrom(typedRule(input), edit.refs, without(item.check, input.unset));
        // `rule add` gave its reason to the pattern that it made, and to the rule anywhere else.
        const isPatterns =
          item.summary === undefined &&
          edit.data.description !== undefined &&
          listAt(edit.data, 'evidence').length === 1;
        if (reason !== undefined)
          Object.assign(isPatterns ? edit.data : item, {
            [isPatterns ? 'description' : 'summary']: tidyProse(reason),
          });
        return { check: await prove(edit, item.check, input.acceptExisting) };
      },
    );
  },
});

export const removeRule = operation({
  summary: 'Remove a rule, and keep its record',
  inputs: { ...WHICH, dryRun: DRY_RUN },
  examples: ['recon rule remove only-main', 'recon rule remove ADR-7 --rule 2'],
  async run(workspace, input) {
    const holder = await holderOf(workspace, input.record);
    return writeRecord(workspace, holder.kind, { update: holder.ref, values: {} }, async (edit) => {
      const item = ruleIn(edit, input.rule);
      edit.data.evidence = listAt(edit.data, 'evidence').filter((other) => other !== item);
      return { removed_check: describeCheck(item.check) };
    });
  },
});
