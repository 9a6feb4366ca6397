/**
 * Replays the latest commits under the decisions of a file in `bench/decisions/`, and prints each report to be judged:
 * `npm run bench:review -- <repository> <decisions> [commits]`.
 */

import { readFileSync } from 'node:fs';
import { forReviewers } from '../src/review/for-reviewers.ts';
import { Replay } from './replay.ts';
import { percent, Scratch } from './scratch.ts';

const [source, file = '', count = '100'] = process.argv.slice(2);
const decisions = readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split(' | '));
const scratch = new Scratch(source);
const commits = scratch.git('rev-list', '--no-merges', `-${count}`, 'HEAD').split('\n').reverse();
const records = decisions.map(([title, reasoning, to], at) => [
  `decisions/d${at}.yaml`,
  JSON.stringify({ title, reasoning, edges: [{ relation: 'affects', to }] }),
]);
const replay = new Replay(scratch, Object.fromEntries(records));

/** A cruder measure that shares no code with the report: git's own history of a function, less comments and layout. */
function changesOf(ref: string): string[] {
  const name = ref.slice('symbol:'.length);
  const [path, start, end] = scratch.column(
    `SELECT file, line_start, line_end FROM symbols WHERE ref = '${name}'`,
  );
  if (!path) throw new Error(`${ref} is not in the repository`);
  const entries = scratch
    .git('log', '--format=%x00%H', `-L${start},${end}:${path}`, `${commits[0]}^..HEAD`)
    .split('\0');
  const side = (patch: string, sign: string) =>
    patch
      .split('\n')
      .filter((line) => line[0] === sign && line[1] !== sign)
      .map((line) => line.slice(1).replace(/(^|\s)(\/\/|#).*|[\s,]/g, ''))
      .join('');
  return entries
    .filter((patch) => side(patch, '-') !== side(patch, '+') && !patch.includes('--- /dev/null'))
    .map((patch) => `${patch.slice(0, 40)} ${ref}`);
}

const due = new Set(
  decisions.flatMap(([, , to = '']) => (to.startsWith('symbol:') ? changesOf(to) : [])),
);
const total = due.size;
let reports = 0;
for (const commit of commits) {
  const message = scratch.git('log', '-1', '--format=%B', commit);
  const { empty, touched, findings } = await replay.reportOn(commit, message);
  if (empty) continue;
  reports++;
  console.log(`${commit.slice(0, 8)} ${message.split('\n')[0]}`);
  for (const { title, code, link } of touched)
    console.log(`    [${link}] ${title}: ${code.map(({ ref }) => ref).join(', ')}`);
  for (const { message } of forReviewers(findings)) console.log(`    ${message}`);
  for (const { ref } of touched.flatMap(({ code }) => code)) due.delete(`${commit} ${ref}`);
}
console.log(
  `Reports: ${percent(reports, commits.length)}. Changes to linked symbols that were reported: ${percent(total - due.size, total)}`,
);
for (const missed of due) console.log(`Not reported: ${missed}`);
