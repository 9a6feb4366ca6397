import { badInput } from '../../platform/errors.ts';
import { describeCheck } from '../../records/evidence.ts';
import { findCheckType } from '../../rules/check-types.ts';
import { filesOfRule } from '../../rules/run.ts';
import { limit } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { noteOnPass } from './doubts.ts';
import { RULE_INPUTS, typedRule } from './rule-inputs.ts';
import { checkFrom, tryCheck } from './typed-rule.ts';

const FIRST_FILES = 5;

export const tryRule = operation({
  summary: 'Run a rule without storing it',
  about: 'It shows what breaks the rule today, and which files the rule looked at.',
  inputs: { ...RULE_INPUTS, limit: limit('Violations to show', 20) },
  examples: [
    'recon rule try --type no_call --symbol os.Exit --except ./main.go',
    "recon rule try --scope 'src/features/$f/**' --allow 'src/features/$f,src/shared'",
    "recon rule try --language python --match 'print($$$)' --scope src",
  ],
  run: (workspace, input) =>
    workspace.read(async (snapshot) => {
      const refs = new TypedRefs(snapshot, workspace.repository);
      const check = await checkFrom(typedRule(input), refs);
      const { state, message, hits, unread, cause } = await tryCheck(snapshot, check);
      if (cause === 'bad_rule') throw badInput(`The rule cannot run: ${message}.`);
      const files = await filesOfRule(await snapshot.around(), check);
      const note = state !== 'failed' && (await noteOnPass(snapshot, check));
      const { fails = [], passes = [] } = check.examples ?? {};
      return {
        check,
        rule: describeCheck(check),
        state,
        message,
        hits: hits.slice(0, input.limit),
        hit_count: hits.length,
        unread,
        scope: files && { count: files.length, files: files.slice(0, FIRST_FILES) },
        examples: fails.length + passes.length,
        judges_changes: findCheckType(check.type)?.judge !== undefined,
        warnings: [...refs.remarks, ...(note ? [note] : [])],
      };
    }),
});
