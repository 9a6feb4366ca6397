import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, evidence, Repo } from '../../support/repo.js';

const LOG = {
  '.recon/config.yaml': 'format: 2\ndocuments: [docs/adr]\n',
  'docs/adr/0001-fonts.md':
    '# 1. System fonts only\n\nStatus: Accepted\n\n## Decision\n\nWe load no font.\n',
  'docs/adr/template.md': '# Title\n\n<!-- as in ADR-9 -->\n',
};
const CSS = '.a { color: red; }\n\n/* ADR-1 */\nbody { font: serif; }\n\n.b { color: blue; }\n';
const touched = (repo) => repo.json('diff').touched.map(({ title }) => title);

test('a citation covers its own block, and can be muted', () => {
  const repo = Repo.create({ ...LOG, 'a.css': CSS });
  repo.edit('a.css', 'blue', 'system fonts');
  assert.equal(touched(repo), []);
  repo.edit('a.css', 'serif', 'Inter');
  assert.equal(touched(repo), ['System fonts only']);
  repo.git('checkout', 'a.css');
  repo.ok('decide', '--update', 'ADR-1', '--unlink', 'a.css');
  repo.commit().edit('a.css', 'serif', 'Inter');
  assert.equal(touched(repo), []);
});

test('a change that cites a record is not asked to read it', () => {
  const repo = Repo.create({ ...LOG, 'a.css': CSS });
  repo.commit({ 'a.css': CSS.replace('serif', 'sans-serif') }, 'Follow ADR-1 in the body');
  assert.equal(repo.json('diff', 'HEAD~..HEAD').touched, []);
});

test("an address and a template's example are no citations", () => {
  const repo = Repo.create({
    ...LOG,
    'a.c': '// adr1 is the sensor, adr 27 the display\nint a;\n',
  });
  assert.equal(repo.rows('SELECT token FROM citations'), []);
});

test('a name with underscores that a decision spells makes its change news', () => {
  const names = Array.from({ length: 30 }, (_, at) => `    "name${at}",\n`).join('');
  const repo = Repo.initialised({
    'a.py': `__all__ = [\n${names}]\n`,
    ...decision(
      'api',
      'The public surface is deliberate',
      'reasoning: Each entry of `__all__` is a promise to users.',
      edges('affects', 'file:a.py'),
    ),
  });
  repo.edit('a.py', '    "name9",\n', '    "name9",\n    "extra",\n');
  assert.equal(touched(repo), ['The public surface is deliberate']);
});

test('known violations that move are one line, and are not searched', () => {
  const files = Object.fromEntries(
    [1, 2, 3].map((at) => [`old/handle_errors${at}.txt`, `TODO ${at}\n`]),
  );
  const known = Object.keys(files).map((path) => ({ at: `file:${path}` }));
  const repo = Repo.initialised({
    ...files,
    ...decision('todo', 'No notes', evidence({ type: 'grep_absent', pattern: 'TODO', known })),
  });
  assert.is(repo.json('recall', 'handle').total, 0);
  repo.git('mv', 'old', 'new');
  assert.equal(
    repo.json('diff').findings.map(({ message }) => message),
    ['3 places of known violations have moved'],
  );
});

const linked = (files, ...refs) =>
  Repo.initialised({ ...files, ...decision('a', 'A', edges('affects', ...refs)) });
const healed = (repo) => repo.json('heal', '--dry-run');
const work = (name) =>
  `${name}(int size) { if (size < 0) throw new Error("${name}"); return helper(size, "${name}") + 1; }`;

test('a member of a class that moves keeps its exact name', () => {
  const text = `class Main {\n  static int RANDOM = 1;\n  Main() {}\n  int ${work('random')}\n  int ${work('main')}\n}\n`;
  const repo = linked(
    { 'a/Main.java': text },
    'symbol:a/Main.java:Main.random',
    'symbol:a/Main.java:Main.main',
  );
  repo.git('mv', 'a', 'b');
  assert.equal(
    healed(repo)
      .rewritten.map(({ to }) => to)
      .sort(),
    ['symbol:b/Main.java:Main.main', 'symbol:b/Main.java:Main.random'],
  );
});

test('a method that becomes an overload is followed', () => {
  const file = (name) =>
    `class A {\n  int parse() { return 0; }\n  int ${work('parseSize').replace('parseSize', name)}\n}\n`;
  const repo = linked({ 'A.java': file('parseSize') }, 'symbol:A.java:A.parseSize');
  repo.write({ 'A.java': file('parse') });
  assert.is(healed(repo).rewritten[0]?.to, 'symbol:A.java:A.parse');
});

const CODE = 'export function open() { return 1; }\nexport function close() { return 2; }\n';

test('a file that leaves `export *` behind is followed, and one that always was that is not', () => {
  const repo = linked(
    { 'a.ts': CODE, 'index.ts': "export * from './a';\n" },
    'file:a.ts',
    'file:index.ts',
  );
  repo.commit({ 'a.ts': "// Moved.\nexport * from './lib/b';\n", 'lib/b.ts': CODE });
  assert.equal(
    healed(repo).rewritten.map(({ from, to }) => `${from} ${to}`),
    ['file:a.ts file:lib/b.ts'],
  );
});

test('a file that is split into a folder of its name has that as its first candidate', () => {
  const repo = linked({ 'a.ts': CODE }, 'file:a.ts');
  repo.git('rm', '-q', 'a.ts');
  repo.write({ 'a/open.ts': CODE.split('\n')[0], 'a/close.ts': CODE.split('\n')[1] });
  assert.is(healed(repo).unresolved[0].candidates[0], 'package:a');
});

const PARTS = {
  'src/main/ui/A.java': '',
  'src/test/ui/ATest.java': '',
  'src/main/store/B.java': '',
  'src/test/store/BTest.java': '',
  'src/main/net/C.java': '',
};

const RECORDS = {
  ...decision(
    'a',
    'After a long discussion between everybody who was there, all text is drawn by the UI',
  ),
  ...decision('b', 'We write in English'),
};

function withParts() {
  const repo = Repo.create(PARTS);
  repo.commit(RECORDS);
  return repo;
}

test('suggest finds a part in every source root, remembers a no, and takes first proposals', () => {
  const repo = withParts();
  repo.ok('suggest', 'a', '--reject', '1');
  assert.equal(repo.json('suggest', 'a').results[0].suggestions, []);
  repo.git('checkout', '.recon');
  assert.equal(repo.json('suggest', '--first').linked, ['glob:src/{main,test}/ui/**']);
});

test('suggest passes over a word that a record only uses in passing, or in an address', () => {
  const repo = Repo.create({ ...PARTS, 'src/main/webkit/D.java': '' });
  const record = (title, reasoning) => JSON.stringify({ title, reasoning });
  repo.commit({
    '.recon/decisions/a.yaml': record('Use Gradle', 'Its cache can store more, for a net gain.'),
    '.recon/decisions/b.yaml': record('Follow https://example.com/store/net', 'It is good.'),
    '.recon/decisions/c.yaml': record('WebKit draws all text', 'It is good.'),
  });
  assert.equal(
    Object.fromEntries(repo.json('suggest').results.map((one) => [one.id, one.suggestions])),
    {
      a: [],
      b: [],
      c: [
        {
          to: 'package:src/main/webkit',
          reasons: ['its name is in the title', 'the text speaks of "WebKit"'],
        },
      ],
    },
  );
});

test.run();
