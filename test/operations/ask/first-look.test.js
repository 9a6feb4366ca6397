import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, Repo, STORE } from '../../support/repo.js';

const MIXED = {
  'pom.xml': '<groupId>org.springframework.boot</groupId>',
  'src/test/java/ATest.java': 'class ATest {}\n'.repeat(50),
  'src/main/java/A.java': 'class A {}\n',
  'native/a.zig': '',
  'dist/app.js': 'function open() {}\n',
  'gen/api.js': 'function open() {}\n',
  'web/app.js': 'function open() {}\n',
  '.gitattributes': 'gen/** linguist-generated\n',
};

test('orient names the languages, read or not, and the frameworks', () => {
  const { languages, frameworks } = Repo.create(MIXED).json('orient');
  assert.equal(
    languages.map(({ name, read }) => `${name} ${read}`),
    ['Java true', 'JavaScript true', 'Zig false'],
  );
  assert.equal(frameworks, ['Spring Boot']);
});

test('orient puts source before tests, and leaves generated code out', () => {
  const paths = Repo.create(MIXED)
    .json('orient')
    .modules.filter(({ holds }) => holds !== 'other')
    .map(({ path }) => path);
  assert.equal(paths, ['src/main/java', 'web', 'native', 'src/test/java']);
});

test('generated code makes no name ambiguous', () => {
  assert.is(Repo.create(MIXED).json('why', 'open').results[0].ref, 'symbol:web/app.js:open');
});

test('where nothing governs, why offers the commits that give a reason', () => {
  const repo = Repo.create()
    .edit('internal/store/store.go', 'no path', 'no file')
    .commit(
      {},
      'Refuse an empty path\n\nSQLite would otherwise open a temporary database in silence.',
    )
    .edit('internal/store/store.go', 'no file', 'no name')
    .commit({}, 'Fix typo');
  const [{ commits }] = repo.json('why', 'OpenStore').results;
  assert.equal(
    commits.map(({ subject }) => subject),
    ['Refuse an empty path'],
  );
});

/** More files than a question about knowledge waits for. */
function large() {
  const many = Array.from({ length: 150 }, (_, at) => [`p${at}/store.go`, STORE]);
  return Repo.create({
    ...Object.fromEntries(many),
    ...decision('a', 'A', edges('affects', 'symbol:p7:OpenStore')),
  });
}

test('why answers from a cold index, and a later question sees all the code', () => {
  const repo = large();
  assert.equal(
    repo.json('why', 'p7/store.go:8').results[0].records.map(({ id }) => id),
    ['a'],
  );
  assert.equal(repo.rows(`SELECT count(*) FROM symbols WHERE name = 'OpenStore'`), ['150']);
});

test('a ref into code that is still to be read is never stale', () => {
  const repo = large();
  repo.ok('list');
  repo.write({ 'p7/store.go': 'package store\n' });
  assert.is(repo.json('show', 'a').outgoing[0].state, 'missing');
});

for (const [target, owners] of Object.entries({
  'main.go': '@all @go',
  OpenStore: '@db @go',
  'internal/cli': '',
  'docs/a/b.md': '@all',
})) {
  test(`why names the owners of ${target}`, () => {
    const repo = Repo.create().write({
      'docs/a/b.md': '',
      '.github/CODEOWNERS':
        '* @all # everyone\r\ndocs/* @docs\r\nstore/ @db\r\n/internal/cli\r\n[Go code] @go\r\n*.go\r\n',
    });
    assert.is(repo.json('why', target).results[0].owners.join(' '), owners);
  });
}

test.run();
