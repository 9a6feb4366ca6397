// A rule on calls passes only if every place that spells the name was explained.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../support/repo.js';
import { testVerdicts, verdictOf, withRules } from '../support/rules.js';

const ban = (symbol, scope) => ({ type: 'no_call', symbol, scope });
const java = (body, head = '') => ({ 'A.java': `${head}\nclass A {\n${body}\n}\n` });
const go = (files) => ({ 'go.mod': 'module a\n', ...files });
const CATCH = java('void a() { try { b(); } catch (Exception e) { e.printStackTrace(); } }');
const SAVERS = go({
  'a.go':
    'package a\ntype Saver interface{ Save() }\ntype Disk struct{}\nfunc (Disk) Save() {}\ntype Form struct{}\nfunc (Form) Save(n int) {}\n',
});
const SHAPES = java(
  'interface Shape { void draw(); }\nstatic class Box implements Shape { public void draw() {} }\nvoid a(Box b) { b.draw(); }',
);
const DANGER = 'export function danger() {}\n';

testVerdicts([
  [
    'a bare name means a method of an outside type',
    ban('printStackTrace'),
    CATCH,
    'failed A.java:3',
  ],
  [
    'a member of an outside base type may be meant',
    ban('Throwable.printStackTrace'),
    CATCH,
    'unchecked',
  ],
  [
    'a member of a parameter of an outside type',
    ban('Optional.get'),
    java('int a(Optional<Integer> o) { return o.get(); }', 'import java.util.Optional;'),
    'failed A.java:3',
  ],
  [
    'the same name on a type of the repository is something else',
    ban('Optional.get'),
    java('int get() { return 1; }\nint a(A o) { return o.get(); }'),
    'passed',
  ],
  [
    'a property of a field',
    ban('Task.Result'),
    { 'A.cs': 'class A {\n Task<int> t;\n int B() { return t.Result; }\n}\n' },
    'failed A.cs:3',
  ],
  [
    'a member of the result of an outside call',
    ban('gloss.Style.Margin'),
    go({ 'a.go': 'package a\nimport "x.org/gloss"\nfunc a() { gloss.NewStyle().Margin(1) }\n' }),
    'unchecked',
  ],
  [
    'a bare name in a namespace',
    ban('abort'),
    { 'a.cpp': '#include <cstdlib>\nvoid a() { std::abort(); }\n' },
    'failed a.cpp:2',
  ],
  [
    'a bare name on the global object',
    ban('fetch'),
    { 'a.ts': "window.fetch('/');\n" },
    'failed a.ts:1',
  ],
  [
    'a namesake in another language hides nothing',
    ban('fetch'),
    { 'a.ts': "fetch('/');\n", 'b.py': 'def fetch():\n    pass\n' },
    'failed a.ts:1',
  ],
  [
    'an outside type stands for its members',
    ban('Thread'),
    java('void a() throws Exception { Thread.sleep(1); }'),
    'failed A.java:3',
  ],
  [
    'a global object stands for its members',
    ban('console'),
    { 'a.ts': 'console.warn(1);\n' },
    'failed a.ts:1',
  ],
  [
    'a module stands for its members',
    ban('requests'),
    { 'a.py': 'import requests\n\nrequests.get("/")\n' },
    'failed a.py:3',
  ],
  [
    'a static import',
    ban('java.lang.System.exit'),
    java('void a() { exit(1); }', 'import static java.lang.System.exit;'),
    'failed A.java:3',
  ],
  [
    'a method reference',
    ban('System.out.println'),
    java('void a(List<String> l) { l.forEach(System.out::println); }'),
    'failed A.java:3',
  ],
  [
    'a function that is passed on',
    ban('child_process.exec'),
    {
      'a.ts':
        "import { exec } from 'node:child_process';\nimport { promisify } from 'node:util';\nexport const run = promisify(exec);\n",
    },
    'failed a.ts:3',
  ],
  [
    'an import under another name',
    ban('subprocess.run'),
    { 'a.py': 'from subprocess import run as go\n\ngo([])\n' },
    'failed a.py:3',
  ],
  [
    'a name in a comment or a string is no call',
    ban('fetch'),
    { 'a.ts': "// fetch()\nexport const a = 'fetch()';\n" },
    'passed',
  ],
  [
    'a syntax error in a file without the name hides nothing',
    ban('fetch'),
    { 'a.ts': 'function ( {{\n' },
    'passed',
  ],
  [
    'a Go method with another signature is not reached through the interface',
    ban('Disk.Save'),
    { ...SAVERS, 'b.go': 'package a\nfunc b(f Form) { f.Save(1) }\n' },
    'passed',
  ],
  [
    "an interface's method is called on an implementation",
    ban('Shape.draw'),
    SHAPES,
    'failed A.java:5',
  ],
  [
    'a misspelt name says so',
    ban('os.SetEnv'),
    go({ 'a.go': 'package a\nimport "os"\nfunc a() { os.Setenv("a", "b") }\n' }),
    'unchecked',
  ],
]);

const neverPasses = (name, check, files) =>
  test(name, () => assert.match(verdictOf(withRules(files, check)).said, /^(failed|unchecked)/));

neverPasses('a member that is taken apart', ban('console.log'), {
  'a.ts': 'const { log } = console;\nlog(1);\n',
});
neverPasses('a member that is named by a string', ban('console.log'), {
  'a.ts': "console['log'](1);\n",
});
neverPasses('a Go method behind an interface', ban('Disk.Save'), {
  ...SAVERS,
  'b.go': 'package a\nfunc b(s Saver) { s.Save() }\n',
});
neverPasses('a call after 160 branches', ban('danger'), {
  'a.ts': `${DANGER}export function a(n: number) {\n${'if (n) {} else '.repeat(160)}{ danger(); }\n}\n`,
});
neverPasses('a call after 320 joined strings', ban('danger'), {
  'a.ts': `${DANGER}export const a = () => danger() + ${Array(320).fill("'a'").join(' + ')};\n`,
});
neverPasses('a call in a language that is not read', ban('danger'), {
  'a.ts': DANGER,
  'b.zig': 'fn b() void { danger(); }\n',
});

test('a bare name follows the rename of its function', () => {
  const body =
    '(path: string) {\n  const text = read(path);\n  return text.split(",").map(Number).filter(Boolean);\n}\n';
  const repo = withRules({ 'a.ts': `export function danger${body}` }, ban('danger'));
  repo.commit({ 'a.ts': `export function peril${body}` });
  repo.commit({ 'b.ts': "import { peril } from './a';\nperil('x');\n" });
  assert.is(verdictOf(repo).said, 'failed b.ts:2');
});

test('a new rule on a name that nothing calls warns of its spelling', () => {
  const { warnings } = Repo.initialised().json(
    'rule',
    'add',
    'No exits',
    '--type',
    'no_call',
    '--symbol',
    'os.Quit',
  );
  assert.match(warnings.join(), 'No code here has the word "Quit"');
});

const guard = (where, scope) => ({ type: 'must_call', symbol: 'authorise', where, scope });
const AUTH = {
  'auth.ts': 'export function authorise() {}\nexport const wrap = (f: unknown) => f;\n',
};
const IMPORT = "import { authorise, wrap } from './auth';\n";

testVerdicts([
  [
    'each overload needs its own guard',
    guard('^Edit$'),
    {
      'A.cs':
        'class A {\n void authorise() {}\n [HttpGet] void Edit() { authorise(); }\n [HttpPost] void Edit(int id) { }\n}\n',
    },
    'failed A.cs:4',
  ],
  [
    'a wrapped handler needs the guard',
    guard('^handle'),
    {
      ...AUTH,
      'a.ts': `${IMPORT}export function handleA() { authorise(); }\nexport const handleB = wrap(async () => {});\n`,
    },
    'failed a.ts:3',
  ],
  [
    'naming the guard is not calling it',
    guard('^handle'),
    { ...AUTH, 'a.ts': `${IMPORT}export function handleA() { console.log(authorise); }\n` },
    'failed a.ts:2',
  ],
  [
    'a method without a body needs none',
    guard('^handle'),
    java('void authorise() {}\ninterface H { void handleA(); }\nvoid handleB() { authorise(); }'),
    'passed',
  ],
]);

test('a guard behind an injected interface is no failure', () => {
  const files = java(
    'interface Gate { void check(); }\nstatic class Real implements Gate { public void check() { authorise(); } }\nstatic void authorise() {}\nGate gate;\nvoid handleA() { gate.check(); }',
  );
  assert.match(verdictOf(withRules(files, guard('^handle'))).said, /^(passed|unchecked)$/);
});

testVerdicts([
  [
    'a Ruby method that a block defines is no variable',
    { type: 'no_call', symbol: 'helper' },
    { 'a.rb': 'describe "a" do\n  def helper(a) end\n  helper 1\nend\n' },
    'failed a.rb:3',
  ],
  [
    'brackets make a Ruby name a call, whatever the variables',
    { type: 'no_call', symbol: 'host' },
    { 'a.rb': 'def a\n  host = 1\n  @host = host\n  host(2)\nend\n' },
    'failed a.rb:4',
  ],
  [
    'a nested function has its name too',
    { type: 'no_call', symbol: 'inner' },
    { 'a.py': 'def outer():\n    def inner():\n        pass\n    inner()\n' },
    'failed a.py:4',
  ],
  [
    'a cast is no other name',
    { type: 'no_call', symbol: 'search', scope: 'b.ts' },
    { 'a.ts': 'f(url.search as unknown);\n', 'b.ts': 'let a: unknown = b.unknown;\n' },
    'passed',
  ],
  [
    'a PHP class is no function of its letters',
    { type: 'no_call', symbol: 'source' },
    { 'a.php': '<?php\nnew Source(1);\nSOURCE2(1);\n' },
    'passed',
  ],
]);

test('a fallback for a missing module does not hide the call', () => {
  const text =
    'try:\n    from ujson import loads\nexcept ImportError:\n    def loads(x): ...\nloads("1")\n';
  const repo = withRules({ 'a.py': text }, { type: 'no_call', symbol: 'ujson.loads' });
  assert.match(verdictOf(repo).said, /^(unchecked|failed)/);
});

test('a handler that is another name for a function is not passed over', () => {
  const text = `${IMPORT}export function h1() { authorise(); }\nfunction z() {}\nexport const h2 = z;\n`;
  const repo = withRules({ ...AUTH, 'a.ts': text }, guard('^h', 'a.ts'));
  assert.match(verdictOf(repo).said, /^(unchecked|failed)/);
});

test.run();
