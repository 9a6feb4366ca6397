import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, Repo } from '../support/repo.js';

const FILES = {
  'schema.prisma': 'model Session {\n  id Int @id\n}\n\nmodel User {\n  id Int @id\n}\n',
  'package.json': '{\n  "scripts": {\n    "build": "tsc",\n    "test:unit": "uvu"\n  }\n}\n',
  'ci.yml': 'jobs:\n  test:\n    runs-on: linux\n',
  'Cargo.toml': '[profile.release]\nlto = true\n',
  'README.md': '# Shop\n\n## Set up\n\nRun it.\n',
};

for (const [typed, ref] of Object.entries({
  'schema.prisma:5': 'schema.prisma:User',
  'package.json:3': 'package.json:scripts.build',
  'package.json:scripts.build': 'package.json:scripts.build',
  'ci.yml:3': 'ci.yml:jobs.test.runs-on',
  'Cargo.toml:2': 'Cargo.toml:profile.release.lto',
  'README.md:5': 'README.md:Set up',
})) {
  test(`${typed} means ${ref}`, () => {
    const repo = Repo.create(FILES);
    repo.ok('decide', 'Kept', '--affects', typed);
    assert.equal(repo.states(), [`symbol:${ref} resolved`]);
  });
}

for (const [part, file, elsewhere, inside] of [
  [
    'Session',
    'schema.prisma',
    ['model User {', 'model User {\n  name String'],
    ['model Session {', 'model Session {\n  at Int'],
  ],
  ['scripts.build', 'package.json', ['uvu', 'node'], ['tsc', 'esbuild']],
]) {
  const linked = () =>
    Repo.create({ ...FILES, ...decision('a', 'A', edges('affects', `symbol:${file}:${part}`)) });
  test(`a record on ${part} is not reported when another part changes`, () => {
    assert.equal(
      linked()
        .edit(file, ...elsewhere)
        .json('diff').touched,
      [],
    );
  });
  test(`a record on ${part} is reported when that part changes`, () => {
    assert.is(
      linked()
        .edit(file, ...inside)
        .json('diff').touched.length,
      1,
    );
  });
}

test.run();
