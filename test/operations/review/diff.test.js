import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo } from '../../support/repo.js';

const STORE = 'internal/store/store.go';
const CHECK = 'evidence:\n  - check: { type: grep_absent, pattern: panic, scope: "*.go" }';
const start = () =>
  Repo.create({
    ...GO_PROJECT,
    'main_test.go': 'package main\n',
    ...decision(
      'a',
      'Open once',
      'reasoning: Opening is slow',
      edges('affects', 'symbol:internal/store:OpenStore'),
    ),
    ...decision(
      'b',
      'Small main',
      edges('affects', 'symbol:.:main', 'file:main.go', 'file:go.mod', 'file:main_test.go'),
    ),
    ...decision('c', 'No panics', CHECK, edges('affects', 'package:internal')),
  });
const diff = (repo, ...args) => repo.json('snapshot', 'diff', ...args);
const messages = (effects) => effects.map(({ message }) => message);

test('comments, layout, tests, manifests, package links and reformatted YAML give no report', () => {
  const repo = start()
    .edit(STORE, 'if path', '// Check first.\n\n\tif   path')
    .edit('main.go', 'func main', '// Entry.\nfunc main');
  repo.write({
    'go.mod': 'module example.com/app\ngo 1.22\n',
    'main_test.go': 'package main\nvar x int\n',
    'internal/cli/new.go': 'package cli\n',
  });
  repo.write({
    '.recon/decisions/a.yaml': null,
    '.recon/decisions/sub/a.yml':
      'edges:\n- to: symbol:internal/store:OpenStore\n  relation: affects\nstatus: active\nreasoning: |\n  Opening\n  is slow\ntitle: "Open once"\n',
  });
  assert.is(repo.ok('snapshot', 'diff', '--format', 'markdown', '--exit-code'), '');
  assert.not.ok(repo.exists('.git/recon/index.db'));
});

test('a real change to linked code is reported, unless its record changed too', () => {
  const repo = start().edit(STORE, 'no path', 'no file');
  const report = repo.refused('snapshot', 'diff', '--exit-code');
  assert.equal(
    report.touched.map(({ title, code }) => [title, code]),
    [['Open once', [{ ref: 'symbol:internal/store:OpenStore', file: STORE, line: 7 }]]],
  );
  assert.equal(
    [report.nearby.map(({ title }) => title), diff(repo, '--staged').empty],
    [['No panics'], true],
  );
  repo.ok('decide', '--update', 'a', '--reasoning', 'Opening is very slow');
  const { touched, records } = diff(repo);
  assert.equal(
    [touched, records[0].fields[0].words.map(({ change, text }) => `${change} ${text}`)],
    [[], ['kept Opening is', 'added very', 'kept slow']],
  );
});

test('a rename is reported as a move, and callers that only follow it do not count', () => {
  const repo = start()
    .edit(STORE, 'OpenStore', 'NewStore')
    .edit('main.go', 'OpenStore', 'NewStore')
    .commit();
  const report = diff(repo, 'HEAD~1..HEAD');
  assert.equal(
    [messages(report.findings), report.touched],
    [['symbol:internal/store:OpenStore moved to symbol:internal/store:NewStore'], []],
  );
  repo.ok('snapshot', 'heal');
  assert.equal(messages(diff(repo).mends), ['symbol:internal/store:OpenStore was healed']);
  assert.equal(
    diff(repo.edit(STORE, 'no path', 'no file'), 'HEAD~1').touched.map(({ title }) => title),
    ['Open once'],
  );
});

test('broken evidence leads with the new violation, and a check that is switched off is named', () => {
  const repo = start()
    .commit({ 'a.go': 'package main // panic\n' })
    .write({ 'z.go': 'package main\n// panic\n' });
  assert.match(messages(diff(repo).findings)[0], 'fails: z.go:2 matches');
  assert.match(messages(diff(repo.write({ 'z.go': null, 'a.go': null })).mends)[0], 'passes again');
  repo.ok('decide', 'Panics are fine', '--supersedes', 'c');
  const report = diff(repo);
  assert.match(messages(report.findings)[0], 'the record of a rule');
  assert.equal(
    report.records.map(({ change }) => change),
    ['superseded', 'added'],
  );
});

test('a record that does not load is not shown as deleted', () => {
  const report = diff(start().write(decision('a', '[')));
  assert.equal([report.findings.map(({ code }) => code), report.records], [['invalid_record'], []]);
});

test('three dots compare with the merge base, and --path narrows', () => {
  const repo = start();
  repo.git('switch', '-qc', 'side');
  repo
    .commit(decision('side', 'Side', edges('affects', 'package:internal/cli')))
    .git('switch', '-q', 'main');
  repo.commit(decision('main', 'Main'));
  const changes = (...args) =>
    diff(repo, ...args).records.map(({ change, title }) => `${change} ${title}`);
  assert.equal(
    [
      changes('main...side'),
      changes('main..side'),
      changes('main...side', '--path', 'internal/store'),
    ],
    [['added Side'], ['added Side', 'removed Main'], []],
  );
});

test('Markdown stays small, and records smuggle in no markup or mention', () => {
  const title = JSON.stringify('<img src=x> @team [a](http://e.vil) ```" --> #1');
  const records = Array.from({ length: 400 }, (_, n) =>
    decision(
      `n${n}`,
      title,
      `reasoning: ${'long '.repeat(200)}`,
      edges('affects', `file:<b>@x\`${n}`),
    ),
  );
  const markdown = start()
    .write(Object.assign({}, ...records))
    .ok('snapshot', 'diff', '--format', 'markdown');
  assert.ok(
    markdown.length < 65000 && markdown.includes('```mermaid') && /and \d+ more/.test(markdown),
  );
  assert.not.match(markdown, /<img|<b>|@\w|\]\(http|http:\/\/e\.vil\)/);
  assert.is(markdown.split('```').length, 3);
});

test('a shallow, detached CI checkout can verify, and diff names the fetch that it needs', () => {
  const origin = start();
  origin.git('switch', '-qc', 'feature');
  const ci = origin.commit(decision('d', 'D')).clone('--depth=1', '--branch=feature');
  ci.git('switch', '-q', '--detach');
  ci.ok('snapshot', 'verify');
  const [, fetch] = /`git (fetch [^`]+)`/.exec(
    ci.refused('snapshot', 'diff', 'main...HEAD').message,
  );
  ci.git(...fetch.split(' '));
  assert.is(diff(ci, 'origin/main...HEAD').records[0].title, 'D');
  ci.refused('snapshot', 'diff', '--', '--output=x');
});

test.run();
