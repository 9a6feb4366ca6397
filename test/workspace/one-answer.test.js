// Every command shows the same findings. They differ only in which they select.
import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, evidence, GO_PROJECT, Repo } from '../support/repo.js';
import { withRules } from '../support/rules.js';
import { randomOf, runs } from '../support/seeded.js';

const GOVERNS = edges('affects', 'file:main.go');
const rule = (check) => (id) => decision(id, `Rule ${id}`, GOVERNS, evidence(check));

/** Each makes records, sound or not, that govern main.go. */
const PIECES = [
  (id) => decision(id, 'Sound', GOVERNS),
  (id) => decision(id, 'Dangling', edges('affects', 'file:main.go', `file:${id}.go`)),
  (id) =>
    decision(id, 'No symbol', edges('affects', 'file:main.go', `symbol:internal/store:No${id}`)),
  (id) => decision(id, 'A slip', GOVERNS, 'reasonnig: Why.'),
  (id) => ({ [`.recon/decisions/${id}.yaml`]: 'title: [\n' }),
  (id) => ({
    ...decision(`${id}a`, 'One', edges('supersedes', `decision:${id}b`)),
    ...decision(`${id}b`, 'Other', edges('supersedes', `decision:${id}a`)),
  }),
  rule({ type: 'no_call', symbol: 'OpenStore' }),
  rule({ type: 'no_call', symbol: 'os.Exit' }),
  rule({ type: 'must_call', symbol: 'Close', where: '^OpenStore' }),
  rule({ type: 'no_import', path: 'internal/store', scope: './main.go' }),
  rule({ type: 'grep_absent', pattern: 'errors', scope: '*.go' }),
  rule({ type: 'grep_absent', pattern: 'x', scope: 'gone/**' }),
  rule({ type: 'from_a_later_version' }),
];

const named = (findings) =>
  findings.map(({ severity, code, path, line }) => `${severity} ${code} ${path}:${line}`);

function pageOf(repo) {
  const page = readFileSync(repo.json('browse', '--no-open').path, 'utf8');
  return JSON.parse(/<script[^>]* id="data"[^>]*>(.*?)<\/script>/s.exec(page)[1]);
}

test('status, verify, diff, why, list and the page agree', () => {
  const random = randomOf();
  const seen = new Set();
  for (let round = 0; round < runs(8); round++) {
    const repo = Repo.initialised(GO_PROJECT);
    for (let count = 2 + random.below(5); count > 0; count--)
      repo.write(random.pick(PIECES)(`r${count}`));
    const failingIn = (records) =>
      records
        .filter((one) => one.failing_evidence.length > 0)
        .map(({ ref }) => ref)
        .sort();
    // The first to be asked meets an index with nothing worked out yet.
    const askers = {
      status: () => named(repo.json('status').findings),
      diff: () => named(repo.json('diff').findings),
      page: () => named(pageOf(repo).problems),
      list: () => failingIn(repo.json('list').records),
      why: () => failingIn(repo.json('why', 'main.go').results[0].records),
    };
    const first = random.pick(Object.keys(askers));
    const answers = [first, ...Object.keys(askers)].map((name) => [name, askers[name]()]);
    const { errors, warnings } = JSON.parse(repo.recon('verify', '--json').stdout);
    const failing = errors
      .filter(({ code }) => code === 'failing_evidence')
      .map(({ record }) => record.ref)
      .sort();
    for (const [name, answer] of answers)
      assert.equal(
        answer,
        /list|why/.test(name) ? failing : named([...errors, ...warnings]),
        `${name} in round ${round}`,
      );
    for (const { code } of [...errors, ...warnings]) seen.add(code);
  }
  assert.ok(seen.size >= 5, [...seen].join());
});

test('a failing rule on calls fails in show too', () => {
  const shown = withRules(GO_PROJECT, { type: 'no_call', symbol: 'OpenStore' }).json(
    'show',
    'rule-0',
  );
  assert.equal([shown.evidence[0].state, shown.failing_evidence.length], ['failed', 1]);
});

const NO_DB = { type: 'no_import', path: 'app/db', scope: 'app/web' };
for (const [what, check, files, path, text] of [
  [
    'a module below an imported package',
    NO_DB,
    { 'app/__init__.py': '', 'app/db/__init__.py': '' },
    'app/web/a.py',
    (isUsed) => `import app\ndef f():\n    ${isUsed ? 'app.db.q()' : 'pass'}\n`,
  ],
  [
    'a forbidden name of an imported module',
    { ...NO_DB, names: ['drop'] },
    { 'app/db/index.ts': '' },
    'app/web/a.ts',
    (isUsed) =>
      `import * as db from '../db';\nfunction f() { db.${isUsed ? 'drop' : 'read'}(); }\n`,
  ],
  [
    'what Nuxt imports by itself',
    { type: 'no_import', path: 'composables', scope: 'pages' },
    { 'nuxt.config.ts': '', 'composables/db.ts': 'export function useDb() {}\n' },
    'pages/a.ts',
    (isUsed) => `function f() { ${isUsed ? 'useDb' : 'other'}(); }\n`,
  ],
])
  test(`the index sees an edit of a body that starts to use ${what}`, () => {
    const repo = withRules({ ...files, [path]: text(false) }, check);
    const state = () => repo.json('rule', 'list').rules[0].state;
    repo.ok('find', 'f');
    assert.is(state(), 'passed');
    repo.write({ [path]: text(true) });
    assert.is(state(), 'failed');
  });

test('the page folds a front matter away, whichever fence it has', () => {
  const text = '# 1. One\n\nWe do it.\n';
  const repo = Repo.create({
    '.recon/config.yaml': 'format: 4\ndocuments: [adr]\n',
    'adr/0001-one.md': `+++\nowner = "ops"\n+++\n${text}`,
    'adr/0002-two.md': `---\r\nowner: ops\r\n...\r\n${text.replace('1', '2')}`,
  });
  assert.equal(
    pageOf(repo).records.map((one) =>
      /Front matter.{1,20}owner.{1,9}ops/.test(JSON.stringify(one)),
    ),
    [true, true],
  );
});

test('the page counts the known violations that are left, with their lines', () => {
  const repo = withRules(
    { 'a.txt': 'todo\ntodo\ntodo\n' },
    { type: 'grep_absent', pattern: 'todo', scope: '*.txt' },
  );
  repo.ok('rule', 'edit', 'rule-0', '--accept-existing');
  const [shown] = pageOf(repo.write({ 'a.txt': 'done\ntodo\ntodo\n' })).records[0].rules;
  assert.equal([shown.known_left, shown.known], [2, 3]);
  assert.match(
    shown.known_hits.map(({ path, line }) => `${path}:${line}`).join(),
    /a\.txt:2.*a\.txt:3/,
  );
});

test.run();
