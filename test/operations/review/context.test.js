import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, evidence, Repo } from '../../support/repo.js';

const others = Array.from(
  { length: 12 },
  (_, at) => `func Other${at}() int { return ${at} }\n`,
).join('');
const FILES = {
  'store/feed.go': `package store\n\nfunc Feed(id int) string {\n\treturn run("SELECT title FROM feeds WHERE id = ?")\n}\n\nfunc run(query string) string { return trim(query) }\n\nfunc Icon() string { return trim("a") }\n\nfunc trim(text string) string { return text }\n`,
  'store/user.go': `package store\n\nfunc Save(password string) {\n\tkeep(bcrypt(password))\n}\n\nfunc Theme() string { return "light" }\n${others}`,
  ...decision(
    'scoped',
    'Every query is user-scoped',
    'reasoning: Each statement filters on user_id. That keeps accounts apart.',
    edges('affects', 'package:store'),
  ),
  ...decision(
    'cache',
    'Nothing is cached',
    'reasoning: The database is fast enough.',
    edges('affects', 'glob:**/*.go'),
  ),
  ...decision(
    'hash',
    'Passwords are hashed with bcrypt',
    'reasoning: No plain password is stored or compared.',
    edges('affects', 'file:store/user.go'),
  ),
};

const ids = (items) => items.map(({ id }) => id);
const reportOn = (repo, message) => repo.commit({}, message).json('diff', 'HEAD~1..HEAD');
const scoping = () => Repo.create(FILES).edit('store/feed.go', 'id = ?', 'id = ? AND user_id = ?');
const unrelated = () => Repo.create(FILES).edit('store/feed.go', '"a"', '"b"');

test('context has every governing record, the one that the change speaks of first', () => {
  assert.equal(
    scoping()
      .json('diff')
      .context.map(({ id, via }) => `${id} ${via}`),
    ['scoped package:store', 'cache glob:**/*.go'],
  );
});

test('a folder link is news when the code and the message both match', () => {
  assert.equal(ids(reportOn(scoping(), 'Scope the feed lookup by user').touched), ['scoped']);
});

test('context alone makes no report, though text never says that all is the same', () => {
  const repo = unrelated();
  assert.match(
    repo.ok('diff', '--exit-code'),
    /governed by[\s\S]*Each statement filters on user_id\./,
  );
  assert.is(repo.ok('diff', '--format', 'markdown'), '');
  assert.match(repo.ok('diff', '--format', 'markdown', '--context'), 'Every query is user-scoped');
});

test('a file link is news only when the change concerns it', () => {
  const touched = (from, to) =>
    ids(Repo.create(FILES).edit('store/user.go', from, to).json('diff').touched);
  assert.equal(
    [touched('"light"', '"dark"'), touched('bcrypt(password)', 'sha1(password, stored)')],
    [[], ['hash']],
  );
});

test('a linked symbol includes the helpers that only it uses', () => {
  const touched = (from, to) =>
    Repo.create({ ...FILES, ...decision('a', 'A', edges('affects', 'symbol:store:Feed')) })
      .edit('store/feed.go', from, to)
      .json('diff')
      .touched.flatMap(({ code }) => code.map(({ ref, helper_of }) => `${ref} ${helper_of}`));
  assert.equal(
    [touched('trim(query)', 'trim(query + ";")'), touched('return text', 'return text + ""')],
    [['symbol:store:run symbol:store:Feed'], []],
  );
});

test('Markdown puts failing rules first, moves apart, and links to the record and the code', () => {
  const repo = Repo.create({
    ...FILES,
    ...decision('a', 'A', edges('affects', 'symbol:store:Save')),
    ...decision(
      'z',
      'No panic',
      'reasoning: It takes the server down.',
      evidence({ type: 'grep_absent', pattern: 'panic', scope: '*.go' }),
    ),
  });
  repo.git('remote', 'add', 'origin', 'https://user:secret@example.com/team/app.git');
  repo
    .edit('store/user.go', 'Save', 'SaveUser')
    .commit({ 'a.go': 'package a\nfunc a() { panic(1) }\n' });
  const markdown = repo.ok('diff', 'HEAD~1..HEAD', '--format', 'markdown');
  assert.match(
    markdown,
    /#### Breaks\n\n- \*\*No panic.*It takes the server down.*\n\n[\s\S]*#### Moved\n\n- \*\*A/,
  );
  assert.match(
    markdown,
    `(https://example.com/team/app/blob/${repo.git('rev-parse', 'HEAD')}/a.go#L2)`,
  );
  assert.not.match(markdown, 'secret');
});

test('a rename is no drift', () => {
  const repo = Repo.create({
    ...FILES,
    ...decision('a', 'A', edges('affects', 'symbol:store:Feed')),
  })
    .edit('store/feed.go', 'func Feed', 'func FeedById')
    .commit();
  assert.equal(repo.json('verify', '--stale').stale, []);
});

function failing(format) {
  const repo = Repo.create({
    'a b.go': 'package a\n// panic\n',
    ...decision(
      'z',
      'No panic',
      evidence({ type: 'grep_absent', pattern: 'panic', scope: '*.go' }),
    ),
  });
  const { status, stdout } = repo.recon('verify', '--format', format);
  assert.is(status, 2);
  return JSON.parse(stdout);
}

test('SARIF marks a violation at the code', () => {
  const [
    {
      ruleId,
      level,
      locations: [{ physicalLocation: at }],
    },
  ] = failing('sarif').runs[0].results;
  assert.equal(
    [ruleId, level, at.artifactLocation.uri, at.region.startLine],
    ['decision:z', 'error', 'a%20b.go', 2],
  );
});

test("so does GitLab's code quality report", () => {
  assert.equal(failing('gitlab')[0].location, { path: 'a b.go', lines: { begin: 2 } });
});

test("a new function's closing brace is no change to the last function of its file", () => {
  const body = (name) => `func ${name}() {\n\tstep()\n\tstep()\n\tstep()\n}\n`;
  const repo = Repo.create({
    'fetch.go': `package p\n${['first', 'second', 'dialAddress'].map(body).join('')}`,
    ...decision(
      'a',
      'Outgoing requests refuse private networks',
      'reasoning: The address is checked at dial time.',
      edges('affects', 'file:fetch.go'),
    ),
  }).edit('fetch.go', 'func second', 'func clone() {\n\tcopyAll()\n}\nfunc second');
  assert.equal(repo.json('diff').touched, []);
  repo.edit('fetch.go', 'dialAddress() {\n', 'dialAddress() {\n\tcopyAll()\n');
  assert.equal(
    repo.json('diff').touched.map(({ ref }) => ref),
    ['decision:a'],
  );
});

test.run();
