import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../../support/repo.js';

const many = (count, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => make(at)));

const SHOP = {
  ...many(6, (at) => [
    `src/web/page${at}.ts`,
    `import '../domain/order${at}';\nexport class Page${at}Controller {}\n`,
  ]),
  ...many(6, (at) => [
    `src/domain/order${at}.ts`,
    `import '../db/table${at}';\nconsole.log(${at});\n`,
  ]),
  ...many(6, (at) => [`src/db/table${at}.ts`, "import pg from 'pg';\n"]),
  ...many(6, (at) => [`src/db/table${at}.test.ts`, "import '../web/page0';\n"]),
};
const LOG = ['--type', 'no_call', '--symbol', 'console.log', '--scope', 'src'];

test('try shows the hits and the scope, and writes nothing', () => {
  const repo = Repo.initialised(SHOP);
  const { state, hit_count, scope } = repo.json('rule', 'try', ...LOG);
  assert.equal([state, hit_count, scope.count], ['failed', 6, 24]);
  assert.match(
    repo.ok('rule', 'try', ...LOG),
    /order0.ts:2:9: calls console.log\n {2}2 \| console.log\(0\);/,
  );
  assert.is(repo.git('status', '--porcelain'), '');
});

test('a wrong key is named by its own flag', () => {
  const repo = Repo.initialised(SHOP);
  assert.match(repo.recon('rule', 'try', '--type', 'no_call').stderr, 'needs --symbol');
  assert.match(repo.recon('rule', 'add', 'A title').stderr, 'Give the rule');
});

test('add refuses a rule that fails, stores its debt on request, and list shows what is left', () => {
  const repo = Repo.initialised(SHOP);
  const add = [
    'rule',
    'add',
    'No logging',
    ...LOG,
    '--message',
    'Use the logger.',
    '--fails',
    'console.log(1)',
  ];
  assert.is(repo.recon(...add).status, 2);
  repo.ok(...add, '--accept-existing');
  repo.write({ 'src/domain/order0.ts': '' });
  assert.match(
    repo.ok('rule', 'list'),
    /passed +pattern #1: No logging[\s\S]*5 of 6 known violations left/,
  );
});

test('a wrong example is not accepted with the violations', () => {
  const repo = Repo.initialised(SHOP);
  const { stderr } = repo.recon(
    'rule',
    'add',
    'No logging',
    ...LOG,
    '--fails',
    'warn(1)',
    '--accept-existing',
  );
  assert.match(stderr, 'should fail, but passes');
  assert.is(repo.git('status', '--porcelain'), '');
});

test('examples under another key than fails or passes are not passed over', () => {
  const repo = Repo.initialised(SHOP);
  const check = { type: 'grep_absent', pattern: 'zzz', examples: { bad: ['log(1)'] } };
  repo.write({ '.recon/patterns/p.yaml': JSON.stringify({ title: 'P', evidence: [{ check }] }) });
  const { status, stdout } = repo.recon('verify');
  assert.is(status, 2);
  assert.match(stdout, 'its examples go under "fails" and "passes", not "bad"');
});

test('a rule of ast-grep is stored as keys, and reads back the same', () => {
  const repo = Repo.initialised(SHOP);
  const match = '{ pattern: "eval($A)", not: { inside: { kind: try_statement, stopBy: end } } }';
  const { check } = repo.json('rule', 'try', '--language', 'ts', '--match', match);
  repo.ok('rule', 'add', 'No eval', '--language', 'ts', '--match', match);
  assert.equal(repo.json('rule', 'list').rules[0].check, check);
  assert.is(check.match.not.inside.stopBy, 'end');
});

test('--accept-existing alone applies to all the rules of a record', () => {
  const repo = Repo.initialised(SHOP);
  const { ref } = repo.json('rule', 'add', 'Small and quiet', ...LOG, '--status', 'proposed');
  repo.ok('rule', 'add', '--to', ref, '--lines', '1');
  repo.ok('rule', 'add', '--to', ref, '--accept-existing', '--status', 'active');
  assert.equal(
    repo.json('rule', 'list').rules.map(({ state }) => state),
    ['passed', 'passed'],
  );
});

test('discover proposes what the code keeps, and stores only what is named', () => {
  const repo = Repo.initialised(SHOP);
  const { proposals } = repo.json('rule', 'discover');
  assert.equal(
    proposals.map(({ title }) => title),
    [
      'Imports in src point down: web > domain > db',
      'Only src/db imports pg',
      'Classes in src/web end in Controller',
      'Each .ts file in src/db has its *.test.ts',
    ],
  );
  assert.is(repo.git('status', '--porcelain'), '');
  assert.match(repo.recon('rule', 'discover', '--write', '9').stderr, 'from 1 to 4');
  repo.ok('rule', 'discover', '--write', '1,2');
  assert.is(repo.json('rule', 'discover').proposals.length, 2);
  repo.ok('verify', '--strict');
  repo.write({ 'src/domain/order0.ts': "import 'pg';\nimport '../web/page1';\n" });
  assert.is(JSON.parse(repo.recon('verify', '--json').stdout).errors.length, 2);
});

const LIBRARIES = {
  'web/a.ts': "import 'moment';\n",
  'web/b,c.ts': "import 'dayjs';\n",
  'jobs/d.ts': "import 'dayjs';\n",
};
const checksOf = (repo) => repo.json('rule', 'list').rules.map(({ check }) => check);

test('a list takes commas and repeats alike, and a file may have a comma in its name', () => {
  const repo = Repo.initialised(LIBRARIES);
  const tried = (...flags) =>
    repo.json('rule', 'try', '--type', 'no_import', ...flags).hits.map(({ path }) => path);
  assert.equal(tried('--path', 'moment,dayjs', '--except', 'jobs,web/a.ts'), ['web/b,c.ts']);
  assert.equal(
    tried(
      '--path',
      'moment',
      '--path',
      'dayjs',
      '--except',
      'web/b,c.ts',
      '--scope',
      '{web,lib}/**',
    ),
    ['web/a.ts'],
  );
  assert.is(tried('--spec', '{"path": "moment,dayjs"}').length, 3);
  assert.is(repo.json('decide', 'A', '--affects', 'web,jobs').linked.length, 2);
});

test('rule edit changes the keys that it is given, and rule remove keeps the record', () => {
  const repo = Repo.initialised(LIBRARIES);
  assert.match(
    repo.ok('rule', 'add', 'Dates', '--scope', 'jobs', '--allow', 'dayjs', '--message', 'Ask'),
    /^Added a rule/,
  );
  repo.ok('rule', 'edit', '1', '--allow', 'dayjs,luxon', '--unset', 'message');
  const edited = { type: 'only_imports', allow: ['dayjs', 'luxon'], scope: 'jobs' };
  assert.equal(checksOf(repo), [edited]);
  assert.match(repo.refused('rule', 'edit', '1', '--scope', 'web').message, 'web/a.ts:1');
  repo.ok('rule', 'add', '--to', '1', '--lines', '9');
  assert.match(repo.refused('rule', 'remove', '1').message, /--rule[\s\S]*2\. max_lines 9/);
  repo.ok('rule', 'edit', '1', '--rule', '2', '--lines', '5');
  assert.equal(checksOf(repo), [edited, { type: 'max_lines', lines: 5 }]);
  for (const flags of [['--rule', '1'], []]) repo.ok('rule', 'remove', '1', ...flags);
  assert.equal([checksOf(repo), repo.json('list').records.length], [[], 1]);
});

test("a rule's exceptions are stated in the list, and to an agent", () => {
  const repo = Repo.initialised(LIBRARIES);
  repo.ok(
    'rule',
    'add',
    'No moment',
    '--type',
    'no_import',
    '--path',
    'moment',
    '--except',
    'web/a.ts',
    '--message',
    'Use dayjs',
  );
  assert.match(repo.ok('rule', 'list'), 'no_import moment except web/a.ts');
  const { stdout } = repo.shell(`echo '{"session_id":"s"}' | recon agent-hook claude start`);
  assert.match(stdout, /but for the exceptions.*Use dayjs, except web\/a\.ts/);
});

test.run();
