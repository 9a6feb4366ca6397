import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { testVerdicts, verdictOf, withRules } from '../support/rules.js';

const FEATURES = {
  'src/features/index.ts': "export * from './cart/view';\n",
  'src/features/cart/index.ts': 'export const cart = 1;\n',
  'src/features/cart/view.ts':
    "import { cart } from './index';\nimport { money } from '../../shared/money';\nimport fs from 'node:fs';\n",
  'src/features/user/index.ts': "import { cart } from '../cart';\nimport pad from 'left-pad';\n",
  'src/shared/money.ts': 'export const money = 1;\n',
};
const APART =
  '{ type: only_imports, scope: "src/features/$f/**", allow: ["src/features/$f", "src/features/*/index.ts", src/shared] }';
const php = (space, body) => `<?php\nnamespace App\\${space};\n${body}\n`;
const PHP = {
  'src/Enum/Kind.php': php('Enum', 'class Kind {}'),
  'src/Web/Page.php': php('Web', 'class Page {}'),
};
const ENTITY = "{ type: only_imports, scope: src/Entity, allow: ['App\\Enum', Doctrine] }";
const TOOLS =
  '{ type: companion, scope: "tools/$tool.go", path: "tools/$tool.md", except: ["*_test.go"] }';
const GO = { 'go.mod': 'module shop\n', 'db/db.go': 'package db\n', 'log/log.go': 'package log\n' };
const exits = (body) => ({
  'go.mod': 'module shop\n',
  'util/util.go':
    'package util\n\nimport "os"\n\nfunc Die() { quit() }\n\nfunc quit() { os.Exit(1) }\n\nfunc Fine() {}\n',
  'web/web.go': `package web\n\nimport "shop/util"\n\nfunc Serve() { ${body} }\n`,
});

testVerdicts([
  ['features may use their own files, an index and what is shared', APART, FEATURES, 'passed'],
  [
    'a feature may not reach into another',
    APART,
    { ...FEATURES, 'src/features/user/a.ts': "import '../cart/view';\n" },
    'failed src/features/user/a.ts:1',
  ],
  [
    'an import that is computed leaves only_imports unchecked',
    APART,
    { ...FEATURES, 'src/features/user/a.ts': 'import(name);\n' },
    'unchecked',
  ],
  [
    'once allow names a package, no other is allowed, but for the standard library',
    '{ type: only_imports, scope: src/features, allow: [src/shared, react] }',
    FEATURES,
    'failed src/features/user/index.ts:2',
  ],
  [
    'without allow, a scope imports nothing of the repository',
    '{ type: only_imports, scope: db }',
    { ...GO, 'db/db.go': 'package db\n\nimport (\n\t"fmt"\n\t"shop/log"\n)\n' },
    'failed db/db.go:5',
  ],
  [
    'allow takes namespaces',
    ENTITY,
    {
      ...PHP,
      'src/Entity/A.php': php(
        'Entity',
        'use App\\Enum\\Kind;\nuse Doctrine\\ORM;\nuse DateTime;\nclass A extends ORM\\Base {}',
      ),
    },
    'passed',
  ],
  [
    'a full name needs no import to break only_imports',
    ENTITY,
    {
      ...PHP,
      'src/Entity/A.php': php(
        'Entity',
        'class A extends \\App\\Web\\Page {}\nclass B extends \\Twig\\Node {}',
      ),
    },
    'failed src/Entity/A.php:3 src/Entity/A.php:4',
  ],
  [
    'a variable that the scope lacks is a fault of the rule',
    '{ type: only_imports, scope: "src/features/$f/**", allow: ["src/$g"] }',
    FEATURES,
    'failed',
  ],
  [
    'no_import repeats a variable',
    '{ type: no_import, scope: "src/features/$f/view.ts", path: "src/features/$f/index.ts" }',
    FEATURES,
    'failed src/features/cart/view.ts:1',
  ],
  [
    'a file that is named with a dollar stays that file',
    '{ type: grep_absent, pattern: TODO, scope: "routes/$id.tsx" }',
    { 'routes/$id.tsx': '// fine\n', 'routes/a.tsx': '// TODO\n' },
    'passed',
  ],
  [
    'each file has its companion',
    TOOLS,
    { 'tools/a.go': '', 'tools/a.md': '', 'tools/a_test.go': '', 'tools/b.go': '' },
    'failed tools/b.go:1',
  ],
  [
    'a companion needs none of its own',
    '{ type: companion, scope: "$n.ts", path: "$n.test.ts" }',
    { 'a/[id].ts': '', 'a/[id].test.ts': '' },
    'passed',
  ],
  [
    'the folders of ** repeat in the path',
    '{ type: companion, scope: "src/**/$n.py", path: "tests/**/test_$n.py" }',
    {
      'src/a/b.py': '',
      'src/c.py': '',
      'src/d/e.py': '',
      'tests/a/test_b.py': '',
      'tests/test_c.py': '',
      'tests/test_e.py': '',
    },
    'failed src/d/e.py:1',
  ],
  [
    'a file that is its own companion cannot fail',
    '{ type: companion, scope: "a/$n.ts", path: "a/$n.ts" }',
    { 'a/b.ts': '' },
    'unchecked',
  ],
  [
    'max_lines counts lines whatever their endings',
    '{ type: max_lines, lines: 2, scope: "*.txt" }',
    { 'a.txt': 'a\r\nb\r\n', 'b.txt': 'a\nb', 'c.txt': 'a\nb\nc' },
    'failed c.txt:1',
  ],
  [
    'no_call takes a list',
    '{ type: no_call, symbol: [eval, console.log], scope: "*.js" }',
    { 'a.js': 'eval(a);\nconsole.log(a);\nconsole.warn(a);\n' },
    'failed a.js:1 a.js:2',
  ],
  [
    'a call through other functions counts',
    '{ type: no_call, symbol: os.Exit, scope: web, transitive: true }',
    exits('util.Die()'),
    'failed web/web.go:5',
  ],
  [
    'another function of that package does not',
    '{ type: no_call, symbol: os.Exit, scope: web, transitive: true }',
    exits('util.Fine()'),
    'passed',
  ],
  [
    'an exception is a gateway for calls',
    '{ type: no_call, symbol: os.Exit, scope: web, transitive: true, except: ["symbol:util:Die"] }',
    exits('util.Die()'),
    'passed',
  ],
  [
    'examples that do what they say',
    '{ type: no_call, symbol: os.Exit, scope: web, examples: { fails: ["os.Exit(1)"], passes: ["fmt.Println(1)", { path: cmd/a.go, text: "os.Exit(1)" }] } }',
    exits(''),
    'passed',
  ],
  [
    'an example that should fail and does not',
    '{ type: grep_absent, pattern: "TODO:", scope: web, examples: { fails: ["// TODO"] } }',
    exits(''),
    'failed',
  ],
  [
    'an example that should pass and does not',
    '{ type: no_import, path: util, scope: db, examples: { passes: [\'import "shop/util"\'] } }',
    { ...exits(''), ...GO },
    'failed',
  ],
]);

const FROZEN = '{ type: frozen, scope: db/migrations }';
const MIGRATIONS = {
  'db/migrations/1.sql': 'CREATE TABLE a (b);\n',
  'db/migrations/2.sql': 'CREATE TABLE c (d);\n',
};
const since = (repo) => verdictOf(repo, '--since', 'HEAD').said;

test('a frozen scope takes new files, but no edit or removal, until that is waived', () => {
  const repo = withRules(MIGRATIONS, FROZEN);
  repo.write({ 'db/migrations/3.sql': 'new\n' });
  assert.is(since(repo), 'passed');
  repo.write({ 'db/migrations/1.sql': 'edited\n' });
  repo.git('rm', '-q', 'db/migrations/2.sql');
  assert.is(since(repo), 'failed db/migrations/1.sql:1 db/migrations/2.sql:1');
  assert.is(repo.json('diff').findings[0].code, 'failing_evidence');
  assert.is(verdictOf(repo).said, 'passed');
  repo.ok('rule', 'waive', 'rule-0', '--reason', 'They were never released.');
  assert.is(since(repo), 'passed');
});

test('a frozen folder may move as a whole', () => {
  const repo = withRules(MIGRATIONS, FROZEN);
  repo.git('mv', 'db/migrations', 'db/changes');
  assert.not.match(since(repo), 'failed');
  repo.write({ 'db/changes/1.sql': 'CREATE TABLE a (b);\n-- more\n' });
  assert.is(since(repo), 'failed db/changes/1.sql:1');
});

test('removing a rule about changes does not get a change past it', () => {
  const repo = withRules(MIGRATIONS, FROZEN);
  repo.git('rm', '-q', '.recon/decisions/rule-0.yaml');
  repo.write({ 'db/migrations/1.sql': 'edited\n' });
  const { errors, warnings } = JSON.parse(repo.recon('verify', '--json', '--since', 'HEAD').stdout);
  assert.equal(
    [...errors, ...warnings].map(({ code }) => code),
    ['weakened_rule'],
  );
});

test('changes_with pairs each file with its own', () => {
  const files = { 'api/a.ts': '1\n', 'api/b.ts': '1\n', 'docs/a.md': '1\n', 'docs/b.md': '1\n' };
  const repo = withRules(files, '{ type: changes_with, scope: "api/$n.ts", path: "docs/$n.md" }');
  repo.write({ 'api/a.ts': '2\n', 'api/b.ts': '2\n', 'docs/a.md': '2\n' });
  assert.is(since(repo), 'failed api/b.ts:1');
});

test('a rule with variables follows its folder', () => {
  const repo = withRules(FEATURES, APART);
  repo.git('mv', 'src/features', 'src/parts');
  repo.commit();
  repo.ok('heal');
  assert.match(
    repo.read('.recon/decisions/rule-0.yaml'),
    /src\/parts\/\$f\/\*\*.*src\/parts\/\$f"?,.*src\/parts\/\*\/index/s,
  );
  assert.is(verdictOf(repo).said, 'passed');
});

test.run();
