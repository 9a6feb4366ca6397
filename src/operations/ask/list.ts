import { badInput } from '../../platform/errors.ts';
import { didYouMean } from '../../platform/suggest.ts';
import { DECISION, KINDS, type Kind } from '../../records/kinds.ts';
import { listRecords } from '../../store/queries/records.ts';
import { summariesOf } from '../../store/queries/summary.ts';
import { readAt } from '../../workspace/read-at.ts';
import { AT, flag, limit, optionalArgument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { fieldInput } from '../typed/field-input.ts';

function kindsMeant(typed: string | undefined): Kind[] {
  if (typed === undefined) return KINDS.filter(({ quiet }) => !quiet);
  const found = KINDS.filter(({ name, folder }) => [name, folder].includes(typed.toLowerCase()));
  if (found.length > 0) return found;
  const folders = KINDS.map(({ folder }) => folder);
  throw badInput(
    `The kinds of record are ${folders.join(', ')}, not "${typed}".${didYouMean(typed, folders)}`,
  );
}

export const list = operation({
  summary: 'List records',
  inputs: {
    kind: optionalArgument(
      text('kind', 'Such as decisions or patterns. Without one, all but thoughts'),
    ),
    status: text('status', 'Only active, proposed, rejected or archived ones'),
    unlinked: flag('Only those tied to no code'),
    limit: limit('Records to show', 200),
    at: AT,
  },
  examples: ['recon list', 'recon list decisions --status proposed'],
  run: (workspace, input) =>
    readAt(workspace, input.at, async (snapshot) => {
      const refs = await listRecords(snapshot, kindsMeant(input.kind), {
        ...input,
        status: fieldInput('status', DECISION.fields.status, input.status)?.toString(),
      });
      const records = await summariesOf(snapshot, refs.slice(0, input.limit));
      return { records, omitted: { records: refs.length - records.length } };
    }),
});
