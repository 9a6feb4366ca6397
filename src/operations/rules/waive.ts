import { badInput, named } from '../../platform/errors.ts';
import { listAt } from '../../records/fields.ts';
import { DECISION, PATTERN } from '../../records/kinds.ts';
import { tidyProse, toSeconds } from '../../records/scalars.ts';
import { summarySoFar } from '../../store/queries/summary.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { argument, DRY_RUN, flag, prose, required, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

export const waive = operation({
  summary: 'Let this branch weaken a rule, and say why',
  about:
    "The waiver settles the weakened rules of one record for the change that adds it, and leads the report of that change. For an upstream's record, it opts this repository out of the rules.",
  inputs: {
    record: argument(text('record', 'The record that has the rule')),
    reason: required(prose('Why the rule may be weakened')),
    once: flag("For an upstream's record: settle only this change, and keep its rules"),
    dryRun: DRY_RUN,
  },
  examples: ['recon rule waive 12 --reason "The importer needs raw SQL until the new API is out."'],
  async run(workspace, { record: typed, reason: why, once }) {
    const reason = tidyProse(why);
    if (reason === '') throw badInput(`${named('reason')} must say why.`);
    const plan = await planEdits(workspace, async (edits, snapshot) => {
      const ref = new TypedRefs(snapshot, workspace.repository).record(typed, [
        DECISION.name,
        PATTERN.name,
      ]);
      const record = summarySoFar(snapshot, ref);
      const kind = [DECISION, PATTERN].find(({ name }) => name === record.kind);
      if (!kind) throw badInput(`${ref} is a ${record.kind}, which has no rules.`);
      const data = edits.open(record.path);
      const isUpstreams = data.upstream !== undefined;
      const waiver = {
        date: toSeconds(new Date()),
        reason,
        once: (isUpstreams && once) || undefined,
      };
      data.waivers = [...listAt(data, 'waivers'), waiver];
      return {
        record: {
          ref,
          number: record.number,
          kind: record.kind,
          title: record.title,
          label: record.label,
          opts_out: isUpstreams && !once,
        },
        waiver,
      };
    });
    const written = await applyEdits(workspace, plan, 'waiving a rule');
    const { record, waiver } = plan.value;
    const path = plan.records.find(({ ref }) => ref === record.ref)?.path;
    return { ...record, path, waiver, ...written };
  },
});
