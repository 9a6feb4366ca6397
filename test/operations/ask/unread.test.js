import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo } from '../../support/repo.js';

const ZIG = {
  'src/main.zig': 'pub fn main() void {}\n',
  'src/store.zig': 'pub fn open() void {}\n',
};

for (const args of [
  ['init'],
  ['orient'],
  ['status'],
  ['find', 'open'],
  ['find', '--list-packages'],
  ['find', '--imported-by', 'src'],
  ['impact', 'src/store.zig'],
  ['impact', 'open'],
  ['why', 'src'],
  ['why', 'GET /nope'],
  ['flows', 'list'],
  ['flows', 'entries'],
]) {
  test(`${args.join(' ')} says what it could not read, in text and in JSON`, () => {
    const repo = Repo.create(ZIG);
    assert.match(repo.recon(...args).all, '2 Zig files are not read');
    const result = JSON.parse(repo.recon(...args, '--json').stdout);
    const { unread } = result.error?.details ?? result.results?.[0] ?? result;
    assert.equal(unread, [
      { message: '2 Zig files are not read', count: 2, files: Object.keys(ZIG) },
    ]);
  });
}

test('code that cannot bear on an answer is not mentioned', () => {
  const repo = Repo.create({ ...GO_PROJECT, ...ZIG });
  for (const args of [
    ['find', 'OpenStore', '--callers'],
    ['impact', 'OpenStore'],
    ['why', 'main.go'],
  ]) {
    assert.not.match(repo.ok(...args), 'not read', args.join(' '));
  }
});

test('a file that goes is no longer counted', () => {
  const repo = Repo.create(ZIG);
  repo.ok('sync');
  assert.match(repo.write({ 'src/main.zig': null }).ok('status'), '1 Zig file is not read');
});

const UNTYPED = {
  'models.py': 'class Check:\n    def flip(self): pass\n',
  'views.py': 'import numpy\n\ndef view(request):\n    request.check.flip()\n    numpy.flip([])\n',
};

test('find --callers lists an unresolved call apart, and not one that leads outside', () => {
  const [{ callers, possible_callers }] = Repo.create(UNTYPED).json(
    'find',
    'flip',
    '--callers',
  ).symbols;
  assert.equal(
    [callers, possible_callers.map(({ via, line }) => `${via}:${line}`)],
    [[], ['request.check.flip:4']],
  );
});

test('impact lists possible callers, and does not count them', () => {
  assert.match(
    Repo.create(UNTYPED).ok('impact', 'Check.flip'),
    /0 known dependants[\s\S]*possible callers.*\n +view +views.py:4/,
  );
});

test('why of a route that is gone still gives its records', () => {
  const repo = Repo.create({
    ...GO_PROJECT,
    ...decision('a', 'Kept', edges('affects', 'entry:http:GET /old')),
  });
  assert.match(repo.ok('why', 'GET /old'), /is not in this tree[\s\S]*Kept/);
});

test('a line with no symbol links the whole file, and says so', () => {
  const { warnings } = Repo.create({ Makefile: 'all:\n' }).json(
    'decide',
    'Small image',
    '--affects',
    'Makefile:1',
  );
  assert.match(warnings[0], 'the whole file is linked');
});

test.run();
