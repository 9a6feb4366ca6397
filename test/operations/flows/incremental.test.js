import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../../support/repo.js';
import { runs, SEED } from '../../support/seeded.js';

const go = (name, imports, body) =>
  `package ${name}\nimport (${imports.map((path) => `"${path}"`).join('; ')})\n${body}\n`;
const routes = (body) => go('app', ['net/http', 'm/store'], `var s store.Store\n${body}`);
const disk = (body) => go('store', ['os'], `type Disk struct{}\n${body}`);

/** The forms that each file may take. Null is no file. */
const FORMS = {
  'routes.go': [
    routes('func init() { http.HandleFunc(store.Path, store.Serve) }'),
    routes(
      'func init() {\n\thttp.HandleFunc("/a", func(w http.ResponseWriter, r *http.Request) {\n\t\ts.Save()\n\t})\n}',
    ),
    routes(
      'func main() {}\nfunc init() { http.HandleFunc("/b", store.Serve); store.Open().Save() }',
    ),
  ],
  'store/store.go': [
    go(
      'store',
      [],
      'const Path = "/p"\ntype Store interface{ Save() }\nfunc Open() Store { return nil }',
    ),
    go(
      'store',
      [],
      'const Path = "/q"\ntype Store interface{ Save() }\nfunc Open() Disk { return Disk{} }',
    ),
    go(
      'store',
      [],
      '\n\nconst Path = "/p"\ntype Store interface{ Save(); Close() }\nfunc Open() Store { panic(1) }',
    ),
  ],
  'store/serve.go': [
    go(
      'store',
      ['net/http'],
      'func Serve(w http.ResponseWriter, r *http.Request) { Open().Save() }',
    ),
    go(
      'store',
      ['net/http'],
      '\n\nfunc Serve(w http.ResponseWriter, r *http.Request) { w.Write(nil) }',
    ),
    null,
  ],
  'store/disk.go': [
    disk('func (Disk) Save() { os.Remove("a") }'),
    disk('\nfunc (Disk) Save() {\n\tos.Exit(1)\n\tos.Remove("a")\n}'),
    disk('func (Disk) Close() {}\nfunc (Disk) Save() { Open() }'),
    null,
  ],
  'web/app.js': [
    "const app = require('express')();\nrequire('./add')(app);",
    "const express = require('express');\nconst inner = express.Router();\nrequire('./add')(inner);\nexpress().use('/in', inner);",
    null,
  ],
  'web/add.js': [
    "module.exports = (app) => app.get('/x', (req, res) => require('./bus').send());",
    "function other() {}\nmodule.exports = (app) => {\n  app.post('/x', (req, res) => res.end());\n};",
  ],
  'web/bus.js': [
    "const bus = new (require('events').EventEmitter)();\nexports.send = () => bus.emit('a');\nbus.on('a', () => {\n  fetch('/');\n});",
    "const bus = new (require('events').EventEmitter)();\n\nexports.send = () => bus.emit('b');\nbus.on('a', () => {});",
  ],
};
const START = {
  'go.mod': 'module m\n',
  ...Object.fromEntries(Object.entries(FORMS).map(([path, [first]]) => [path, first])),
};

const named = (column) => `coalesce((SELECT ref FROM symbols WHERE id = ${column}), '')`;
const EVERYTHING = [
  `${named('caller_id')} || ${named('callee_id')} || call_line || connection_type FROM calls`,
  `pathway_id || step_order || name || file || line || connection_type FROM pathway_steps`,
  'id || label || file || line FROM entry_points',
  'id || label || file || line FROM final_outcomes',
  'issue_type || observation FROM graph_validation',
];
const everything = (repo) =>
  repo.rows(`SELECT ${EVERYTHING.join(' UNION ALL SELECT ')} ORDER BY 1`);

test('after any edits, calls and pathways are what a fresh index gives', () => {
  const change = fc.constantFrom(
    ...Object.entries(FORMS).flatMap(([path, forms]) => forms.map((form) => ({ [path]: form }))),
  );
  const options = { seed: SEED, numRuns: runs(10) };
  const repo = Repo.create(START);
  const seen = new Set();
  for (const changes of fc.sample(fc.array(change, { minLength: 1, maxLength: 3 }), options)) {
    repo.commit(Object.assign({}, ...changes));
    const found = everything(repo);
    assert.equal(found, everything(repo.clone()));
    seen.add(found.join());
  }
  assert.ok(seen.size > 3);
});

test('only the entry points that reach a change are traced again', () => {
  const repo = Repo.create(START);
  const traced = () => {
    repo.ok('flows', 'list');
    return repo.rows(`SELECT value FROM metadata WHERE key = 'entry_points_traced'`)[0];
  };
  assert.is(traced(), '2');
  repo.edit('store/disk.go', 'type Disk', '\n\ntype Disk');
  assert.is(traced(), '0');
  assert.is(repo.json('flows', 'show', 'ANY /p').pathways[0].steps.at(-1).line, 6);
  repo.edit('store/disk.go', 'os.Remove', 'os.Create');
  assert.is(traced(), '1');
});

test.run();
