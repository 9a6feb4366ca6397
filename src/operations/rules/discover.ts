import { unique } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { PATTERN } from '../../records/kinds.ts';
import { newId } from '../../records/record-paths.ts';
import { toSeconds } from '../../records/scalars.ts';
import type { Proposal } from '../../rules/discovery/discover.ts';
import { knownOf } from '../../rules/known.ts';
import { codeFromOutlines } from '../../snapshot/tree/code-source.ts';
import { storedChecks } from '../../store/queries/results.ts';
import { askShared, readShared } from '../../workspace/read-variant.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { DRY_RUN, limit, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';

function chosenAmong(proposals: Proposal[], typed: string[]): Proposal[] {
  const words = typed.flatMap((one) => one.split(' ')).filter(Boolean);
  if (words.includes('all')) return proposals;
  return unique(words).map((word) => {
    const proposal = proposals.find(({ number }) => String(number) === word);
    if (proposal) return proposal;
    throw badInput(
      proposals.length > 0
        ? `${named('write')} takes all, or the number of a proposal from 1 to ${proposals.length}, not "${word}".`
        : 'Recon has no rule to propose here, so there is none to store.',
    );
  });
}

/** The best rules that the code keeps and no record has yet. */
export async function proposalsOf(
  snapshot: Snapshot,
  most: number,
  isThorough = true,
): Promise<Proposal[]> {
  const { discoverRules } = await import('../../rules/discovery/discover.ts');
  const recorded = storedChecks(snapshot);
  const around = await snapshot.around();
  return discoverRules({ ...around, code: codeFromOutlines(around.view) }, recorded, {
    most,
    isThorough,
  });
}

export const discover = operation({
  summary: 'Propose rules that the code already keeps',
  about:
    'It reads the imports, the names and the history, and uses no model. Nothing is stored until you name it.',
  inputs: {
    write: texts('number', 'Store these proposals, or all'),
    limit: limit('Proposals to make', 10),
    dryRun: DRY_RUN,
  },
  examples: ['recon rule discover', 'recon rule discover --write 1,3'],
  async run(workspace, input) {
    if (input.write.length === 0)
      return {
        proposals: await readShared(workspace, (snapshot) => proposalsOf(snapshot, input.limit)),
        stored: [] as number[],
      };
    const plan = await planEdits(workspace, async (edits, snapshot) => {
      const proposals = await askShared(workspace, snapshot, (shared) =>
        proposalsOf(shared, input.limit),
      );
      const view = await snapshot.view();
      const chosen = chosenAmong(proposals, input.write);
      for (const { title, evidence, check, exceptions } of chosen)
        edits.create(PATTERN, newId(PATTERN, title), {
          title,
          status: 'active',
          confidence: 'medium',
          created: toSeconds(new Date()),
          description: evidence,
          evidence: [
            {
              check: {
                ...check,
                known: exceptions.length > 0 ? knownOf(view, check, exceptions) : undefined,
              },
            },
          ],
        });
      return { proposals, stored: chosen.map(({ number }) => number) };
    });
    return {
      ...plan.value,
      ...(await applyEdits(workspace, plan, 'storing discovered rules')),
    };
  },
});
