import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { evidence, Repo } from '../support/repo.js';

const PATH = '.recon/decisions/a.yaml';
const CHECK = { type: 'grep_absent', pattern: 'old', scope: 'src/**' };
const withCheck = (change) => `title: A\n${evidence({ ...CHECK, ...change })}\n`;

function merge(base, ours, theirs, ...config) {
  const repo = Repo.initialised({ [PATH]: base });
  repo.git('switch', '-qc', 'other');
  repo.commit({ [PATH]: theirs }).git('switch', '-q', 'main');
  const { status } = repo
    .commit({ [PATH]: ours })
    .spawn('git', [...config, 'merge', '--no-edit', 'other']);
  return { status, repo, text: repo.read(PATH) };
}

test('edits to different keys of one check give one check with both', () => {
  const { repo } = merge(
    withCheck(),
    withCheck({ pattern: 'new' }),
    withCheck({ scope: 'lib/**' }),
  );
  assert.equal(repo.json('show', 'a').fields.evidence, [
    { check: { ...CHECK, pattern: 'new', scope: 'lib/**' } },
  ]);
});

test('edits to the same key of one check conflict', () => {
  const { status, text } = merge(
    withCheck(),
    withCheck({ pattern: 'ours' }),
    withCheck({ pattern: 'other' }),
  );
  assert.is(status, 1);
  assert.match(text, /<<<<<<<.*\n.*ours.*\n=======\n.*other/);
});

test('an edit to a check conflicts with its deletion', () => {
  assert.is(merge(withCheck(), 'title: A\n', withCheck({ scope: 'lib/**' })).status, 1);
});

test('two checks that each side edits stay two', () => {
  const both = (first, second) =>
    `${withCheck(first)}  - check: ${JSON.stringify({ ...CHECK, pattern: 'second', scope: 'b/**', ...second })}\n`;
  const { repo } = merge(
    both(),
    both({ scope: 'x/**' }, { scope: 'y/**' }),
    both({ pattern: 'one' }, { pattern: 'two' }),
  );
  assert.equal(
    repo.rows(`SELECT check_spec ->> 'pattern' AS a, check_spec ->> 'scope' AS b FROM evidence`),
    ['one x/**', 'two y/**'],
  );
});

for (const style of ['diff3', 'zdiff3']) {
  test(`with merge.conflictStyle=${style} a conflict shows the base`, () => {
    const { text } = merge(
      'title: Base\n',
      'title: Ours\n',
      'title: Theirs\n',
      '-c',
      `merge.conflictStyle=${style}`,
    );
    assert.is(
      text,
      '<<<<<<< ours\ntitle: Ours\n||||||| base\ntitle: Base\n=======\ntitle: Theirs\n>>>>>>> theirs\n',
    );
  });
}

test('with a base shown, edits to distant lines of one text are one conflict', () => {
  const prose = (first, last) => `title: A\nreasoning: |\n  ${first}\n  b\n  c\n  d\n  ${last}\n`;
  const { text } = merge(
    prose('a', 'e'),
    prose('A', 'e'),
    prose('a', 'E'),
    '-c',
    'merge.conflictStyle=diff3',
  );
  assert.match(
    text,
    /^title: A\nreasoning: \|\n<{7} ours\n {2}A\n[^|]*\|{7} base\n {2}a\n[^=]*={7}\n[^>]*E\n>{7} theirs\n$/,
  );
});

test.run();
