import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, decision, edges, GO_PROJECT, Repo, STORE } from '../../support/repo.js';

const PATH = 'internal/store/store.go';
const codes = (findings) => findings.map(({ code }) => code);
const linked = (...targets) =>
  Repo.create({ ...GO_PROJECT, ...decision('a', 'A', edges('affects', ...targets)) });

test('errors and warnings are told apart, and retired records do not count', () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    'b/b.go': 'package b\ntype Store int\n',
    ...decision(
      'a',
      'Same',
      'confidense: high',
      edges('affects', 'file:gone.go', 'symbol:Store'),
      '  - { relation: affects, to: "file:auto.go", source: auto }',
      '  - { relation: contradicts, to: "decision:b" }',
    ),
    ...decision('b', 'same'),
    ...decision('c', 'C', edges('supersedes', 'decision:d')),
    ...decision('d', 'D', edges('supersedes', 'decision:c')),
    ...decision('e', 'E', 'status: archived', edges('affects', 'file:gone.go')),
  });
  const { errors, warnings } = repo.refused('snapshot', 'verify');
  assert.equal(
    [codes(errors), codes(warnings)],
    [
      ['missing_ref', 'ambiguous_ref', 'supersedes_cycle'],
      ['typo', 'broken_auto_link', 'contradiction', 'duplicate_title'],
    ],
  );
  assert.is(warnings[0].remedy.edit, 'Change line 2 to: confidence: high');
  assert.match(
    repo.recon('snapshot', 'verify', '--format', 'github').stdout,
    /^::error file=.recon\/decisions\/a.yaml,line=4,title=Same::file:gone.go is missing%0A/,
  );
  for (const { remedy } of errors) {
    assert.is(
      repo.spawn('sh', ['-c', remedy.command.replace('recon', `"${process.execPath}" "${CLI}"`)])
        .status,
      0,
      remedy.command,
    );
  }
  repo.ok('snapshot', 'verify');
  repo.refused('snapshot', 'verify', '--strict');
});

test('--since fails only on what is new', () => {
  const repo = linked('file:old-debt.go', 'file:main.go');
  assert.equal(repo.json('snapshot', 'verify', '--since', 'HEAD').errors, []);
  assert.match(
    repo.write({ 'main.go': null }).refused('snapshot', 'verify', '--since', 'HEAD').errors[0]
      .message,
    'file:main.go',
  );
});

test('heal follows a folder, a file and a symbol through several commits and uncommitted work', () => {
  const repo = linked(
    `file:${PATH}`,
    'package:internal/store',
    'symbol:internal/store:OpenStore',
    'symbol:internal/store:Store.Close',
  );
  repo.ok('rule', 'add', '--to', 'a', '--type', 'symbol_exists', '--symbol', 'OpenStore');
  repo.commit().git('mv', 'internal/store', 'db');
  repo.commit().commit({ 'db/store.go': STORE.replaceAll('OpenStore', 'Open') });
  const clone = repo.clone();
  assert.equal(clone.states(), repo.states());
  assert.is(clone.json('snapshot', 'verify').warnings[0].code, 'moved_ref');
  assert.match(repo.clone('--depth=1').json('status').unresolved_refs[0].note, 'lacks the history');

  clone.edit('db/store.go', 'Store', 'Depot');
  const before = clone.read('.recon/decisions/a.yaml');
  assert.is(clone.json('snapshot', 'heal', '--dry-run').rewritten.length, 5);
  assert.is(clone.read('.recon/decisions/a.yaml'), before);
  clone.ok('snapshot', 'heal');
  assert.is(
    clone.read('.recon/decisions/a.yaml'),
    before
      .replaceAll('internal/store', 'db')
      .replaceAll('OpenStore', 'Open')
      .replace('Store.Close', 'Depot.Close'),
  );
});

test('what is not certain is left alone until --map or --drop-missing settles it', () => {
  const repo = linked('file:internal/cli/exit.go', 'symbol:internal/store:OpenStore');
  const opener = STORE.slice(STORE.indexOf('func OpenStore'), STORE.indexOf('func (s'));
  repo.commit({
    [PATH]: STORE.replace(
      opener,
      opener.replace('OpenStore', 'OpenA') + opener.replace('OpenStore', 'OpenB'),
    ),
    'internal/cli': null,
  });
  const { rewritten, unresolved } = repo.json('snapshot', 'heal');
  assert.equal(
    [rewritten, unresolved.map(({ candidates }) => candidates)],
    [[], [[], ['symbol:internal/store:OpenA', 'symbol:internal/store:OpenB']]],
  );
  repo.refused('snapshot', 'heal', '--map', 'OpenStore=Nowhere');
  repo.ok('snapshot', 'heal', '--map', 'OpenStore=OpenB', '--drop-missing', 'internal/cli');
  assert.equal(repo.states(), ['symbol:internal/store:OpenB resolved']);
});

test('code that one branch renames while another links to it is moved right after the merge', () => {
  const repo = Repo.hooked();
  repo.git('switch', '-qc', 'side');
  repo.edit(PATH, 'OpenStore', 'NewStore').commit().git('switch', '-q', 'main');
  repo.ok('decide', 'A', '--affects-symbol', 'OpenStore');
  assert.match(repo.commit().git('merge', '-q', 'side'), 'moved to symbol:internal/store:NewStore');
});

test('--stale ranks by how much linked code changed, until a record is confirmed', () => {
  const repo = linked('symbol:internal/store:OpenStore').commit({
    ...decision('b', 'B', edges('affects', 'file:main.go')),
    ...decision('c', 'C', edges('affects', 'file:go.mod')),
  });
  repo
    .edit(PATH, 'no path', 'no file')
    .edit('main.go', 's.Close()', 'for i := range 3 { println(i, s) }')
    .commit();
  const ranking = () => repo.json('snapshot', 'verify', '--stale').stale.map(({ title }) => title);
  assert.equal(ranking(), ['B', 'A']);
  repo.ok('decide', '--confirm', 'b');
  assert.equal(ranking(), ['A']);
});

test('no remedy, followed to the letter, breaks its record', () => {
  const failing = 'evidence: [{ check: { type: file_exists, path: gone.go } }]';
  const repo = Repo.create().write({
    ...decision('a', 'A', 'status: active', failing),
    ...decision('b', 'B', failing),
    '.recon/connections/c.yaml': 'title: C\ntype: event\nfrom: "file:gone.go"\n',
  });
  const edits = repo.refused('snapshot', 'verify').errors.map(({ remedy }) => remedy.edit);
  assert.match(edits[0], 'or delete the record:');
  assert.equal(edits.slice(1), ['Mend the code.', 'Mend the code.']);
});

for (const [text, severity] of Object.entries({
  'evidence: [{ check: { type: no_imprt, path: a } }]': 'errors',
  'evidences: [{ check: { type: no_import, path: a } }]': 'errors',
  'evidence: [{ check: { type: no_import, path: a, transitve: true } }]': 'errors',
  'reasonnig: Why.\nevidence: [{ check: { type: no_import, path: a } }]': 'warnings',
}))
  test(`the typo in ${JSON.stringify(text)} is among the ${severity}, of a branch too`, () => {
    const repo = Repo.initialised(GO_PROJECT).write(decision('a', 'A', text));
    for (const flags of [[], ['--since', 'HEAD']]) {
      const { status, stdout } = repo.recon('verify', '--json', ...flags);
      assert.equal(codes(JSON.parse(stdout)[severity]), ['typo']);
      assert.is(status, severity === 'errors' ? 2 : 0);
    }
  });

test.run();
