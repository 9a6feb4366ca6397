import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, decision, edges, GO_PROJECT, Repo } from '../../support/repo.js';

const onStore = edges('affects', 'package:internal/store');
const repo = Repo.create({
  ...GO_PROJECT,
  ...decision(
    'a',
    'ExitError is the standard error type',
    'confidence: high',
    "reasoning: Commands don't exit; see src/a.ts, multi-agent * runs AND more",
    edges('affects', 'package:internal/cli', 'symbol:internal/cli:ExitError'),
  ),
  ...decision(
    'b',
    'Open once',
    'reasoning: Opening is slow',
    edges('affects', 'symbol:OpenStore'),
    '  - { relation: supersedes, to: "decision:c" }',
  ),
  ...decision('c', 'Open often', onStore),
  ...decision('d', 'Open never', 'status: rejected', onStore),
  ...decision('e', 'One file', edges('affects', 'file:internal/store/store.go')),
  ...decision('f', '数据库选择', edges('affects', 'package:internal')),
  ...Object.assign(
    {},
    ...[1, 2, 3, 4, 5, 6].map((n) =>
      decision(
        `g${n}`,
        `Rule ${n}`,
        `confidence: ${n === 1 ? 'high' : 'low'}`,
        edges('affects', 'package:internal/cli'),
      ),
    ),
  ),
  ...decision('h', 'We review everything'),
  '.recon/patterns/p.yaml': `title: Injection through variables\n${edges('reinforces', 'decision:a')}\n  - { relation: related, to: "decision:h" }\n`,
});
const recalled = (...args) => repo.json('recall', ...args).results.map(({ id }) => id);

test('why lists what governs, nearest first, with what it replaced', () => {
  const [{ ref, records }] = repo.json('why', 'internal/store/store.go:9').results;
  assert.is(ref, 'symbol:internal/store:OpenStore');
  assert.equal(
    records.map(({ id, replaces }) => [id, ...replaces.map(({ title }) => title)]),
    [['b', 'Open often'], ['e'], ['f']],
  );
  assert.equal(
    repo.json('why', 'Store.Close').results[0].records.map(({ id }) => id),
    ['e', 'f'],
  );
  assert.is(repo.refused('why', 'Nothing').code, 'not_found');
});

test('recall finds identifiers, stems, questions and any script, and no text is syntax', () => {
  for (const text of [
    'exit error',
    'what is our standard for errors?',
    'src/a.ts',
    "don't",
    'multi-agent',
    'AND',
    '*',
  ]) {
    assert.is(recalled(text)[0], 'a', text);
  }
  for (const text of ['"', 'NEAR(', 'title:', '^']) assert.instance(recalled(text), Array);
  assert.equal([recalled('数据'), recalled('为什么这样选择')], [['f'], ['f']]);
});

test('recall weighs a rare word over common ones, a title over a text, and code that cites a record', () => {
  const filler = 'Each service keeps its data in the cluster. '.repeat(30);
  const log = Repo.create({
    '.recon/config.yaml': 'format: 4\ndocuments: [adr]\n',
    'adr/0001-a.md': `# 1. Services\n\n${filler}`,
    'adr/0002-b.md': `# 2. Backups\n\n${filler}`,
    'adr/0003-c.md': `# 3. Names\n\n${filler} Backups have none.`,
    'a.ts': '// ADR-0003\nexport function labelFor() {}\n',
  });
  const first = (question) => log.json('recall', question).results[0].label;
  assert.equal(
    [
      first('Where does a service in the cluster keep backups of its data?'),
      first('May I change labelFor'),
    ],
    ['ADR-0002', 'ADR-0003'],
  );
});

test('recall hides what does not govern unless asked', () => {
  assert.equal(
    [
      recalled('opened'),
      recalled('opened', '--all').sort(),
      recalled('opened', '--kind', 'pattern'),
    ],
    [['b'], ['b', 'c', 'd'], []],
  );
});

test('recall walks one hop or two, worded from the other side', () => {
  assert.match(
    repo.ok('recall', 'standard', '--depth', '1'),
    'reinforced by: pattern #1: Injection through variables',
  );
  assert.not.match(repo.ok('recall', 'standard'), 'We review');
  assert.match(repo.ok('recall', 'standard', '--depth', '2'), 'We review');
  repo.refused('recall', 'standard', '--depth', '3');
});

test('orient nests five records at most, high confidence first, within its budget', () => {
  const { modules, general } = repo.json('orient');
  const cli = modules.find(({ path }) => path === 'internal/cli');
  assert.equal(
    [cli.knowledge.map(({ confidence }) => confidence), cli.more, cli.heat],
    [['high', 'high', 'low', 'low', 'low'], 2, 'warm'],
  );
  assert.equal(general.map(({ id }) => id).sort(), ['h', 'p']);
  assert.not.match(repo.ok('orient'), /Open often|Open never/);
  for (const budget of [120, 200]) {
    assert.ok(repo.ok('orient', '--budget', `${budget}`).length <= budget * 4);
  }
  assert.equal(
    repo
      .json('orient', '--path', 'internal/store')
      .modules.map(({ path }) => path)
      .sort(),
    ['internal', 'internal/store'],
  );
});

test('find filters, bounds the body, and suggests', () => {
  const [symbol] = repo.json(
    'find',
    'store.OpenStore',
    '--package',
    'store',
    '--max-body-lines',
    '1',
  ).symbols;
  assert.equal(
    [symbol.body, symbol.body_lines_omitted, symbol.deps],
    ['func OpenStore(path string) (*Store, error) {', 5, ['errors']],
  );
  assert.equal(
    repo.json('find', '--file', 'store.go', '--kind', 'method').symbols.map(({ ref }) => ref),
    ['symbol:internal/store:Store.Close'],
  );
  assert.match(repo.ok('find', 'OpenStore', '--context', '--no-body'), 'Opening is slow');
  assert.equal(repo.refused('find', 'OpenStroe').details.suggestions, [
    'symbol:internal/store:OpenStore',
  ]);
  assert.equal(
    [repo.json('find', '--imported-by', 'store'), repo.json('find', '--imports-of', 'store')].map(
      ({ imports }) => imports[0].name,
    ),
    ['main.go', 'errors'],
  );
  assert.is(repo.json('find', '--list-packages').packages.length, 3);
});

test('show gives a record with its edges both ways', () => {
  const { outgoing, incoming } = repo.json('show', 'decision:1');
  assert.equal([outgoing.length, incoming.map(({ from }) => from.ref)], [2, ['pattern:p']]);
  assert.is(repo.refused('show', '1').code, 'ambiguous');
});

test('sql joins edges to their targets and walks them, and only reads', () => {
  const joined = `SELECT coalesce(p.path, d.title) FROM edges e LEFT JOIN packages p ON e.to_type = 'package' AND p.path = e.to_ref
    LEFT JOIN decisions d ON e.to_type = 'decision' AND e.to_ref = CAST(d.id AS TEXT) WHERE from_type = ? AND from_id = ? ORDER BY 1`;
  assert.equal(repo.rows(joined, 'pattern', '1'), [
    'ExitError is the standard error type',
    'We review everything',
  ]);
  assert.equal(repo.rows('SELECT typeof(?) AS a, typeof(?) AS b', '7', '007'), ['integer text']);
  for (const query of [
    'DELETE FROM edges',
    'SELECT 1; SELECT 2',
    'WITH x AS (SELECT 1) DELETE FROM edges',
    "ATTACH 'x' AS y",
    'SELECT nothing FROM nowhere',
    'SELECT ?',
  ]) {
    assert.is(repo.refused('sql', query).code, 'bad_input', query);
  }
});

test('output piped to head ends quietly', () => {
  const rows =
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 99999) SELECT i FROM n';
  const { stdout, stderr } = repo.spawn('sh', [
    '-c',
    `"$0" "$1" sql "${rows}" --json | head -1`,
    process.execPath,
    CLI,
  ]);
  assert.equal([stdout, stderr.includes('EPIPE')], ['[\n', false]);
});

test('a small budget goes to what is broken, and a line that is not there is noted', () => {
  const repo = Repo.create().write({
    ...decision('a', 'A', edges('affects', 'file:gone.go')),
    ...decision('b', 'B'),
  });
  const shown = (budget) => {
    const { problems, general } = repo.json('orient', '--budget', budget);
    return [problems.length, general.length];
  };
  assert.equal(['91', '100'].map(shown), [
    [0, 0],
    [1, 0],
  ]);
  assert.is(repo.json('why', 'main.go:999').results[0].note, 'has no line 999');
});

test('a number is not called unknown while a record does not load', () => {
  const repo = Repo.create().write(decision('a', '['));
  assert.match(repo.refused('show', 'decision:1').message, '.recon/decisions/a.yaml');
});

test.run();
