import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, evidence, PROJECT, Repo } from '../support/repo.js';

const unsafe = (name) =>
  `pub fn ${name}(path: &Path) -> Map {\n  let file = File::open(path).expect("no such file");\n  unsafe { Map::of(&file) }\n}\n`;
const LAYERED = {
  'src/web/page.ts': "import '../domain/order';\n",
  'src/domain/order.ts': "import '../db/sql';\n",
  'src/db/sql.ts': '',
};

/** For each recipe of the manual: code that keeps the rule, a change that breaks it, and what is said then. */
const RECIPES = {
  'Every controller that takes a form refuses the id': [
    {
      'AController.java': 'class A { @PostMapping void a() { b.setDisallowedFields("id"); } }',
      'BController.java': 'class B {}',
    },
    { 'BController.java': 'class B { @PostMapping void a() {} } // setDisallowedFields' },
    'BController.java:1 lacks /setDisallowedFields/',
  ],
  'Only one file asks for the platform': [
    {
      'src/platform.ts': 'process.platform;\n',
      'src/a.ts': '// process.platform\nconst a = "process.platform";\n',
    },
    { 'src/a.ts': `\nconst a = \`\${process.platform}\`;\n` },
    'src/a.ts:2 matches',
  ],
  'Old violations must not grow': [
    { 'src/map.rs': unsafe('open') },
    { 'src/b.rs': unsafe('other') },
    'src/b.rs:3 matches',
  ],
  'Controllers are named so': [
    { 'A.java': '@Controller class OwnerController {}\nclass Owner {}\n' },
    { 'B.java': '@RestController\nclass Pets {}\n' },
    'B.java:1 is named Pets',
  ],
  'A feature uses only itself, shared code, and the index of another feature': [
    {
      'src/features/a/a.ts': "import '../b';\nimport '../../shared/s';\n",
      'src/features/b/index.ts': "import './own';\n",
      'src/features/b/own.ts': '',
      'src/shared/s.ts': '',
    },
    { 'src/features/a/c.ts': "import '../b/own';\n" },
    'src/features/a/c.ts:1 imports',
  ],
  'Never call eval': [
    { 'src/a.py': 'int(a)\n' },
    { 'src/b.py': 'try:\n    a()\nexcept OSError:\n    eval(a)\n' },
    'src/b.py:4',
  ],
  'Each tool has a page': [
    { 'src/tools/a.go': 'package tools\n', 'src/tools/a.md': '' },
    { 'src/tools/b.go': 'package tools\n' },
    'src/tools/b.md',
  ],
  'Every handler has a call that checks access': [
    {
      'src/auth.ts':
        'export function authorise() {}\nexport function guard() { authorise(); }\nexport function log() {}\n',
      'src/api/a.ts':
        "import { guard } from '../auth';\nexport function handleA() { guard(); }\nfunction other() {}\n",
    },
    { 'src/api/b.ts': "import { log } from '../auth';\nexport function handleB() { log(); }\n" },
    'src/api/b.ts:2 never reaches authorise: handleB → log',
  ],
  'The editor loads on demand, so nothing imports it statically': [
    {
      'src/a.ts':
        "import type { A } from 'monaco-editor';\nimport { type B } from 'monaco-editor';\nconst load = () => import('monaco-editor');\n",
    },
    { 'src/b.ts': "import { type B, editor } from 'monaco-editor';\n" },
    'src/b.ts:1 imports monaco-editor',
  ],
  'Imports point down': [
    LAYERED,
    { 'src/db/sql.ts': "import '../web/page';\n" },
    'src/db/sql.ts:1 imports src/web/page.ts: src/db → src/web',
  ],
  'Folders form no circle': [
    LAYERED,
    { 'src/db/sql.ts': "import '../web/page';\n" },
    'src/db/sql.ts:1 imports src/web/page.ts in a circle: src/db → src/web → src/domain → src/db',
  ],
};

const stateOf = (files, symbol) =>
  Repo.create({ ...files, ...decision('a', 'A', evidence({ type: 'no_call', symbol })) }).json(
    'show',
    'a',
  ).evidence[0];

test('reading a forbidden property breaks no_call', () => {
  const { message } = stateOf(
    { 'A.cs': 'class A {\n  // DateTime.Now\n  object B() => DateTime.Now;\n}\n' },
    'DateTime.Now',
  );
  assert.is(message, 'A.cs:3 uses DateTime.Now');
});

test('a forbidden function that is passed on fails no_call', () => {
  assert.is(stateOf({ 'a.py': 'import os\nstop = [os._exit]\n' }, 'os._exit').state, 'failed');
});

test("a script's command is not a qualified function of another language", () => {
  assert.is(
    stateOf({ 'a.rs': 'fn a() {}\n', 'a.sh': 'exit 1\n' }, 'process::exit').state,
    'passed',
  );
});

const manual = readFileSync(join(PROJECT, 'docs', 'rules.md'), 'utf8');
const OLD = 'Old violations must not grow';
const OF_CHANGES = 'A migration is never edited, and a change to the API changes its description';
const oldOnes = manual.slice(manual.indexOf(`## ${OLD}`));
const commands = new Map([
  ...[...manual.matchAll(/^# (.*)\.\n((?:recon rule try .*\n)+)/gm)].map(([, title, lines]) => [
    title,
    lines.replaceAll('rule try', 'rule add Recipe'),
  ]),
  [OLD, /```sh\n([^`]*)```/.exec(oldOnes)[1]],
]);

function following(recipe) {
  const repo = Repo.initialised(RECIPES[recipe][0]);
  const { status, all } = repo.shell(commands.get(recipe));
  assert.is(status, 0, all);
  return repo.commit();
}

test('every recipe of the manual is tried here', () => {
  assert.equal([...commands.keys()].sort(), [...Object.keys(RECIPES), OF_CHANGES].sort());
});

test('the recipes about changes catch a change', () => {
  const repo = Repo.initialised({ 'migrations/1.sql': '', 'src/api/a.ts': '', 'openapi.yaml': '' });
  assert.is(repo.shell(commands.get(OF_CHANGES)).status, 0);
  repo.commit().write({ 'migrations/1.sql': 'drop\n', 'src/api/a.ts': 'a();\n' });
  assert.is(repo.refused('verify', '--since', 'HEAD').errors.length, 2);
});

for (const [recipe, [, change, message]] of Object.entries(RECIPES)) {
  test(`the recipe "${recipe}" passes, and then catches a violation`, () => {
    const repo = following(recipe);
    repo.ok('verify', '--strict');
    assert.match(repo.write(change).refused('verify').errors[0].message, message);
    assert.match(repo.json('status').findings[0].message, message);
  });
}

const fileOf = (repo) => repo.json('list').records[0].path;

test('a failing rule is refused with its violations, and the way to accept them', () => {
  const { message } = Repo.create({ 'a.rs': unsafe('a') }).refused(
    'rule',
    'add',
    'A',
    '--type',
    'grep_absent',
    '--pattern',
    'unsafe',
  );
  assert.match(message, /a\.rs:3 matches[\s\S]*--accept-existing/);
});

test('known violations are written as the manual shows', () => {
  const repo = following(OLD);
  assert.match(repo.read(fileOf(repo)), /```yaml\nknown:\n *([^`]*)```/.exec(oldOnes)[1]);
});

test('a known violation follows its function to another name and file', () => {
  const repo = following(OLD).commit({
    'src/map.rs': 'fn other() {}\n',
    'src/mmap.rs': unsafe('open_map'),
  });
  repo.ok('verify');
  repo.ok('heal');
  assert.match(repo.read(fileOf(repo)), 'symbol:src/mmap.rs:open_map');
  assert.equal(
    repo.json('diff').findings.filter(({ code }) => code !== 'moved_ref'),
    [],
  );
});

test('one more violation beside a known one fails, and a diff points at the new one', () => {
  const repo = following(OLD).edit('src/map.rs', '  let file', '  unsafe { first() };\n  let file');
  assert.match(
    repo.json('diff').findings[0].message,
    'src/map.rs:2 matches (2 here, of which 1 is known)',
  );
});

test('a mended violation is counted, is no error, and is struck off by heal', () => {
  const repo = following(OLD).commit({ 'src/map.rs': 'fn other() {}\n' });
  repo.ok('verify');
  const {
    known_violations: [{ listed, remaining }],
    unresolved_refs,
  } = repo.json('status');
  assert.equal([listed, remaining, unresolved_refs], [1, 0, []]);
  repo.ok('heal');
  assert.not.match(repo.read(fileOf(repo)), 'known');
});

test('heal strikes nothing off while a file cannot be read', () => {
  const repo = following(OLD).write({ 'src/map.rs': 'a\0b' });
  assert.equal(repo.json('heal').lowered, []);
});

for (const flags of [['--accept-existing'], ['--except', 'src/b.rs']]) {
  test(`a diff shows ${flags.findLast((flag) => flag.startsWith('--'))} as a weakened rule`, () => {
    const repo = following(OLD).write({ 'src/b.rs': unsafe('other') });
    repo.git('add', 'src');
    repo.ok('rule', 'edit', '1', ...flags);
    assert.equal(
      repo.json('diff').findings.map(({ code }) => code),
      ['weakened_rule', 'rule_loosened'],
    );
  });
}

test('known lists merge as sets, and only shrink', () => {
  const rule = (...known) =>
    decision(
      'a',
      'A',
      'evidence:',
      '  - check:',
      '      type: grep_absent',
      '      pattern: x',
      '      known:',
      ...known.map(([at, count]) => `        - { at: "file:${at}", count: ${count} }`),
    );
  const repo = Repo.initialised(rule(['a', 5], ['b', 2], ['c', 1]));
  repo.git('switch', '-qc', 'other');
  repo.commit(rule(['a', 4], ['c', 1], ['d', 1])).git('switch', '-q', 'main');
  repo.commit(rule(['a', 3], ['b', 1])).git('merge', '-q', 'other');
  assert.is(repo.read('.recon/decisions/a.yaml'), Object.values(rule(['a', 3], ['d', 1]))[0]);
});

test('an exception, a scope and layers follow a move, and heal rewrites them', () => {
  const check = {
    type: 'layers',
    layers: ['src/web', 'src/domain', 'src/db'],
    scope: 'src/db/**',
    except: ['file:src/db/sql.ts'],
  };
  const repo = Repo.initialised({
    ...LAYERED,
    'src/db/sql.ts': "import '../web/page';\nexport const sql = (text: string) => text.trim();\n",
    ...decision('a', 'A', evidence(check)),
  });
  repo.git('mv', 'src/db', 'src/store');
  repo.ok('verify');
  repo.ok('heal');
  assert.is(
    JSON.stringify(repo.json('show', 'a').evidence[0].check, Object.keys(check)),
    JSON.stringify(check).replaceAll('src/db', 'src/store'),
  );
});

test('grep_pattern that is in only some files says so, and names grep_each', () => {
  const { warnings } = Repo.create({ 'a.tf': 'required_version', 'b.tf': '', 'c.tf': '' }).json(
    'rule',
    'add',
    'A',
    '--type',
    'grep_pattern',
    '--pattern',
    'required_version',
    '--scope',
    '*.tf',
  );
  assert.match(warnings[0], /in 1 of the 3 files.*grep_each/);
});

const CHAIN = {
  'ui/a.ts': "import '../mid/b';\n",
  'mid/b.ts': "import '../db/c';\n",
  'db/c.ts': '',
};
const PY_CHECK = { type: 'no_import', path: 'db.py', scope: 'a.py', ignore: 'types' };

/** Code, a check, and the start of its result. */
const CASES = {
  'a transitive import shows its way': [
    CHAIN,
    { type: 'no_import', path: 'db', scope: 'ui/**', transitive: true },
    'failed ui/a.ts:1 imports db (as "../db/c") through other files: ui/a.ts → mid/b.ts:1',
  ],
  'a way ends at an exception': [
    CHAIN,
    { type: 'no_import', path: 'db', scope: 'ui/**', transitive: true, except: ['mid'] },
    'passed',
  ],
  'transitive layers see through a file of no layer': [
    CHAIN,
    { type: 'layers', layers: ['db', 'ui'], transitive: true },
    'failed ui/a.ts:1',
  ],
  'several paths and scopes': [
    CHAIN,
    { type: 'no_import', path: ['x', 'db'], scope: ['ui/**', 'mid/**'] },
    'failed mid/b.ts:1',
  ],
  'one dead glob among several': [
    CHAIN,
    { type: 'grep_absent', pattern: 'x', scope: ['ui/**', 'gone/**'] },
    'failed its scope gone/** matches no file',
  ],
  'an import for type checking': [
    { 'db.py': '', 'a.py': 'if TYPE_CHECKING:\n    import db\n' },
    PY_CHECK,
    'passed',
  ],
  'its else branch': [
    { 'db.py': '', 'a.py': 'if TYPE_CHECKING:\n    pass\nelse:\n    import db\n' },
    PY_CHECK,
    'failed a.py:4',
  ],
  'layers in Java, with no import': [
    { 'web/A.java': 'package a;\nclass A {}', 'db/B.java': 'package a;\nclass B { A a; }' },
    { type: 'layers', layers: ['web', 'db'] },
    'failed db/B.java:2',
  ],
  'layers with a computed import': [
    { ...CHAIN, 'db/c.ts': 'import(name);\n' },
    { type: 'layers', layers: ['ui', 'db'] },
    'unchecked 1 import cannot be followed',
  ],
  'layers with a file that is not read': [
    { ...CHAIN, 'db/d.coffee': "x = require '~/x'\n" },
    { type: 'layers', layers: ['ui', 'db'] },
    'unchecked 1 CoffeeScript file',
  ],
  'a circle that shows only at a depth': [
    { 'a/x/1.ts': "import '../../b/2';\n", 'b/2.ts': "import '../a/y/3';\n", 'a/y/3.ts': '' },
    { type: 'no_cycles', depth: 1 },
    'failed',
  ],
  'a call that may be the forbidden one': [
    { 'a.py': 'class Db:\n    def drop(self): pass\n', 'b.py': 'def b(x):\n    x.drop()\n' },
    { type: 'no_call', symbol: 'a.py:Db.drop' },
    'unchecked 1 use of that name cannot be resolved: b.py:2',
  ],
  'a call under a name that a file outside the scope gave it': [
    { 'lib.py': 'from os import _exit as stop\n', 'app/a.py': 'from lib import stop\nstop(1)\n' },
    { type: 'no_call', symbol: 'os._exit', scope: 'app/**' },
    'failed app/a.py:2',
  ],
  'a call in Rust': [
    { 'a.rs': 'fn a() { std::process::exit(1); }\n' },
    { type: 'no_call', symbol: 'std::process::exit' },
    'failed a.rs:1',
  ],
  'a call in Java': [
    { 'A.java': 'class A { void a() { System.exit(1); } }' },
    { type: 'no_call', symbol: 'System.exit' },
    'failed A.java:1',
  ],
  'a call in Ruby without brackets': [
    { 'a.rb': 'def a\n  abort "no"\nend\n' },
    { type: 'no_call', symbol: 'abort' },
    /^(failed|unchecked)/,
  ],
  'a decorator counts as a call': [
    { 'a.py': '@login_required\ndef view(): pass\n' },
    { type: 'must_call', symbol: 'login_required' },
    'passed',
  ],
  'a docstring is a comment': [
    { 'a.py': 'def a():\n    """No print here."""\n' },
    { type: 'grep_absent', pattern: 'print', scope: '*.py', ignore: 'comments' },
    'passed',
  ],
  'comments of an unknown kind of file': [
    { 'a.xyz': 'print' },
    { type: 'grep_absent', pattern: 'print', ignore: 'comments' },
    'unchecked',
  ],
  'names of files': [
    { 'src/myFile.ts': '' },
    { type: 'naming', kind: 'file', pattern: '^[a-z.-]+$', scope: 'src/**' },
    'failed src/myFile.ts:1',
  ],
  'a binary file lacks nothing, whatever its name': [
    { 'a/b.txt': 'x', 'a/c.raw': 'BM\0\0\0\u0001\u0002\u0003' },
    { type: 'grep_each', pattern: 'x', scope: 'a/**' },
    'passed',
  ],
  'a where that picks nothing': [
    CHAIN,
    { type: 'grep_each', pattern: 'x', where: 'nowhere' },
    'failed no file in its scope matches',
  ],
  'a key that the type has no use for': [
    CHAIN,
    { type: 'grep_absent', pattern: 'x', transitive: true },
    'failed a grep_absent rule has no use for "transitive"',
  ],
};

/** A rule that passes, and a change outside its scope that makes it fail. */
const FROM_AFAR = {
  'a manifest': [
    { type: 'no_import', path: 'src/db', scope: 'src/web/**' },
    { 'tsconfig.json': '{"compilerOptions":{"paths":{"store":["./src/db/sql.ts"]}}}' },
  ],
  'a file on the way': [
    { type: 'no_import', path: 'src/db', scope: 'src/web/**', transitive: true },
    { 'src/domain/order.ts': "import '../db/sql';\n" },
  ],
  'the config': [
    { type: 'grep_absent', pattern: 'legacy', scope: 'src/web/**' },
    { '.recon/config.yaml': 'format: 2\n' },
  ],
};

for (const [name, [check, change]] of Object.entries(FROM_AFAR)) {
  test(`a pass is not kept after a change to ${name}`, () => {
    const repo = Repo.create({
      'src/web/page.ts': "import 'store';\nimport '../domain/order';\n",
      'src/web/old.ts': 'legacy();\n',
      'src/domain/order.ts': '',
      'src/db/sql.ts': '',
      'tsconfig.json': '{"compilerOptions":{"paths":{"store":["./src/domain/order.ts"]}}}',
      '.recon/config.yaml': 'format: 2\nexclude: [src/web/old.ts]\n',
      ...decision('a', 'A', evidence(check)),
    });
    const states = () => [...repo.rows('SELECT state FROM evidence'), repo.recon('verify').status];
    assert.equal(states(), ['passed', 0]);
    repo.write(change);
    assert.equal(states(), ['failed', 2]);
  });
}

for (const [name, [files, check, expected]] of Object.entries(CASES)) {
  test(`${check.type}: ${name}`, () => {
    const [result] = Repo.create({})
      .write({ ...files, ...decision('a', 'A', evidence(check)) })
      .rows('SELECT state, message FROM evidence');
    assert.ok(expected.test?.(result) ?? result.startsWith(expected), result);
  });
}

test.run();
