// An outline is read without the bodies of functions, and other files are linked without them.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, Repo } from '../support/repo.js';

const outlineOf = (files) =>
  Repo.create(files).rows(
    `SELECT substr(ref, instr(ref, ':') + 1) || ' ' || line_start || '-' || line_end FROM symbols ORDER BY file, id`,
  );

test('braces that look like a body and hold members are read', () => {
  const source = `class A extends mixin(B) {
  a() {
    return '}';
  }
}
type Make = () => {
  b(): void;
};
function c(): Promise<void> {
  const text = \`\${{ a: 1 }.a}}\`;
}
export const d = 1;
`;
  assert.equal(outlineOf({ 'a.ts': source }), [
    'A 1-5',
    'A.a 2-4',
    'Make 6-8',
    'c 9-11',
    'd 12-12',
  ]);
});

test('a Python body ends at its last code, whatever its strings and brackets look like', () => {
  const source = `class A:
    def a(self, x={1: 2}) -> "a:b":
        text = """
def inner():
"""
# A comment at the margin.
        return text
        # And one after it.

    def b(self): return (1,
        2)

def c():
    return [
1]

D = 1
`;
  assert.equal(outlineOf({ 'a.py': source }), [
    'A 1-11',
    'A.a 2-7',
    'A.b 10-11',
    'c 13-15',
    'D 17-17',
  ]);
});

test('the members of Java are told from their values and bodies', () => {
  const source = `package a;
@Deprecated(since = "}")
public sealed class A<T extends Comparable<T>> permits B {
  Map<String, T> one = new HashMap<String, T>(), two;
  Runnable run = () -> { class Local { void no() {} } };
  static { int no = 1; }
  public @Nullable <U> U[] pick(@Size({1, 2}) U... all) throws E { return null; }
  void record(int record) {}
  record Pair(int left, List<T> right) { Pair { } }
  enum Kind { ONE(1) { void no() {} }, TWO,; Kind(int a) {} }
  @interface Tag { String[] value() default { "a" }; }
}
`;
  assert.equal(
    outlineOf({ 'A.java': source }).map((row) => row.replace(/^A\./, '')),
    [
      ...['A 2-12', 'one 4-4', 'two 4-4', 'run 5-5', 'pick 7-7', 'record 8-8'],
      ...['Pair 9-9', 'Pair.left 9-9', 'Pair.right 9-9', 'Pair.Pair 9-9'],
      ...['Kind 10-10', 'Kind.ONE 10-10', 'Kind.TWO 10-10', 'Kind.Kind 10-10'],
      ...['Tag 11-11', 'Tag.value 11-11'],
    ],
  );
});

test('C and C++ keep the members that look like a body, and what a body defines', () => {
  const padding = '  step();\n'.repeat(40);
  const body = `void f() {\n  char c = '}';\n  puts("}"); // }\n${padding}}\n`;
  const starts = {
    'a.c': 'struct __attribute__((packed)) {\n  int x;\n} s;\nenum E { ONE };\n',
    'b.cc': 'namespace a VISIBLE(default) {\nint x;\n}\nauto s = R"(}{)";\n',
    'c.c': 'int g() {\n#define X 1\n  return X;\n}\n',
  };
  for (const [path, start] of Object.entries(starts)) {
    const names = (source) => outlineOf({ [path]: source }).map((row) => row.split(' ')[0]);
    assert.equal(names(start + body).sort(), [...names(start), 'f'].sort(), path);
    assert.ok(outlineOf({ [path]: start + body }).includes('f 5-48'), path);
  }
});

test('a syntax error in a body hides no symbol, and is named with the callers', () => {
  const repo = Repo.create({
    'a.ts':
      'export function a() {\n  b(;\n}\nexport function b() {}\nexport function c() {\n  b();\n}\n',
  });
  const { symbols, unread } = repo.json('find', 'b', '--callers');
  assert.match(JSON.stringify(unread), 'syntax error');
  assert.not(symbols[0].callers.some(({ ref, line }) => ref === 'symbol:a.ts:a' && line !== 2));
  assert.equal(repo.rows('SELECT name FROM symbols ORDER BY id'), ['a', 'b', 'c']);
});

test('calls belong to the right symbols, whatever stands before them', () => {
  const starts = [
    "const m = import('x');",
    "export default import('x');",
    "const m = require /* why */ ('x');",
    'namespace /* why */ N { export function n() {} }',
    "import x from 'x' with { type: 'json' };",
  ];
  const repo = Repo.create(
    Object.fromEntries(
      starts.map((start, at) => [
        `f${at}.ts`,
        `${start}\nfunction a() {\n  b();\n}\nfunction b() {}\n`,
      ]),
    ),
  );
  assert.equal(
    repo.rows(`SELECT a.name || ' ' || b.name FROM calls
      JOIN symbols a ON a.id = caller_id JOIN symbols b ON b.id = callee_id`),
    starts.map(() => 'a b'),
  );
  assert.equal(repo.rows(`SELECT path FROM file_manifest WHERE status <> 'read'`), []);
});

test('a Go symbol is found in a large package, however it is declared', () => {
  const files = Object.fromEntries(
    Array.from({ length: 130 }, (_, at) => [
      `p/f${at}.go`,
      `package p\n\nfunc F${at}() {\n\tGone()\n}\n`,
    ]),
  );
  const names = ['F7', 'Second', 'Spaced', 'T.Größe', 'Gone'];
  const repo = Repo.create({
    ...files,
    'p/odd.go': 'package p\n\nvar First, Second = 1, 2\n\nvar (\n  Spaced = 3\n)\n',
    'p/wide.go': 'package p\n\nfunc (t T) Größe() {}\n',
    ...decision('a', 'A', edges('affects', ...names.map((name) => `symbol:p:${name}`))),
  });
  const { errors } = JSON.parse(repo.recon('verify', '--json').stdout);
  assert.equal(
    errors.map(({ subject }) => subject),
    ['symbol:p:Gone'],
  );
  assert.equal(repo.rows(`SELECT ref FROM ref_states WHERE state <> 'resolved'`), [
    'symbol:p:Gone',
  ]);
});

const USERS = {
  'lib.ts':
    'export class A { run() {} }\nexport class B { run() {} }\nexport function make() {\n  return new A();\n}\n',
  'use.ts': "import { make } from './lib';\nexport function use() {\n  make().run();\n}\n",
  'lib.py':
    'class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\ndef make():\n    return A()\n',
  'use.py': 'from lib import make\ndef use():\n    make().run()\n',
};

test('an edit inside a body reaches other files only if it changes what the function gives', () => {
  const repo = Repo.create(USERS);
  const surfaces = () => {
    repo.json('find', 'make', '--callers');
    return repo.rows('SELECT surface FROM link_state ORDER BY place');
  };
  const called = () =>
    repo.rows(`SELECT receiver FROM calls JOIN symbols s ON s.id = callee_id WHERE name = 'run'`);
  const before = surfaces();
  repo.edit('lib.ts', '  return', '  const x = [1].map((n) => n);\n  return');
  repo.edit('lib.py', '    return', '    x = print(1)\n    return');
  assert.equal(surfaces(), before);
  assert.equal(called(), ['A', 'A']);
  repo.edit('lib.ts', 'new A', 'new B');
  repo.edit('lib.py', 'return A', 'return B');
  assert.equal(called(), ['B', 'B']);
});

test('a field that is assigned from itself in several ways is linked at once', () => {
  const turns = ['left', 'right', 'up'].map(
    (way) => `        self.at = self.at.${way} or self.at\n`,
  );
  const repo = Repo.create({
    'a.py': `class A:\n    def walk(self):\n${turns.join('')}        self.at.go()\n        self.walk()\n`,
  });
  assert.equal(repo.rows('SELECT callee_name FROM calls WHERE callee_id IS NOT NULL'), [
    'self.walk',
  ]);
});

test.run();
