// Every operation that writes is run among uncommitted work, all of which must be in place afterwards or come back
// from a checkpoint. The planned write refuses an operation without `dryRun`, so that input finds them all.
import * as fs from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadOperation, OPERATION_NAMES } from '../../src/operations/catalogue.ts';
import { decision, edges, evidence, Repo, temporaryFolder } from '../support/repo.js';
import { EVERY_KIND, ROUTE } from '../support/trial.js';

const adr = (number, title) =>
  `# ${number}. ${title}\n\n## Status\n\nAccepted\n\n## Decision\n\n${title}.\n`;
const org = Repo.create({ ...decision('first', 'First'), ...decision('gone', 'Gone') });
const template = Repo.initialised({
  ...EVERY_KIND,
  ...decision(
    'rule',
    'No panic',
    evidence({ type: 'grep_absent', pattern: 'panic', scope: '*.go' }),
  ),
  ...decision('loose', 'The server handles orders'),
  ...decision('moves', 'Moves', edges('affects', 'file:internal/cli/exit.go')),
  '.recon/entities/beta.yaml':
    'name: Beta\ntype: org\nrelations: [{ type: owns, to: "entity:acme" }]\n',
  'server/bus.go':
    'package server\n\nimport "reflect"\n\nfunc Run(v any, name string) { reflect.ValueOf(v).MethodByName(name).Call(nil) }\n',
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((n) => [`web/page${n}.test.ts`, `import './page${n}';\n`]),
  ),
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((n) => [`web/page${n}.ts`, `import '../db/pool';\n`]),
  ),
  'db/pool.ts': 'export const pool = 1;\n',
  'AGENTS.md': '# Ours\n\nErrors are in `internal/cli/exit.go`.\n',
  'docs/adr/0001-use-files.md': adr(1, 'Use files'),
  'docs/adr/0002-use-queues.md': `${adr(2, 'Use queues')}\nSee [1. Use files](0001-use-files.md).\n`,
  'docs/rfcs/0001-later.md': adr(1, 'Later'),
  '.gitlab-ci.yml': 'test: { script: make }\n',
  '.gitignore': '*.local\n',
  'package.json': '{}\n',
  '.eslintrc.json': '{ "rules": { "no-restricted-imports": ["error", "left-pad"] } }\n',
  'notes.jsonl': '{"kind":"feature","name":"Orders","description":"New"}\n',
  'in.jsonl': '{"kind":"decision","id":"a","fields":{"title":"Imported"}}\n',
});
template.ok('adopt', 'docs/adr', 'AGENTS.md');
template.ok('upstream', 'add', 'org', org.dir);
template.commit().git('mv', 'internal/cli/exit.go', 'internal/cli/codes.go');
template.commit();
org.commit({ ...decision('first', 'Changed'), '.recon/decisions/gone.yaml': null });

const HUSKY = ['hooks install --husky'];
const firstQuestion = (repo) => repo.json('flows', 'questions').questions[0].id;

/** What to run first, and then the command. An operation that is not here runs its own examples. */
const SCENARIOS = {
  heal: [['heal --documents']],
  'snapshot restore': [['snapshot restore HEAD --exact']],
  'snapshot import': [['snapshot import in.jsonl']],
  'rule add': [['rule add --to a --type grep_absent --pattern zebra']],
  'rule edit': [['rule edit rule --pattern zebra']],
  'rule remove': [['rule remove rule']],
  'rule allow': [
    ['rule edit rule --pattern main --accept-existing', 'rule allow main.go:1 --reason Old'],
  ],
  'rule discover': [['rule discover --write all']],
  'rule import': [['rule import']],
  'rule waive': [['rule waive rule --reason Later']],
  'upstream add': [[`upstream add second ${org.dir}`]],
  'upstream update': [['upstream update']],
  'upstream remove': [['upstream remove org']],
  decide: [['decide --update a --confidence low'], ['decide --remove a']],
  pattern: [['pattern --archive p']],
  'adr new': [['adr new Next --supersedes ADR-1']],
  'adr status': [['adr status ADR-1 deprecated']],
  'adr renumber': [['adr renumber docs/adr/0001-use-files.md']],
  edges: [['edges --delete --from decision:b --relation affects --to main.go']],
  suggest: [['suggest loose --everywhere']],
  think: [['think Again']],
  'entity add': [['entity add Acme --notes New']],
  'entity relate': [['entity relate Acme owns Beta']],
  'entity unrelate': [['entity unrelate Beta owns Acme']],
  'entity merge': [['entity merge Beta Acme']],
  'entity remove': [['entity remove Acme']],
  'flows connect': [['flows connect Orders Audit --type event --note New']],
  'flows resolve': [[(repo) => ['flows', 'resolve', firstQuestion(repo), '--note', 'No']]],
  'flows annotate': [[() => ['flows', 'annotate', ROUTE, 'Fast', '--dimension', 'logic']]],
  'flows declare': [['flows declare outcome ledger --at Audit']],
  'flows import': [['flows import notes.jsonl']],
  'features suggest': [['flows declare entry nightly --at Audit', 'features suggest --write']],
  'features add': [['features add Orders --description New']],
  'features export': [['features export', 'features export']],
  adopt: [['adopt docs/rfcs']],
  doctor: [
    [...HUSKY, (repo) => repo.write({ '.husky/post-merge': 'make\n' }) && ['sync'], 'doctor --fix'],
  ],
  uninstall: [[...HUSKY, 'agents install', 'ci install github', 'ci install gitlab', 'uninstall']],
  'hooks install': [HUSKY],
  'hooks uninstall': [[...HUSKY, 'hooks uninstall']],
  'ci install': [['ci install gitlab', 'ci install gitlab --force --upstreams']],
  'agents uninstall': [['agents install', 'agents uninstall']],
};

function workTree({ dir }) {
  const paths = fs
    .readdirSync(dir, { recursive: true })
    .filter(
      (path) => !/^(\.git|\.husky\/_)(\/|$)/.test(path) && fs.statSync(`${dir}/${path}`).isFile(),
    );
  return Object.fromEntries(
    paths.sort().map((path) => [path, fs.readFileSync(`${dir}/${path}`, 'utf8')]),
  );
}

const MARKS = {
  md: '\n<!-- planted -->\n',
  go: '// planted\n',
  ts: '// planted\n',
  json: ' \n',
  jsonl: '\n',
  mod: '\n',
};

/** An edit in every file, and an untracked and an ignored file in every folder. */
function plant(repo) {
  for (const [path, text] of Object.entries(workTree(repo))) {
    const beside = path.replace(/[^/]*$/, 'mine');
    repo.write({
      [path]: text + (MARKS[path.split('.').at(-1)] ?? '# planted\n'),
      [`${beside}.txt`]: `untracked in ${beside}\n`,
      [`${beside}.local`]: `ignored in ${beside}\n`,
    });
  }
}

function rehearse(steps) {
  const repo = new Repo(temporaryFolder());
  fs.cpSync(template.dir, repo.dir, { recursive: true });
  const wordsOf = (step) => (typeof step === 'string' ? step.split(' ') : step(repo));
  for (const step of steps.slice(0, -1)) repo.ok(...wordsOf(step));
  plant(repo);
  const [args, before] = [wordsOf(steps.at(-1)), workTree(repo)];
  const config = repo.read('.git/config');
  const dry = repo.recon(...args, '--dry-run');
  assert.equal([workTree(repo), repo.read('.git/config')], [before, config], 'a dry run wrote');
  const { status, all } = repo.recon(...args);
  const after = workTree(repo);
  if (JSON.stringify(after) === JSON.stringify(before)) return all;
  assert.ok(status !== 1 && dry.status !== 1, all + dry.all);
  assert.match(dry.all, /would|dry run/i);

  const lost = () => Object.keys(before).filter((path) => workTree(repo)[path] !== before[path]);
  const { checkpoints } = repo.json('snapshot', 'list', '--limit', '100');
  const earlier = checkpoints.find(({ reason }) => reason.startsWith('before'));
  if (lost().length > 0) repo.ok('snapshot', 'restore', String(earlier?.number));
  assert.equal(lost(), [], `recon ${args.join(' ')} lost work`);
  return undefined;
}

for (const name of OPERATION_NAMES) {
  const { inputs, examples } = await loadOperation(name);
  if (!inputs.dryRun) continue;
  test(`${name} has a dry run, and loses nothing`, () => {
    const own = examples.map((line) => [line.replace(/^recon | --dry-run/g, '')]);
    const idle = (SCENARIOS[name] ?? own).map(rehearse);
    assert.ok(idle.includes(undefined), `Give "${name}" a scenario in which it writes:\n${idle}`);
  });
}

test.run();
