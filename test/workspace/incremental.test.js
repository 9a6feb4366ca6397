// Full size: RUNS=2000 node --import tsx test/workspace/incremental.test.js
import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo, STORE, temporaryFolder } from '../support/repo.js';
import { randomOf, report, runs, tally } from '../support/seeded.js';
import { EVERY_KIND, elsewhere, ROUTE } from '../support/trial.js';

const SERVER = EVERY_KIND['server/server.go'];
const lines = (...parts) => `${parts.join('\n')}\n`;
const checks = (...specs) =>
  ['evidence:', ...specs.map((spec) => `  - check: { ${spec} }`)].join('\n');
const original = (path, ...others) => ({ [path]: [EVERY_KIND[path], ...others, null] });

/** The files that taking a small upstream writes. */
const COPY = (() => {
  const rule = checks('type: grep_absent, pattern: go, scope: "web/**"');
  const org = Repo.create({
    '.recon/patterns/calm.yaml': lines('title: Calm', rule, edges('affects', 'glob:web/*.ts')),
    'docs/adr/0002-theirs.md': '# 2. Theirs\n\nStatus: accepted\n',
  });
  const repo = Repo.create({ '.recon/config.yaml': 'format: 3\n' });
  repo.ok('upstream', 'add', 'org', org.dir);
  const paths = repo.git('ls-files', '--others', '.recon/upstream').trim().split('\n');
  return Object.fromEntries(paths.map((path) => [path, repo.read(path)]));
})();

/** What each file may say. Null removes it. */
const VERSIONS = {
  'internal/store/store.go': [
    STORE,
    STORE.replaceAll('OpenStore', 'NewStore'),
    `${STORE}\nfunc broken( {\n`,
    STORE.replace('Close()', 'Shut()'),
    null,
  ],
  'internal/store/more.go': [
    'package store\ntype Closer interface{ Close() error }\nfunc (s *Store) Shut() {}\n',
    null,
  ],
  'internal/db/store.go': [STORE, null],
  'go.mod': ['module example.com/app\n', 'module example.com/other\n'],
  'web/a.ts': [
    "import { B } from './b';\nexport function a() { new B().go(); }\n",
    'export const a = () => 1; // panic\n',
  ],
  'web/b.ts': [
    'export class B { go() {} }\n',
    'export const x = 1;\nexport class B { stop() {} go() {} }\n',
    null,
  ],
  'web/b/index.ts': ["export { C as B } from '../c';\n", null],
  'web/c.ts': ['export class C { go() {} }\n', null],
  'job.py': ['from lib import work\ndef job(): work()\n'],
  'lib.py': ['def work(): pass\n', null],
  'adr/0001-a.md': [
    '---\nfiles: ["web/**"]\n---\n# A\n\nSee `OpenStore` in lib.py.\n',
    '# A\n\nStatus: rejected\n',
    '',
    null,
  ],
  'adr/0002-b.rst': ['B\n=\n\n:Status: Accepted\n\nSupersedes ADR-1\n', 'B\n=\n', null],
  'cite.py': [
    '# ADR-0001\ndef cited(): pass\n',
    'def cited():\n    # ADR-2, recon: a\n    pass\n',
    null,
  ],
  'shop/Cart.java': [
    'package shop;\n@RequestMapping(Paths.ROOT) class Cart { Till till; @PostMapping("/pay") void pay() { till.ring(); } }\n',
    'package shop;\nclass Cart { void pay() { new store.Till().ring(); } }\n',
    null,
  ],
  'shop/Paths.java': ['/a', '/b'].map(
    (root) => `package shop;\nclass Paths { static final String ROOT = "${root}"; }\n`,
  ),
  'shop/Till.java': [
    'package shop;\nclass Till { void ring() { System.exit(1); } }\n',
    'package store;\npublic class Till { void ring() {} }\n',
    null,
  ],
  'urls.py': ['job.job', 'include("more")'].map(
    (view) =>
      `from django.urls import include, path\nimport job\nurlpatterns = [path("a/", ${view})]\n`,
  ),
  'more.py': [
    'from django.urls import path\nimport lib\nurlpatterns = [path("b/", lib.work)]\n',
    null,
  ],
  '.recon/endpoints/e.yaml': [
    'label: ledger\nend: outcome\ncategory: db_write\nat: symbol:lib.py:work\n',
    null,
  ],
  '.recon/decisions/known.yaml': [
    lines(
      'title: Known',
      checks(
        'type: grep_absent, pattern: "go\\\\(", scope: "web/**", known: [{ at: "symbol:web/b.ts:B.go", count: 1 }]',
        'type: layers, layers: [internal/store, server]',
        'type: no_import, path: store, scope: "shop/**", except: shop/Till.java',
        'type: naming, pattern: "^[A-Z]", scope: "internal/store/**"',
      ),
    ),
    lines(
      'title: Known',
      checks('type: no_cycles'),
      edges('affects', 'glob:web/*.ts', 'symbol:shop/Till.java:Till.ring'),
    ),
  ],
  '.recon/config.yaml': [
    ...Array(3).fill('format: 3\ndocuments: [adr, { path: AGENTS.md, kind: guide }]\n'),
    'format: 2\ndocuments: [adr]\n',
    'format: 1\n',
    'exclude: [web/b.ts]\n',
    'format: [\n',
    null,
  ],
  '.recon/decisions/a.yaml': [
    lines(
      'title: A of Acme',
      edges(
        'affects',
        'symbol:internal/store:OpenStore',
        'file:web/b.ts',
        'package:internal/store',
        'symbol:go',
      ),
    ),
    `title: A\nstatus: rejected\n${edges('supersedes', 'decision:b')}`,
    `title: A\n${edges('related', 'decision:b', 'entity:e')}`,
    'title: [\n',
    null,
  ],
  '.recon/decisions/b.yaml': [
    lines(
      'title: B',
      checks(
        'type: grep_absent, pattern: "pan+ic", scope: "web/**"',
        'type: no_import, path: internal/store',
      ),
    ),
    lines(
      'title: B',
      checks('type: symbol_exists, symbol: "lib.py:work"'),
      edges('supersedes', 'decision:a'),
    ),
    `title: B\nedges:\n  - { relation: related, to: "decision:a", source: auto }\n`,
    null,
  ],
  'AGENTS.md': [
    '# Guide\n\n- Keep `OpenStore` in `internal/store/store.go`.\n',
    '# Guide\n\n## Web\n\n- Never touch `web/b.ts`.\n',
    null,
  ],
  '.recon/patterns/shape.yaml': [
    lines(
      'title: Shape',
      checks(
        'type: no_syntax, language: ts, match: "new B()"',
        'type: only_imports, scope: "web/**", allow: web/b.ts',
        'type: companion, scope: "web/$name.ts", path: "web/$name/index.ts"',
        'type: no_call, symbol: work, scope: "*.py"',
      ),
    ),
    lines('title: Shape', checks('type: frozen, scope: web'), 'waivers: [{ reason: Agreed }]'),
    null,
  ],
  ...Object.fromEntries(Object.entries(COPY).map(([path, text]) => [path, [text, text, null]])),
  '.recon/patterns/org--calm.yaml': [
    'upstream: org/calm\nexcept: [web/b.ts]\n',
    'upstream: org/calm\nknown: [{ at: "file:web/a.ts" }]\n',
    'upstream: org/calm\nwaivers: [{ reason: Not here }]\n',
    null,
  ],
  '.recon/decisions/team/b.yml': ['title: Twin\n', null, null],
  '.recon/entities/e.yaml': [
    'name: Acme\ntype: org\nrelations:\n  - { type: knows, to: f }\n',
    null,
  ],
  '.recon/entities/f.yaml': ['name: F\ntype: topic\n', null],
  '.recon/thoughts/t.yaml': ['content: On acme\nprevious_thought_id: u\n', null],
  '.recon/thoughts/u.yaml': ['content: First\n', null],
  '.gitignore': ['', 'lib.py\n', '.recon/thoughts/\n'],
  '.recon/patterns/q.yaml': [
    lines(
      'title: Q',
      checks(
        'type: no_import, path: internal/store, scope: "*.go"',
        'type: file_exists, path: web',
      ),
      edges('affects', 'package:web', 'file:internal/store/store.go', `entry:http:${ROUTE}`),
    ),
    lines('title: Q', checks('type: grep_pattern, pattern: class', 'type: no_import, path: web/b')),
    lines('title: Q', edges('contradicts', 'pattern:p', 'thought:t', 'feature:f')),
  ],
  ...original(
    'server/server.go',
    SERVER.replace('/orders', '/sales'),
    SERVER.replaceAll('Orders', 'List'),
    SERVER.replace('Audit', 'Check'),
  ),
  ...original('.recon/patterns/p.yaml', lines('title: P', edges('contradicts', 'pattern:q'))),
  ...original(
    '.recon/features/f.yaml',
    'name: Sales\ncode: F-001\nthrough: ["symbol:server:Audit"]\n',
  ),
  '.recon/features/g.yaml': [
    'name: G\ncode: F-001.01\nparent: f\n',
    'name: G\ncode: F-001\n',
    null,
  ],
  ...original(
    '.recon/annotations/n.yaml',
    `text: Guarded\ndimension: auth\nentry: "entry:http:${ROUTE}"\n`,
  ),
  ...original(
    '.recon/connections/c.yaml',
    'title: C\ntype: dispatch\nfrom: symbol:server:Orders\nto: symbol:internal/store:OpenStore\n',
  ),
};

/** Git refuses some of these, such as a switch in mid-conflict. That is part of the exercise. */
const GIT_STEPS = [
  ...Array(8).fill('add -A; commit -m Change'),
  'add -A',
  'add -N .',
  'commit -a --amend -m Amended',
  'switch main',
  'switch side',
  'checkout -f main',
  'checkout -f side',
  'checkout -m side',
  'switch --detach HEAD~2',
  'merge --no-edit main',
  'merge --no-edit side',
  'merge --no-edit -X theirs side',
  'merge --no-edit -s ours main',
  'merge --squash side',
  'rebase main',
  'rebase -X ours side; rebase --abort',
  'add -A; rebase --continue; rebase --abort',
  'cherry-pick side',
  'revert --no-edit HEAD',
  'reset --hard',
  'reset --hard HEAD~1',
  'reset --soft HEAD~1',
  'reset HEAD~2',
  'restore --source HEAD~3 .recon',
  'clean -fdx',
  'stash -u',
  'stash pop',
  'mv internal/store internal/moved',
  'mv internal/moved internal/store',
  'mv web/b.ts web/d.ts',
  'mv .recon/decisions/a.yaml .recon/patterns/a.yaml',
  'rm -rf internal/moved web/d.ts --ignore-unmatch',
  'rm -r --cached web lib.py',
  'update-index --assume-unchanged lib.py .recon/decisions/b.yaml',
  'update-index --no-assume-unchanged lib.py .recon/decisions/b.yaml',
  'sparse-checkout set server',
  ...Array(4).fill('sparse-checkout disable'),
];

/** Numbers and row ids depend on the order of events, so rows are told by what they name. */
const TABLES = {
  files: ['path, language, entry, lines, status, reason', 'file_manifest'],
  packages: ['path, name, files, lines', 'packages'],
  symbols: ['file, ref, kind, line_start, line_end, signature', 'symbols'],
  imports: ['file, specifier, resolved', 'imports'],
  calls: [
    'c.file, a.ref, b.ref, callee_name, call_line, connection_type',
    'calls c LEFT JOIN symbols a ON a.id = caller_id LEFT JOIN symbols b ON b.id = callee_id',
  ],
  dependencies: [
    'a.ref, b.ref',
    'symbol_deps LEFT JOIN symbols a ON a.id = symbol_id LEFT JOIN symbols b ON b.id = dep_id',
  ],
  records: ['ref, path, title, status, governs, live, data', 'records'],
  errors: ['path, ref, line, message', 'record_errors'],
  mentions: ['owner, ref, role, source, line', 'mentions'],
  edges: [
    `r.ref, target, relation, source, to_ref GLOB '[?]*'`,
    'edges LEFT JOIN records r ON kind = from_type AND number = from_id',
  ],
  states: ['ref, place, state, target, note, candidates', 'ref_states'],
  checks: ['spec, state, message, hits', 'check_results'],
  outcomes: ['id, label, file, line', 'final_outcomes'],
  search: [
    'ref',
    `records_fts('a OR b OR store OR sales') f LEFT JOIN records r ON r.id = f.rowid`,
  ],
  thoughts: ['key, previous_thought_id', 'thoughts'],
  entities: ['name, mention_count, rel_count', 'kg_entity_summary'],
  entries: ['id, ref, file, line', 'entry_points'],
  pathways: ['pathway_id, step_order, index_ref, connection_type', 'pathway_steps'],
  annotations: ['pathway_id, dimensions_json', 'pathway_annotations'],
};
const EVERYTHING = Object.entries(TABLES)
  .map(
    ([name, [columns, from]]) => `SELECT '${name} ' || json_array(${columns}) AS row FROM ${from}`,
  )
  .join(' UNION ALL ');

async function dump(repo, cacheFolder) {
  const rows = elsewhere(repo, cacheFolder, 'sql', EVERYTHING);
  return rows.map(({ row }) => row).sort();
}

/** The rows that only one of the two has. */
async function differencesFromRebuild(repo, cacheFolder) {
  const fresh = temporaryFolder();
  const [kept, rebuilt] = [await dump(repo, cacheFolder), await dump(repo, fresh)];
  rmSync(fresh, { recursive: true });
  const count = (rows, row) => rows.filter((other) => other === row).length;
  const beyond = (rows, others) => rows.filter((row) => count(rows, row) > count(others, row));
  return [
    ...beyond(kept, rebuilt).map((row) => `incremental: ${row}`),
    ...beyond(rebuilt, kept).map((row) => `rebuilt: ${row}`),
  ];
}

function firstVersion() {
  const present = Object.entries(VERSIONS).filter(([path]) => !/team|db|index/.test(path));
  const files = Object.fromEntries(present.map(([path, [text]]) => [path, text]));
  const repo = Repo.create({ ...GO_PROJECT, ...files }).commit();
  repo.git('branch', 'side');
  return repo;
}

/** Then a new repository begins, before this one has drifted to where most steps are refused. */
const STEPS_PER_REPOSITORY = 100;

test('after random edits and git operations, the index equals a rebuild', async () => {
  const { below, pick } = randomOf();
  const counts = {};
  const start = Math.floor(Date.now() / 1000) + 3600;
  let [repo, kept] = [];
  for (let step = 0; (counts.operations ?? 0) < runs(20); step++) {
    if (step % STEPS_PER_REPOSITORY === 0) [repo, kept] = [firstVersion(), temporaryFolder()];
    // The order of history goes by these dates, which must not depend on the machine's speed.
    repo.env.GIT_COMMITTER_DATE = `${start + (step >> 1)} +0000`;
    for (let edits = below(2) * below(6); edits > 0; edits--) {
      const path = pick(Object.keys(VERSIONS));
      repo.write({ [path]: pick(VERSIONS[path]) });
    }
    if (below(3) === 0) elsewhere(repo, kept, 'sync');
    const commands = pick(GIT_STEPS);
    const outcomes = commands.split('; ').map((command) => repo.spawn('git', command.split(' ')));
    const conflicted = outcomes.some(({ all }) => all.includes('CONFLICT'));
    if (!conflicted && outcomes.every(({ status }) => status !== 0)) {
      tally(counts, 'refused');
      continue;
    }
    tally(counts, 'operations');
    if (conflicted) tally(counts, 'with conflicts');
    const status = repo.git('status', '--porcelain=v2');
    assert.equal(await differencesFromRebuild(repo, kept), [], `step ${step}: git ${commands}`);
    assert.is(repo.git('status', '--porcelain=v2'), status);
  }
  report('incremental', counts);
});

test('a forbidden package that is removed, and then appears elsewhere, is followed', async () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    ...decision('a', 'A', checks('type: no_import, path: internal/store')),
  });
  const kept = temporaryFolder();
  await dump(repo.write({ 'internal/store': null }), kept);
  repo.write({ 'internal/db/store.go': STORE });
  assert.equal(await differencesFromRebuild(repo, kept), []);
});

test('a link that came from a move goes when history no longer has that move', async () => {
  const repo = Repo.create({
    '.recon/config.yaml': 'format: 3\ndocuments: [{ path: AGENTS.md, kind: guide }]\n',
    'AGENTS.md': '# Guide\n\n- Never touch `web/b.ts`.\n',
    'web/b.ts': 'export const answer = 42;\n',
  });
  const kept = temporaryFolder();
  repo.git('mv', 'web/b.ts', 'web/d.ts');
  repo.git('commit', '-m', 'Move');
  assert.match((await dump(repo, kept)).join('\n'), '"file:web/d.ts","related"');
  repo.git('checkout', '--orphan', 'squashed');
  repo.git('commit', '-m', 'Everything');
  assert.equal(await differencesFromRebuild(repo, kept), []);
});

test('a rename that is undone again leaves no trace', async () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    ...decision('a', 'A', edges('affects', 'symbol:internal/store:OpenStore')),
  });
  const kept = temporaryFolder();
  const before = await dump(repo, kept);
  assert.not.equal(
    await dump(repo.edit('internal/store/store.go', 'OpenStore', 'NewStore'), kept),
    before,
  );
  assert.equal(
    await dump(repo.edit('internal/store/store.go', 'NewStore', 'OpenStore'), kept),
    before,
  );
});

test.run();
