import { badInput, named } from '../../platform/errors.ts';
import { DECISION, PATTERN } from '../../records/kinds.ts';
import { splitRef } from '../../records/refs.ts';
import { listRecords, nameOfRecord } from '../../store/queries/records.ts';
import { type Summary, summariesOf } from '../../store/queries/summary.ts';
import { readShared } from '../../workspace/read-variant.ts';
import { applyEdits, planEdits, type Written } from '../../workspace/write.ts';
import { givenIn } from '../contract/check-input.ts';
import {
  DRY_RUN,
  flag,
  limit,
  type Omitted,
  optionalArgument,
  text,
  texts,
} from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { addManualEdge, unlinkForGood } from './edge-edits.ts';
import type { Suggestion } from './proposed-links.ts';
import { suggestionsFor } from './proposed-links.ts';

export interface Suggested extends Partial<Written> {
  results: (Summary & { suggestions: Suggestion[] })[];
  omitted: Omitted<'results'>;
  /** The links that were kept. */
  linked: string[];
  rejected?: string[];
}

function chosen({ ref, suggestions }: Suggested['results'][number], typed: string): string {
  const found = suggestions.find(({ to }, at) =>
    [`${at + 1}`, to, splitRef(to).target].includes(typed.replace(/^\.\/|\/$/g, '')),
  );
  if (found) return found.to;
  throw badInput(
    `"${typed}" is not among the proposals. \`recon edges --create --from ${ref} --relation affects --to <ref>\` links any code.`,
  );
}

export const suggest = operation({
  summary: 'Propose links for the records that have none',
  about:
    'Each comes with its reason, and nothing is linked until you name it. On a terminal, it asks about each in turn.',
  inputs: {
    ref: optionalArgument(text('ref', 'Only this record, linked or not')),
    write: texts('target', "Keep this one of that record's proposals, by its ref or its number"),
    reject: texts('target', 'Never propose this one again'),
    everywhere: flag('That record is about the whole repository'),
    first: flag("Keep every record's first proposal"),
    limit: limit('Records to look at', 50),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon suggest',
    'recon suggest ADR-7 --write internal/store --reject 3',
    'recon suggest --first',
  ],
  async run(workspace, input): Promise<Suggested> {
    const { write, reject, everywhere } = input;
    const [answer] = givenIn({ write, reject, everywhere });
    if (answer && input.ref === undefined)
      throw badInput(`${named(answer)} needs the record that it is about.`);
    if (answer && input.first)
      throw badInput(`${named(answer)} does not go with ${named('first')}.`);
    const found = await readShared(workspace, async (snapshot) => {
      const typed = new TypedRefs(snapshot, workspace.repository);
      const refs =
        input.ref === undefined
          ? await listRecords(snapshot, [DECISION, PATTERN], { unlinked: true, status: 'active' })
          : [typed.record(input.ref, ['decision', 'pattern'])];
      const records = (await summariesOf(snapshot, refs)).filter(
        ({ governs }) => governs || input.ref !== undefined,
      );
      const results = await suggestionsFor(workspace, snapshot, records.slice(0, input.limit));
      return { results, omitted: { results: records.length - results.length } };
    });
    if (!answer && !input.first) return { ...found, linked: [] };
    const answers = found.results.map((record) => ({
      ref: record.ref,
      yes: input.first
        ? record.suggestions.slice(0, 1).map(({ to }) => to)
        : [...write.map((typed) => chosen(record, typed)), ...(everywhere ? ['package:.'] : [])],
      no: reject.map((typed) => chosen(record, typed)),
    }));
    const plan = await planEdits(workspace, (edits, snapshot) => {
      for (const { ref, yes, no } of answers) {
        const data = edits.open(nameOfRecord(snapshot, ref).path);
        for (const to of yes) addManualEdge(snapshot, ref, data, { relation: 'affects', to });
        for (const to of no) unlinkForGood(data, to);
      }
    });
    return {
      ...found,
      linked: answers.flatMap(({ yes }) => yes),
      rejected: answers.flatMap(({ no }) => no),
      ...(await applyEdits(workspace, plan, 'linking')),
    };
  },
});
