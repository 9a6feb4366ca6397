// What a rule must not pass, and what it must not fail, however the code is written.
import { symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { testVerdicts, verdictOf, withRules } from '../support/rules.js';

const NO_DB = { type: 'no_import', path: 'db', scope: 'web' };
const DB = { 'db/pool.ts': 'export const pool = 1;\n', 'web/a.ts': '' };
const IMPORT = "import { pool } from '../db/pool';\n";
const json = JSON.stringify;
const web = (name, path, text, line = 1, more = {}, check = NO_DB) => [
  name,
  check,
  { ...DB, ...more, [`web/${path}`]: text },
  line ? `failed web/${path}:${line}` : 'passed',
];
const notebook = (...source) =>
  JSON.stringify(
    {
      cells: [
        { cell_type: 'markdown', source: ['import db'] },
        { cell_type: 'code', source },
      ],
    },
    null,
    1,
  );
const PY = { 'db/__init__.py': '', 'web/__init__.py': '' };
const python = (name, path, text, line) => [
  name,
  NO_DB,
  { ...PY, [`web/${path}`]: text },
  line ? `failed web/${path}:${line}` : 'passed',
];
const APP = {
  'app/__init__.py': '',
  'app/db/__init__.py': 'def q(): pass\n',
  'app/web/__init__.py': '',
};
const IN_APP = { type: 'no_import', path: 'app/db', scope: 'app/web' };
const WORKSPACE = {
  'pnpm-workspace.yaml': 'packages: [db, web]\ncatalog:\n  when: npm:moment@2\n',
  'db/package.json': json({ name: '@shop/db', main: 'pool.ts' }),
};
const depending = (dependencies) => ({ ...WORKSPACE, 'web/package.json': json({ dependencies }) });
const paths = (alias, target) => json({ compilerOptions: { paths: { [alias]: [target] } } });
const syntax = (language, match) => ({ type: 'no_syntax', language, match });
const inFile = (name, check, path, text, line = 1) => [
  name,
  check,
  { [path]: text },
  line ? `failed ${path}:${line}` : 'passed',
];
const GO = { 'go.mod': 'module example.com/m\n' };
const cargo = (name, rest = '') => `[package]\nname = "${name}"\n${rest}`;
const CRATES = {
  'db/Cargo.toml': cargo('shop-db', '[lib]\nname = "storage"\n'),
  'db/src/lib.rs': 'pub fn q() {}\n',
};
const GUARDED = { type: 'must_call', symbol: 'guard.ts:guard', scope: './a.ts', where: '^handle' };
const guarded = (body) => ({
  'guard.ts': 'export function guard() {}\n',
  'a.ts': `import { guard } from './guard';\nexport function handle() {\n${body}\n}\n`,
});

const behind = (path, text, more = {}, file = 'a.ts') => [
  `${path} is behind ${text} ${Object.keys(more)}`,
  banning(path),
  { ...more, [file]: `${text}\n` },
  `failed ${file}:1`,
];
const NOT_AT_ONCE = { ...NO_DB, ignore: ['lazy'] };
const banning = (path) => ({ type: 'no_import', path });
const unspelt = (name, path, file, text) => [
  `a file that does not spell the package ${name}`,
  banning(path),
  { [file]: text },
  'unchecked',
];

testVerdicts([
  behind('dagre', "import 'layout';", {
    'vite.config.js': "export default { resolve: { alias: { layout: 'dagre' } } };",
  }),
  behind('dagre', "import 'layout/a';", {
    'webpack.config.js':
      "module.exports = { resolve: { alias: { layout: path.resolve(__dirname, 'node_modules/dagre') } } };",
  }),
  behind('dagre', "import 'layout';", { 'tsconfig.json': paths('layout', './node_modules/dagre') }),
  behind('dagre', "import 'layout';", {
    'tsconfig.json': json({ extends: './configs/base.json' }),
    'configs/base.json': paths('layout', '../node_modules/dagre'),
  }),
  ...[
    ['import os', 'passed'],
    ['import helper', 'passed'],
    ['import requests', 'unchecked'],
    ['import client', 'unchecked'],
  ].map(([line, state]) => [
    `an import that may mean a file with "${line}", under a transitive rule`,
    { ...banning('requests'), scope: './web', transitive: true },
    {
      'web/a.py': 'import tool\n',
      'scripts/tool.py': `${line}\n`,
      'other/helper.py': 'import os\n',
      'other/client.py': 'import requests\n',
    },
    state,
  ]),
  behind('dagre', "import 'layout';", {
    'deno.json': json({ imports: { layout: 'npm:dagre@1' } }),
  }),
  behind('dagre', "import './node_modules/dagre/index.js';"),
  behind('dagre', "import 'https://esm.sh/dagre@0.8';"),
  behind('dagre', '/// <reference types="dagre" />'),
  behind('react-dom/client', "import 'react-dom/client.js';"),
  behind('chart.js', "import 'chart.js/auto';"),
  behind('pydantic-settings', 'import pydantic_settings', {}, 'a.py'),
  behind('sqlalchemy', 'import_module(".orm", package="sqlalchemy")', {}, 'a.py'),
  behind('sqlalchemy.orm', 'import sqlalchemy as sa; sa.orm.Session()', {}, 'a.py'),
  behind('yaml', 'pytest.importorskip("yaml")', {}, 'a.py'),
  behind(
    'b.io/env',
    'package a; import _ "a.io/env/x"',
    { 'go.mod': 'module m\nreplace a.io/env => b.io/env v1.0.0\n' },
    'a.go',
  ),
  inFile(
    'another part of a package is not',
    banning('os.path'),
    'a.py',
    'import os; os.getcwd()  # path\n',
    0,
  ),
  unspelt('may take it from a variable', 'yaml', 'a.py', 'import_module(".a", package=home)\n'),
  unspelt(
    'may pass the loader on in Python',
    'yaml',
    'a.py',
    'map(importlib.import_module, names)\n',
  ),
  unspelt('may compute it', 'left-pad', 'a.ts', 'import /* a */ (name);\n'),
  unspelt('may pass the loader on', 'left-pad', 'a.js', 'const load = require;\n'),
  unspelt('may escape it', 'left-pad', 'a.ts', "import 'le\\x66t-pad';\n"),
  unspelt('may compute it in Python', 'telnetlib', 'a.py', '__import__(name)\n'),
  unspelt('may name it by a macro in C', 'stdio.h', 'a.c', '#include HEADER\n'),
  unspelt('may compute it in Ruby', 'net/http', 'a.rb', 'require name\n'),
  unspelt('may escape it after from', 'left-pad', 'a.ts', 'export * from\n"le\\x66t-pad";\n'),
  unspelt(
    'may escape it after a comment',
    'left-pad',
    'a.ts',
    "import a from /**/ 'le\\x66t-pad';\n",
  ),
  unspelt('may break it over lines', 'left-pad', 'a.ts', "import a from 'le\\\nft-pad';\n"),
  unspelt('may escape it in Java', 'java.applet', 'A.java', 'import java.\\u0061pplet.*;\n'),
  inFile(
    'nor need a notebook',
    banning('telnetlib'),
    'a.ipynb',
    notebook('import telnetlib').replace('telnet', 't\\u0065lnet'),
    12,
  ),
  [
    'nor one whose manifest maps a subpath to it',
    banning('left-pad'),
    { 'package.json': json({ imports: { '#pad': 'left-pad' } }), 'a.ts': "import '#pad';\n" },
    'failed a.ts:1',
  ],
  ...Object.entries({
    "const page = lazy(() => import('../db/pool'));": 0,
    "function f(a = g(')')): void { if (a) { require('../db/pool'); } }": 0,
    "class A { m() { return import('../db/pool'); } }": 0,
    "const f = async () => { await import('../db/pool'); };": 0,
    "require('../db/pool');": 1,
    "f(); if (a === ')') { require('../db/pool'); }": 1,
    "for await (const a of b()) { await import('../db/pool'); }": 1,
    "try {} catch (error) { require('../db/pool'); }": 1,
    "function f() {} /* => */ require('../db/pool');": 1,
  }).map(([text, line]) =>
    web(`${line ? 'is not' : 'is'} lazy: ${text}`, 'b.ts', `${text}\n`, line, {}, NOT_AT_ONCE),
  ),
  web('a folder called vendor is read', 'vendor/b.ts', IMPORT.replace('../', '../../')),
  web('a folder called testdata is read', 'testdata/b.ts', IMPORT.replace('../', '../../')),
  web(
    'a folder that a package manager filled is not',
    'vendor/b.ts',
    IMPORT.replace('../', '../../'),
    0,
    { 'web/vendor/modules.txt': '' },
  ),
  web('nor is what an attribute marks', 'b.ts', IMPORT, 0, {
    '.gitattributes': 'web/b.ts linguist-generated\n',
  }),
  web(
    'a long line hides nothing',
    'b.tsx',
    `${IMPORT}export const a = <path d="${'M1 2 '.repeat(2000)}" />;\n`,
  ),
  web('a minified file is read', 'b.min.js', `${'a();'.repeat(3000)}require("../db/pool")`),
  web('Astro', 'b.astro', `---\n${IMPORT}---\n<p>It's {pool}</p>\n`, 2),
  web('MDX', 'b.mdx', `# It's here\n\n\`\`\`js\n${IMPORT}\`\`\`\n\n${IMPORT}`, 7),
  web(
    "a Svelte template's import",
    'b.svelte',
    "<p>It's</p>\n{#await import('../db/pool') then db}{db}{/await}\n",
    2,
  ),
  web(
    "a Vue template's import",
    'b.vue',
    `<template>\n<a @click="import('../db/pool')">It's</a>\n</template>\n`,
    2,
  ),
  web('a script without an ending', 'tool', "#!/usr/bin/env node\nrequire('../db/pool');\n", 2),
  web('a constant', 'b.ts', "const p = '../db/pool'; import(p);\n"),
  web('a glob', 'b.ts', "import.meta.glob('../db/*.ts');\n"),
  web('a doc comment', 'b.js', '/** @import { P } from "../db/pool" */\n'),
  web('a type in a doc comment', 'b.js', '/** @type {import("../db/pool").P} */\nlet a;\n'),
  web(
    'but not with ignore: types',
    'b.js',
    '/** @import { P } from "../db/pool" */\n',
    0,
    {},
    { ...NO_DB, ignore: ['types'] },
  ),
  web("jest's loader", 'b.ts', 'jest.requireActual("../db/pool");\n'),
  web(
    "Electron's loader",
    'b.ts',
    'window.require("electron");\n',
    1,
    {},
    { type: 'no_import', path: 'electron' },
  ),
  web(
    'text in JSX is no comment',
    'b.tsx',
    "const a = <p>src/* it's `</p>;\nrequire('../db/pool'); // */\n",
    2,
  ),
  web(
    'a regular expression is no template',
    'b.ts',
    "const a = /`/;\nrequire('../db/pool'); // `\n",
    2,
  ),
  web('a template is no code', 'b.ts', `const a = \`\${b(\`x\`)}\n${IMPORT}\`;\n`, 0),
  web(
    'type parameters are no element',
    'b.tsx',
    "const f: <T>(a: T) => T = (a) => a;\nrequire('../db/pool');\n",
    2,
  ),
  web("the second of a solution's configs", 'b.ts', "import '@db';\n", 1, {
    'web/tsconfig.json': json({
      references: [{ path: './tsconfig.a.json' }, { path: '../config/tsconfig.b.json' }],
    }),
    'web/tsconfig.a.json': paths('@a', './a.ts'),
    'config/tsconfig.b.json': json({
      include: ['../web'],
      ...JSON.parse(paths('@db', '../db/pool.ts')),
    }),
  }),
  web(
    'a renamed package of the workspace',
    'b.ts',
    "import 'store';\n",
    1,
    depending({ store: 'workspace:@shop/db@*' }),
  ),
  web(
    'the same through npm:',
    'b.ts',
    "import 'store';\n",
    1,
    depending({ store: 'npm:@shop/db@*' }),
  ),
  web(
    'a renamed package of a catalog',
    'b.ts',
    "import 'when';\n",
    1,
    depending({ when: 'catalog:' }),
    { type: 'no_import', path: 'moment' },
  ),
  web(
    "another platform's file",
    'b.ts',
    "import '../lib/store';\n",
    1,
    { 'lib/store.ts': '', 'lib/store.android.ts': IMPORT },
    { ...NO_DB, transitive: true },
  ),
  web(
    'a way through vendor',
    'b.ts',
    "import '../vendor/x';\n",
    1,
    { 'vendor/x.ts': IMPORT },
    { ...NO_DB, transitive: true },
  ),
  web('each condition of a subpath', 'b.ts', "import '#s';\n", 1, {
    's.d.ts': '',
    'package.json': json({ imports: { '#s': { types: './s.d.ts', default: './db/pool.ts' } } }),
  }),
  web(
    "Nuxt's own imports",
    'b.vue',
    '<script setup>\nconst orders = useOrders();\n</script>\n',
    2,
    { 'nuxt.config.ts': '', 'composables/orders.ts': 'export function useOrders() {}\n' },
    { ...NO_DB, path: 'composables' },
  ),
  [
    'a name under a config that does not parse',
    NO_DB,
    { ...DB, 'tsconfig.json': '{ "compilerOptions": <<<', 'web/b.ts': "import 'store';\n" },
    'unchecked',
  ],
  [
    'a loader that is passed on',
    NO_DB,
    { ...DB, 'web/b.js': 'const load = require;\n' },
    'unchecked',
  ],
  [
    'a folder whose code has left',
    NO_DB,
    { 'db/README.md': '', 'store/pool.ts': '', 'web/a.ts': '' },
    'unchecked',
  ],
  [
    "a higher layer's JSON",
    { type: 'layers', layers: ['web', 'db'] },
    { ...DB, 'web/a.json': '{}', 'db/b.ts': "import '../web/a.json';\n" },
    'failed db/b.ts:1',
  ],
  [
    'a package that is named like a folder',
    { type: 'only_imports', scope: 'web', allow: ['graphql'] },
    {
      'package.json': json({ dependencies: { graphql: '1' } }),
      'graphql/a.ts': '',
      'web/a.ts': "import 'graphql';\nimport 'moment';\n",
    },
    'failed web/a.ts:2',
  ],

  python('a notebook', 'b.ipynb', notebook('%matplotlib inline\n', 'import db\n'), 13),
  python('a Python script without an ending', 'tool', '#!/usr/bin/env python3\nimport db\n', 2),
  python('a docstring is no import', 'b.py', '"""\nimport db\n"""\nimport os\n', 0),
  [
    'a module that is reached through its package',
    IN_APP,
    { ...APP, 'app/web/a.py': 'import app\n\napp.db.q()\n' },
    'failed app/web/a.py:3',
  ],
  [
    "Django's relation",
    { type: 'no_import', path: 'apps/billing', scope: 'apps/shop' },
    { 'apps/billing/models.py': '', 'apps/shop/models.py': 'a = ForeignKey("billing.Invoice")\n' },
    'failed apps/shop/models.py:1',
  ],
  [
    'a namespace package',
    { type: 'no_import', path: 'libs/db', scope: 'libs/web' },
    {
      'libs/web/pyproject.toml': '',
      'libs/db/pyproject.toml': '',
      'libs/db/src/acme/db/__init__.py': '',
      'libs/web/src/acme/web/a.py': 'from acme.db import q\n',
    },
    'failed libs/web/src/acme/web/a.py:1',
  ],
  [
    'another name for TYPE_CHECKING',
    { ...IN_APP, ignore: ['types'] },
    {
      ...APP,
      'app/web/a.py':
        'from typing import TYPE_CHECKING as TC\nif TC:\n    import app.db\nelse:\n    import os\n',
    },
    'passed',
  ],
  [
    'but not its else',
    { ...IN_APP, ignore: ['types'] },
    { ...APP, 'app/web/a.py': 'if TYPE_CHECKING:\n    pass\nelse:\n    import app.db\n' },
    'failed app/web/a.py:4',
  ],
  [
    "PHP's doc comment",
    NO_DB,
    {
      'db/Pool.php': '<?php\nnamespace App\\Db;\nclass Pool {}\n',
      'web/a.php': '<?php\n/** @param \\App\\Db\\Pool[] $p */\nfunction f($p) {}\n',
    },
    'failed web/a.php:2',
  ],
  [
    "PHP's backticks",
    { type: 'no_call', symbol: 'shell_exec' },
    { 'a.php': '<?php\n// `no`\n$a = "`no`";\n$b = `ls\n -l`;\n' },
    'failed a.php:4',
  ],
  [
    "a renamed crate of one target's",
    NO_DB,
    {
      ...CRATES,
      'web/Cargo.toml': cargo(
        'web',
        `[target.'cfg(unix)'.dependencies]\nstore = { package = "shop-db", path = "../db" }\n`,
      ),
      'web/src/lib.rs': 'use store::q;\n',
    },
    'failed web/src/lib.rs:1',
  ],
  [
    "a registry's crate that is named like a local one",
    NO_DB,
    {
      ...CRATES,
      'web/Cargo.toml': cargo('web', '[dependencies]\nstorage = "1"\n'),
      'web/src/lib.rs': 'use storage::q;\n',
    },
    'passed',
  ],
  [
    'a Go file that is no part of its package',
    { ...NO_DB, transitive: true },
    {
      ...GO,
      'db/a.go': 'package db\n',
      'util/a.go': 'package util\n',
      'util/gen.go': '//go:build ignore\n\npackage main\n\nimport _ "example.com/m/db"\n',
      'web/a.go': 'package web\n\nimport _ "example.com/m/util"\n',
    },
    'passed',
  ],
  inFile(
    'log/slog is not log',
    { type: 'no_import', path: 'log' },
    'a.go',
    'package a\n\nimport _ "log/slog"\n',
    0,
  ),
  inFile(
    'but it is in log/...',
    { type: 'no_import', path: 'log/...' },
    'a.go',
    'package a\n\nimport _ "log/slog"\n',
    3,
  ),
  [
    "a class of the file's own module",
    NO_DB,
    {
      'db/src/main/java/x/Util.java': 'package x;\npublic class Util {}\n',
      'web/src/main/java/x/Util.java': 'package x;\npublic class Util {}\n',
      'web/src/main/java/y/A.java': 'package y;\nimport x.Util;\nclass A {}\n',
    },
    'passed',
  ],

  inFile(
    'a quoted member',
    { type: 'no_call', symbol: 'console.log' },
    'a.ts',
    "console['log'](1);\n",
  ),
  [
    'a computed member',
    { type: 'no_call', symbol: 'console.log' },
    { 'a.ts': 'export const f = (level) => console[level](1);\n' },
    'unchecked',
  ],
  inFile(
    'a name from a star',
    { type: 'no_call', symbol: 'os.system' },
    'a.py',
    'from os import *\nsystem("a")\n',
    2,
  ),
  [
    'a guard in a function that is never used',
    GUARDED,
    guarded('  const check = () => {\n    guard();\n  };'),
    'failed a.ts:2',
  ],
  [
    'a guard in a function that is used',
    GUARDED,
    guarded('  const check = () => {\n    guard();\n  };\n  check();'),
    'passed',
  ],

  inFile(
    'an octal number',
    syntax('python', 'os.chmod($P, 0o777)'),
    'a.py',
    'os.chmod(p, 0o777)\n',
  ),
  inFile('a number with an underscore', syntax('ts', 'wait(30_000)'), 'a.ts', 'wait(30_000);\n'),
  inFile('a unit', syntax('ts', 'size("100vh")'), 'a.ts', 'size("100vh");\n'),
  inFile('an escape', syntax('ts', 'say("a\\nbc")'), 'a.ts', 'say("a\\nbc");\n'),
  inFile(
    'syntax in a Svelte template',
    syntax('ts', 'eval($A)'),
    'a.svelte',
    "{#if a}It's{/if}\n<p on:click={() => eval(a)} />\n",
    2,
  ),
  inFile(
    'syntax in a Vue template',
    syntax('ts', 'eval($A)'),
    'a.vue',
    '<template>\n<p :a="{ b: 1, c: 2 }">{{ eval(a) }}</p>\n</template>\n',
    2,
  ),
  inFile(
    'syntax in Astro',
    syntax('ts', 'eval($A)'),
    'a.astro',
    '---\nconst a = 1;\n---\n<p>{a && <b>{eval(a)}</b>}</p>\n',
    4,
  ),
  inFile(
    'syntax in a notebook',
    syntax('python', 'eval($A)'),
    'a.ipynb',
    notebook('!ls\n', 'eval(a)'),
    13,
  ),
  [
    'JSX, beside a file that can have none',
    syntax('tsx', '<img />'),
    { 'a.ts': 'img;\n', 'b.tsx': 'a = <img />;\n' },
    'failed b.tsx:1',
  ],
  [
    'a type, beside a file that can have none',
    syntax('ts', '$X as any'),
    { 'a.js': 'any;\n', 'b.ts': 'a = b as any;\n' },
    'failed b.ts:1',
  ],
]);

for (const check of [
  NO_DB,
  { type: 'only_imports', scope: 'web' },
  { type: 'layers', layers: ['db', 'web'] },
  { type: 'no_call', symbol: 'console.log', scope: 'web' },
  { type: 'grep_absent', pattern: 'pool', scope: 'web' },
  { ...syntax('ts', 'debugger'), scope: 'web' },
])
  test(`${check.type} does not pass over a source file that is a symbolic link`, () => {
    const repo = withRules({ ...DB, 'lib/a.ts': IMPORT }, check);
    symlinkSync('../lib/a.ts', repo.path('web/b.ts'));
    assert.match(JSON.stringify(verdictOf(repo)), /^{"said":"unchecked".*web\/b.ts/);
  });

test.run();
