import * as fs from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, evidence, Repo, temporaryFolder } from '../support/repo.js';
import { EVERY_KIND, recordFiles } from '../support/trial.js';

const MARKER = /zq9/i;
const NO_SECRET = ['--type', 'grep_absent', '--pattern', 'SECRET=\\w+'];
const PRIVATE = {
  '.env.zq9': 'SECRET=zq9\n',
  'zq9/zq9.go':
    'package zq9\n\nimport (\n\t"net/http"\n\t"os"\n\t_ "example.com/app/internal/store"\n)\n\nfunc PlaceOrder(w http.ResponseWriter, r *http.Request) { os.Remove("zq9") }\n\nfunc Serve() { http.HandleFunc("GET /zq9", PlaceOrder) } // recon: a\n',
};

test('nothing of an untracked file reaches a record, a page or an export', () => {
  const repo = Repo.initialised({
    ...EVERY_KIND,
    ...decision('all', 'PlaceOrder serves orders', edges('affects', 'glob:**')),
    ...decision('loose', 'Place an order'),
  }).write(PRIVATE);
  assert.match(
    repo.json('rule', 'add', 'No secrets', ...NO_SECRET, '--accept-existing').warnings[0],
    'untracked',
  );
  repo.ok(
    'rule',
    'add',
    'Store',
    '--type',
    'no_import',
    '--path',
    'internal/store',
    '--scope',
    '*.go',
    '--accept-existing',
  );
  repo.ok('decide', 'PlaceOrder is the only way in');
  repo.ok('suggest', '--first');
  repo.ok('rule', 'discover', '--write', 'all');
  repo.ok('features', 'suggest', '--write');
  repo.ok('features', 'export');
  const exported = fs
    .readdirSync(repo.path('docs/features'), { recursive: true })
    .filter((name) => name.includes('.'));
  const shared = {
    ...recordFiles(repo),
    ...Object.fromEntries(exported.map((name) => [name, repo.read(`docs/features/${name}`)])),
    page: repo.ok('graph', '--format', 'html', '--flows'),
    browsed: fs.readFileSync(repo.json('browse', '--no-open', '--flows').path, 'utf8'),
    graph: repo.ok('graph', '--flows'),
    export: repo.ok('snapshot', 'export'),
  };
  assert.equal(
    Object.keys(shared).filter((name) => MARKER.test(shared[name])),
    [],
  );
  assert.match(shared.page, 'GET /orders');
  assert.equal(
    repo
      .refused('verify')
      .errors.flatMap(({ hits }) => hits.map(({ path }) => path))
      .sort(),
    Object.keys(PRIVATE),
  );
});

test('a new record and a new document are shared before they are added to git', () => {
  const repo = Repo.initialised({ 'docs/adr/0001-a.md': '# 1. Old\n\nStatus: accepted\n' });
  repo.ok('adopt');
  repo.write({
    ...PRIVATE,
    ...decision('n', 'New record'),
    'docs/adr/0002-b.md': '# 2. New document\n\nStatus: accepted\n',
  });
  assert.match(repo.ok('graph'), /New document[\s\S]*New record/);
});

test('the text that a pattern matched is stored as a digest, and may be written out', () => {
  const repo = Repo.initialised({ 'a.env': 'SECRET=zq9\n' });
  const { path } = repo.json('rule', 'add', 'No secrets', ...NO_SECRET, '--accept-existing');
  assert.not.match(repo.read(path), MARKER);
  repo.ok('verify');
  assert.is(repo.write({ 'a.env': 'SECRET=other\n' }).recon('verify').status, 2);
  const known = [{ at: 'file:a.env', what: 'SECRET=other' }];
  repo
    .write({
      [path]: `title: A\n${evidence({ type: 'grep_absent', pattern: 'SECRET=\\w+', known })}\n`,
    })
    .ok('verify');
});

test("a secret in a remote's address is never printed or stored", () => {
  const org = Repo.create(decision('first', 'First'));
  const repo = Repo.initialised();
  // Nothing listens on port 1, and the other address is rewritten to a folder.
  repo.git('config', `url.${org.dir}.insteadOf`, 'https://example.invalid/d.git');
  repo.git('remote', 'add', 'origin', 'https://me:zq9@example.invalid/a/b.git');
  const printed = [
    'http://127.0.0.1:1/d.git?token=zq9',
    'http://me:zq9@127.0.0.1:1/d.git',
    'http://me:zq9/zq9@127.0.0.1:1/d.git',
    `file://${temporaryFolder()}/d.git?token=zq9`,
    `${temporaryFolder()}/d.git?token=zq9`,
    'ftp://me:zq9@127.0.0.1:1/d.git',
  ].flatMap((url) =>
    [[], ['--json']].map((flags) => repo.recon('upstream', 'add', 'org', url, ...flags)),
  );
  assert.equal(
    printed.filter(({ status, all }) => status === 0 || MARKER.test(all)),
    [],
  );
  const kept = [
    repo.ok('upstream', 'add', 'org', 'https://me:zq9@example.invalid/d.git'),
    repo.recon('ci', 'install', 'github', '--from', 'https://me:zq9@example.invalid/a.tgz').all,
    repo.commit().ok('diff', 'HEAD~1..HEAD', '--json'),
    repo.ok('graph', '--format', 'html'),
    repo.git('show'),
  ];
  assert.equal(
    kept.filter((text) => MARKER.test(text)),
    [],
  );
});

for (const format of ['json', 'jsonl'])
  test(`an export as ${format} brings back the config and the local parts of upstream records`, () => {
    const org = Repo.create(
      decision('quiet', 'Quiet', evidence({ type: 'grep_absent', pattern: 'print' })),
    );
    const code = {
      'a.py': 'print(1)\n',
      'docs/adr/0001-a.md': '# 1. Use files\n\nStatus: accepted\n',
    };
    const repo = Repo.initialised(code);
    repo.ok('adopt');
    repo.write({ '.recon/config.yaml': `${repo.read('.recon/config.yaml')}exclude: [built/**]\n` });
    repo.ok('decide', '--update', 'ADR-1', '--affects', 'a.py');
    repo.ok('upstream', 'add', 'org', org.dir, '--accept-existing');
    repo.ok('rule', 'waive', 'org/quiet', '--once', '--reason', 'For now');
    const file = `${temporaryFolder()}/export`;
    fs.writeFileSync(file, repo.ok('snapshot', 'export', '--format', format));
    const other = Repo.initialised(code);
    assert.match(
      other.json('snapshot', 'import', file).skipped.join(),
      `recon upstream add org ${org.dir}`,
    );
    other.ok('upstream', 'add', 'org', org.dir);
    assert.equal(other.json('snapshot', 'export'), repo.json('snapshot', 'export'));
    assert.equal(other.json('snapshot', 'import', file).files, []);
    other.ok('verify');
  });

test.run();
