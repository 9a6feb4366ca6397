import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PROJECT, Repo } from '../support/repo.js';

const rule = (title, check, more = '') =>
  `title: ${title}\nevidence:\n  - check: ${check}\n${more}`;
const adr = (number, title, status = 'Accepted') =>
  `# ${number}. ${title}\n\n## Status\n\n${status}\n\n## Decision\n\n${title}, see src/own.ts.\n`;

const NO_LOG = '.recon/patterns/no-log.yaml';
const ORG = {
  '.recon/config.yaml': 'format: 3\ndocuments: [docs/adr]\n',
  [NO_LOG]: rule(
    'No console.log',
    "{ type: no_call, symbol: console.log, scope: '*.ts', known: [{ at: 'file:a.ts' }] }",
    'edges:\n  - { relation: affects, to: file:src/own.ts }\n  - { relation: affects, to: "glob:**/*.ts" }\n',
  ),
  '.recon/patterns/no-dump.yaml': rule(
    'No var_dump',
    "{ type: grep_absent, pattern: var_dump, scope: '*.php' }",
  ),
  '.recon/decisions/own.yaml': rule('We have a tool', '{ type: file_exists, path: src/own.ts }'),
  '.recon/thoughts/idea.yaml': 'content: An idea\n',
  'docs/adr/0001-use-utc.md': adr(1, 'Store times in UTC'),
  'src/own.ts': '',
};
const LOGGING = 'export function a() {\n  console.log(1);\n}\n';

function pair(files = { 'a.ts': 'export const a = 1;\n' }, ...flags) {
  const [org, repo] = [
    Repo.create(ORG),
    Repo.create({ '.recon/config.yaml': 'format: 1\nprotect: true\n', ...files }),
  ];
  const taken = repo.json('upstream', 'add', 'org', org.dir, ...flags).upstreams[0];
  repo.commit();
  return { org, repo, taken };
}

const codes = (repo, ...args) => {
  const { errors, warnings } = JSON.parse(repo.recon('verify', '--json', ...args).stdout);
  return [...errors, ...warnings].map(({ code }) => code);
};
const states = (repo) =>
  repo.json('rule', 'list').rules.map(({ record, state }) => `${record.ref} ${state}`);

test("an upstream's rules and globs apply here, and its other refs do not", () => {
  const { repo, taken } = pair();
  assert.equal(taken.records.map(({ ref }) => ref).sort(), [
    'decision:org/0001-use-utc',
    'decision:org/own',
    'pattern:org/no-dump',
    'pattern:org/no-log',
  ]);
  assert.equal(codes(repo), []);
  assert.equal(states(repo), ['pattern:org/no-log passed', 'pattern:org/no-dump idle']);
  assert.match(repo.ok('why', 'a.ts'), 'org/no-log: No console.log');
  assert.is(repo.json('show', 'org/ADR-1').upstream.path, 'docs/adr/0001-use-utc.md');
  assert.match(repo.read('.recon/config.yaml'), 'format: 4');
  repo.write({ 'a.ts': LOGGING });
  assert.equal(codes(repo), ['failing_evidence']);
  assert.match(repo.recon('verify').stdout, 'No console.log (from org)');
});

test('a repository that does not use Recon is an upstream by its log', () => {
  const org = Repo.create({
    'doc/adr/0007-utc.md': adr(7, 'Store times in UTC'),
    'AGENTS.md': '# Ours\n\n- Run make.\n',
  });
  const repo = Repo.create({
    '.recon/config.yaml': 'format: 3\ndocuments: [doc/adr]\n',
    'doc/adr/0007-utc.md': adr(7, 'Our own'),
    'a.ts':
      '// org/ADR-7\nexport const a = 1;\n\n// ADR-7\nexport const b = 1;\n\n// https://example.com/acme/log/blob/main/doc/adr/0007-utc.md\nexport const c = 1;\n\n// org/ADR-9\nexport const d = 1;\n',
  });
  repo.git('config', `url.${org.dir}.insteadOf`, 'https://example.com/acme/log');
  repo.ok('upstream', 'add', 'org', 'https://example.com/acme/log');
  const cited = (name) => repo.json('why', name).results[0].records.map(({ ref }) => ref);
  assert.equal(
    ['a', 'b', 'c'].map((name) => cited(`a.ts:${name}`)),
    [['decision:org/0007-utc'], ['decision:0007-utc'], ['decision:org/0007-utc']],
  );
  assert.equal(codes(repo), ['stale_citation']);
  assert.match(
    repo.json('show', 'org/ADR-7').upstream.web,
    /^https:\/\/example.com\/acme\/log\/blob\/\w{40}\/doc\/adr\/0007-utc.md$/,
  );
});

test('debt, links and exceptions are local, and survive an update', () => {
  const { org, repo, taken } = pair({ 'a.ts': LOGGING }, '--accept-existing');
  assert.equal(
    taken.accepted.map(({ known }) => known),
    [1],
  );
  repo.ok('pattern', '--update', 'org/no-log', '--affects', 'a.ts');
  repo.ok('rule', 'add', '--to', 'org/no-log', '--except', 'scripts/**');
  repo.commit({ 'scripts/b.ts': LOGGING });
  const local = repo.read('.recon/patterns/org--no-log.yaml');
  org.commit({
    [NO_LOG]: rule(
      'Never console.log',
      "{ type: no_call, symbol: [console.log, console.dir], scope: '*.ts' }",
    ),
  });
  assert.equal(repo.json('upstream', 'list', '--remote').upstreams[0].remote.commits_behind, 1);
  assert.equal(
    repo.json('upstream', 'update', '--dry-run').upstreams[0].records.map(({ change }) => change),
    ['changed'],
  );
  assert.is(repo.git('status', '--porcelain'), '');
  repo.ok('upstream', 'update');
  assert.is(repo.read('.recon/patterns/org--no-log.yaml'), local);
  assert.equal(codes(repo, '--since', 'HEAD'), []);
  const report = repo.json('diff');
  assert.equal([report.upstreams.length, report.findings, report.records.length], [1, [], 1]);
  repo.commit().git('mv', 'a.ts', 'c.ts');
  repo.ok('heal');
  assert.match(repo.read('.recon/patterns/org--no-log.yaml'), 'symbol:c.ts:a');
  repo.write({ 'c.ts': 'export function a() {}\n' }).ok('heal');
  assert.not.match(repo.read('.recon/patterns/org--no-log.yaml'), 'known');
  assert.equal(codes(repo), []);
});

test("one rule's debt excuses no other rule of the record", () => {
  const each = (word) => `{ type: grep_each, pattern: ${word}, scope: '*.ts' }`;
  const org = Repo.create({ [NO_LOG]: rule('Headers', each('Copyright')) });
  const repo = Repo.create({ '.recon/config.yaml': 'format: 3\n', 'a.ts': '' });
  const add = (...flags) =>
    repo.json('upstream', 'add', 'org', org.dir, '--accept-existing', ...flags);
  assert.equal(add('--dry-run').upstreams[0].accepted[0].known, 1);
  add();
  org.commit({ [NO_LOG]: rule('Headers', each('Copyright'), `  - check: ${each('SPDX')}\n`) });
  repo.recon('upstream', 'update');
  assert.equal(states(repo).sort(), ['pattern:org/no-log failed', 'pattern:org/no-log passed']);
});

test("heal strikes off the debt of an upstream's ADR, whose scope follows no move here", () => {
  const check = "{ type: no_call, symbol: console.log, scope: 'src/**' }";
  const org = Repo.create({
    ...ORG,
    [NO_LOG]: 'title: Nothing\n',
    '.recon/decisions/0001-use-utc.yaml': `document: docs/adr/0001-use-utc.md\nevidence:\n  - check: ${check}\n`,
  });
  const repo = Repo.create({ '.recon/config.yaml': 'format: 3\n', 'src/a.ts': LOGGING });
  repo.ok('upstream', 'add', 'org', org.dir, '--accept-existing');
  repo.commit({ 'src/a.ts': 'export function a() {}\n' });
  assert.is(repo.json('heal').lowered.length, 1);
  assert.not.match(repo.read('.recon/decisions/org--0001-use-utc.yaml'), 'known');
  repo.commit().git('mv', 'src', 'lib');
  repo.commit({ 'lib/z.ts': LOGGING });
  assert.equal([codes(repo), repo.json('heal').rewritten], [[], []]);
});

test('a waiver settles the removal of an upstream', () => {
  const { repo } = pair();
  repo.ok('rule', 'waive', 'org/no-log', '--once', '--reason', 'We leave');
  repo.write({ 'a.ts': LOGGING }).ok('upstream', 'remove', 'org');
  assert.equal(codes(repo, '--since', 'HEAD'), ['upstream_retired']);
});

test('an update settles the conflict of two updates', () => {
  const { org, repo } = pair();
  const update = (title) => {
    org.commit({ [`.recon/decisions/${title}.yaml`]: `title: ${title}\n` });
    repo.ok('upstream', 'update');
    repo.commit();
  };
  update('one');
  repo.git('checkout', '-qb', 'side', 'HEAD~');
  update('two');
  assert.match(repo.spawn('git', ['merge', '-']).stdout, 'CONFLICT');
  repo.ok('upstream', 'update');
  assert.equal(codes(repo), []);
});

test("a local ADR can supersede an upstream's, and govern a glob", () => {
  const { repo } = pair();
  const flags = ['--supersedes', 'org/ADR-1', '--affects', 'glob:*.ts', '--status', 'accepted'];
  assert.match(
    repo.json('adr', 'new', 'Local time', ...flags).warnings.join(),
    'now means this log',
  );
  assert.is(repo.json('show', 'org/ADR-1').superseded, true);
  assert.match(repo.ok('why', 'a.ts'), 'Local time');
});

test('an exception for a folder is not one for every folder of that name', () => {
  const { repo } = pair({ 'scripts/a.ts': '' });
  assert.match(
    repo.ok('rule', 'add', '--to', 'org/no-log', '--except', 'scripts'),
    'except scripts',
  );
  assert.equal(codes(repo.write({ 'scripts/a.ts': LOGGING })), []);
  assert.equal(codes(repo.write({ 'src/scripts/a.ts': LOGGING })), ['failing_evidence']);
});

test('an exception and a waiver are news, and only a waiver opts out', () => {
  const { repo } = pair();
  repo.write({ 'b.ts': LOGGING }).ok('rule', 'add', '--to', 'org/no-log', '--except', 'b.ts');
  assert.equal(codes(repo, '--since', 'HEAD'), ['weakened_rule']);
  assert.ok(repo.json('diff').findings.some(({ code }) => code === 'rule_loosened'));
  repo.ok('rule', 'waive', 'org/no-log', '--once', '--reason', 'A script');
  assert.equal(codes(repo, '--since', 'HEAD'), []);
  repo.commit({ 'c.ts': LOGGING });
  assert.equal(codes(repo), ['failing_evidence']);
  repo.ok('rule', 'waive', 'org/no-log', '--reason', 'This is a command line tool');
  assert.equal(codes(repo), []);
  assert.match(repo.ok('diff'), /Waived[\s\S]*command line tool[\s\S]*opts out/);
  assert.is(repo.json('upstream', 'list').upstreams[0].rules.opted_out, 1);
});

for (const [name, change, words] of [
  ['removed', { [NO_LOG]: null }, 'is gone'],
  [
    'superseded',
    {
      '.recon/patterns/new.yaml':
        'title: New\nedges: [{ relation: supersedes, to: "pattern:no-log" }]\n',
    },
    'org/new "New" supersedes',
  ],
])
  test(`a local record whose upstream record was ${name} is named and kept`, () => {
    const { org, repo } = pair({ 'a.ts': LOGGING }, '--accept-existing');
    org.commit(change);
    assert.match(repo.ok('upstream', 'update'), words);
    assert.equal(codes(repo), ['upstream_retired']);
    assert.match(repo.read('.recon/patterns/org--no-log.yaml'), 'known');
    assert.ok(repo.json('doctor').checks.find(({ check }) => check === 'index').ok);
  });

test('an edit of the copy is an error, and other line endings are no edit', () => {
  const { repo } = pair();
  const path = '.recon/upstream/org/patterns/no-log.yaml';
  const text = repo.read(path);
  assert.equal(codes(repo.write({ [path]: text.replaceAll('\n', '\r\n') })), []);
  assert.equal(codes(repo.write({ [path]: text.replace('*.ts', '*.js') })), ['upstream_edited']);
  repo.ok('upstream', 'update');
  assert.is(repo.git('status', '--porcelain'), '');
  assert.equal(codes(repo.write({ [path]: null })), ['upstream_edited']);
  for (const args of [
    ['pattern', '--update', 'org/no-dump', '--title', 'x'],
    ['adr', 'status', 'org/ADR-1', 'rejected'],
  ])
    assert.match(repo.recon(...args).stderr, 'upstream org');
});

test('a hostile or broken upstream changes nothing', () => {
  const { org, repo } = pair();
  for (const address of [
    'ext::sh -c touch% pwned',
    'ssh://-oProxyCommand=x/y',
    'ftp://localhost/x',
  ])
    assert.match(repo.recon('upstream', 'add', 'x', address).stderr, 'is no path');
  assert.match(
    repo.recon('upstream', 'add', '../x', org.dir).stderr,
    "cannot be an upstream's name",
  );
  for (const [files, words] of [
    [{ '.recon/decisions/big.yaml': `title: x\n#${'x'.repeat(1_100_000)}\n` }, 'over the limit'],
    [{ '.recon/decisions/a\\..\\b.yaml': 'title: x\n' }, 'cannot safely have'],
    [{ '.recon/decisions/OWN.yaml': 'title: x\n' }, 'one file on macOS'],
    [{ '.recon/decisions/bad.yaml': 'title: [\n' }, 'does not load'],
    [
      {
        '.recon/decisions/doc.yaml': 'document: .gitattributes\n',
        '.gitattributes': '# x\n* text\n',
      },
      'cannot safely have',
    ],
  ]) {
    org.commit(files);
    assert.match(repo.recon('upstream', 'update').stderr, words);
    org.git('reset', '-q', '--hard', 'HEAD~');
  }
  fs.symlinkSync('/etc/passwd', join(org.dir, 'docs/adr/0002-link.md'));
  org.commit();
  assert.match(repo.json('upstream', 'update', '--dry-run').warnings[0], 'symbolic link');
  assert.is(repo.git('status', '--porcelain', '--ignored'), '');
});

test('a credential in an address is used, and never stored or shown', () => {
  const [org, repo] = [Repo.create(ORG), Repo.initialised()];
  const { stdout, stderr } = repo.recon('upstream', 'add', 'org', `file://me:hunter2@${org.dir}`);
  assert.not.match(stdout + stderr, 'hunter2');
  assert.match(repo.read('.recon/upstream/org/source.yaml'), `url: file://${org.dir}\n`);
});

test('--only takes a part, --ref pins a tag, and remove drops the copy', () => {
  const { org, repo } = pair();
  org.git('tag', 'v1');
  org.commit({ 'docs/adr/0002-b.md': adr(2, 'Later') }).git('tag', 'v2');
  const [{ records }] = repo.json(
    'upstream',
    'add',
    'log',
    org.dir,
    '--ref',
    'v1',
    '--only',
    'docs/**',
  ).upstreams;
  assert.equal(
    records.map(({ ref }) => ref),
    ['decision:log/0001-use-utc'],
  );
  assert.equal(repo.json('upstream', 'list', '--remote').upstreams[0].remote.newer_tags, ['v2']);
  repo.ok('upstream', 'remove', 'log');
  assert.is(repo.git('status', '--porcelain', '--ignored'), '');
  assert.equal(repo.rows(`SELECT count(*) FROM records`), ['4']);
});

test('an update that is killed at any step leaves a whole copy', () => {
  const { org, repo } = pair();
  org.commit({
    [NO_LOG]: null,
    'docs/adr/0002-b.md': adr(2, 'B'),
    'docs/adr/0003-c.md': adr(3, 'C'),
  });
  const seen = new Set();
  for (let step = 1, isKilled = true; isKilled; step++) {
    const killer = `const fs = require('fs'); let left = ${step};
      for (const name of ['renameSync', 'rmSync']) { const real = fs[name];
        fs[name] = (path, ...rest) => { if (String(path).includes('.recon/upstream') && --left === 0) process.kill(process.pid, 9); return real(path, ...rest); }; }
      process.argv.splice(1, 0, 'recon'); require(${JSON.stringify(join(PROJECT, 'dist/recon.cjs'))});`;
    isKilled = repo.spawn(process.execPath, ['-e', killer, 'upstream', 'update']).status === null;
    assert.equal(codes(repo), [], `after a kill at step ${step}`);
    seen.add(repo.rows('SELECT count(*) FROM records')[0]);
    repo.git('clean', '-qfdx');
    repo.git('checkout', '-q', '.');
  }
  assert.equal([...seen], ['4', '5']);
});

test('in a repository of shared rules, one that matches no file is idle', () => {
  const org = Repo.initialised({ 'README.md': '' });
  const add = ['rule', 'add', 'No print', '--type', 'no_call', '--symbol', 'print,var_dump'];
  assert.match(org.refused(...add).message, 'shared: true');
  org.edit('.recon/config.yaml', 'format', 'shared: true\nformat').ok(...add);
  assert.equal(
    [codes(org), org.json('rule', 'list').rules.map(({ state, check }) => [state, check.symbol])],
    [[], [['idle', ['print', 'var_dump']]]],
  );
});

test('an upstream may have its log at the top level', () => {
  const org = Repo.create({
    'rfc-001-a.md': adr(1, 'A'),
    'rfc-002-b.md': adr(2, 'B'),
    'README.md': '# Ours\n',
  });
  const repo = Repo.initialised();
  repo.ok('upstream', 'add', 'org', org.dir);
  assert.equal(repo.rows('SELECT label FROM records ORDER BY 1'), ['org/RFC-001', 'org/RFC-002']);
});

test('survey says what a new rule would break, and writes nothing to the clones', () => {
  const { org, repo } = pair({ 'a.ts': `${LOGGING}eval('1');\n` }, '--accept-existing');
  const stranger = Repo.create({ 'a.php': '<?php var_dump(1);\n' });
  org.write({ '.recon/patterns/no-eval.yaml': rule('No eval', '{ type: no_call, symbol: eval }') });
  const listing = () =>
    [repo, stranger].map(({ dir: top }) =>
      fs
        .readdirSync(top, { recursive: true })
        .map((path) => `${path} ${fs.statSync(join(top, path)).mtimeMs}`),
    );
  const before = listing();
  const { clones } = org.json('upstream', 'survey', repo.dir, stranger.dir);
  assert.equal(
    clones.map(({ name, today, would_break }) => [
      name,
      today?.debt,
      would_break.map(({ record }) => record.title),
    ]),
    [
      ['org', 1, ['No eval']],
      [null, undefined, ['No var_dump']],
    ],
  );
  assert.equal(listing(), before);
  assert.is(org.recon('upstream', 'survey', join(repo.dir, 'none')).status, 2);
});

test.run();
