/**
 * How often the ADR that a commit's message cites is among the first three of its context, with the message hidden:
 * `npm run bench:context -- <repository> <folder of ADRs>`.
 */
import { Replay } from './replay.ts';
import { percent, Scratch } from './scratch.ts';

const [source, folder = 'docs/adr'] = process.argv.slice(2);
const scratch = new Scratch(source);
const replay = new Replay(scratch, {
  'config.yaml': `format: 2\ndocuments: [${JSON.stringify(folder)}]\n`,
});
const ranks: number[] = [];

for (const entry of scratch.git('log', '--no-merges', '-z', '--format=%H %B').split('\0')) {
  const commit = entry.slice(0, entry.indexOf(' '));
  const changed =
    commit && /[A-Z]-\d{3}/.test(entry)
      ? scratch.git('diff-tree', '--name-only', '-r', commit, '--', folder)
      : '';
  const cited = [...new Set(entry.match(/\b[A-Z]{2,5}-\d{3,4}\b/g))].filter(
    (label) => !changed.includes(`/${label}`),
  );
  if (cited.length === 0) continue;
  const { context } = await replay.reportOn(commit, 'Hidden');
  const rank = context.findIndex(({ id }) => cited.some((label) => id.startsWith(label)));
  if (rank >= 0) ranks.push(rank + 1);
  if (rank >= 0 && process.argv.includes('--show'))
    console.log(
      commit.slice(0, 8),
      `${rank + 1} of ${context.length}`,
      cited.join(),
      context[rank]?.via,
    );
}
console.log(
  `Among the first three: ${percent(ranks.filter((rank) => rank <= 3).length, ranks.length)}`,
);
