import { foldName } from '../../records/entity.ts';
import { linkedWith, thoughtsOf, withNames } from '../../store/memory/thoughts.ts';
import { recordsNear } from '../../store/queries/governing.ts';
import { limit, optionalArgument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

export const thoughts = operation({
  summary: 'Show thoughts as a tree',
  inputs: {
    ref: optionalArgument(text('ref', 'Show all the thoughts that are linked with this one')),
    session: text('id', 'Those of one session'),
    chain: text('id', 'Those of one chain'),
    search: text('text', 'Those that have all these words'),
    path: text('path', 'Those about this part of the repository'),
    limit: limit('The newest to show', 100),
  },
  examples: [
    'recon thoughts --chain cache',
    'recon thoughts 3',
    'recon thoughts --search "cache key"',
  ],
  run: (workspace, { ref, session, chain, search = '', path, limit }) =>
    workspace.read(async (snapshot) => {
      const refs = new TypedRefs(snapshot, workspace.repository);
      const selected =
        ref === undefined
          ? thoughtsOf(snapshot, { chain, session })
          : linkedWith(snapshot, [refs.record(ref, ['thought'])], true);
      const words = foldName(search).split(' ');
      const near =
        path === undefined ? undefined : await recordsNear(snapshot, refs.plainPath(path));
      const hasWords = (content: string) =>
        search === '' || words.every((word) => foldName(content).includes(word));
      const all = selected.filter(
        (thought) =>
          hasWords(thought.content) &&
          near?.has(thought.ref) !== false &&
          (session ?? thought.session_id) === thought.session_id &&
          (chain ?? thought.chain_id) === thought.chain_id,
      );
      const shown = withNames(snapshot, all.slice(-limit));
      return {
        thoughts: shown,
        total: all.length,
        omitted: { thoughts: all.length - shown.length },
      };
    }),
});
