/** Replays real commits under 30 records and counts the reports: `npm run bench:review -- <repository> [commits] [busiest files to pass over]`. */

import { findRepository } from '../src/git/repository.ts';
import { checkInput } from '../src/operations/contract/check-input.ts';
import { diff } from '../src/operations/review/diff.ts';
import { groupBy } from '../src/platform/collections.ts';
import { Workspace } from '../src/workspace/workspace.ts';
import { ENV, percent, Scratch } from './scratch.ts';

const scratch = new Scratch(process.argv[2] ?? '.');
const count = Number(process.argv[3] ?? 300);
const [start = '', ...commits] = scratch
  .git('rev-list', '--first-parent', '--reverse', `-${count + 1}`, 'HEAD')
  .split('\n');
scratch.git('switch', '-q', '--detach', start);

// Busy means changed most often in as many commits before the replay.
const indexed = new Set(scratch.column('SELECT path FROM files WHERE NOT is_test'));
const touched = scratch
  .git('log', `-${count}`, '--format=', '--name-only')
  .split('\n')
  .filter((path) => indexed.has(path));
const busiest = (items: string[]) =>
  [...groupBy(items, (item) => item)]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([item]) => item);
const files = busiest(touched);
const packages = busiest(touched.map((path) => path.replace(/\/?[^/]*$/, '') || '.')).slice(0, 10);
const longest = `SELECT ref FROM symbols WHERE file = ? AND kind IN ('func', 'method')
  ORDER BY line_end - line_start DESC LIMIT 1`;
const symbols = files
  .slice(0, 20)
  .flatMap((file) =>
    scratch.json<{ ref: string }[]>('sql', longest, '--param', file).map(({ ref }) => ref),
  )
  .slice(0, 10);
const firstFile = Number(process.argv[4] ?? 0);
const linkedFiles = files.slice(firstFile, firstFile + 10);
const targets = [
  ...packages.map((path) => `package:${path}`),
  ...linkedFiles.map((path) => `file:${path}`),
  ...symbols.map((ref) => `symbol:${ref}`),
];
for (const [index, to] of targets.entries()) {
  scratch.write(
    `.recon/decisions/r${index}.yaml`,
    `title: Rule ${index}\nedges:\n  - { relation: affects, to: ${JSON.stringify(to)} }\n`,
  );
}
scratch.commit('Records');

const workspace = new Workspace(findRepository(scratch.dir, ENV));
/** A cruder measure that shares no code with the report: the symbol's lines without comments or spaces. */
const textOf = (ref: string) =>
  workspace.read((db) =>
    db
      .all<{ file: string; line_start: number; line_end: number }>(
        'SELECT file, line_start, line_end FROM symbols WHERE ref = ? AND name = ?',
        ref,
        ref.split(/[:.]/).at(-1) ?? '',
      )
      .flatMap(({ file, line_start, line_end }) =>
        scratch
          .git('show', `HEAD:${file}`)
          .split('\n')
          .slice(line_start - 1, line_end),
      )
      .map((line) => line.replace(/(^|\s)\/\/.*|\s/g, ''))
      .join(''),
  );

const tally = { reports: 0, naive: 0, forFiles: 0, forSymbols: 0, changes: 0, reported: 0 };
const texts = new Map<string, string>();
for (const ref of symbols) texts.set(ref, await textOf(ref));
for (const commit of commits) {
  scratch.git('restore', '--source', commit, '--staged', '--worktree', '--', '.', ':!.recon');
  scratch.commit(commit);
  const changed = scratch.git('diff', '--name-only', 'HEAD~1', 'HEAD').split('\n');
  const report = await diff.run(workspace, checkInput(diff.inputs, { range: 'HEAD~1..HEAD' }));
  const named = report.touched.flatMap(({ code }) => code.map(({ ref }) => ref));
  tally.naive += Number(
    changed.some(
      (path) =>
        linkedFiles.includes(path) || packages.some((folder) => path.startsWith(`${folder}/`)),
    ),
  );
  tally.reports += Number(!report.empty);
  tally.forFiles += Number(named.some((ref) => ref.startsWith('file:')));
  tally.forSymbols += Number(named.some((ref) => ref.startsWith('symbol:')));
  for (const ref of changed.some((path) => indexed.has(path)) ? symbols : []) {
    const text = await textOf(ref);
    if (text === texts.get(ref)) continue;
    texts.set(ref, text);
    tally.changes++;
    if (
      named.includes(`symbol:${ref}`) ||
      report.breaks.some(({ message }) => message.includes(ref))
    ) {
      tally.reported++;
    } else {
      console.log(`Not reported: ${ref} in ${commit}`);
    }
  }
}
console.log(
  `${targets.length} records. Any change to linked code: ${percent(tally.naive, count)}. Reports: ${percent(tally.reports, count)}`,
);
console.log(`Reports that name a file: ${tally.forFiles}; a symbol: ${tally.forSymbols}`);
console.log(
  `Changes to linked symbols that were reported: ${percent(tally.reported, tally.changes)}`,
);
