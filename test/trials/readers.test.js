import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadReaderFor, readOutline } from '../../src/code/languages.ts';
import { decode } from '../../src/platform/encoding.ts';
import { readDocumentFile } from '../../src/records/documents/read.ts';
import { assertReached, mutate, trial } from '../support/mutation.js';

const SAMPLES = {
  'A.java':
    'package a;\nimport b.C;\n@Path("/a")\nclass A<T> extends C {\n  String s = "x" + 1;\n  @Get(value = {"a"}) void run(T t) { go(() -> t.x()); }\n}\n',
  'A.cs':
    'using B;\nnamespace A;\n[Route("a")]\npublic class C(int n) : D {\n  [Get] void Run() => Go(x => x.Y("a" + n));\n  int P { get; set; }\n}\n',
  'a.kt': 'package a\nimport b.C\nclass A(val n: Int) : C() {\n  fun run() = go { it }\n}\n',
  'a.scala': 'package a\nimport b.{C, D}\nobject A {\n  def run(n: Int) = go(n)\n}\n',
  'a.rs':
    'use crate::b::{C, D};\npub struct A { n: i32 }\nimpl A {\n  pub fn run(&self) { go!(self.n); }\n}\n',
  'a.c':
    '#include "b.h"\n#ifdef X\nstruct a { int n; };\n#endif\nint run(int n) { return go(n); }\n',
  'a.cpp':
    '#include <b>\nnamespace a {\ntemplate <class T> class A { void run(); };\nvoid A::run() {}\n}\n',
  'a.rb':
    'require "b"\nmodule A\n  class B < C\n    attr_reader :n\n    def run; go(n); end\n  end\nend\n',
  'a.php': '<?php\nnamespace A;\nuse B\\C;\nclass D {\n  public function run() { go(); }\n}\n',
  'a.swift': 'import B\nstruct A {\n  func run() { go() }\n}\nextension A { var n: Int { 1 } }\n',
  'a.dart': "import 'b.dart';\nclass A {\n  void run() { go(); }\n}\n",
  'a.ex': 'defmodule A do\n  alias B.{C, D}\n  def run(n), do: C.go(n)\nend\n',
  'a.sh': '. ./b.sh\nrun() {\n  go "$1"\n}\n',
  'a.vue':
    '<template><p /></template>\n<script lang="ts">\nimport b from "./b";\nexport function run() { b(); }\n</script>\n',
  'a.tf': 'module "b" {\n  source = "./b"\n}\nresource "a" "c" {\n  n = 1\n}\n',
  'a.prisma': 'model A {\n  id Int @id\n}\nenum B {\n  C\n}\n',
  'a.proto':
    'import "b.proto";\nmessage A {\n  int32 n = 1;\n}\nservice B { rpc Run(A) returns (A); }\n',
  'a.graphql': 'type A {\n  n(b: Int): Int\n}\n',
  'a.sql': 'CREATE TABLE a (\n  n INT\n);\n-- b\nCREATE VIEW b AS SELECT 1;\n',
  'a.json': '{\n  "a": { "b": [1] }\n}\n',
  'a.yaml': 'a:\n  b: [1]\n',
  'a.toml': '[a]\nb = 1\n',
};
const PIECES = [...'{}[]()<>.,;:=*@#"`\'\\\n', ...'/* */ // class end def fn => """'.split(' ')];

const readers = new Map();
for (const path of Object.keys(SAMPLES)) readers.set(path, await loadReaderFor(path));

test('no reader fails on mutated code, or puts a symbol outside its file', async () => {
  const draw = (random) => {
    const path = random.pick(Object.keys(SAMPLES));
    return { path, source: mutate(random, SAMPLES[path], PIECES) };
  };
  const counts = await trial('readers', 600, draw, ({ path, source }) => {
    const reader = readers.get(path);
    const bytes = Buffer.from(source);
    const { symbols, problem, skipped } = readOutline(reader, bytes, path);
    const lines = source.split('\n').length;
    assert.ok(symbols.every(({ start, end }) => start >= 1 && start <= end && end <= lines));
    if (skipped) return 'skipped';
    assert.ok(reader.tokens(source).lines.every((line) => line >= 1 && line <= lines));
    if (reader.detail) assert.is(reader.detail(decode(bytes)).shapes.length, symbols.length);
    return problem ? 'marked as doubtful' : 'read';
  });
  assertReached(counts, 'read', 'marked as doubtful');
});

const DOCUMENTS = {
  'a.md':
    '---\nstatus: rejected\nfiles: ["src/**"]\n---\n# 1. A\n\n| Supersedes | ADR-2 |\n\n## Decision\n\nUse `b`.\n',
  'a.rst': 'A\n=\n\n:Status: Rejected\n\n.. code::\n\n  b\n\nDecision\n--------\n\nUse ``b``.\n',
  'a.adoc': '= A\n:status: rejected\n\n== Decision\n\n----\nb\n----\n',
};

test('a mutated document is read, or refused with a line of its own', async () => {
  const draw = (random) => {
    const path = random.pick(Object.keys(DOCUMENTS));
    return { path, source: mutate(random, DOCUMENTS[path], [...PIECES, '---', '====', '|']) };
  };
  const counts = await trial('documents', 600, draw, ({ path, source }) => {
    const { error } = readDocumentFile(path, Buffer.from(source));
    assert.ok(!error || (error.line >= 1 && error.line <= source.split(/\r\n?|\n/).length));
    return error ? 'refused' : 'read';
  });
  assertReached(counts, 'read');
});

test.run();
