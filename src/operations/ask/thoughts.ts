import { limit, optionalArgument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import type { ThoughtRow } from '../lookup/thoughts.ts';
import { linkedWith, THOUGHT_COLUMNS, THOUGHTS_BY, withNames } from '../lookup/thoughts.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';

export const thoughts = operation({
  summary: 'Show thoughts as a tree',
  inputs: {
    ref: optionalArgument(text('ref', 'Show all the thoughts that are linked with this one')),
    session: text('id', 'Those of one session'),
    chain: text('id', 'Those of one chain'),
    limit: limit('The newest to show', 100),
  },
  examples: ['recon thoughts --chain cache', 'recon thoughts 3'],
  run: (workspace, { ref, session, chain, limit }) =>
    workspace.read(
      (db) => {
        const select = () => {
          if (ref !== undefined) {
            return linkedWith(
              db,
              [new TypedRefs(db, workspace.repository).record(ref, ['thought'])],
              true,
            );
          }
          if (chain !== undefined) return db.all<ThoughtRow>(THOUGHTS_BY.chain, chain);
          return session === undefined
            ? db.all<ThoughtRow>(
                `SELECT ${THOUGHT_COLUMNS} FROM thoughts ORDER BY created_at, number`,
              )
            : db.all<ThoughtRow>(THOUGHTS_BY.session, session);
        };
        const all = select().filter(
          (thought) =>
            (session ?? thought.session_id) === thought.session_id &&
            (chain ?? thought.chain_id) === thought.chain_id,
        );
        const shown = withNames(db, all.slice(-limit));
        return {
          thoughts: shown,
          total: all.length,
          omitted: { thoughts: all.length - shown.length },
        };
      },
      { deferCode: true },
    ),
});
