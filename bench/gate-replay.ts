/** Takes rules that held some commits ago, and checks each later commit as a branch. docs/figures.md has the method. */
import type { Finding } from '../src/review/findings/finding.ts';
import { CLI, percent, Scratch } from './scratch.ts';

const [source, scope, banned, call, count = '200'] = process.argv.slice(2);
if (!source || !scope || !banned || !call)
  throw new Error('Give a repository, a glob of its code, a package to ban and a call to ban.');
const repo = new Scratch(source);
const recon = (...args: string[]) => repo.run(process.execPath, [CLI, ...args]);
const [first = '', ...later] = repo
  .git('rev-list', '--first-parent', '--reverse', `-${Number(count) + 1}`, 'HEAD')
  .split('\n');

repo.git('checkout', '-q', '-b', 'replay', first);
recon('init', '--no-hooks');
recon('rule', 'discover', '--write', 'all');
const everywhere = ['--scope', scope, '--accept-existing'];
recon('rule', 'add', 'One package', '--type', 'no_import', '--path', banned, ...everywhere);
recon('rule', 'add', 'One call', '--type', 'no_call', '--symbol', call, ...everywhere);
repo.git('add', '-f', '.recon');
repo.commit('Add the rules');
const { checks } = repo.json<{ checks: number }>('verify');

let [red, withoutViolation] = [0, 0];
for (const commit of later) {
  repo.git('read-tree', '-u', '--reset', commit);
  repo.git('checkout', 'HEAD', '--', '.recon');
  const { errors } = repo.json<{ errors: Finding[] }>('verify', '--since', 'HEAD');
  const isViolated = errors.some(({ hits = [] }) => hits.some((hit) => !hit.unexplained));
  red += Number(errors.length > 0);
  withoutViolation += Number(errors.length > 0 && !isViolated);
  for (const { code, message } of isViolated ? [] : errors)
    console.log(`${commit.slice(0, 9)} ${code}: ${message.slice(0, 300)}`);
  recon('heal');
  repo.commit(commit);
}
console.log(
  `${checks} rules. Red: ${red}. Red with no violation: ${percent(withoutViolation, later.length)}`,
);
