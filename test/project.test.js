import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PROJECT, Repo, temporaryFolder } from './support/repo.js';

/** From the bottom up. Folders of one layer may import each other, though not in a circle. */
const LAYERS = [
  ['platform'],
  ['records', 'code', 'git', 'db'],
  ['analysis'],
  ['tables'],
  ['workspace'],
  ['operations'],
  ['render'],
  ['cli', 'mcp', 'index.ts'],
];

const SRC = join(PROJECT, 'src');
const FILES = readdirSync(SRC, { recursive: true }).filter((name) => name.endsWith('.ts'));
const IMPORTS = FILES.flatMap((from) =>
  [...readFileSync(join(SRC, from), 'utf8').matchAll(/(?:from |import\(\s*)'(\.[^']+\.ts)'/g)].map(
    ([, target]) => ({
      from,
      to: join(dirname(from), target),
    }),
  ),
);
const layerOf = (path) => LAYERS.findIndex((layer) => layer.includes(path.split('/')[0]));

test('every source file is in a layer', () => {
  assert.equal(
    FILES.filter((file) => layerOf(file) < 0),
    [],
  );
});

test('imports point down the layers only', () => {
  assert.ok(IMPORTS.length > FILES.length, 'the imports were not found');
  assert.equal(
    IMPORTS.filter(({ from, to }) => layerOf(to) > layerOf(from)),
    [],
  );
});

for (const depth of [1, 2, 3]) {
  test(`no folders import each other in a circle, ${depth} deep`, () => {
    const folderOf = (path) => dirname(path).split('/').slice(0, depth).join('/');
    let left = IMPORTS.filter(({ from, to }) => folderOf(from) !== folderOf(to));
    // What leads to a folder that imports nothing, or from one that nothing imports, is in no circle.
    for (let before; left.length !== before; ) {
      before = left.length;
      const [importers, imported] = ['from', 'to'].map(
        (end) => new Set(left.map((one) => folderOf(one[end]))),
      );
      left = left.filter(
        ({ from, to }) => importers.has(folderOf(to)) && imported.has(folderOf(from)),
      );
    }
    assert.equal(
      left.map(({ from, to }) => `${from} → ${to}`),
      [],
    );
  });
}

test('no folder holds more than twenty files', () => {
  const folders = FILES.map(dirname);
  const isCrowded = (folder) => folders.filter((other) => other === folder).length > 20;
  assert.equal([...new Set(folders)].filter(isCrowded), []);
});

const HEAD = `import { test } from 'uvu';\n`;
const FALSE_PASSES = {
  'a hook that throws': `${HEAD}test.before(() => { throw new Error('x'); }); test('a', () => {}); test.run();`,
  'a thrown string': `${HEAD}test('a', () => { throw 'x'; }); test.run();`,
  'an empty rejection': `${HEAD}test('a', () => Promise.reject()); test.run();`,
  'a forgotten run': `${HEAD}test('a', () => {});`,
  'a stray only': `${HEAD}test.${'only'}('a', () => {}); test('b', () => {}); test.run();`,
  'no tests': `${HEAD}test.run();`,
};

function runSuite(source) {
  const suite = new Repo(temporaryFolder()).write({
    'test/a.test.js': source,
    'package.json': '{"type": "module"}',
  });
  symlinkSync(join(PROJECT, 'node_modules'), suite.path('node_modules'));
  return suite.spawn(process.execPath, [join(PROJECT, 'test', 'run.js')], {
    env: { ...suite.env, TEST_ROOT: suite.path('test') },
  });
}

for (const [name, source] of Object.entries(FALSE_PASSES)) {
  test(`the runner fails on ${name}`, () => assert.is(runSuite(source).status, 1));
}

test('the runner passes a sound file', () => {
  assert.match(
    runSuite(`${HEAD}test('a', () => {}); test.run();`).stdout,
    /^1 passed, 0 failed\n$/m,
  );
});

test.run();
