import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileGlob } from '../../src/platform/glob.ts';
import { assertReached, trial } from '../support/mutation.js';

/** Each piece of a glob, and what it means to a backtracking matcher. */
const MEANINGS = {
  a: 'a',
  b: 'b',
  '.': '\\.',
  '😀': '😀',
  '?': '.',
  '*': '.*',
  '[ab]': '[ab]',
  '[!a]': '[^a]',
  '[b-a]': '[]',
  '{a,b*}': '(a|b.*)',
};

function draw(random) {
  const some = (items) => Array.from({ length: random.below(5) }, () => random.pick(items));
  return { pieces: some(Object.keys(MEANINGS)), name: some([...'aab.😀']).join('') };
}

function check({ pieces, name }) {
  const meaning = new RegExp(`^x${pieces.map((piece) => MEANINGS[piece]).join('')}$`, 'u');
  const expected = meaning.test(`x${name}`);
  assert.is(compileGlob(`src/**/x${pieces.join('')}`).matches(`src/a/x${name}`), expected);
  return expected ? 'matched' : 'not matched';
}

test('a glob matches what the regular expression of the same meaning does', async () => {
  assertReached(await trial('globs', 3000, draw, check), 'matched', 'not matched');
});

test('a folder whose name looks like a class matches itself', () => {
  assert.ok(compileGlob('app/[id]/*.ts').matches('app/[id]/page.ts'));
});

test.run();
