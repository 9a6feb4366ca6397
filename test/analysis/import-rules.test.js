import { symlinkSync } from 'node:fs';
// A rule on imports or text passes only if nothing that could break it is left unexplained.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { testVerdicts, verdictOf, withRules } from '../support/rules.js';

const ban = (path, scope) => ({ type: 'no_import', path, scope });
const CYCLES = { type: 'no_cycles' };
const CARGO = { 'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\n' };
const CS_DB = { 'Infra/Db.cs': 'namespace Shop.Infra;\npublic class Db {}\n' };
const INVOICE = { 'packs/billing/app/models/invoice.rb': 'class Invoice\nend\n' };

testVerdicts([
  [
    'a future statement is no import',
    ban('db', 'web/**'),
    { 'db/a.py': '', 'web/a.py': 'from __future__ import annotations\n' },
    'passed',
  ],
  [
    'an include in an .ipp file',
    ban('db', 'web/**'),
    { 'db/pool.h': 'int pool();\n', 'web/a.cpp': '', 'web/a.ipp': '#include "../db/pool.h"\n' },
    'failed web/a.ipp:1',
  ],
  [
    'a C++ module',
    ban('db', 'web/**'),
    { 'db/pool.cppm': 'export module db.pool;\n', 'web/a.cpp': 'import db.pool;\n' },
    'failed web/a.cpp:1',
  ],
  [
    'a C# name from the global namespace',
    ban('Infra', 'Web/**'),
    { ...CS_DB, 'Web/A.cs': 'namespace Web;\nclass A { global::Shop.Infra.Db db; }\n' },
    'failed Web/A.cs:2',
  ],
  [
    'Java that imports the class of a Kotlin file',
    ban('shop/data', 'shop/web/**'),
    {
      'shop/data/Rows.kt': 'package shop.data\nfun rows() = 1\n',
      'shop/web/A.java': 'package shop.web;\nimport shop.data.RowsKt;\nclass A {}\n',
    },
    'failed shop/web/A.java:2',
  ],
  [
    'a Rust module with a path',
    ban('src/db', 'src/web.rs'),
    {
      ...CARGO,
      'src/lib.rs': 'mod web;\n',
      'src/db/mod.rs': '',
      'src/web.rs': '#[path = "db/mod.rs"] mod store;\n',
    },
    'failed src/web.rs:1',
  ],
  [
    "a Rust module's file belongs to its folder's layer",
    { type: 'layers', layers: ['src/web', 'src/db'] },
    {
      ...CARGO,
      'src/lib.rs': 'mod web;\nmod db;\n',
      'src/web/mod.rs': 'pub struct Page;\n',
      'src/db.rs': 'mod pool;\nuse crate::web::Page;\n',
      'src/db/pool.rs': '',
    },
    'failed src/db.rs:2',
  ],
  [
    'a PHP namespace with slashes',
    ban('Shop/Db', 'web/**'),
    {
      'lib/Pool.php': '<?php\nnamespace Shop\\Db;\nclass Pool {}\n',
      'web/a.php': '<?php\nuse Shop\\Db\\Pool;\n',
    },
    'failed web/a.php:2',
  ],
  [
    'a scope inside what is forbidden',
    ban('src', 'src/entity/**'),
    {
      'src/controller/a.ts': '',
      'src/entity/a.ts': "import './b';\nimport '../controller/a';\n",
      'src/entity/b.ts': '',
    },
    'failed src/entity/a.ts:2',
  ],
  [
    "a team's own vendor package",
    ban('shop/db', 'shop/**'),
    {
      'shop/db/Db.java': 'package shop.db;\npublic class Db {}\n',
      'shop/A.java': 'package shop;\nclass A {}\n',
      'shop/vendor/V.java': 'package shop.vendor;\nimport shop.db.Db;\nclass V {}\n',
    },
    'failed shop/vendor/V.java:2',
  ],
  [
    "a Rust module's file and its folder are no circle",
    CYCLES,
    {
      ...CARGO,
      'src/lib.rs': 'mod web;\n',
      'src/web.rs': 'pub mod handler;\npub struct Page;\nuse self::handler::Handler;\n',
      'src/web/handler.rs': 'use super::Page;\npub struct Handler;\n',
    },
    'passed',
  ],
  [
    "Go's outside tests are no circle",
    CYCLES,
    {
      'go.mod': 'module m\n',
      'a/a.go': 'package a\n',
      'a/a_test.go': 'package a_test\nimport _ "m/b"\n',
      'b/b.go': 'package b\nimport _ "m/a"\n',
    },
    'passed',
  ],
  [
    'a core class that one pack reopens is not its own',
    ban('packs/a', 'packs/b/**'),
    {
      'packs/a/ext.rb': 'class String\n  def shout = upcase\nend\n',
      'packs/b/b.rb': 'class B\n  def b = String.new\nend\n',
    },
    'passed',
  ],
  [
    'each library includes its own config.h',
    ban('b', 'a/**'),
    {
      'a/include/config.h': '',
      'a/src/a.c': '#include "config.h"\n#include <time.h>\n',
      'b/include/config.h': '',
      'b/time.h': '',
    },
    'passed',
  ],
  [
    'types that the grammar does not know',
    ban('db', 'web/**'),
    {
      'db/a.ts': '',
      'web/x.ts': '',
      'web/a.ts': "f<typeof import('./x')>();\nlet a: import('./x').T[];\n",
    },
    'passed',
  ],
  [
    'a forbidden import inside such a type',
    ban('db', 'web/**'),
    { 'db/a.ts': '', 'web/a.ts': "f<typeof import('../db/a')>();\n" },
    'failed web/a.ts:1',
  ],
  [
    'a PHP cast before match',
    ban('db', 'web/**'),
    {
      'db/Db.php': '<?php\nnamespace Db;\nclass Db {}\n',
      'web/a.php': '<?php\nnamespace Web;\n$a = (float) match ($b) { 1 => 2 };\n',
    },
    'passed',
  ],
  [
    'a private method named import is none',
    ban('db', 'web/**'),
    { 'db/a.ts': '', 'web/a.ts': 'class A { #import(a) {} b(c) { this.#import(c); } }\n' },
    'passed',
  ],
  [
    'a require under another name is not followed',
    ban('db', 'web/**'),
    { 'db/a.ts': '', 'web/a.ts': "const load = createRequire(here);\nload('../db/a');\n" },
    'unchecked',
  ],
  [
    'ignoring never adds a match',
    {
      type: 'grep_absent',
      pattern: '^\\s+import ',
      scope: '*.py',
      ignore: ['comments', 'strings'],
    },
    { 'a.py': '"""Text."""\nimport os\n' },
    'passed',
  ],
  [
    'code inside a PHP string is code',
    { type: 'grep_absent', pattern: '_GET', scope: '*.php', ignore: 'strings' },
    { 'a.php': '<?php\necho "{$_GET[1]}";\n' },
    'failed a.php:2',
  ],
  [
    'a space in brackets does not start an exception',
    { type: 'grep_absent', pattern: 'x', scope: 'my[ ]!notes/**' },
    { 'my !notes/a.txt': 'x\n' },
    'failed my !notes/a.txt:1',
  ],
  [
    'a constructor is no method',
    { type: 'naming', pattern: '^[a-z]', kind: 'method' },
    { 'A.java': 'class A { A() {} void b() {} }\n' },
    'passed',
  ],
]);

const neverPasses = (name, check, files) =>
  test(name, () => assert.match(verdictOf(withRules(files, check)).said, /^(failed|unchecked)/));

neverPasses('a list of usings in a project file', ban('Infra', 'Web/**'), {
  ...CS_DB,
  'Web/Web.csproj':
    '<Project><ItemGroup><Using Include="System;Shop.Infra" /></ItemGroup></Project>\n',
  'Web/A.cs': 'namespace Web;\nclass A { Db db; }\n',
});
for (const line of ['has_many :invoices', 'belongs_to :bill, class_name: "Invoice"'])
  neverPasses(`Rails: ${line}`, ban('packs/billing', 'packs/shop/**'), {
    ...INVOICE,
    'packs/shop/app/models/order.rb': `class Order\n  ${line}\nend\n`,
  });
neverPasses('a file of a type that nobody knows', ban('db', 'web/**'), {
  'db/a.ts': '',
  'web/a.ts': '',
  'web/b.civet': "import { a } from '../db/a'\n",
});
neverPasses('a path that is all of its scope', ban('web', 'web/**'), { 'web/a.ts': '' });
for (const [path, text] of Object.entries({
  'web/a.ts':
    'import { createRequire } from "module"; const r = createRequire(""); r("../db/a");\n',
  'web/b.py': 'from importlib import import_module as load\nload("db.a")\n',
  'web/c.py': 'import importlib\nload = importlib.import_module\nload("db.a")\n',
  'web/array-min.js': 'import "../db/a";\n',
}))
  neverPasses(`an import in ${path}`, ban('db', 'web/**'), {
    'db/a.ts': '',
    'db/a.py': '',
    'web/z.ts': '',
    [path]: text,
  });
neverPasses('a package with its registry and version', ban('lodash', 'web/**'), {
  'web/a.ts': 'import a from "npm:lodash@4/fp";\n',
});
neverPasses('a slip for a folder', ban('src/dbx', 'web/**'), { 'src/db/a.ts': '', 'web/a.ts': '' });

for (const [target, link, specifier] of [
  ['../db', 'web/d', './d/a'],
  ['../db/a.ts', 'web/d.ts', './d'],
])
  test(`an import through the link ${link} is unchecked`, () => {
    const files = { 'db/a.ts': '', 'web/a.ts': `import '${specifier}';\n` };
    const repo = withRules(files, ban('db', 'web/**'));
    symlinkSync(target, repo.path(link));
    assert.match(verdictOf(repo).said, /^unchecked/);
  });

test.run();
