import { badInput, named } from '../../platform/errors.ts';
import { didYouMean } from '../../platform/suggest.ts';
import { anchorOf } from '../../records/documents/guides.ts';
import { DECISION, PATTERN } from '../../records/kinds.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { givenIn } from '../contract/check-input.ts';
import { DRY_RUN, flag, optionalArgument, prose, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import type { Recorded, RecordInput } from '../record/record.ts';
import { writeRecord } from '../record/record.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { RULE_INPUTS, typedRule } from './rule-inputs.ts';

/** The record takes its text from the section, and is made when the section gets its first rule. */
async function addToSection(
  workspace: Workspace,
  typed: string,
  input: RecordInput,
): Promise<Recorded> {
  const [path = '', anchor = ''] = typed.split('#');
  const { document, heading, existing } = await workspace.read(async (db, snapshot) => {
    const { facts, tree } = await snapshot.view();
    const file = new TypedRefs(db, workspace.repository).plainPath(path);
    const read = tree.files.has(file)
      ? (await facts.all('document', tree, [file])).get(file)
      : undefined;
    const headings = read && 'headings' in read ? read.headings.map(([text]) => text) : [];
    const found = headings.find((text) => anchorOf(text) === anchorOf(anchor));
    if (!found)
      throw badInput(
        `${file} has no section "${anchor}".${didYouMean(anchor, headings.map(anchorOf))}`,
      );
    const cited = `${file}#${anchorOf(found)}`;
    const ref = db.value<string>(
      `SELECT ref FROM records WHERE kind = 'pattern' AND data ->> 'document' = ?`,
      cited,
    );
    return {
      document: cited,
      heading: found,
      existing: input.values.title === undefined ? ref : undefined,
    };
  });
  if (existing) return writeRecord(workspace, PATTERN, { ...input, update: existing });
  return writeRecord(workspace, PATTERN, {
    ...input,
    values: { ...input.values, title: input.values.title ?? heading, document },
  });
}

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
    to: text(
      'record',
      'Add the rule to this record or ADR, or to a section of a guide, as in AGENTS.md#errors',
    ),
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
    if (to && /\.\w+#/.test(to))
      return addToSection(workspace, to, {
        values: { title, status, description: reason },
        check,
        acceptExisting,
        autoLink: false,
        dryRun,
      });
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
