import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse } from 'yaml';
import { findRepository } from '../../src/git/repository.ts';
import { lockWorkTree } from '../../src/sqlite/lock.ts';
import { Repo, temporaryFolder } from '../support/repo.js';

const adr = (number, title, text = '') =>
  `# ${number}. ${title}\n\n## Status\n\nAccepted\n\n## Decision\n\n${text}\n`;

test("heal --documents mends an ADR's links and never its words, nor a guide's words about the move", () => {
  const words =
    'We will move `src/a.ts` to `lib/a.ts`.\n\n\nToday `src/a.ts` is too long. Write `[a](../../src/a.ts)`.\n\n\n';
  const guide = '# Guide\n\nMove `src/a.ts`\nto `lib/a.ts`.\n\n\nRead `src/a.ts` first.\n';
  const repo = Repo.initialised({
    'src/a.ts': 'export const a = 1;\n',
    'lib/b.ts': '',
    'AGENTS.md': guide,
    'docs/adr/0001-move.md': adr(1, 'Move', `${words}See [the file](../../src/a.ts).`),
  });
  repo.ok('adopt');
  repo.commit().git('mv', 'src/a.ts', 'lib/a.ts');
  repo.commit().ok('heal', '--documents');
  assert.is(
    repo.read('docs/adr/0001-move.md'),
    adr(1, 'Move', `${words}See [the file](../../lib/a.ts).`),
  );
  assert.is(repo.read('AGENTS.md'), guide.replace('Read `src', 'Read `lib'));
});

test('renumbering rewrites only what meant this document', () => {
  const untouched = {
    'billing/adr/0001-a.md': adr(1, 'A'),
    'billing/adr/0002-x.md': adr(2, 'Theirs'),
    'billing/adr/0003-c.md': adr(3, 'C', 'Builds on ADR-2. See [it](0002-x.md).'),
    'docs/notes.md':
      'Like [ADR-2](https://example.com/other/docs/adr/0002-x.md).\n\nAnd ../billing/adr/0002-x.md too.\n',
  };
  const repo = Repo.initialised({
    ...untouched,
    'docs/adr/0001-a.md': adr(1, 'A', 'Builds on ADR-2. See [it](0002-x.md).'),
    'docs/adr/0002-x.md': adr(2, 'X'),
    'README.md': 'See docs/adr/0002-x.md.\n\nADR-2 says so.\n',
  });
  repo.ok('adopt', 'docs/adr', 'billing/adr');
  const [{ unsure }] = repo.commit().json('adr', 'renumber', 'docs/adr/0002-x.md').renumbered;
  for (const [path, text] of Object.entries(untouched)) assert.is(repo.read(path), text);
  assert.match(repo.read('docs/adr/0001-a.md'), 'Builds on ADR-3. See [it](0003-x.md).');
  assert.is(repo.read('README.md'), 'See docs/adr/0003-x.md.\n\nADR-2 says so.\n');
  assert.equal(unsure, [{ path: 'README.md', line: 3 }]);
});

for (const [into, from] of [
  ['topic', 'main'],
  ['main', 'topic'],
])
  test(`after a merge into ${into}, the branch's ADR is renumbered though its commit is older`, () => {
    const repo = Repo.initialised({ 'docs/adr/0001-a.md': adr(1, 'A') });
    repo.ok('adopt');
    repo.commit().git('switch', '-qc', 'topic');
    repo.env.GIT_COMMITTER_DATE = '2020-01-01T00:00:00Z';
    repo.commit({ 'docs/adr/0002-ours.md': adr(2, 'Ours') }).git('switch', '-q', 'main');
    delete repo.env.GIT_COMMITTER_DATE;
    repo.commit({ 'docs/adr/0002-merged.md': adr(2, 'Merged') }).git('switch', '-q', into);
    repo.git('merge', '-q', from);
    assert.equal(
      repo.json('adr', 'renumber').renumbered.map(({ to }) => to),
      ['docs/adr/0003-ours.md'],
    );
  });

test('merging entities keeps what either said of a relation, and what others said of both', () => {
  const owns = (to, more) => `  - { type: owns, to: "entity:${to}", ${more} }\n`;
  const repo = Repo.initialised({
    '.recon/entities/a.yaml': `# Ask Ann\nname: A\ntype: org\nrelations:\n${owns('c', 'strength: 0.3, metadata: { since: 2020, by: ann }')}${owns('b', 'metadata: { share: half }')}`,
    '.recon/entities/b.yaml': `name: B\ntype: org\nrelations:\n${owns('c', 'metadata: { since: 2021, deal: cash }')}`,
    '.recon/entities/c.yaml': `name: C\ntype: org\nrelations:\n${owns('a', 'metadata: { x: 1 }')}${owns('b', 'metadata: { y: 2 }')}`,
  });
  repo.ok('entity', 'merge', 'A', 'B');
  const [b, c] = ['b', 'c'].map((id) => parse(repo.read(`.recon/entities/${id}.yaml`)));
  assert.equal(b.relations, [
    { type: 'owns', to: 'entity:c', metadata: { since: 2021, deal: 'cash', by: 'ann' } },
  ]);
  assert.equal(c.relations, [{ type: 'owns', to: 'entity:b', metadata: { y: 2, x: 1 } }]);
  for (const value of ['strength: 0.3', 'since: 2020', 'half', '# Ask Ann'])
    assert.match(b.notes, value);
});

test('writers whose indexes are in different places share one lock', async () => {
  const repo = Repo.initialised();
  const release = await lockWorkTree(findRepository(repo.dir, repo.env), () => {});
  const elsewhere = findRepository(repo.dir, { ...repo.env, RECON_CACHE_DIR: temporaryFolder() });
  const waited = await lockWorkTree(elsewhere, () => {
    throw new Error('It waits');
  }).catch(({ message }) => message);
  release();
  assert.is(waited, 'It waits');
});

test.run();
