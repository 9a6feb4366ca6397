import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { globOfRegex } from '../../src/operations/rules/linters/linter.ts';
import { compileGlob } from '../../src/platform/glob.ts';
import { Repo } from '../support/repo.js';

const PYTHON = Object.fromEntries(
  ['', '/web', '/db', '/jobs'].map((name) => [`shop${name}/__init__.py`, '']),
);
const go = (path) => `package p\n\nimport _ "${path}"\n`;
const GO = { 'go.mod': 'module x.io/m\n', 'web/a.go': 'package web\n', 'db/a.go': 'package db\n' };
const TS = { 'src/web/a.ts': '', 'src/db/a.ts': '', 'src/db/b.ts': '' };
const php = (space, name, use = '') =>
  `<?php\nnamespace App\\${space};\n${use}\nclass ${name} {}\n`;

/** For each tool: a repository, the files that the tool lets pass, and those that it does not. */
const TOOLS = {
  'import-linter': [
    {
      ...PYTHON,
      'shop/web/views.py': '',
      'shop/db/old.py': '',
      '.importlinter':
        '[importlinter]\r\nroot_package = shop\r\n\r\n[importlinter:contract:1]\r\nname = Layers\r\ntype = layers\r\ncontainers = shop\r\nexhaustive = true\r\nlayers =\r\n    web | jobs\r\n    db\r\nignore_imports =\r\n    shop.db.old -> shop.web.views\r\n',
    },
    { 'shop/db/old.py': 'from shop.web import views\n', 'shop/web/b.py': 'import shop.db\n' },
    {
      'shop/db/new.py': 'from shop.web import views\n',
      'shop/jobs/a.py': 'import shop.web\n',
      'shop/stray.py': '',
    },
  ],
  ruff: [
    {
      ...PYTHON,
      'ruff.toml':
        '[lint]\nselect = ["TID"]\n[lint.per-file-ignores]\n"old.py" = ["TID251"]\n[lint.flake8-tidy-imports]\nbanned-module-level-imports = ["scipy"]\nbanned-api = { "os.system" = { msg = "Use subprocess." } }\n',
    },
    {
      'shop/old.py': 'from os import system\n',
      'shop/a.py': 'import os\ndef f():\n    import scipy\n',
    },
    { 'shop/b.py': 'import os\nos.system("a")\n', 'shop/c.py': 'import scipy.stats\n' },
  ],
  tach: [
    {
      ...PYTHON,
      'tach.toml':
        '[[modules]]\npath = "shop.web"\ndepends_on = ["shop.db"]\n[[modules]]\npath = "shop.db"\ndepends_on = []\n',
    },
    { 'shop/web/a.py': 'import shop.db\nimport shop.jobs\nimport flask\n' },
    { 'shop/db/a.py': 'import shop.web\n' },
  ],
  depguard: [
    {
      ...GO,
      '.golangci.yml':
        'linters:\n  settings:\n    depguard:\n      rules:\n        main:\n          files: [$all, "!$test"]\n          deny:\n            - { pkg: github.com/pkg/errors, desc: Use errors. }\n            - { pkg: math/rand$ }\n',
    },
    { 'db/a_test.go': go('math/rand'), 'db/b.go': go('math/rand/v2') },
    { 'db/c.go': go('math/rand'), 'db/d.go': go('github.com/pkg/errors/deep') },
  ],
  'go-arch-lint': [
    {
      ...GO,
      '.go-arch-lint.yml':
        'version: 3\nvendors: { chi: { in: github.com/go-chi/chi } }\ncomponents: { web: { in: web/** }, db: { in: db } }\ndeps: { web: { mayDependOn: [db], canUse: [chi] } }\n',
    },
    { 'web/b.go': go('x.io/m/db'), 'web/deep/c.go': go('github.com/go-chi/chi') },
    {
      'db/b.go': go('x.io/m/web'),
      'db/c.go': go('github.com/go-chi/chi'),
      'db/deep/a.go': 'package deep\n',
    },
  ],
  'dependency-cruiser': [
    {
      ...TS,
      '.dependency-cruiser.cjs':
        "// Ours.\nmodule.exports = {\n  forbidden: [{ name: 'web-not-db', severity: 'error', from: { path: '^src/web' }, to: { path: '^src/db', pathNot: '^src/db/b\\\\.ts$' } }],\n};\n",
    },
    { 'src/web/b.ts': "import '../db/b';\n" },
    { 'src/web/deep/c.ts': "import '../../db/a';\n" },
  ],
  eslint: [
    {
      ...TS,
      '.eslintrc.json': JSON.stringify({
        rules: { 'no-restricted-imports': ['error', { paths: ['lodash'], patterns: ['rxjs/*'] }] },
        overrides: [{ files: ['*.spec.ts'], rules: { 'no-restricted-imports': 'off' } }],
      }),
    },
    {
      'src/a.ts': "import 'lodash/fp/map';\nimport 'rxjs';\n",
      'src/a.spec.ts': "import 'lodash';\n",
    },
    { 'src/b.ts': "import 'lodash';\n", 'src/c.ts': "import 'rxjs/internal/a';\n" },
  ],
  deptrac: [
    {
      'src/Web/A.php': php('Web', 'A'),
      'src/Db/B.php': php('Db', 'B'),
      'deptrac.yaml':
        'deptrac:\n  paths: [./src]\n  layers:\n    - { name: Web, collectors: [{ type: directory, value: src/Web/.* }] }\n    - { name: Db, collectors: [{ type: directory, value: src/Db/.* }] }\n  ruleset: { Web: [Db], Db: ~ }\n',
    },
    {
      'src/Web/C.php': php('Web', 'C', 'use App\\Db\\B;'),
      'src/E.php': php('E', 'E', 'use App\\Web\\A;'),
    },
    { 'src/Db/D.php': php('Db', 'D', 'use App\\Web\\A;') },
  ],
};

const failing = (repo) => {
  const { errors } = JSON.parse(repo.recon('verify', '--json').stdout);
  return [...new Set(errors.flatMap(({ hits = [] }) => hits.map(({ path }) => path)))].sort();
};

for (const [tool, [files, passing, broken]] of Object.entries(TOOLS)) {
  test(`the rules of ${tool} are carried over once, and fail where it would`, () => {
    const repo = Repo.create(files);
    assert.equal(
      repo.json('adopt', '--no-hooks').linters.map((one) => one.tool),
      [tool],
    );
    const { rules } = repo.json('rule', 'import');
    assert.equal(rules.map(({ reason }) => reason).filter(Boolean), []);
    repo.commit().ok('rule', 'import');
    assert.is(repo.git('status', '--porcelain'), '');
    repo.write(passing).ok('verify');
    assert.equal(failing(repo.write(broken)), Object.keys(broken).sort());
  });
}

test('a rule that is not exact, or that fails, is listed and not written', () => {
  const rule = (name, to) => ({ name, severity: 'error', from: {}, to });
  const repo = Repo.create({
    ...TS,
    'src/web/b.ts': "import '../db/a';\n",
    '.dependency-cruiser.json': JSON.stringify({
      forbidden: [
        rule('a', { couldNotResolve: true }),
        rule('b', { path: '^(?!src)' }),
        rule('c', { path: '^src/db/' }),
      ],
    }),
    'eslint.config.js': "export default [make('no-restricted-imports')];\n",
  });
  const reasons = (...flags) =>
    JSON.parse(repo.recon('rule', 'import', '--json', ...flags).stdout).rules.map(
      ({ reason }) => reason,
    );
  assert.is(repo.recon('rule', 'import').status, 2);
  assert.match(
    reasons().join('\n'),
    /couldNotResolve.*\nno glob.*\n.*src\/web\/b\.ts:1.*\nit is computed/,
  );
  assert.equal(repo.rows('SELECT title FROM patterns'), []);
  assert.is(reasons('--accept-existing')[2], null);
  assert.is(reasons()[2], null);
  assert.match(repo.refused('rule', 'import', 'src/db/a.ts').message, 'has no rules');
});

test('a config that others build on is listed, and can be named', () => {
  const rules = { 'no-restricted-imports': ['error', 'vue'] };
  const repo = Repo.create({
    ...TS,
    ...PYTHON,
    '.eslintrc.json': JSON.stringify({ extends: ['./.eslintrc.base.json', '@shop/eslint-config'] }),
    '.eslintrc.base.json': JSON.stringify({ rules }),
    'packages/eslint-config/index.js': `module.exports = ${JSON.stringify({ rules })};`,
    'eslint-suppressions.json': '{ "src/a.ts": { "no-restricted-imports": { "count": 1 } } }',
    'eslint-report.json': JSON.stringify(['no-restricted-imports', ' '.repeat(3_000_000)]),
    'tools/eslint/run.js': '// eslint-disable-next-line no-restricted-imports\n',
    'ruff.toml': 'extend = "ruff-base.toml"\n',
    'ruff-base.toml': '[lint]\nselect = ["TID"]\nflake8-tidy-imports.banned-api.scipy.msg = "No"\n',
  });
  const { status, stdout } = repo.recon('rule', 'import', '--json');
  const listed = JSON.parse(stdout).rules;
  assert.equal(
    [status, listed.map(({ config }) => config)],
    [2, ['.eslintrc.base.json', 'packages/eslint-config/index.js', 'ruff-base.toml']],
  );
  for (const { reason } of listed) assert.match(reason, 'other configs build on it');
  repo.ok('rule', 'import', '.eslintrc.base.json', 'ruff-base.toml');
  repo.write({ 'src/web/a.ts': "import 'vue';\n", 'shop/a.py': 'import scipy\n' });
  assert.is(JSON.parse(repo.recon('verify', '--json').stdout).errors.length, 2);
});

test("a config is read with a space before its colon, or under another tool's name", () => {
  const forbidden = [
    { name: 'apart', severity: 'error', from: { path: '^web/' }, to: { path: '^db/' } },
  ];
  const repo = Repo.create({
    'src/web/a.ts': '',
    'src/db/a.ts': '',
    '.eslintrc.yml': 'rules:\n  no-restricted-imports : [error, vue]\n',
    'src/beside-eslint.json': JSON.stringify({ forbidden }),
  });
  const carried = (...configs) =>
    repo.json('rule', 'import', ...configs).rules.map(({ tool, reason }) => [tool, reason]);
  assert.equal(carried(), [['eslint', null]]);
  assert.equal(carried('src/beside-eslint.json'), [['dependency-cruiser', null]]);
});

test('importing a changed rule again keeps what a person added to its record', () => {
  const config = (to) => ({
    '.dependency-cruiser.json': JSON.stringify({
      forbidden: [
        { name: 'apart', severity: 'error', from: { path: '^src/web/' }, to: { path: to } },
      ],
    }),
  });
  const repo = Repo.create({ ...TS, 'src/web/b.ts': "import '../db/a';\n", ...config('^src/db/') });
  const [{ ref }] = repo.json('rule', 'import', '--accept-existing').rules;
  repo.ok('rule', 'edit', ref, '--message', 'Ask the domain.');
  repo.ok('rule', 'add', '--to', ref, '--type', 'no_import', '--path', 'vue', '--reason', 'Ours');
  repo.write(config('^src/db/a')).ok('rule', 'import');
  const [first, second, ...rest] = repo.json('show', ref).fields.evidence;
  assert.match(first.check.path, 'src/db/a');
  assert.equal(
    [first.check.message, first.check.known.length, second.summary, second.check.path, rest],
    ['Ask the domain.', 1, 'Ours', 'vue', []],
  );
});

test('importing again names the exception that it drops, and the rule that left the config', () => {
  const config = (name) => ({
    '.dependency-cruiser.json': JSON.stringify({
      forbidden: [
        { name, severity: 'error', from: { path: '^src/web/' }, to: { path: '^src/db/' } },
      ],
    }),
  });
  const repo = Repo.create({ ...TS, ...config('apart') });
  const { rules, warnings } = repo.json('rule', 'import');
  assert.equal(warnings, []);
  repo.ok('rule', 'edit', rules[0].ref, '--except', 'src/web/a.ts');
  assert.match(repo.recon('rule', 'import').stderr, 'no longer excepts file:src/web/a.ts');
  const [left, ...others] = repo.write(config('renamed')).json('rule', 'import').warnings;
  assert.equal(others, []);
  repo.ok(.../To drop it: recon (.*)/.exec(left)[1].split(' '));
  assert.equal(repo.json('rule', 'import').warnings, []);
});

test("the ignores of one block of ESLint's do not hold for another", () => {
  const repo = Repo.create({
    ...TS,
    'eslint.config.js':
      "export default [{ files: ['**/*.ts'], ignores: ['src/db/**'] }, { rules: { 'no-restricted-imports': ['error', 'vue'] } }];\n",
  });
  repo.ok('rule', 'import');
  assert.equal(failing(repo.write({ 'src/db/a.ts': "import 'vue';\n" })), ['src/db/a.ts']);
});

test('the glob for a regular expression matches the same paths', () => {
  const paths = [
    'src/a.ts',
    'src/ab/c.tsx',
    'src/a/b/c.spec.ts',
    'lib/src/a/x.js',
    'test/a.js',
    'tests/b/c.ts',
    'a_test.go',
    'x/a_test.go',
    'src/a/index.ts',
  ];
  for (const regex of [
    '^src/a',
    '^src/a/',
    'src/a/.*',
    '^(src|lib)/',
    '^tests?/',
    '\\.spec\\.(js|ts)$',
    '^src/[^/]+/index\\.ts$',
    '^.*_test\\.go$',
    '_test\\.go$',
    '^src/.*\\.tsx?$',
    '/a/',
  ])
    assert.equal(
      paths.filter(compileGlob(`./${globOfRegex(regex)}`).matches),
      paths.filter((path) => new RegExp(regex).test(path)),
      regex,
    );
});

const COMPONENTS = {
  web: { in: 'src/web', uses: ['domain', 'react'] },
  domain: { in: ['src/domain', 'src/jobs'], exposes: 'src/domain/index.ts' },
};

function withComponents(...flags) {
  const repo = Repo.create({
    'src/web/a.ts': "import '../domain';\nimport 'react';\nimport 'node:fs';\n",
    'src/domain/index.ts': "import 'zod';\nimport '../jobs/run';\nexport const total = 1;\n",
    'src/domain/inner.ts': 'export const inner = 2;\n',
    'src/jobs/run.ts': 'export const run = () => 3;\n',
  });
  repo.ok(
    'rule',
    'add',
    'Parts',
    '--scope',
    'src',
    '--components',
    JSON.stringify(COMPONENTS),
    ...flags,
  );
  return repo.commit();
}

test('a component imports what it uses, of that only what is exposed, and no file is in none', () => {
  const broken = {
    'src/web/inner.ts': "import '../domain/inner';\n",
    'src/web/vue.ts': "import 'vue';\n",
    'src/jobs/up.ts': "import '../web/a';\n",
    'src/stray.ts': '',
  };
  const repo = withComponents().write(broken);
  assert.equal(failing(repo), Object.keys(broken).sort());
  assert.is(repo.recon('verify', '--since', 'HEAD').status, 2);
});

test('an exception for one edge lets only that import pass, and both follow a move', () => {
  const repo = withComponents('--except', 'src/web/old.ts -> src/jobs');
  repo.write({ 'src/web/old.ts': "import '../jobs/run';\n" }).commit().ok('verify');
  repo.git('mv', 'src/jobs', 'src/tasks');
  repo.edit('src/web/old.ts', 'jobs', 'tasks').edit('src/domain/index.ts', 'jobs', 'tasks');
  repo.commit().ok('heal');
  repo.ok('verify', '--strict');
  assert.equal(failing(repo.write({ 'src/web/old.ts': "import '../domain/inner';\n" })), [
    'src/web/old.ts',
  ]);
});

test('graph draws the components, and an import against the rule as a broken edge', () => {
  const repo = withComponents().commit({ 'src/jobs/up.ts': "import '../web/a';\n" });
  const name = (id) => id.replace(/.*\//, '');
  const drawn = repo.json('graph').edges.filter(({ relation }) => relation !== 'has');
  assert.equal(drawn.map(({ from, to, broken }) => `${name(from)} ${name(to)} ${broken}`).sort(), [
    'domain web true',
    'web domain false',
    'web react false',
  ]);
  assert.match(repo.ok('graph'), 'domain');
});

test('discover proposes the folders as one rule, which a new import between them breaks', () => {
  const uses = { a: 'bc', b: 'd', c: 'd', d: '' };
  const repo = Repo.create(
    Object.fromEntries(
      Object.entries(uses).map(([name, others]) => [
        `src/${name}/x.ts`,
        [...others].map((other) => `import '../${other}/x';\n`).join(''),
      ]),
    ),
  );
  const { number } = repo
    .json('rule', 'discover')
    .proposals.find(({ kind }) => kind === 'components');
  repo.ok('rule', 'discover', '--write', String(number));
  assert.equal(failing(repo.write({ 'src/b/y.ts': "import '../c/x';\n" })), ['src/b/y.ts']);
});

test('a branch that widens a component is judged by the old one', () => {
  const repo = withComponents().write({ 'src/web/vue.ts': "import 'vue';\n" });
  const wider = { ...COMPONENTS, web: { in: 'src/web', uses: ['domain', 'react', 'vue'] } };
  repo.ok('rule', 'edit', 'parts', '--components', JSON.stringify(wider));
  assert.match(repo.recon('verify', '--since', 'HEAD', '--json').stdout, 'weakened_rule');
});

test('names limits a ban to what an import takes, or to a file that spells it', () => {
  const broken = {
    'a.ts': "import { b, chain as c } from 'lodash';\n",
    'b.ts': "export { chain as c } from 'lodash';\n",
    'c.ts': "import * as _ from 'lodash';\n_.chain();\n",
    'd.ts': "export * from 'lodash';\n",
    'e.py': 'from lodash import chain as c\n',
  };
  const repo = Repo.create({
    'x.ts': "import { map as chain } from 'lodash';\n",
    'y.ts': "import _ from 'lodash';\n_.map();\n",
    'z.py': 'from lodash import map\nchain = 1\n',
  });
  repo.ok(
    'rule',
    'add',
    'No chains',
    '--type',
    'no_import',
    '--path',
    'lodash',
    '--names',
    'chain',
  );
  assert.equal(failing(repo.write(broken)), Object.keys(broken));
});

for (const [flags, message] of [
  [['--components', '{ web: { uses: db } }'], 'needs "in"'],
  [['--components', '{ web: { in: src, use: db } }'], 'needs "in"'],
  [['--type', 'grep_absent', '--pattern', 'a', '--except', 'a -> b'], 'no use for an exception'],
]) {
  test(`rule try ${flags.join(' ')} is refused`, () => {
    assert.match(Repo.create(TS).refused('rule', 'try', ...flags).message, message);
  });
}

test.run();
