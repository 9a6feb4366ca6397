import { shownRef } from '../../records/refs.ts';
import { indexPath } from '../../sqlite/index-file.ts';
import { skippedFiles, unreadCode } from '../../store/code/unread.ts';
import { countsOf } from '../../store/queries/counts.ts';
import { holdersOf } from '../../store/queries/mentions.ts';
import { refStates } from '../../store/queries/ref-states.ts';
import { knownViolations } from '../../store/queries/results.ts';
import { takeNews } from '../../workspace/news.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { operation } from '../contract/operation.ts';
import { hookStatus } from '../setup/hooks/install.ts';

export type OpenRef = ReturnType<typeof openRefs>[number];

function openRefs(snapshot: Snapshot) {
  return [...refStates(snapshot, 'to mend')].map(
    ([ref, { state, target, note, candidates = [] }]) => ({
      ref: shownRef(ref),
      state,
      moved_to: state === 'moved' ? shownRef(target) : null,
      note: note ?? null,
      candidates,
      held_by: holdersOf(snapshot, ref),
    }),
  );
}

export const status = operation({
  summary: 'Show counts, the set-up, and all that does not resolve',
  inputs: {},
  examples: ['recon status'],
  reportsProblems: 'all',
  run: (workspace) =>
    workspace.read(async (snapshot) => {
      // Rules and refs find the code in the index once that has been read.
      const counts = await countsOf(snapshot);
      const findings = await snapshot.findings();
      const answer = {
        /** All that is wrong, as `verify` lists it. */
        findings,
        index: indexPath(workspace.places),
        branch: workspace.seen?.branch ?? null,
        head: workspace.seen?.head ?? null,
        counts,
        unresolved_refs: openRefs(snapshot),
        known_violations: await knownViolations(snapshot),
        unread: await unreadCode(snapshot),
        hooks: hookStatus(workspace.repository),
        ...(await skippedFiles(snapshot)),
      };
      // All that is wrong is in this answer, so it is no news afterwards.
      await takeNews(snapshot, workspace.places, 'ready');
      return answer;
    }),
});
