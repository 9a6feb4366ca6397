import { uniqueBy } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { didYouMean } from '../../platform/suggest.ts';
import { anchorOf } from '../../records/documents/guides.ts';
import { type Check, evidenceOf, ruleOf } from '../../records/evidence.ts';
import { canonical, type Data, listAt } from '../../records/fields.ts';
import { DECISION, PATTERN } from '../../records/kinds.ts';
import { tidyProse } from '../../records/scalars.ts';
import { storedRecords } from '../../store/queries/records.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { givenIn } from '../contract/check-input.ts';
import { DRY_RUN, optionalArgument, prose, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import type { RecordInput } from '../record/record.ts';
import { writeRecord } from '../record/record.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import type { Proven } from './prove.ts';
import { prove } from './prove.ts';
import { ACCEPT_EXISTING, RULE_INPUTS, typedRule } from './rule-inputs.ts';
import { checkFrom } from './typed-rule.ts';
import { editUpstreamPart } from './upstream-part.ts';

/** The record takes its text from the section, and is made when the section gets its first rule. */
async function sectionOf(
  workspace: Workspace,
  typed: string,
  title: string | undefined,
): Promise<RecordInput> {
  const [path = '', anchor = ''] = typed.split('#');
  const { document, heading, existing } = await workspace.read(async (snapshot) => {
    const { facts, tree } = await snapshot.view();
    const file = new TypedRefs(snapshot, workspace.repository).plainPath(path);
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
    const ref = storedRecords(snapshot, { having: 'document' }).find(
      ({ kind, data }) => kind === PATTERN.name && data.document === cited,
    )?.ref;
    return {
      document: cited,
      heading: found,
      existing: title === undefined ? ref : undefined,
    };
  });
  return existing
    ? { update: existing, values: {} }
    : { values: { title: title ?? heading, document } };
}

/** The decision or pattern that was typed. */
export async function holderOf(workspace: Workspace, typed: string) {
  const ref = await workspace.read((snapshot) =>
    new TypedRefs(snapshot, workspace.repository).record(typed, [DECISION.name, PATTERN.name]),
  );
  return { ref, kind: ref.startsWith(`${DECISION.name}:`) ? DECISION : PATTERN };
}

/** Returns the rule as the record has it. One that is there already gains the exceptions, and keeps its `known`. */
function addTo(data: Data, check: Check, summary: string | undefined): Check {
  const items = listAt(data, 'evidence');
  const same = evidenceOf(data).find(
    (other) => other.check && ruleOf(other.check) === ruleOf(check),
  );
  if (!same?.check) {
    data.evidence = [...items, { summary, check }];
    return check;
  }
  if (summary) Object.assign(items[same.index] ?? {}, { summary });
  if (check.except)
    same.check.except = uniqueBy([...(same.check.except ?? []), ...check.except], canonical);
  for (const key of ['known', 'message', 'examples'])
    same.check[key] = check[key] ?? same.check[key];
  return same.check;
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
    acceptExisting: ACCEPT_EXISTING,
    status: text('status', 'active (default), or proposed for a rule that is not in force yet'),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon rule add "Only main exits" --type no_call --symbol os.Exit --except ./main.go --reason "Deferred calls would not run."',
    'recon rule add --to ADR-7 --layers src/web,src/domain,src/db --accept-existing',
  ],
  async run(workspace, input) {
    const { title, reason, to, status, acceptExisting, except } = input;
    const typed = typedRule(input);
    if (to === undefined && title === undefined)
      throw badInput(`Give the rule a title, or name its record with ${named('to')}.`);
    const section = to && /\.\w+#/.test(to) ? await sectionOf(workspace, to, title) : undefined;
    const holder = to && !section ? await holderOf(workspace, to) : undefined;
    // A record that exists keeps its own prose, so the reason goes beside the rule.
    const values = { title, status, description: holder ? undefined : reason, ...section?.values };
    const record = { update: holder?.ref ?? section?.update, values };
    return writeRecord(workspace, holder?.kind ?? PATTERN, record, async (edit) => {
      const { data, refs } = edit;
      const saysNoRule = givenIn(typed).every((key) => key === 'except');
      if (saysNoRule && data.upstream !== undefined && (acceptExisting || except.length > 0))
        return { check: await editUpstreamPart(edit, except, acceptExisting) };
      const rules = evidenceOf(data).flatMap(({ check }) => check ?? []);
      if (saysNoRule && acceptExisting && except.length === 0 && rules.length > 0) {
        const proven = [];
        for (const check of rules) proven.push(await prove(edit, check, true));
        return { check: proven.at(-1) as Proven };
      }
      if (saysNoRule)
        throw badInput(
          `Give the rule, by ${named('type')} with its keys. \`recon rule edit\` changes one that is there.`,
        );
      const summary = (holder && tidyProse(reason ?? '')) || undefined;
      return {
        check: await prove(
          edit,
          addTo(data, await checkFrom(typed, refs), summary),
          acceptExisting,
        ),
      };
    });
  },
});
