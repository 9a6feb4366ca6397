/** Times the built CLI as whole processes, each run next to one of the floor. docs/figures.md has the method. */
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI, ENV, median, Scratch } from './scratch.ts';
import {
  DOCUMENT,
  writeDocuments,
  writeRecords,
  writeSyntheticCode,
  writeThoughts,
} from './synthetic.ts';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: text,
    records: text,
    rules: text,
    thoughts: text,
    documents: text,
    files: text,
    only: text,
    'no-peer': { type: 'boolean' },
  },
});
const [source, otherRevision = 'HEAD~10'] = positionals;
const runs = Number(values.runs ?? 11);
const scratch = new Scratch(source);
const state = join(scratch.dir, '.git', 'recon');
const hasPeer =
  !values['no-peer'] && spawnSync('codegraph', ['--version'], { env: ENV }).status === 0;

if (!source) {
  writeSyntheticCode(scratch, Number(values.files ?? 1000));
  scratch.commit('Code');
  writeSyntheticCode(scratch, 85, 1);
  scratch.commit('Change 85 files');
}
const base = scratch.git('rev-parse', source ? otherRevision : 'HEAD~1');
scratch.git('switch', '-qc', 'bench-here');
scratch.json('init', '--no-hooks');
writeRecords(scratch, Number(values.records ?? 200), Number(values.rules ?? 50));
writeThoughts(scratch, Number(values.thoughts ?? 0));
const documents = Number(values.documents ?? 0);
writeDocuments(scratch, documents);
scratch.commit('Records');
scratch.git('switch', '-qc', 'bench-there', base);
scratch.git(
  'checkout',
  'bench-here',
  '--',
  '.recon',
  ...(documents > 0 ? [dirname(DOCUMENT)] : []),
);
scratch.commit('Records');
scratch.git('switch', '-q', 'bench-here');
scratch.write('.git/info/exclude', '.codegraph\n');
const [symbol = '', file = ''] = scratch.column(
  `SELECT name, file FROM symbols WHERE ref IN (SELECT to_ref FROM edges) AND kind IN ('func', 'method')
   AND language = (SELECT language FROM files GROUP BY 1 ORDER BY count(*) DESC) ORDER BY kind, line_end - line_start DESC LIMIT 1`,
);

/** What an agent's host sends to a hook. Other commands do not read it. */
const hookCall = JSON.stringify({
  session_id: 'bench',
  tool_name: 'Edit',
  tool_input: { file_path: file },
});
const run = (command: string, args: string[]) => scratch.run(command, args, [0], hookCall);

function time(command: string, args: string[]): number {
  const start = performance.now();
  run(command, args);
  return performance.now() - start;
}

/** Node reports its own peak as it exits, so no other program is needed. */
function peakMegabytes(args: string[]): number {
  const report = join(scratch.dir, '.git', 'peak');
  scratch.write(
    '.git/peak.cjs',
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(report)}, '' + process.resourceUsage().maxRSS));`,
  );
  run(process.execPath, ['-r', `${report}.cjs`, CLI, ...args]);
  return Math.round(Number(readFileSync(report, 'utf8')) / 1024);
}

const sync = () => void scratch.json('sync');
const wipe = () => rmSync(state, { recursive: true, force: true });
const goTo = (branch: string) => void scratch.git('switch', '-q', branch);
let edits = 0;

const rest = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);

/** Git rereads files as young as its index. A user's tree has usually had a second to settle. */
function settle(): void {
  rest();
  scratch.git('status', '--porcelain');
  sync();
}

interface Row {
  name: string;
  args: string[];
  peer?: string[];
  before?(): void;
  slow?: true;
}

const edit = () =>
  appendFileSync(join(scratch.dir, file), `${file.endsWith('.py') ? '#' : '//'} edit ${edits++}\n`);
const switchBack = (prepare: () => void) => () => {
  goTo('bench-there');
  prepare();
  goTo('bench-here');
};
const ROWS: Row[] = [
  { name: 'cold', args: ['sync'], peer: ['init'], before: wipe, slow: true },
  {
    name: 'cold, calls linked too',
    args: ['sql', 'SELECT count(*) FROM calls'],
    before: wipe,
    slow: true,
  },
  {
    name: 'trace',
    args: ['flows', 'list'],
    before: () => [wipe(), sync()],
    slow: true,
  },
  { name: 'why, cold', args: ['why', file], before: wipe },
  {
    name: 'hook, cold',
    args: ['hook', 'post-checkout'],
    before: () => [sync(), rest(), wipe()],
    slow: true,
  },
  { name: 'sync, nothing changed', args: ['sync'], peer: ['sync'] },
  { name: 'hook, nothing changed', args: ['hook', 'post-checkout'] },
  { name: 'find', args: ['find', symbol], peer: ['query', symbol] },
  { name: 'find --callers', args: ['find', symbol, '--callers'] },
  { name: 'why', args: ['why', file] },
  { name: 'recall', args: ['recall', 'errors in one place'] },
  { name: 'orient', args: ['orient'] },
  {
    name: 'decide',
    args: ['decide', 'Timed decision', '--reasoning', 'To time it', '--affects', file],
  },
  { name: 'sync, one edited file', args: ['sync'], peer: ['sync'], before: edit },
  { name: 'find --callers, one edited file', args: ['find', symbol, '--callers'], before: edit },
  { name: 'trace, one edited file', args: ['flows', 'list'], before: edit },
  { name: 'agent, before an edit', args: ['agent-hook', 'claude', 'before'] },
  {
    name: 'agent, after an edit',
    args: ['agent-hook', 'claude', 'after'],
    before: () => [run(process.execPath, [CLI, 'agent-hook', 'claude', 'start']), edit()],
  },
  ...(documents > 0
    ? [
        {
          name: 'sync, one edited document',
          args: ['sync'],
          before: () => appendFileSync(join(scratch.dir, DOCUMENT), `Edit ${edits++}.\n`),
        },
      ]
    : []),
  { name: 'switch, seen before', args: ['sync'], peer: ['sync'], before: switchBack(sync) },
  {
    name: 'switch, never seen',
    args: ['sync'],
    before: switchBack(() => [wipe(), sync()]),
    slow: true,
  },
  { name: 'snapshot diff', args: ['snapshot', 'diff', 'bench-there..bench-here'] },
];

function timePeer({ name, peer = [], before }: Row): number {
  if (name === 'cold') rmSync(join(scratch.dir, '.codegraph'), { recursive: true, force: true });
  else if (name.startsWith('switch')) switchBack(() => scratch.run('codegraph', ['sync']))();
  else before?.();
  return time('codegraph', peer);
}

const changed = scratch.git('diff', '--name-only', 'bench-there', 'bench-here').split('\n').length;
console.log(
  `${source ?? 'Synthetic'}: ${JSON.stringify(scratch.json<{ counts: unknown }>('sync').counts)}; the revisions differ in ${changed} files\n`,
);
console.log(
  '| Work | Median ms | Floor ms | × floor | Peak MB | Peer ms |\n| --- | --- | --- | --- | --- | --- |',
);
for (const row of ROWS.filter(({ name }) => new RegExp(values.only ?? '').test(name))) {
  scratch.git('reset', '-q', '--hard');
  scratch.git('clean', '-qfd');
  settle();
  const own: number[] = [];
  const floors: number[] = [];
  const floor = () =>
    floors.push(
      time(process.execPath, ['-e', '0']) +
        time('git', ['--no-optional-locks', 'status', '--porcelain']),
    );
  // The floor of a settled tree: right after a switch, git itself is slower.
  if (row.name.startsWith('switch')) for (let turn = 0; turn < runs; turn++) floor();
  row.before?.();
  const peak = peakMegabytes(row.args);
  for (let turn = 0; turn < (row.slow ? Math.ceil(runs / 3) : runs); turn++) {
    if (!row.name.startsWith('switch')) floor();
    row.before?.();
    own.push(time(process.execPath, [CLI, ...row.args]));
  }
  const peer =
    hasPeer && row.peer
      ? median(Array.from({ length: row.slow || row.before ? 1 : 3 }, () => timePeer(row))).toFixed(
          0,
        )
      : '–';
  const cells = [
    row.name,
    median(own).toFixed(0),
    median(floors).toFixed(0),
    (median(own) / median(floors)).toFixed(2),
    peak,
    peer,
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
