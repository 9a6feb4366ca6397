import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../support/repo.js';

/** File → its text, and the names of its symbols. Each hides a false one in a comment or a string. */
const SAMPLES = {
  'Store.java': [
    'package a.b;\n// class No {}\npublic class Store {\n  int size;\n  void open() { int local; }\n  void open(int n) {}\n  enum Mode { READ }\n}\n',
    'Store Store.Mode Store.Mode.READ Store.open Store.size',
  ],
  'Store.kt': [
    'package a.b\n// class No\nclass Store(val size: Int) {\n  fun open() { val local = 1 }\n}\nfun main() {}\n',
    'Store Store.open Store.size main',
  ],
  'Marks.kt': [
    '@Target(TYPE) annotation class Mark\n@Suppress("a") actual typealias Id = Long\nclass Options\nprivate constructor(val size: Int) {\n  val json = $$"{$a} class No"\n  companion object Factory {\n    fun of() {}\n  }\n}\n',
    'Id Mark Options Options.Factory Options.json Options.of Options.size',
  ],
  'store_test.exs': [
    'defmodule StoreTest do\n  # def no\n  describe "open" do\n    defp fixture, do: 1\n  end\nend\n',
    'StoreTest StoreTest.fixture',
  ],
  'Store.scala': [
    'package a.b\n// class No\nclass Store {\n  def open(): Unit = { val local = 1 }\n}\n',
    'Store Store.open',
  ],
  'Signal.scala': [
    'package a\n// class No\nprivate[a] enum Signal:\n  case Request(n: Long)\n  case Cancel\n',
    'Signal Signal.Cancel Signal.Request',
  ],
  'Store.cs': [
    'namespace A.B;\n// class No {}\npublic class Store {\n  public int Size { get; } = 1;\n  int[] all = [];\n  void Open() {}\n}\n',
    'Store Store.Open Store.Size Store.all',
  ],
  'store.rs': [
    '// fn no() {}\npub struct Store { size: u8 }\nimpl Store {\n  pub fn open() {}\n}\n',
    'Store Store.open Store.size',
  ],
  'store.c': [
    '/* int no; */\n#define MAX 1\nstruct store { int size; };\n#ifdef A\nint open(int a) {\n#else\nint open(void) {\n#endif\n  return 1;\n}\n',
    'MAX open store store.size',
  ],
  'store.cc': [
    'namespace db {\nclass DB_EXPORT Store {\n  int size GUARDED_BY(mu);\n};\nvoid Store::open() { auto s = "int no;"; }\n}\n',
    'Store Store.open Store.size',
  ],
  'store.rb': [
    'module Db\n  # def no; end\n  class Store\n    def open?; end\n  end\nend\n',
    'Db Store Store.open?',
  ],
  'Store.php': [
    '<?php\nnamespace A\\B;\n// class No {}\nclass Store {\n  const MAX = 1;\n  function open() {}\n}\n',
    'Store Store.MAX Store.open',
  ],
  'Store.swift': [
    '// struct No {}\nstruct Store {\n  var size = 1\n}\nextension Store {\n  func open() {}\n}\n',
    'Store Store.open Store.size',
  ],
  'store.dart': [
    '// class No {}\nclass Store {\n  int size = 1;\n  void open() {}\n}\n',
    'Store Store.open Store.size',
  ],
  'store.ex': [
    'defmodule Store do\n  # def no, do: 1\n  def open(a), do: a\nend\n',
    'Store Store.open',
  ],
  'store.sh': ['# no() { :; }\nopen() {\n  :\n}\n', 'open'],
  'Store.vue': [
    '<template><p>function no() {}</p></template>\n<script setup lang="ts">\nfunction open(): void {}\n</script>\n',
    'open',
  ],
  'Store.svelte': [
    '<script>\n  export function open() {}\n</script>\n<p>function no() {}</p>\n',
    'open',
  ],
  'main.tf': [
    '# resource "no" "no" {}\nresource "aws_s3_bucket" "logs" {\n}\nvariable "size" {}\n',
    'aws_s3_bucket.logs var.size',
  ],
  'schema.prisma': ['// model No {}\nmodel Session {\n  id Int @id\n}\n', 'Session Session.id'],
  'store.proto': [
    '// message No {}\nmessage Row { int32 id = 1; }\nservice Store {\n  rpc Open(Row) returns (Row);\n}\n',
    'Row Store Store.Open',
  ],
  'store.graphql': ['# type No {}\ntype Store {\n  size: Int\n}\n', 'Store Store.size'],
  'store.sql': ['-- CREATE TABLE no (a);\nCREATE TABLE IF NOT EXISTS "rows" (id int);\n', 'rows'],
  Dockerfile: ['# FROM a AS no\nFROM node AS build\nRUN true\n', 'build'],
};

const VARIANTS = {
  plain: (text) => text,
  'CRLF and a byte order mark': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
};

for (const [variant, save] of Object.entries(VARIANTS)) {
  let repo;
  for (const [file, [, names]] of Object.entries(SAMPLES)) {
    test(`the symbols of ${file}, ${variant}`, () => {
      repo ??= Repo.create(
        Object.fromEntries(Object.entries(SAMPLES).map(([name, [text]]) => [name, save(text)])),
      );
      const found = repo.rows(
        `SELECT DISTINCT substr(ref, instr(ref, ':') + 1) FROM symbols WHERE file = ? ORDER BY 1`,
        file,
      );
      assert.is(found.join(' '), names);
      assert.equal(repo.rows('SELECT status FROM file_manifest WHERE path = ?', file), ['read']);
    });
  }
}

test('Kotlin: annotations at the top level hide no declaration, and belong to it', () => {
  const declarations = [
    'class X',
    'class X(val a: Int) : Y() {\n}',
    'data object X',
    'enum class X { A }',
    'annotation class X',
    'interface X {\n}',
    'private fun X() {\n  g()\n}',
    'expect fun X()',
    'val X = 1',
    'actual typealias X = Y',
  ];
  const heads = [
    '@A\n@B\n',
    '@A @B ',
    '@A(C::class)\n// Why.\n@B(\n  a = [D(")")],\n)\n',
    '@A\r\n@B("""\n(""")\r\n',
  ];
  const sources = declarations.flatMap((one) =>
    heads.map((head) => `package p\n\n${head}${one}\n\nclass Next {\n}\n`),
  );
  const repo = Repo.create(Object.fromEntries(sources.map((text, at) => [`${at}.kt`, text])));
  const found = repo.json(
    'sql',
    `SELECT file, name, line_start, decorators FROM symbols WHERE receiver = ''`,
  );
  for (const [at, text] of sources.entries()) {
    const [first, next] = found.filter(({ file }) => file === `${at}.kt`);
    const marks = JSON.parse(first.decorators ?? '[]').map((one) => one[0]);
    assert.equal(
      [first.name, first.line_start, marks, next?.name, next?.decorators],
      ['X', 3, ['A', 'B'], 'Next', null],
      text,
    );
  }
  assert.equal(repo.rows('SELECT DISTINCT status FROM file_manifest'), ['read']);
});

test('Kotlin: a declaration that is still taken for an expression makes its file partly read', () => {
  const repo = Repo.create({ 'a.kt': 'package p\n  @A\n  @B\n  class X {\n}\n\nclass Y {\n}\n' });
  assert.equal(repo.rows('SELECT status, reason FROM file_manifest'), [
    'partial not understood at line 2',
  ]);
});

test('a file that does not parse is partly read, and said to be so', () => {
  const repo = Repo.create({ 'A.java': 'class A { void a() {} }\nclass B { void (\n' });
  assert.ok(repo.rows('SELECT ref FROM symbols').includes('A.java:A.a'));
  assert.match(repo.ok('status'), '1 file is not fully read');
});

test('garbage on which a grammar would take minutes is given up', () => {
  const repo = Repo.create({ 'a.scala': '({[<'.repeat(8000), 'a.dart': 'a.'.repeat(16_000) });
  assert.equal(repo.rows('SELECT DISTINCT reason FROM file_manifest'), ['too tangled to parse']);
});

test("nesting that overflows a parser's stack leaves the next file to be read as usual", () => {
  const repo = Repo.create({
    'A.cs': `class A ${'{('.repeat(25_000)}\n`,
    'B.cs': 'class B { void b() {} }\n',
  });
  assert.equal(repo.rows('SELECT name FROM symbols ORDER BY 1'), ['B', 'b']);
  assert.match(
    repo.rows(`SELECT reason FROM file_manifest WHERE path = 'A.cs'`)[0],
    /^(too tangled|syntax error)/,
  );
});

test.run();
