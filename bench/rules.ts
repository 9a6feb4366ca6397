/**
 * Rules against each language's own tools:
 * `npm run bench:rules -- <repository> <language> [--rules <n>] [--against <commit>] [--show]`.
 * It forbids dependencies and calls that exist, which must not pass, and ones that do not, which should.
 */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import type { open } from '../src/index.ts';
import { groupBy, unique } from '../src/platform/collections.ts';
import { isWithin } from '../src/platform/paths.ts';
import type { Check } from '../src/records/evidence.ts';
import { ORACLES } from './oracles/uses/oracles.ts';
import { cliOfCommit } from './other-build.ts';
import { CLI, ENV, percent, Scratch, seededPicker } from './scratch.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rules: { type: 'string', default: '100' },
    against: { type: 'string' },
    show: { type: 'boolean' },
  },
});
const oracle = ORACLES[positionals[1] ?? ''];
if (!oracle) throw new Error(`Name a repository and one of ${Object.keys(ORACLES).join(', ')}.`);
const scratch = new Scratch(positionals[0], values.against ? cliOfCommit(values.against) : CLI);
const indexed = new Set(
  scratch.column(`SELECT path FROM file_manifest WHERE status <> 'excluded'`),
);
const paths = scratch
  .git('ls-files')
  .split('\n')
  .filter((path) => oracle.files.test(path) && indexed.has(path));
const said = unique(oracle.ask(scratch, paths)).map((line) => line.trimEnd().split('\t'));
const byTag = groupBy(said, ([tag]) => tag);
const facts = (...tags: string[]) =>
  tags
    .flatMap((tag) => byTag.get(tag) ?? [])
    .map(([, file = '', what = '']) => ({ file, what, folder: dirname(file) }));

// A scope is the files of one folder. Only one that the oracle read in full can be known to keep a rule.
const filesIn = groupBy(paths, dirname);
const read = new Set(facts('read').map(({ file }) => file));
const folders = [...filesIn.keys()];
const whole = folders.filter((folder) => filesIn.get(folder)?.every((path) => read.has(path)));
const scopeOf = (folder: string) =>
  (filesIn.get(folder) ?? []).map((path) => `./${path.replace(/[[\]{}*?]/g, '[$&]')}`);
const areApart = (a: string, b: string) => !isWithin(a, b) && !isWithin(b, a);
const noImport = (from: string, path: string): Check => ({
  type: 'no_import',
  path: `./${path}`,
  scope: scopeOf(from),
  transitive: oracle.transitive,
});
const noCall = (from: string, symbol: string): Check => ({
  type: 'no_call',
  symbol,
  scope: scopeOf(from),
});

const pick = seededPicker(1);
function sample(pairs: string[][], rule: typeof noCall): Check[] {
  const left = unique(pairs.map((pair) => pair.join('\t')));
  return Array.from({ length: Math.min(Number(values.rules), left.length) }, () => {
    const [chosen = ''] = left.splice(left.indexOf(pick(left)), 1);
    const [from = '', what = ''] = chosen.split('\t');
    return rule(from, what);
  });
}

const needs = facts('needs').filter(
  ({ folder, what }) =>
    filesIn.has(folder) && filesIn.has(dirname(what)) && areApart(folder, dirname(what)),
);
const mayNeed = groupBy(facts('needs', 'may_need'), ({ folder }) => folder);
const calls = facts('calls').filter(
  ({ folder, what }) =>
    filesIn.has(folder) &&
    /^[A-Za-z_]\w{2,}$/.test(what) &&
    !/^(this|super|new|nameof)$/.test(what),
);
const used = new Set(facts('calls', 'names').map(({ folder, what }) => `${folder}\t${what}`));
// The name of a type stands for all its members, which the oracles do not list.
const types = new Set(
  scratch.column(`SELECT name FROM symbols WHERE kind IN ('class', 'type', 'interface', 'enum')`),
);
const called = unique(calls.map(({ what }) => what)).filter((name) => !types.has(name));
const uncalled = whole.flatMap((folder) =>
  called.filter((name) => !used.has(`${folder}\t${name}`)).map((name) => [folder, name]),
);
const wordsIn = new Map(
  whole.map((folder) => [
    folder,
    new Set(
      filesIn
        .get(folder)
        ?.flatMap((path) => readFileSync(join(scratch.dir, path), 'utf8').split(/\W+/)),
    ),
  ]),
);

const GROUPS: [name: string, holds: boolean, checks: Check[]][] = [
  [
    'Imports that exist',
    false,
    sample(
      needs.map(({ folder, what }) => [folder, dirname(what)]),
      noImport,
    ),
  ],
  [
    'Calls that exist',
    false,
    sample(
      calls.map(({ folder, what }) => [folder, what]),
      noCall,
    ),
  ],
  [
    'Imports that do not',
    true,
    sample(
      whole.flatMap((from) =>
        folders
          .filter(
            (to) =>
              areApart(from, to) && !mayNeed.get(from)?.some(({ what }) => isWithin(what, to)),
          )
          .map((to) => [from, to]),
      ),
      noImport,
    ),
  ],
  ['Calls that do not', true, sample(uncalled, noCall)],
  [
    'Calls that do not, of a word that the scope spells',
    true,
    sample(
      uncalled.filter(([folder = '', name = '']) => wordsIn.get(folder)?.has(name)),
      noCall,
    ),
  ],
];

const library: { open: typeof open } = createRequire(import.meta.url)(
  join(dirname(scratch.cli), 'index.cjs'),
);
const recon = await library.open(scratch.dir, { env: ENV });
for (const [name, holds, checks] of GROUPS) {
  const counts = { passed: 0, failed: 0, unchecked: 0 };
  for (const check of checks) {
    const { state, message } = await recon.ruleTry({ spec: JSON.stringify(check) });
    counts[state as keyof typeof counts]++;
    if (values.show && state !== (holds ? 'passed' : 'failed'))
      console.log(
        `  ${state}: ${check.symbol ?? check.path} in ${dirname(check.scope?.[0] ?? '')}: ${message}`,
      );
    if (!holds && state === 'passed') process.exitCode = 1;
  }
  const wrong = holds
    ? `false failures ${percent(counts.failed, checks.length)}`
    : `false passes ${percent(counts.passed, checks.length)}`;
  console.log(`${name}: ${wrong}, unchecked ${percent(counts.unchecked, checks.length)}`);
}
await recon.close();
