import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../support/repo.js';

const JAVA = {
  'db/Store.java': 'package db;\npublic interface Store { Row find(int id); }\n',
  'db/Row.java': 'package db;\npublic class Row { public void save() {} }\n',
  'db/Sql.java':
    'package db;\nclass Sql implements Store { public Row find(int id) { return null; } }\n',
  'db/Log.java':
    'package db;\npublic class Log { public static Row of(int a) { return null; } public static Store of(String a) { return null; } }\n',
  'web/Page.java': `package web;
import db.*;
class Page {
  private final Store store;
  Page(Store store) { this.store = store; }
  void injected() { store.find(1); }
  void chained() { var row = store.find(1); row.save(); }
  void overloaded() { Log.of("a").find(2); }
  void each(java.util.List<Row> rows) { rows.forEach(row -> row.save()); }
  void unknown(Other other) { other.save(); }
}
`,
};

const CSHARP = {
  'Db.cs': `namespace Db;
public interface IStore { Task<Row> Find(int id); }
public class Row { public void Save() {} }
public static class Rows { public static void Touch(this Row row) {} }
`,
  'Page.cs': `using Db;
namespace Web;
class Page(IStore store) {
  async Task Awaited() { var row = await store.Find(1); row.Save(); }
  void Extended(Row row) => row.Touch();
}
`,
};

function calleesOf(repo, caller) {
  return repo
    .rows(
      `SELECT DISTINCT b.receiver || '.' || b.name FROM calls JOIN symbols a ON a.id = caller_id
           JOIN symbols b ON b.id = callee_id WHERE a.receiver || '.' || a.name = ? ORDER BY 1`,
      caller,
    )
    .join(' ');
}

for (const [files, caller, callees] of [
  [JAVA, 'Page.injected', 'Store.find'],
  [JAVA, 'Page.chained', 'Row.save Store.find'],
  [JAVA, 'Page.overloaded', 'Log.of Store.find'],
  [JAVA, 'Page.each', 'Row.save'],
  [JAVA, 'Page.unknown', ''],
  [JAVA, 'Store.find', 'Sql.find'],
  [CSHARP, 'Page.Awaited', 'IStore.Find Row.Save'],
  [CSHARP, 'Page.Extended', 'Rows.Touch'],
]) {
  test(`${caller} calls ${callees || 'nothing that is known'}`, () => {
    assert.is(calleesOf(Repo.create(files), caller), callees);
  });
}

test('a new type in the same package takes a name over from a wildcard import', () => {
  const repo = Repo.create(JAVA);
  calleesOf(repo, 'Page.injected');
  repo.write({
    'web/Store.java': 'package web;\nclass Store extends Base {}\n',
    'web/Base.java': 'package web;\nclass Base { void find(int id) {} }\n',
  });
  assert.is(calleesOf(repo, 'Page.injected'), 'Base.find');
});

test('in Rust, a caller is a possible one', () => {
  const repo = Repo.create({ 'a.rs': 'fn open() {}\n', 'b.rs': 'fn run() { a::open(); }\n' });
  const [{ callers, possible_callers }] = repo.json('find', 'open', '--callers').symbols;
  assert.equal([callers, possible_callers.map(({ name }) => name)], [[], ['run']]);
});

test.run();
