/**
 * Links every file and exported symbol at an old commit, goes forward, and counts what `heal` follows:
 * `npm run bench:heal -- <repository> [commits | from..to] [--show]`.
 *
 * The true moves come from elsewhere: for files, git's rename detection commit by commit; for
 * symbols, a name that was unique, left its place, and is unique in another that did not have it.
 * Rewrites that neither confirms are printed, to be checked by reading.
 */
import type { Healed } from '../src/operations/review/heal.ts';
import { percent, Scratch } from './scratch.ts';

const scratch = new Scratch(process.argv[2] ?? '.');
const [from = '500', to] = process.argv[3]?.split('..') ?? [];
const end = scratch.git('rev-parse', to ?? 'HEAD');
const start = scratch.git('rev-parse', to ? from : `HEAD~${from}`);
const SYMBOLS = `SELECT DISTINCT 'symbol:' || ref FROM symbols WHERE exported AND NOT is_test`;
const FILES = `SELECT 'file:' || path FROM files`;
const refsNow = () => [...scratch.column(FILES), ...scratch.column(SYMBOLS)];

scratch.git('switch', '-q', '--detach', start);
const before = refsNow();
scratch.git('switch', '-q', '--detach', end);
const after = new Set(refsNow());
for (let at = 0; at < before.length; at += 1000) {
  const edges = before
    .slice(at, at + 1000)
    .map((ref) => `  - { relation: affects, to: ${JSON.stringify(ref)} }`);
  scratch.write(
    `.recon/decisions/d${at}.yaml`,
    `title: Links ${at}\nedges:\n${edges.join('\n')}\n`,
  );
}
const began = performance.now();
const healed = scratch.json<Healed>('snapshot', 'heal', '--dry-run');
const seconds = ((performance.now() - began) / 1000).toFixed(1);
const rewrites = new Map(healed.rewritten.map(({ from, to }) => [from, to]));

const renamed = new Map(before.filter((ref) => ref.startsWith('file:')).map((ref) => [ref, ref]));
for (const line of scratch
  .git(
    'log',
    '--reverse',
    '-M',
    '--diff-filter=R',
    '--name-status',
    '--format=',
    `${start}..${end}`,
  )
  .split('\n')) {
  const [, old, next] = line.split('\t');
  for (const [ref, now] of renamed) if (now === `file:${old}`) renamed.set(ref, `file:${next}`);
}
const nameOf = (ref: string) => ref.slice(ref.lastIndexOf(':'));
const namesakes = (refs: Iterable<string>, ref: string) =>
  [...refs].filter((other) => other.endsWith(nameOf(ref)));
const truth = new Map<string, string>();
for (const ref of [...rewrites.keys(), ...healed.unresolved.map((left) => left.ref)]) {
  const byName = () => (namesakes(before, ref).length === 1 ? namesakes(after, ref) : []);
  const candidates = ref.startsWith('file:') ? [renamed.get(ref) ?? ''] : byName();
  if (candidates[0] && candidates.length === 1 && after.has(candidates[0])) {
    truth.set(ref, candidates[0]);
  }
}

const followed = [...truth].filter(([ref, to]) => rewrites.get(ref) === to);
const others = [...rewrites].filter(([ref, to]) => truth.get(ref) !== to);
if (process.argv.includes('--show')) {
  for (const [ref, to] of truth) if (!rewrites.has(ref)) console.log(`missed ${ref} → ${to}`);
  for (const { ref, candidates } of healed.unresolved)
    if (!truth.has(ref)) console.log(`left ${ref} ${candidates.slice(0, 2).join(' ')}`);
  for (const [ref, to] of others) {
    console.log(`${truth.has(ref) ? 'differs' : 'unconfirmed'} ${ref} → ${to}`);
  }
}
console.log(
  `${before.length} links; ${rewrites.size} rewritten, ${healed.unresolved.length} left alone, in ${seconds} s`,
);
console.log(
  `True moves followed: ${percent(followed.length, truth.size)}. Other rewrites, to check by reading: ${others.length}`,
);
