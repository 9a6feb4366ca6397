// Stores a release for `releases.test.js`: a small repository as that build leaves it, and what
// its docs show to programs. Run it once for each release. Only the latest needs the second part:
//
//     node --import tsx test/releases/record.js <a built checkout of the release> <name>
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Repo } from '../support/repo.js';
import { EVERY_KIND, ROUTE } from '../support/trial.js';
import { COMMAND_LINES, columnsOf, fieldsOf, flagsOf, toolsOf } from './surface.js';

const [checkout, name] = process.argv.slice(2);
const cli = resolve(checkout, 'dist', 'recon.cjs');
const repo = Repo.create({
  ...Object.fromEntries(Object.entries(EVERY_KIND).filter(([path]) => !path.startsWith('.recon'))),
  'docs/adr/0001-use-files.md':
    '# 1. Use files\n\nDate: 2024-03-01\n\n## Status\n\nAccepted\n\n## Decision\n\nThe store is one file in internal/store.\n',
  'notes.jsonl': '{"kind":"feature","name":"Reports"}\n{"kind":"nothing"}\n',
});
repo.recon = (...args) => repo.spawn(process.execPath, [cli, ...args]);
repo.write({ '.git/hooks/post-merge': '#!/bin/sh\necho own hook\n' }, 0o755);
for (const args of [
  ['init'],
  ['hooks', 'install', '--verify'],
  ['snapshot', 'import', 'docs/adr'],
  ['think', 'Opening twice deadlocks', '--session', 's', '--chain', 'c', '--confidence', '0.5'],
  [
    'decide',
    'The store is opened once',
    '--reasoning',
    'It takes a lock.',
    '--affects-symbol',
    'OpenStore',
    '--affects',
    ROUTE,
    '--from-thought',
    '1',
  ],
  [
    'rule',
    'add',
    '--to',
    'decision:2',
    '--reason',
    'Only main opens it',
    '--type',
    'no_import',
    '--path',
    'internal/store',
    '--scope',
    'internal/cli/**',
  ],
  [
    'pattern',
    'Close what you open',
    '--example',
    'defer s.Close()',
    '--affects-symbol',
    'Store.Close',
    '--affects',
    'internal/cli/exit.go',
    '--reinforces',
    '2',
  ],
  ['entity', 'add', 'Payments', '--type', 'org', '--notes', 'Owns billing', '--meta', 'size=4'],
  ['entity', 'add', 'Checkout', '--type', 'project'],
  ['entity', 'relate', 'Payments', 'owns', 'Checkout', '--strength', '0.8'],
  ['flows', 'connect', 'Orders', 'Audit', '--type', 'event', '--note', 'A queue'],
  ['flows', 'annotate', ROUTE, 'It is slow', '--dimension', 'logic'],
  ['features', 'add', 'Orders', '--entry', ROUTE],
  ['snapshot', 'save', 'first'],
]) {
  repo.ok(...args);
}
repo.commit({}, 'Record').git('mv', 'internal/cli/exit.go', 'internal/cli/codes.go');
repo.edit('internal/store/store.go', 'no path was given', 'no path').commit({}, 'Tidy');
repo.ok('decide', 'Not committed yet', '--affects', 'go.mod');
for (const path of ['hooks/*.sample', 'recon/cache.db*', 'logs'])
  repo.spawn('sh', ['-c', `rm -r .git/${path}`]);
writeFileSync(
  repo.path('.git/recon-launcher'),
  '/usr/bin/node\n/project/node_modules/recon/dist/recon.cjs\n',
);
const archive = join(import.meta.dirname, `${name}.tar.gz`);
rmSync(archive, { force: true });
repo.spawn('tar', ['-czf', archive, '.']);

const reference = readFileSync(join(checkout, 'docs', 'commands.md'), 'utf8');
const commands = [...reference.matchAll(/^## `recon ([a-z ]*[a-z])/gm)].map(
  ([, command]) => command,
);
const manual = ['index', 'flows']
  .map((page) => readFileSync(join(checkout, 'docs', `${page}.md`), 'utf8'))
  .join();
const isDocumented = (column) => column.split('.').every((name) => manual.includes(`\`${name}\``));
const surface = {
  records: repo.json('snapshot', 'export').records,
  numbers: repo.rows('SELECT ref, number FROM records ORDER BY ref'),
  edgeNumbers: repo.rows('SELECT id, relation, target FROM edges ORDER BY id'),
  checkpoints: repo.json('snapshot', 'list').checkpoints.map(({ worktree: _, ...rest }) => rest),
  flags: Object.fromEntries(commands.map((command) => [command, flagsOf(repo.recon, command)])),
  columns: columnsOf(repo.recon).filter(isDocumented),
  tools: await toolsOf(cli, repo),
  commands: COMMAND_LINES.map((args) => {
    const { status, stdout } = repo.recon(...args, '--json');
    return { args, status, fields: fieldsOf(JSON.parse(stdout)) };
  }),
};
const lines = Object.entries(surface).map(([key, value]) => {
  const items =
    Array.isArray(value) && typeof value[0] === 'object'
      ? value.map((item) => JSON.stringify(item))
      : undefined;
  return `"${key}": ${items ? `[\n${items.join(',\n')}\n]` : JSON.stringify(value)}`;
});
writeFileSync(join(import.meta.dirname, `${name}.json`), `{\n${lines.join(',\n')}\n}\n`);
