/** Times the built CLI as whole processes, each run next to one of the floor. docs/figures.md has the method. */
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cliOfCommit } from './other-build.ts';
import { CLI, ENV, median } from './scratch.ts';
import { HERE, rest, type Setting, Stage, THERE } from './stage.ts';
import { DOCUMENT } from './synthetic.ts';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: text,
    records: text,
    rules: text,
    thoughts: text,
    documents: text,
    upstream: text,
    files: text,
    only: text,
    against: text,
    syntax: text,
    'no-peer': { type: 'boolean' },
  },
});
const setting: Setting = {
  source: positionals[0],
  otherRevision: positionals[1] ?? 'HEAD~10',
  files: Number(values.files ?? 1000),
  records: Number(values.records ?? 200),
  rules: Number(values.rules ?? 50),
  thoughts: Number(values.thoughts ?? 0),
  documents: Number(values.documents ?? 0),
  upstream: Number(values.upstream ?? 0),
};
const runs = Number(values.runs ?? 11);
/** A row fails the run if it takes more than this many times as long as with the other build. */
const TOLERATED = 1.05;
const hasPeer =
  !values['no-peer'] && spawnSync('codegraph', ['--version'], { env: ENV }).status === 0;

const own = new Stage(setting, CLI);
const other =
  values.against === undefined ? undefined : new Stage(setting, cliOfCommit(values.against));
const stages = other ? [own, other] : [own];
const { symbol, file } = own;

interface Row {
  name: string;
  args: string[];
  /** A second command, timed with the first. */
  next?: string[];
  peer?: string[];
  /** The other build may lack it. */
  isNew?: true;
  before?(stage: Stage): void;
  slow?: true;
}

const wipe = (stage: Stage) => stage.wipe();
const edit = (stage: Stage) => stage.edit();
const switchBack = (stage: Stage) => stage.visit(() => stage.sync());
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
    before: (stage) => [stage.wipe(), stage.sync()],
    slow: true,
  },
  { name: 'why, cold', args: ['why', file], before: wipe },
  {
    name: 'hook, cold',
    args: ['hook', 'post-checkout'],
    // The hook before may have left work in the background, in either stage.
    before: () => stages.map(wipe),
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
    before: (stage) => [stage.timeRecon(['agent-hook', 'claude', 'start']), stage.edit()],
  },
  {
    name: 'agent, after a shell command that changed nothing',
    args: ['agent-hook', 'claude', 'after', 'shell'],
    before: (stage) => stage.timeRecon(['agent-hook', 'claude', 'start']),
    isNew: true,
  },
  ...(setting.documents > 0
    ? [
        {
          name: 'sync, one edited document',
          args: ['sync'],
          before: (stage: Stage) => stage.edit(DOCUMENT),
        },
      ]
    : []),
  { name: 'switch, seen before', args: ['sync'], peer: ['sync'], before: switchBack },
  {
    name: 'switch, then the first find',
    args: ['find', symbol],
    before: (stage) => [switchBack(stage), stage.timeRecon(['hook', 'post-checkout'])],
  },
  {
    name: 'switch, never seen',
    args: ['sync'],
    before: (stage) => stage.visit(() => [stage.wipe(), stage.sync()]),
    slow: true,
  },
  { name: 'diff', args: ['diff', `${THERE}..${HERE}`] },
  {
    name: 'CI: diff and verify, with no index',
    args: ['diff'],
    next: ['verify', '--since', 'HEAD'],
    before: (stage) => [stage.wipe(), stage.edit()],
    slow: true,
  },
  { name: 'rule discover', args: ['rule', 'discover'], isNew: true, slow: true },
  ...(values.syntax
    ? ([
        {
          name: 'syntax rules, cold',
          args: ['verify'],
          before: (stage) => [stage.wipe(), stage.keepOnlySyntaxRules(values.syntax)],
          isNew: true,
          slow: true,
        },
        {
          name: 'syntax rules, one edited file',
          args: ['sync'],
          before: (stage) => [
            stage.keepOnlySyntaxRules(values.syntax),
            stage.timeRecon(['status']),
            stage.edit(),
          ],
          isNew: true,
        },
      ] satisfies Row[])
    : []),
];

function timePeer({ name, peer = [], before }: Row): number {
  if (name === 'cold') rmSync(join(own.dir, '.codegraph'), { recursive: true, force: true });
  else if (name.startsWith('switch')) own.visit(() => own.run('codegraph', ['sync']));
  else before?.(own);
  return own.time('codegraph', peer);
}

function settle(): void {
  for (const stage of stages) {
    stage.git('reset', '-q', '--hard');
    stage.git('clean', '-qfd');
  }
  rest();
  for (const stage of stages) {
    stage.git('status', '--porcelain');
    stage.sync();
  }
}

function measure(row: Row) {
  settle();
  const timed = row.isNew ? [own] : stages;
  const turns = Array.from({ length: row.slow ? Math.ceil(runs / 3) : runs }, (_, turn) => turn);
  // Right after a switch, git itself is slower, so those rows get the floor of a settled tree.
  const floors = row.name.startsWith('switch') ? turns.map(() => own.timeFloor()) : [];
  const [peak] = timed.map((stage) => {
    row.before?.(stage);
    return stage.peakMegabytes(row.args);
  });
  const times = new Map(stages.map((stage) => [stage, [] as number[]]));
  for (const turn of turns) {
    if (floors.length < turns.length) floors.push(own.timeFloor());
    // Neither build always runs first.
    for (const stage of turn % 2 === 0 ? timed : timed.toReversed()) {
      row.before?.(stage);
      times
        .get(stage)
        ?.push(stage.timeRecon(row.args) + (row.next ? stage.timeRecon(row.next) : 0));
    }
  }
  const [mine = [], theirs = []] = times.values();
  const ratio = median(theirs.map((time, turn) => (mine[turn] ?? 0) / time));
  return { time: median(mine), floor: median(floors), peak, against: median(theirs), ratio };
}

const changed = own.git('diff', '--name-only', THERE, HERE).split('\n').length;
const { counts } = own.json<{ counts: unknown }>('sync');
console.log(
  `${setting.source ?? 'Synthetic'}: ${JSON.stringify(counts)}; the revisions differ in ${changed} files\n`,
);
const print = (cells: unknown[]) => console.log(`| ${cells.join(' | ')} |`);
const headings = ['Work', 'Median ms', 'Floor ms', '× floor', 'Peak MB', 'Peer ms'];
if (other) headings.push(`${values.against} ms`, 'Ratio');
print(headings);
print(headings.map(() => '---'));
const slower: string[] = [];
for (const row of ROWS.filter(({ name }) => new RegExp(values.only ?? '').test(name))) {
  const { time, floor, peak, against, ratio } = measure(row);
  const peerRuns = hasPeer && row.peer ? 1 + 2 * Number(!row.before) : 0;
  const peer = median(Array.from({ length: peerRuns }, () => timePeer(row)));
  const cells = [row.name, time.toFixed(0), floor.toFixed(0), (time / floor).toFixed(2), peak];
  print([
    ...cells,
    peer ? peer.toFixed(0) : '–',
    ...(other
      ? [against.toFixed(0), ratio.toFixed(2)].map((cell) => (row.isNew ? '–' : cell))
      : []),
  ]);
  if (ratio > TOLERATED) slower.push(row.name);
}
if (slower.length > 0) {
  console.log(`\nMore than 5% slower than ${values.against}: ${slower.join('; ')}`);
  process.exitCode = 1;
}
