import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { GO_PROJECT, Repo } from '../../support/repo.js';

const TODAY = new Date().toLocaleDateString('sv');
const nygard = (number, title) =>
  `# ${number}. ${title}\n\nDate: 2020-01-02\n\n## Status\n\nAccepted\n\n## Context\n\nSome.\n\n## Decision\n\nWe do.\n`;

function adopted(files) {
  const repo = Repo.create({ ...GO_PROJECT, ...files });
  repo.ok('adopt', '--no-hooks');
  return repo.commit();
}

/** A log's files, the next document, and the first one once that has replaced it. */
const LOGS = {
  'adr-tools': [
    { 'doc/adr/0001-old.md': nygard(1, 'Old') },
    [
      'doc/adr/0002-use-redis.md',
      `# 2. Use Redis\n\nDate: ${TODAY}\n\n## Status\n\nAccepted\n\nSupersedes [1. Old](0001-old.md)\n\n## Context\n\n## Decision\n`,
    ],
    nygard(1, 'Old').replace('Accepted', 'Superseded by [2. Use Redis](0002-use-redis.md)'),
  ],
  'MADR 2, with Windows line endings': [
    {
      'docs/adr/0001-old.md':
        '# Old\r\n\r\n* Status: accepted\r\n* Date: 2020-01-02\r\n\r\n## Context\r\n\r\nSome.',
      'docs/adr/template.md':
        '# [short title]\r\n\r\n* Status: [proposed | accepted] <!-- optional -->\r\n* Date: [YYYY-MM-DD]\r\n\r\n## Context\r\n',
    },
    [
      'docs/adr/0002-use-redis.md',
      `# Use Redis\r\n\r\n* Status: accepted\r\n* Supersedes: [Old](0001-old.md)\r\n* Date: ${TODAY}\r\n\r\n## Context\r\n`,
    ],
    '# Old\r\n\r\n* Status: superseded by [Use Redis](0002-use-redis.md)\r\n* Date: 2020-01-02\r\n\r\n## Context\r\n\r\nSome.',
  ],
  'MADR 4': [
    {
      'docs/decisions/ADR_001_old_one.md':
        '---\nstatus: "approved"\ndate: 02.01.2020\ndecision-makers: the team\n---\n# Old\n\n## Context\n\nSome.\n',
    },
    [
      'docs/decisions/ADR_002_use_redis.md',
      `---\nstatus: "approved"\nsupersedes: ADR-001\ndate: ${TODAY.split('-').reverse().join('.')}\ndecision-makers:\n---\n# Use Redis\n\n## Context\n`,
    ],
    '---\nstatus: "superseded by ADR-002"\ndate: 02.01.2020\ndecision-makers: the team\n---\n# Old\n\n## Context\n\nSome.\n',
  ],
  'front matter in TOML': [
    {
      'docs/adr/0001-old.md':
        '+++\ntitle = "Old"\nstatus = "accepted"\ndate = 2020-01-02\ntags = [\n  "a",\n]\n[extra]\nauthor = "Ann"\n+++\n\n## Context\n\nSome.\n',
    },
    [
      'docs/adr/0002-use-redis.md',
      `+++\ntitle = "Use Redis"\nstatus = "accepted"\nsupersedes = "ADR-0001"\ndate = ${TODAY}\ntags = []\n[extra]\nauthor = ""\n+++\n\n## Context\n`,
    ],
    '+++\ntitle = "Old"\nstatus = "superseded by ADR-0002"\ndate = 2020-01-02\ntags = [\n  "a",\n]\n[extra]\nauthor = "Ann"\n+++\n\n## Context\n\nSome.\n',
  ],
  reStructuredText: [
    {
      'docs/decisions/0001-old.rst':
        '0001 Old\n########\n\nStatus\n******\n\n**Accepted**\n\nContext\n*******\n\nSome.\n',
    },
    [
      'docs/decisions/0002-use-redis.rst',
      '0002 Use Redis\n##############\n\nStatus\n******\n\n**Accepted**\n\nSupersedes :doc:`0001 Old <0001-old>`\n\nContext\n*******\n',
    ],
    '0001 Old\n########\n\nStatus\n******\n\nSuperseded by :doc:`0002 Use Redis <0002-use-redis>`\n\nContext\n*******\n\nSome.\n',
  ],
};

const [plain, next, replaced] = LOGS['adr-tools'];
const withCR = (text) => text.replaceAll('\n', '\r');
const spaced = (text) => text.replace('# 1. Old', '$&  ');
LOGS['old Mac line endings'] = [
  { 'doc/adr/0001-old.md': withCR(plain['doc/adr/0001-old.md']) },
  [next[0], withCR(next[1])],
  withCR(replaced),
];
LOGS['spaces after the title'] = [
  { 'doc/adr/0001-old.md': spaced(plain['doc/adr/0001-old.md']) },
  next,
  spaced(replaced),
];

for (const [name, [files, [path, text], old]] of Object.entries(LOGS))
  test(`the next ADR looks like the others: ${name}`, () => {
    const repo = adopted(files);
    const [first] = Object.keys(files);
    repo.ok('adr', 'new', 'Use Redis', '--supersedes', 'ADR-1');
    assert.is(repo.read(first), files[first], 'a proposal changes nothing yet');
    repo.ok('adr', 'status', 'ADR-2', 'accepted');
    assert.is(repo.read(path), text);
    assert.is(repo.read(first), old);
    repo.ok('verify', '--strict');
  });

for (const [name, [before, after]] of Object.entries({
  'in TOML': ['+++\ntitle = "Old"\n+++', '+++\nstatus = "Rejected"\ntitle = "Old"\n+++'],
  'that ends in dots': ['---\ntitle: Old\n...', '---\ntitle: Old\nstatus: Rejected\n...'],
  'with a hint': ['---\n# status: any\ntitle: Old\n---', '---\nstatus: Rejected\ntitle: Old\n---'],
}))
  test(`a first status goes into a front matter ${name}`, () => {
    const body = '\n\n## Context\n\nOne sentence\non two lines.\n';
    const repo = adopted({ 'docs/adr/0001-old.md': before + body });
    repo.ok('adr', 'status', 'ADR-1', 'rejected');
    assert.is(repo.read('docs/adr/0001-old.md'), after + body);
  });

for (const [name, [before, after]] of Object.entries({
  text: [' ADR-0001', ' "ADR-0002, ADR-0001"'],
  'list in brackets': [' [ADR-0001]', ' ["ADR-0002", ADR-0001]'],
  'list on lines': ['\n  - ADR-0001', '\n  - ADR-0002\n  - ADR-0001'],
}))
  test(`a second superseded ADR joins the first under one key: ${name}`, () => {
    const heir = (olds) => `---\nstatus: accepted\nsupersedes:${olds}\n---\n# New\n`;
    const repo = adopted({
      'docs/adr/0001-one.md': nygard(1, 'One'),
      'docs/adr/0002-two.md': nygard(2, 'Two'),
      'docs/adr/0003-new.md': heir(before),
    });
    repo.ok('adr', 'status', 'ADR-2', 'superseded', '--by', 'ADR-3');
    assert.is(repo.read('docs/adr/0003-new.md'), heir(after));
    assert.equal(
      repo.json('list').records.map(({ superseded }) => superseded),
      [true, true, false],
    );
  });

test('a title with an apostrophe leaves a front matter in TOML readable', () => {
  const repo = adopted({
    'docs/adr/0001-old.md': "+++\ntitle = 'Old'\nstatus = 'accepted'\n+++\nSome.\n",
  });
  repo.ok('adr', 'new', "Don't cache");
  assert.match(repo.read('docs/adr/0002-dont-cache.md'), `title = "Don't cache"`);
});

test('without a log, it starts one', () => {
  const repo = Repo.initialised(GO_PROJECT);
  repo.ok(
    'adr',
    'new',
    'One file',
    '--status',
    'accepted',
    '--affects',
    'go.mod',
    '--decision',
    'We keep one.',
  );
  assert.match(repo.read('docs/adr/0001-one-file.md'), '# 1. One file');
  assert.is(repo.json('why', 'go.mod').results[0].records[0].summary, 'We keep one.');
});

test('an accepted successor takes over the links and the rules', () => {
  const repo = adopted({ 'doc/adr/0001-old.md': nygard(1, 'Old') });
  repo.ok('decide', '--update', 'ADR-1', '--affects', 'go.mod');
  repo.ok('rule', 'add', '--to', 'ADR-1', '--lines', '900');
  repo.ok('adr', 'new', 'New', '--supersedes', 'ADR-1', '--status', 'accepted');
  assert.equal(
    repo.json('why', 'go.mod').results[0].records.map(({ label }) => label),
    ['ADR-0002'],
  );
  assert.equal(
    repo.json('rule', 'list').rules.map(({ record }) => record.label),
    ['ADR-0002'],
  );
});

test('a status that is none is refused, and nothing is written', () => {
  const repo = adopted({ 'doc/adr/0001-old.md': nygard(1, 'Old') });
  assert.match(repo.recon('adr', 'status', 'ADR-1', 'pondering').stderr, 'is no status');
  assert.is(repo.git('status', '--porcelain'), '');
});

function clash() {
  const repo = adopted({ 'doc/adr/0001-old.md': nygard(1, 'Old') });
  const commitAt = (date, files) => {
    repo.write(files).git('add', '-A');
    repo.shell(`GIT_COMMITTER_DATE=${date}T00:00:00 git commit -qm Decide`);
  };
  repo.git('branch', 'side');
  commitAt('2031-01-01', {
    'doc/adr/0002-zebra.md': nygard(2, 'Zebra'),
    'a.py': '# ADR-2\na = 1\n',
  });
  repo.git('switch', '-q', 'side');
  commitAt('2031-01-02', {
    'doc/adr/0002-apple.md': nygard(2, 'Apple'),
    'b.py': '# ADR-0002\nb = 1\n',
    'README.md': 'See [2. Apple](doc/adr/0002-apple.md).\n',
  });
  return repo;
}

test('diff names a number that the other branch has taken, before the merge', () => {
  const repo = clash();
  assert.match(repo.ok('diff', 'main...'), 'is ADR-0002, and so is doc/adr/0002-zebra.md on main');
  assert.is(repo.json('adr', 'renumber', 'doc/adr/0002-apple.md').renumbered[0].label, 'ADR-0003');
});

test('renumber moves the later document, with what meant it', () => {
  const repo = clash();
  repo.git('merge', '-q', '--no-edit', 'main');
  repo.commit({ 'c.py': '# ADR-2\nc = 1\n' });
  const [{ to, unsure }] = repo.json('adr', 'renumber').renumbered;
  assert.is(repo.read(to), nygard(3, 'Apple'));
  assert.equal(
    ['a.py', 'b.py', 'README.md'].map((path) => repo.read(path).split('\n')[0]),
    ['# ADR-2', '# ADR-0003', 'See [3. Apple](doc/adr/0003-apple.md).'],
  );
  assert.equal(unsure, [{ path: 'c.py', line: 1 }]);
});

test('after a rename by hand, the comments that meant that document are named', () => {
  const repo = clash();
  repo.git('merge', '-q', '--no-edit', 'main');
  repo.git('mv', 'doc/adr/0002-apple.md', 'doc/adr/0003-apple.md');
  repo.commit();
  assert.equal(
    repo.json('verify').warnings.map(({ path, code }) => `${path} ${code}`),
    ['b.py stale_citation'],
  );
});

test('--at answers for an older commit, and says when Recon was not there', () => {
  const repo = adopted({ 'doc/adr/0001-old.md': `---\nfiles: go.mod\n---\n${nygard(1, 'Old')}` });
  repo.ok('adr', 'new', 'New', '--supersedes', 'ADR-1', '--status', 'accepted');
  repo.commit();
  assert.equal(
    ['HEAD~', 'HEAD'].map(
      (at) => repo.json('why', 'go.mod', '--at', at).results[0].records[0].title,
    ),
    ['Old', 'New'],
  );
  assert.is(repo.json('list', '--at', 'HEAD~').records.length, 1);
  assert.is(repo.json('show', 'ADR-1', '--at', 'HEAD~').governs, true);
  assert.is(repo.json('recall', 'old', '--at', 'HEAD~').total, 1);
  assert.match(repo.recon('list', '--at', 'HEAD~2').stderr, 'was not set up yet');
});

test.run();
