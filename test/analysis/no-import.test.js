import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, evidence, Repo } from '../support/repo.js';

function resultOf(files, path, scope) {
  const repo = Repo.create({}).write({
    ...files,
    ...decision('rule', 'Rule', evidence({ type: 'no_import', path, scope })),
  });
  return repo.rows('SELECT state, message FROM evidence')[0];
}

const json = JSON.stringify;
const WEB = {
  'package.json': json({ dependencies: { react: '1' } }),
  'src/db/client.ts': 'export const db = 1;\n',
};
const web = (source, files) => [
  { ...WEB, 'src/ui/page.ts': `${source}\n`, ...files },
  'src/db',
  'src/ui/**',
];
const SHOP = { 'shop/__init__.py': '', 'shop/db/models.py': '', 'shop/web/__init__.py': '' };
const shop = (source, path = 'shop/db') => [
  { ...SHOP, 'shop/web/views.py': `${source}\n` },
  path,
  'shop/web/**',
];
const ledger = (manifest) => [
  {
    ...manifest,
    'back/ledger/__init__.py': '',
    'back/ledger/db.py': '',
    'jobs/run.py': 'import ledger.db\n',
  },
  'back/ledger/db.py',
  'jobs/**',
];
const GO = { 'go.mod': 'module example.com/shop\n', 'internal/db/sql/sql.go': 'package sql\n' };
const go = (specifier, path, files) => [
  { ...GO, 'web/web.go': `package web\nimport _ "${specifier}"\n`, ...files },
  path,
  'web/**',
];
const tsconfig = (compilerOptions, more) => json({ compilerOptions, ...more });
const WORKSPACE = {
  'pk/db/package.json': json({ name: '@acme/db', main: 'dist/index.js' }),
  'pk/db/src/index.ts': '',
  'pk/ui/package.json': json({ name: '@acme/ui' }),
  'pk/ui/page.ts': "import '@acme/db';\n",
};

/** A rule that keeps `web` from `db`. */
const apart = (files) => [files, 'db', 'web/**'];
const JAVA_DB = { 'db/Store.java': 'package app.db;\npublic class Store {}\n' };
const CS_DB = { 'db/Store.cs': 'namespace App.Db;\npublic class Store {}\n' };

const FAILS = {
  'a Vue script': web('', { 'src/ui/A.vue': "<script setup>\nimport '../db/client'\n</script>" }),
  'a Svelte script': web('', {
    'src/ui/A.svelte': "<script lang=ts>import '../db/client'</script>",
  }),
  'a Java import': apart({
    ...JAVA_DB,
    'web/A.java': 'package app.web;\nimport app.db.Store;\nclass A {}',
  }),
  'a Java wildcard': apart({
    ...JAVA_DB,
    'web/A.java': 'package app.web;\nimport app.db.*;\nclass A { Store s; }',
  }),
  'a qualified Java name': apart({
    ...JAVA_DB,
    'web/A.java': 'package app.web;\nclass A { app.db.Store s; }',
  }),
  'a Java type of the same package': apart({
    ...JAVA_DB,
    'web/A.java': 'package app.db;\nclass A { Store s; }',
  }),
  'a Java type that Kotlin uses': apart({
    ...JAVA_DB,
    'web/A.kt': 'package app.web\nimport app.db.Store\nval s = Store()\n',
  }),
  'a Scala selector': apart({
    ...JAVA_DB,
    'web/A.scala': 'package app.web\nimport app.db.{Store => S}\nclass A(s: S)\n',
  }),
  'a C# using': apart({
    ...CS_DB,
    'web/A.cs': 'using App.Db;\nnamespace App.Web;\nclass A { Store s; }',
  }),
  'a C# using inside a namespace': apart({
    ...CS_DB,
    'web/A.cs': 'namespace App.Web;\nusing Db;\nclass A { Store s; }',
  }),
  'a C# global using elsewhere': apart({
    ...CS_DB,
    'Usings.cs': 'global using App.Db;',
    'web/A.cs': 'namespace App.Web;\nclass A { Store s; }',
  }),
  'a C# name through the enclosing namespace': apart({
    ...CS_DB,
    'web/A.cs': 'namespace App.Web;\nclass A { Db.Store s; }',
  }),
  'a Rust path with no use': [
    {
      'Cargo.toml': '[package]\nname = "app"\n',
      'src/lib.rs': 'mod db;\nmod web;\n',
      'src/db.rs': 'pub fn open() {}\n',
      'src/web.rs': 'fn a() { crate::db::open() }\n',
    },
    'src/db.rs',
    'src/web.rs',
  ],
  'a C include from a folder that the build names': apart({
    'db/include/store.h': '',
    'web/a.c': '#include "store.h"\n',
  }),
  'a Ruby constant that is loaded by its name': apart({
    'db/store.rb': 'class Store; end\n',
    'web/a.rb': 'Store.new\n',
  }),
  'a PHP use': apart({
    'db/Store.php': '<?php\nnamespace App\\Db;\nclass Store {}\n',
    'web/A.php': '<?php\nnamespace App\\Web;\nuse App\\Db\\Store;\n',
  }),
  'a Swift type of the same module': apart({
    'db/Store.swift': 'struct Store {}\n',
    'web/A.swift': 'let s = Store()\n',
  }),
  'a Dart import': apart({ 'db/store.dart': '', 'web/a.dart': "import '../db/store.dart';\n" }),
  'an Elixir call': apart({
    'db/store.ex': 'defmodule App.Store do\nend\n',
    'web/a.ex': 'defmodule App.A do\n  def a, do: App.Store.open()\nend\n',
  }),
  'a sourced script': apart({ 'db/store.sh': '', 'web/a.sh': '. ../db/store.sh\n' }),
  'a Terraform module': apart({
    'db/main.tf': '',
    'web/main.tf': 'module "db" {\n  source = "../db"\n}\n',
  }),

  'a module that is taken from its package, without __init__.py': shop('from shop import db'),
  'the same by a relative import': shop('from .. import db'),
  'a dotted rule against a relative import': shop('from ..db import models', 'shop.db'),
  'a dotted rule with a wildcard': shop('import shop.db.models', 'shop.db.*'),
  'a module that is generated later': shop('import shop.db.orders_pb2'),
  'importlib with a literal name': shop(
    'def f():\n    return importlib.import_module("shop.db.models")',
  ),
  "Poetry's packages": ledger({
    'pyproject.toml': '[tool.poetry]\npackages = [{ include = "ledger", from = "back" }]\n',
  }),
  "setuptools' package-dir": ledger({
    'pyproject.toml': '[tool.setuptools.package-dir]\nledger = "back/ledger"\n',
  }),
  "hatch's packages": ledger({
    'pyproject.toml': '[tool.hatch.build.targets.wheel]\npackages = ["back/ledger"]\n',
  }),
  'package_dir in setup.cfg': ledger({ 'setup.cfg': '[options]\npackage_dir =\n    = back\n' }),
  'package_dir in setup.py': ledger({ 'setup.py': 'setup(package_dir={"": "back"})\n' }),
  'a Vite alias': web("import '@/db/client';", {
    'vite.config.ts':
      "export default { resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } } };",
  }),
  'a Vite alias in a list': web("import '~db/client';", {
    'vite.config.ts':
      "export default { resolve: { alias: [{ find: '~db', replacement: '/src/db' }] } };",
  }),
  'a webpack alias': web("import 'Data/client';", {
    'webpack.config.js':
      "module.exports = { resolve: { alias: { Data: path.resolve(__dirname, 'src', 'db') } } };",
  }),
  "SvelteKit's $lib": [
    {
      'svelte.config.js': '',
      'src/lib/server/db.ts': '',
      'src/routes/page.ts': "import '$lib/server/db';",
    },
    'src/lib/server',
    'src/routes/**',
  ],
  "Deno's import map": web("import '@db/client.ts';", {
    'deno.json': json({ imports: { '@db/': './src/db/' } }),
  }),
  'a subpath import': web("import '#db/client';", {
    'package.json': json({ imports: { '#db/*': './src/db/*.js' } }),
  }),
  'a config that extends one of any name': web("import '@/db/client';", {
    'tsconfig.json': json({ extends: './base.json' }),
    'base.json': tsconfig({ paths: { '@/*': ['./src/*'] } }),
  }),
  'a shared config with configDir': web("import '@/db/client';", {
    'tsconfig.json': json({ extends: './shared/base.json' }),
    'shared/base.json': tsconfig({ paths: { '@/*': [['$', '{configDir}/src/*'].join('')] } }),
  }),
  'the config of a solution that includes the file': web("import '@/db/client';", {
    'tsconfig.json': json({
      files: [],
      references: [{ path: './tsconfig.node.json' }, { path: './tsconfig.app.json' }],
    }),
    'tsconfig.node.json': tsconfig({ paths: { '@/*': ['./server/*'] } }, { include: ['server'] }),
    'tsconfig.app.json': tsconfig({ paths: { '@/*': ['./src/*'] } }, { include: ['src/**/*'] }),
    'server/db/client.ts': '',
  }),
  rootDirs: web("import './client';", {
    'tsconfig.json': tsconfig({ rootDirs: ['src/ui', 'src/db'] }),
  }),
  'a query after the name': web("import '../db/client.ts?raw';"),
  'a loader before the name': web("require('raw-loader!../db/client');"),
  'a file that is generated later': web("import '../db/generated';"),
  'a triple-slash reference': web('/// <reference path="../db/client.ts" />'),
  'a name that is kept in a constant': web("const name = '../db/client'\nimport(name);"),
  'a worker': web("function f() { new Worker(new URL('../db/client.ts', import.meta.url)); }"),
  'a pnpm workspace on one line': [
    { ...WORKSPACE, 'pnpm-workspace.yaml': "packages: ['pk/*']\n" },
    'pk/db',
    'pk/ui/**',
  ],
  "a package's name against a relative import": [
    {
      ...WORKSPACE,
      'package.json': json({ workspaces: ['pk/*'] }),
      'pk/ui/page.ts': "import '../db/src';",
    },
    '@acme/db',
    'pk/ui/**',
  ],
  'a package under another name': [
    { 'package.json': json({ dependencies: { _: 'npm:lodash@4' } }), 'a.ts': "import '_/fp';" },
    'lodash',
    '*.ts',
  ],
  'a glob of packages': [{ 'a.ts': "import '@aws-sdk/client-s3';" }, '@aws-sdk/client-*', '*.ts'],
  "Go's ... after a module path": go(
    'example.com/shop/internal/db/sql',
    'example.com/shop/internal/db/...',
  ),
  '** after a folder': go('example.com/shop/internal/db/sql', 'internal/db/**'),
  'a wildcard inside a path': go('example.com/shop/internal/db/sql', 'internal/*/sql'),
  'a Go file, which stands for its package': go(
    'example.com/shop/internal/db/sql',
    'internal/db/sql/sql.go',
  ),
  'another module of the repository': go('example.com/lib/db', 'lib/db', {
    'lib/go.mod': 'module example.com/lib\n',
    'lib/db/db.go': 'package db\n',
  }),
};

const UNCHECKED = {
  'a CoffeeScript file beside a JavaScript one': [
    web('', { 'src/ui/a.coffee': "require '../db/client'\n" }),
    '1 CoffeeScript file is not read: src/ui/a.coffee',
  ],
  'a scope with only F# files': [
    [{ 'Web/A.fs': 'open Data', 'Data/B.fs': '' }, 'Data', 'Web/**'],
    '1 F# file is not read',
  ],
  'an alias that no config explains': [
    web("import '@/db/client';"),
    'src/ui/page.ts:1 "@/db/client"',
  ],
  'an alias that only running the config would tell': [
    web("import 'data/client';", {
      'vite.config.js': 'export default { resolve: { alias: { data: folderOf(kind) } } };',
    }),
    '"data/client"',
  ],
  "a folder on a bundler's module path": [web("import 'db/client';"), '"db/client"'],
  'a package of the repository that no workspace lists': [
    [WORKSPACE, 'pk/db', 'pk/ui/**'],
    '"@acme/db"',
  ],
  'a computed import': [
    web('function f(name) { return import(name); }'),
    '1 import cannot be followed',
  ],
  'a computed import above the folder': [
    web("function f(name) { return require('../' + name); }"),
    '"../…"',
  ],
  'import.meta.glob': [web("const all = import.meta.glob('../*/*.ts');"), '"../…"'],
  'importlib with a computed name': [shop('importlib.import_module(f"shop.{name}")'), '"shop.…"'],
  'a Python root that nothing declares': [ledger({}), '"ledger.db"'],
  'Go without a go.mod': [
    go('example.com/shop/internal/db/sql', 'internal/db', { 'go.mod': null }),
    'cannot be followed',
  ],
  'an import that does not parse': [web('import { a from ../db;;; {{{'), 'cannot be followed'],
};

const PASSES = {
  'a syntax error that is no import': web('const = ;;; {{{'),
  'a declared package, a built-in one and an undeclared one': web(
    "import 'react'; import 'fs'; import 'node:os'; import 'vitest';",
  ),
  'a computed import in another folder': web(
    "function f(name) { return import('./locales/' + name); }",
  ),
  'a shell script and a Java file beside TypeScript': web('', {
    'src/ui/run.sh': 'db',
    'src/ui/A.java': 'import db;',
  }),
  'a C file that never names the package': go('fmt', 'unsafe', { 'web/a.c': 'int a;' }),
  'math/rand/v2 under a rule against math/rand': go('math/rand/v2', 'math/rand'),
  'a sibling of the forbidden module': shop('from shop import web, VERSION\nimport json'),
};

for (const [name, input] of Object.entries(FAILS)) {
  test(`no_import fails on ${name}`, () => {
    const result = resultOf(...input);
    assert.match(result, /^failed \S+:\d+ (imports|uses) /, result);
  });
}

for (const [name, [input, cause]] of Object.entries(UNCHECKED)) {
  test(`no_import is unchecked with ${name}`, () => {
    const result = resultOf(...input);
    assert.ok(result.startsWith('unchecked') && result.includes(cause), result);
  });
}

for (const [name, input] of Object.entries(PASSES)) {
  test(`no_import passes with ${name}`, () => assert.is(resultOf(...input), 'passed '));
}

test('a violation names the import that is there', () => {
  assert.is(
    resultOf(...go('net/http/httptest', 'net/http/...')),
    'failed web/web.go:2 imports net/http/httptest',
  );
});

test('find --imported-by lists a module that is taken from its package', () => {
  const repo = Repo.create(shop('from .. import db')[0]);
  assert.equal(
    repo.json('find', '--imported-by', 'shop/db').imports.map(({ file }) => file),
    ['shop/web/views.py'],
  );
});

test('an import that several paths cover is one violation', () => {
  const repo = Repo.create({
    'api/user.dto.ts': 'export const a = 1;\n',
    'domain/user.ts': "import { a } from '../api/user.dto';\n",
    ...decision(
      'rule',
      'Rule',
      evidence({ type: 'no_import', path: ['api', '**/*.dto.ts'], scope: 'domain/**' }),
    ),
  });
  assert.equal(repo.rows('SELECT message FROM evidence'), [
    'domain/user.ts:1 imports api (as "../api/user.dto")',
  ]);
});

test('an edit to a config that another extends runs the check again', () => {
  const [files, path, scope] = FAILS['a config that extends one of any name'];
  const repo = Repo.create({
    ...files,
    ...decision('rule', 'Rule', evidence({ type: 'no_import', path, scope })),
  });
  assert.equal(repo.rows('SELECT state FROM evidence'), ['failed']);
  assert.equal(repo.edit('base.json', './src/*', './other/*').rows('SELECT state FROM evidence'), [
    'passed',
  ]);
});

test('a new rule says where it may not mean what its author thinks', () => {
  const repo = Repo.initialised({
    'package.json': json({ dependencies: { lodash: '4' } }),
    'src/db/a.ts': "import 'lodash';\nconsole.log(1);\n",
    'pyproject.toml': '[project]\ndependencies = [\n  "pyyaml",\n]\n',
    'lib/pyproject.toml': '',
    'src/web/a.ts': "import '../db/a';\n",
    'lib/orm/__init__.py': '',
    'lib/app/__init__.py': '',
    'lib/app/a.py': '',
  });
  const said = (...flags) => repo.json('rule', 'add', 'A', '--dry-run', ...flags).warnings.join();
  const banning = (path, scope = 'src/web') =>
    said('--type', 'no_import', '--path', path, '--scope', scope);
  assert.match(banning('db'), 'For the folder, write src/db.');
  repo.write({ 'src/ui/a.ts': 'import(name);\n' });
  assert.match(banning('db', 'src/ui'), 'For the folder, write src/db.');
  assert.match(banning('lodahs'), 'No code here has the word "lodahs"');
  assert.is(banning('lodash'), '');
  assert.match(banning('pyyaml', 'lib/app'), 'no code imports it by that name');
  assert.is(banning('orm', 'lib/app'), '');
  assert.match(said('--type', 'no_call', '--symbol', 'consoel.log'), 'the word "consoel"');
  assert.match(said('--type', 'max_lines', '--lines', '9', '--status', 'proposed'), 'not in force');
});

test.run();
