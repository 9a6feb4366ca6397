import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { GO_PROJECT, Repo } from '../support/repo.js';

const callsFrom = (repo, name) =>
  repo.rows(
    `SELECT coalesce(callee.ref, '?' || callee_name) || iif(connection_type = 'direct', '', ' ' || connection_type)
     FROM calls JOIN symbols caller ON caller.id = caller_id LEFT JOIN symbols callee ON callee.id = callee_id
     WHERE caller.ref = ? ORDER BY call_line, 1`,
    name,
  );

test('Go: receivers, fields, embedding, generics, shadowing and interfaces', () => {
  const repo = Repo.create({
    'go.mod': 'module m\n',
    'go-db/db.go': `package database
type Conn struct{}
func (c *Conn) Query(s string) error { return nil }
type Wrong struct{}
func (Wrong) Query(n int) error { return nil }
type Querier interface{ Query(s string) error }
type Box[K, V any] struct{ v V }
func NewBox[K, V any]() *Box[K, V] { return nil }
func (b *Box[A, B]) Get() B { return b.v }`,
    'app.go': `package app
import ("fmt"; "m/go-db")
type App struct { *database.Conn; all map[string]database.Querier }
func helper() {}
func (a *App) Run(x any) {
	a.Query("")
	for _, q := range a.all { q.Query("") }
	b := database.NewBox[int, App]()
	app := b.Get()
	app.Run(helper)
	switch v := x.(type) { case database.Wrong: v.Query(1) }
	helper := fmt.Println
	helper()
}`,
  });
  assert.equal(callsFrom(repo, '.:App.Run'), [
    'go-db:Conn.Query',
    'go-db:Querier.Query',
    'go-db:NewBox',
    'go-db:Box.Get',
    '.:App.Run',
    '.:helper handler',
    'go-db:Wrong.Query',
    '?helper',
  ]);
  assert.equal(callsFrom(repo, 'go-db:Querier.Query'), ['go-db:Conn.Query interface']);
  assert.equal(
    repo
      .json('find', 'Conn.Query', '--callers')
      .symbols[0].callers.map(({ line, via }) => [line, via]),
    [
      [6, null],
      [7, 'symbol:go-db:Querier.Query'],
    ],
  );
});

test('Go: another module is reached only through go.work or replace', () => {
  const repo = Repo.create({
    'a/go.mod': 'module x.io/a\n',
    'a/a.go': 'package a\nimport "x.io/b"\nfunc A() { b.B() }\n',
    'b/go.mod': 'module x.io/b\n',
    'b/b_linux.go': '//go:build linux\npackage b\nfunc B() {}\n',
    'b/b_windows.go': '//go:build windows\npackage b\nfunc B() {}\n',
  });
  assert.equal(callsFrom(repo, 'a:A'), ['?b.B']);
  assert.equal(callsFrom(repo.write({ 'go.work': 'use (\n\t./a\n\t./b\n)\n' }), 'a:A'), ['b:B']);
  assert.equal(
    callsFrom(
      repo.write({ 'go.work': null, 'a/go.mod': 'module x.io/a\nreplace x.io/b => ../b\n' }),
      'a:A',
    ),
    ['b:B'],
  );
  assert.is(repo.json('find', 'B').total, 1);
});

test('TypeScript: each call goes to the class that is imported, or to none', () => {
  const service = 'export class UserService { load() {} }\n';
  const repo = Repo.create({
    'package.json': '{"workspaces": ["packages/*"]}',
    'base.json': '{}',
    'tsconfig.base.json':
      '{ /* aliases */ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'tsconfig.json': '{ "extends": "./tsconfig.base.json" }',
    'packages/lib/package.json':
      '{"name": "@x/lib", "exports": {".": {"import": "./dist/index.js"}}}',
    'packages/lib/src/index.ts': "export * from './service.js';\n",
    'packages/lib/src/service.ts': service,
    'src/users/index.ts': service,
    'src/old.js': 'module.exports = { legacy() {} };\n',
    'src/main.ts': `import { UserService } from '@/users';
import { UserService as Shared } from '@x/lib';
import { UserService as Outside } from 'elsewhere';
const { legacy } = require('./old');
class Base { constructor(protected users: UserService) {} save() {} }
class Page extends Base {
  async all(): Promise<Shared[]> { return []; }
  save() {}
  async show(outside: Outside, unknown) {
    this.users.load();
    const list = await this.all();
    for (const one of list) one.load();
    outside.load();
    unknown.load();
    super.save();
    legacy();
  }
}`,
  });
  assert.equal(callsFrom(repo, 'src/main.ts:Page.show'), [
    'src/users/index.ts:UserService.load',
    'src/main.ts:Page.all',
    'packages/lib/src/service.ts:UserService.load',
    '?outside.load',
    '?unknown.load',
    'src/main.ts:Base.save',
    'src/old.js:legacy',
  ]);
  assert.equal(callsFrom(repo, 'src/main.ts:Base.save'), ['src/main.ts:Page.save interface']);
});

test('Python: src layouts, relative imports, self, fields and reassignment', () => {
  const repo = Repo.create({
    'pyproject.toml': '',
    'src/shop/__init__.py': 'from .db import Db\n',
    'src/shop/db.py':
      'class Db:\n    def __init__(self): pass\n    def save(self): pass\n\ndef connect() -> "Db": pass\n',
    'src/shop/order.py': `from . import db
class Base:
    def check(self): pass
class Order(Base):
    def __init__(self):
        self.store = db.connect()
    def place(self, other):
        self.check()
        self.store.save()
        x = db.Db()
        if other:
            x = other
        x.save()
`,
    'tests/test_db.py': 'from shop import Db\ndef test_save():\n    Db().save()\n',
  });
  assert.equal(callsFrom(repo, 'src/shop/order.py:Order.place'), [
    'src/shop/order.py:Base.check',
    'src/shop/db.py:Db.save',
    'src/shop/db.py:Db.__init__',
    '?x.save',
  ]);
  assert.equal(callsFrom(repo, 'tests/test_db.py:test_save'), [
    'src/shop/db.py:Db.__init__',
    'src/shop/db.py:Db.save',
  ]);
});

test('Go: after each edit, the calls are those of a rebuild', () => {
  const repo = Repo.create({
    'go.mod': 'module m\n',
    'db/db.go':
      'package db\nfunc Open() *Conn { return helper() }\ntype Closer interface{ Close() }\n',
    'db/conn.go':
      'package db\ntype Conn struct{}\nfunc helper() *Conn { Open(); return nil }\nfunc (c *Conn) Close() {}\n',
    'main.go': 'package main\nimport "m/db"\nfunc main() { db.Open() }\n',
  });
  const calls = () =>
    repo.rows(
      `SELECT file, call_line, callee_name, connection_type, (SELECT ref FROM symbols WHERE id = callee_id) FROM calls ORDER BY 1, 2, 3`,
    );
  let before = calls();
  for (const edit of [
    ['main.go', 'db.Open()', 'db.Open().Close()'],
    ['db/db.go', 'return helper()', '\n\nreturn helper()'],
    ['db/db.go', 'Open() *Conn', 'Open() Closer'],
    ['db/conn.go', 'Close()', 'Close(int)'],
    ['go.mod', 'module m', 'module other'],
  ]) {
    repo.edit(...edit);
    const kept = calls();
    assert.not.equal(kept, before, edit[2]);
    repo.write({ '.git/recon': null });
    before = calls();
    assert.equal(kept, before, edit[2]);
  }
});

test('impact lists dependants by distance, with tests and records', () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    'run.go': 'package main\n\nfunc run() { main() }\n',
    'run_test.go': 'package main\n\nfunc TestRun() { run() }\n',
  });
  repo.ok('decide', 'Keep it small', '--affects', 'run.go');
  const result = repo.json('impact', 'Store.Close');
  assert.equal(
    result.levels.map(({ symbols }) => symbols.map(({ ref }) => ref)),
    [['symbol:.:main'], ['symbol:.:run']],
  );
  assert.equal(result.tests, [{ file: 'run_test.go', distance: 3, symbols: ['TestRun'] }]);
  assert.equal(
    result.records.map(({ title, distance }) => [title, distance]),
    [['Keep it small', 2]],
  );
  repo
    .edit('internal/store/store.go', 'no path', 'no file')
    .edit('run.go', 'main()', 'main() /* only a comment */');
  assert.equal(repo.json('impact', '--since', 'HEAD').targets, ['symbol:internal/store:OpenStore']);
});

test.run();
