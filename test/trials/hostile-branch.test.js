import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { HOSTILE_BRANCHES } from '../support/hostile-branches.js';
import { decision, edges, Repo, temporaryFolder } from '../support/repo.js';
import { runs } from '../support/seeded.js';

/** RUNS=100 fills every limit. */
const SIZE = Math.min(1, runs(1) / 100);

/** Commits a branch as someone else would, and checks it out with the hooks. */
function checkOut(fill) {
  const repo = Repo.hooked();
  const unhooked = (...args) => repo.git('-c', 'core.hooksPath=none', ...args);
  unhooked('switch', '-qc', 'hostile');
  fill(repo);
  repo.git('add', '-A');
  unhooked('commit', '-qm', 'Hostile');
  unhooked('switch', '-q', 'main');
  const hook = repo.git('switch', '-q', 'hostile');
  assert.ok(hook.split('\n').length <= 5, hook);
  return { repo, hook };
}

/** The output of a command that may refuse, but must not break. */
function said(repo, ...args) {
  const { status, all } = repo.recon(...args);
  assert.ok(status === 0 || status === 2, `recon ${args.join(' ')}: ${all.slice(0, 500)}`);
  return all;
}

for (const [name, { files, named }] of Object.entries(HOSTILE_BRANCHES)) {
  test(`${name}: the checkout succeeds, the offenders are named and the rest is served`, () => {
    const { repo } = checkOut((branch) =>
      branch.write({ ...files(SIZE), ...decision('good', 'Good') }),
    );
    const notes = repo.rows(
      `SELECT path || ':' || line || ': ' || message FROM record_errors
       UNION ALL SELECT path || ': ' || reason FROM file_manifest WHERE reason IS NOT NULL
       UNION ALL SELECT ref || ' is ' || state FROM refs
       UNION ALL SELECT message FROM check_results
       UNION ALL SELECT title FROM decisions WHERE key = 'good'`,
    );
    assert.match(notes.sort().join('\n'), named);
    assert.ok(notes.includes('Good'));
  });
}

test('more rules than the limit are refused by every command that would run them', () => {
  const rules = Array.from(
    { length: 5001 },
    (_, n) => `  - check: { type: max_lines, lines: ${n + 1} }`,
  );
  const repo = Repo.create(decision('many', 'Many', 'evidence:', ...rules));
  for (const command of ['verify', 'status'])
    assert.match(repo.refused(command).message, 'runs up to 5000');
});

test('a pattern that is too much work for its files is an error, and never a pass', () => {
  const repo = Repo.create(HOSTILE_BRANCHES['slow patterns'].files(0.5));
  repo.ok('orient');
  const { errors } = JSON.parse(repo.recon('verify', '--json').stdout);
  assert.ok(errors.some(({ check }) => check?.includes('[ab]{319}')));
});

test('links and ../ lead nowhere: nothing outside is read or written', () => {
  const CANARY = 'Canary7f3a';
  const outside = new Repo(temporaryFolder()).write({
    'secret.yaml': `title: ${CANARY}\n`,
    'secret.go': `package p\n\nfunc ${CANARY}() {}\n`,
    'adr/0001-secret.md': `# ${CANARY}\n`,
    'config.yaml': `${CANARY}: [\n`,
  });
  const contents = () =>
    readdirSync(outside.dir, { recursive: true })
      .sort()
      .map((name) => [name, name === 'adr' || readFileSync(outside.path(name), 'utf8')]);
  const before = contents();
  const { repo, hook } = checkOut((branch) => {
    const up = relative(branch.dir, outside.dir);
    const targets = [up, outside.dir, 'out'].flatMap((place) => [
      `file:${place}/secret.go`,
      `package:${place}`,
      `decision:${place}/secret`,
    ]);
    const greps = [`${up}/**`, 'out/**', 'link.go'].map(
      (scope) => `  - check: { type: grep_pattern, pattern: Canary, scope: "${scope}" }`,
    );
    branch.write({
      ...decision('a', 'A', 'imported_from: docs/log/0002-link.md', edges('affects', ...targets)),
      ...decision('b', 'B', `imported_from: ${up}/adr/0001-secret.md`, 'evidence:', ...greps),
      '.recon/features/f.yaml': `name: F\ncode: ${up}/F-001\n`,
      '.recon/config.yaml': null,
      'docs/log/0001-own.md': '# Own\n',
      'all.jsonl': [{ id: `../../${up}/x` }, { id: 'x', in: `../../${up}` }, { id: 'y', in: 'sub' }]
        .map((item) => JSON.stringify({ kind: 'decision', fields: { title: 'X' }, ...item }))
        .join('\n'),
    });
    const links = {
      '.recon/config.yaml': 'config.yaml',
      '.recon/decisions/link.yaml': 'secret.yaml',
      '.recon/decisions/sub': '.',
      '.recon/patterns': '.',
      'docs/adr': 'adr',
      'docs/features': '.',
      'docs/log/0002-link.md': 'adr/0001-secret.md',
      'docs/log/more': 'adr',
      'link.go': 'secret.go',
      out: '.',
    };
    for (const [link, target] of Object.entries(links)) {
      symlinkSync(outside.path(target), branch.path(link));
    }
    symlinkSync('.', branch.path('docs/log/loop'));
  });

  assert.equal(repo.rows(`SELECT DISTINCT state FROM refs`), ['missing']);
  assert.equal(repo.rows(`SELECT DISTINCT state FROM check_results`).sort(), [
    'failed',
    'unchecked',
  ]);
  assert.match(repo.refused('snapshot', 'import', 'docs/adr').message, 'leads out');
  assert.is(
    repo
      .json('snapshot', 'import', 'docs/log')
      .skipped.filter((line) => line.endsWith('not a plain file')).length,
    3,
  );
  assert.is(repo.refused('snapshot', 'import', 'all.jsonl').skipped.length, 3);
  const commands = [
    'snapshot verify --stale',
    'snapshot diff main',
    'snapshot heal',
    'snapshot save',
    'snapshot restore main --exact',
    'snapshot restore hostile',
    'features export',
    'pattern P',
    'decide --update link --status archived',
    'show link',
    'why link.go',
    'init',
    'orient',
  ];
  const output = commands.map((command) => said(repo, ...command.split(' ')));
  assert.not.match([hook, ...output, ...repo.rows('SELECT name FROM symbols')].join(), CANARY);
  assert.equal(contents(), before);
});

test('paths and revisions that look like options are never taken for options', () => {
  const { repo } = checkOut((branch) =>
    branch.write({
      '--output=owned/a.go': 'package p\n\nfunc F() {}\n',
      ...decision('--all', 'A', edges('affects', 'package:--output=owned', 'file:--output=gone')),
    }),
  );
  assert.equal(repo.states(), ['file:--output=gone missing', 'package:--output=owned resolved']);
  for (const revision of ['--output=x', '--output=x..HEAD', 'HEAD...--output=x', '-p']) {
    assert.match(said(repo, 'snapshot', 'diff', '--', revision), /^error: /);
    assert.match(said(repo, 'snapshot', 'verify', `--since=${revision}`), /^error: /);
  }
  assert.match(repo.ok('snapshot', 'log', 'decision:--all'), 'added decision: A');
  assert.is(repo.git('status', '--porcelain'), '');
});

test('text from a branch stays text in the terminal, in Markdown, in annotations and in pages', () => {
  const TEXT = '\u001b]0;owned\u0007\u009b2J\u202e</script><img src=x> [a](http://e.vil) @team ```';
  const FORGED = '\n::error::forged';
  const quoted = JSON.stringify(TEXT);
  const { repo, hook } = checkOut((branch) =>
    branch.write({
      ...decision(
        'a',
        quoted,
        `reasoning: ${quoted}`,
        `${quoted}: 1`,
        `edges: [{ relation: ${quoted}, to: ${JSON.stringify(`file:${TEXT}${FORGED}`)} }]`,
        `evidence: [{ check: { type: grep_pattern, pattern: ${JSON.stringify(TEXT + FORGED)} } }]`,
      ),
      [`.recon/decisions/\u001b[2J<img src=x>${FORGED}.yaml`]: 'title: [',
      '.recon/features/f.yaml': `name: ${quoted}\ncode: F-001\ndescription: ${quoted}\n`,
    }),
  );
  const run = (command) => repo.recon(...command.split(' '));
  const markdown = run('snapshot diff main --format markdown').stdout;
  const page = run('graph --format html').stdout;
  repo.ok('features', 'export');
  const exported = ['FEATURE-INDEX.md', 'details/F-001.md'].map((name) =>
    repo.read(`docs/features/${name}`),
  );
  const reviews = ['snapshot verify', 'snapshot verify --format github', 'snapshot diff main'];
  const others = ['status', 'orient', 'show a', 'show a --json', 'snapshot log', 'features list'];
  const graphs = ['graph', 'graph --format dot', 'snapshot export', 'recall owned'];
  const texts = [...reviews, ...others, ...graphs].map((command) => run(command).all);

  assert.ok([markdown, page, ...exported, texts[0]].every((text) => text.includes('owned')));
  const [data] = /(?<=id="data">).*?(?=<\/script>)/.exec(page);
  assert.ok(JSON.parse(data).records.some(({ title }) => title.includes('</script>')));
  for (const text of [hook, markdown, data, ...exported, ...texts]) {
    assert.not.match(text, /[^\P{Cc}\n\t]|\u202e/u);
  }
  for (const text of [markdown.replace(/\\.|`[^`\n]+`/g, ' '), ...exported]) {
    assert.not.match(text, /<img|<\/script|\]\(http/);
  }
  assert.not.match(markdown, '@team');
  for (const text of [hook, ...texts.slice(0, reviews.length)]) {
    assert.not.match(text, /^\s*::error::forged/m);
  }
});

test.run();
