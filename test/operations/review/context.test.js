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

test('a folder link is context and no news, whatever the message says', () => {
  const { touched, context } = reportOn(scoping(), 'Scope the feed lookup by user');
  assert.equal([touched, context[0].id], [[], 'scoped']);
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

test('a link to a large file is news only when much of the file changes', () => {
  const lines = (word) =>
    Array.from({ length: 60 }, (_, at) => `func ${word}${at}() {}\n`).join('');
  const touched = (more, from, to) =>
    ids(
      Repo.create({ ...FILES, 'store/user.go': FILES['store/user.go'] + more })
        .edit('store/user.go', from, to)
        .json('diff').touched,
    );
  const large = lines('A') + lines('B');
  assert.equal(
    [
      touched('', 'bcrypt', 'sha1'),
      touched(large, 'bcrypt', 'sha1'),
      touched(large, lines('A'), lines('C')),
    ],
    [['hash'], [], ['hash']],
  );
});

test('a citation is news when its code is rewritten, and not when a line joins it', () => {
  const touched = (from, to) =>
    ids(
      Repo.create({
        'app.ts':
          'export function start() {\n  // recon: auth-first\n  use(auth);\n  use(cache);\n}\n',
        ...decision('auth-first', 'Auth comes first'),
      })
        .edit('app.ts', from, to)
        .json('diff').touched,
    );
  assert.equal(
    [touched('  use(cache)', '  use(log);\n  use(cache)'), touched('use(auth)', 'use(guest)')],
    [[], ['auth-first']],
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

test.run();
