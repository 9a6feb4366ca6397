import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadReaderFor, readOutline } from '../../src/code/languages.ts';
import { fullName } from '../../src/code/model/outline.ts';
import { runs } from '../support/seeded.js';

const outlineOf = async (path, source) =>
  readOutline(await loadReaderFor(path), Buffer.from(source), path);
const listed = ({ symbols }) =>
  symbols.map((s) => `${s.kind} ${fullName(s)} ${s.start}-${s.end}${s.exported ? ' +' : ''}`);

const GO = `package p

import (
	"fmt"
	yaml "gopkg.in/yaml.v3"
)

const (
	A, b = 1, 2
	_    = iota
)

type Set[K comparable] map[K]struct{}
type Buffer [Size]byte
type Reader interface {
	fmt.Stringer
	Read(p []byte) (int, error)
}

func (s *Set[K]) Add(
	key K, // the key
) interface{} {
	return \`}
\` + yaml.X(func() { for i := range s { f(T{i}) } })
}
`;

test('a comparison with a variable that is named like a type is no syntax error', async () => {
  const source = 'function f(string, unknown) { return a < string.length || b.c <unknown.length; }';
  assert.is((await outlineOf('a.ts', source)).problem, undefined);
});

test('Go: generics, groups, interface methods and signatures', async () => {
  const outline = await outlineOf('a.go', GO);
  assert.equal(listed(outline), [
    'const A 9-9 +',
    'const b 9-9',
    'type Set 13-13 +',
    'type Buffer 14-14 +',
    'type Reader 15-18 +',
    'method Reader.Read 17-17 +',
    'method Set.Add 20-25 +',
  ]);
  assert.is(outline.symbols.at(-1).signature, 'func (s *Set[K]) Add(key K) interface{}');
  assert.equal(
    outline.imports.map(({ specifier, line }) => `${specifier}:${line}`),
    ['fmt:4', 'gopkg.in/yaml.v3:5'],
  );
  assert.is(outline.problem, undefined);
});

test('Go: the reader ends on any bytes, with one shape for each symbol', async () => {
  const reader = await loadReaderFor('a.go');
  const piece = fc.constantFrom(
    ...'{}[]().,;:=*"`\'\\\n\0é',
    '/*',
    'func ',
    'switch ',
    'case ',
    'type ',
    'struct',
    ':=',
    '<-',
    '...',
    'map',
  );
  const check = (changes) => {
    const source = changes.reduce(
      (text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut),
      GO,
    );
    assert.is(reader.detail(source).shapes.length, reader.outline(source).symbols.length);
  };
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(GO.length), fc.nat(8), piece), { maxLength: 8 }), check),
    { seed: 3, numRuns: runs(3000) },
  );
  for (const unit of ['(', '{', '*', '[]', 'func(){', 'a.', 'if x {} else ']) {
    assert.is(reader.detail(`package p\nfunc F() { x := ${unit.repeat(20000)} }`).shapes.length, 1);
  }
});

test('TypeScript: classes, objects, namespaces, decorators and imports', async () => {
  const outline = await outlineOf(
    'a.tsx',
    `import { x as y } from './x';
export * from './all';
@Injectable()
export class A<T> extends B {
  private n = 1;
  async run(a: string): Promise<void> { await import('./late'); }
}
export const View = () => <b>{y}</b>;
const api = { get() {} };
namespace N { export function f() {} }
export { api };
export default function () {}
`,
  );
  assert.equal(listed(outline), [
    'class A 3-7 +',
    'property A.n 5-5',
    'method A.run 6-6 +',
    'func View 8-8 +',
    'const api 9-9 +',
    'method api.get 9-9 +',
    'namespace N 10-10',
    'func N.f 10-10 +',
    'func default 12-12 +',
  ]);
  assert.equal(outline.symbols[0].decorators, ['@Injectable()']);
  assert.is(outline.symbols[2].signature, 'async run(a: string): Promise<void>');
  assert.equal(
    outline.imports.map(({ specifier }) => specifier),
    ['./x', './all', './late'],
  );
});

test('TypeScript that the grammar stumbles on is no syntax error', async () => {
  const source =
    "export type * from './a'\ninterface Get {\n  <K>(key: K): V<K>\n  <K extends string>(key: K): string\n}\n";
  assert.is((await outlineOf('a.ts', source)).problem, undefined);
});

test('a bare ampersand in JSX is text, and no syntax error', async () => {
  const elements = [
    '<a href="x?a=1&b=2" />',
    "<a title='é&' />",
    '<a>R&D &frac12; &amp; more</a>',
    '<a>Terms &{" "}<b>this && that</b>{x &&y}</a>',
  ];
  for (const path of ['a.tsx', 'a.jsx', 'a.js']) {
    for (const element of elements) {
      const source = `function A() { return ${element}; }\nfunction B() { return a &&b; }\n`;
      const outline = await outlineOf(path, source);
      assert.is(outline.problem, undefined, `${path}: ${element}`);
      assert.equal(listed(outline), ['func A 1-1', 'func B 2-2']);
    }
  }
});

test('an ampersand in JSX changes no operator and hides no real error', async () => {
  const reader = await loadReaderFor('a.tsx');
  const source = (word) =>
    `type T = { a: A } & { b: B };\nconst c = f(d && e);\nconst g = <p>x ${word} y</p>;\n`;
  assert.equal(reader.detail(source('&')), reader.detail(source('+')));
  assert.ok(reader.tokens(source('&')).texts.join(' ').includes('x & y'));
  assert.match(
    (await outlineOf('a.tsx', `${source('&')}const = ;\n`)).problem.reason,
    /syntax error/,
  );
});

test('JavaScript: CommonJS exports and prototypes', async () => {
  const source =
    "const fs = require('fs');\nfunction A() {}\nA.prototype.go = function () {};\nexports.b = () => {};\nexports.A = A;\n";
  assert.equal(listed(await outlineOf('a.js', source)), [
    'func A 2-2 +',
    'method A.go 3-3 +',
    'func b 4-4 +',
  ]);
});

test('Python: containers, visibility and decorators', async () => {
  const outline = await outlineOf(
    'a.py',
    'from . import b\nLIMIT = 1\n\nclass A:\n    @staticmethod\n    def run(x: int) -> int:\n        pass\n    # trailing\n\nif b:\n    def _hidden(): pass\n',
  );
  assert.equal(listed(outline), [
    'const LIMIT 2-2 +',
    'class A 4-7 +',
    'method A.run 5-7 +',
    'func _hidden 11-11',
  ]);
  assert.equal(
    [outline.symbols[2].signature, outline.symbols[2].decorators],
    ['def run(x: int) -> int', ['@staticmethod']],
  );
});

test('comments and layout are not among the tokens, but Python indentation is', async () => {
  const tokens = async (path, source) => (await loadReaderFor(path)).tokens(source).texts;
  assert.equal(
    await tokens('a.ts', "f(x => 'a', b)"),
    await tokens('a.ts', '// c\nf(\n  (x) => "a",\n  b,\n);'),
  );
  assert.equal(
    await tokens('a.go', 'func f() { g(a, b) }'),
    await tokens('a.go', 'func f() { // c\n\tg(a,\n\t\tb,\n\t)\n}'),
  );
  assert.not.equal(
    await tokens('a.py', 'if a:\n  b()\n  c()'),
    await tokens('a.py', 'if a:\n  b()\nc()'),
  );
});

test.run();
