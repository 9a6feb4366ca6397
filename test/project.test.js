import { readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PROJECT, Repo, temporaryFolder } from './support/repo.js';

const SRC = join(PROJECT, 'src');
const FILES = readdirSync(SRC, { recursive: true }).filter((name) => name.endsWith('.ts'));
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
