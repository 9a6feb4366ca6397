import { Replay } from '../replay.ts';
import { percent, Scratch } from '../scratch.ts';

/**
 * Replays the commits of a repository whose code cites its ADRs, and prints each prompt to be judged:
 * `npm run bench:cited -- <repository> <folder of ADRs> <first commit> <commits>`.
 */
const [source, log, first = '', count = '20'] = process.argv.slice(2);
const scratch = new Scratch(source);
const commits = scratch
  .git('rev-list', '--no-merges', '--topo-order', '--reverse', `${first}..HEAD`)
  .split('\n')
  .slice(0, Number(count));
const replay = new Replay(scratch, { 'config.yaml': `format: 2\ndocuments: [${log}]\n` });
let prompted = 0;
for (const commit of commits) {
  const message = scratch.git('log', '-1', '--format=%B', commit);
  const { touched } = await replay.reportOn(commit, message);
  prompted += Number(touched.length > 0);
  if (touched.length > 0) console.log(`${commit.slice(0, 8)} ${message.split('\n')[0]}`);
  for (const { title, code, link } of touched)
    console.log(
      `    [${link}] ${title}: ${code.map(({ ref }) => ref.replace(/.*\//, '')).join(', ')}`,
    );
}
console.log(`Commits with a prompt to read a record again: ${percent(prompted, commits.length)}`);
