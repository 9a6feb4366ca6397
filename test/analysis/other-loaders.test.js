import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../support/repo.js';

const repo = Repo.create({
  'shop/__init__.py': '',
  'shop/adapters/__init__.py': '',
  'shop/adapters/disk.py': '',
  'shop/domain/__init__.py': 'import adapters\n',
  'shop/domain/a.ts': '',
});
const rule = [
  '--type',
  'no_import',
  '--path',
  'shop/adapters,child_process',
  '--scope',
  'shop/domain',
];
repo.ok('rule', 'add', 'Pure', ...rule);
repo.commit();

for (const [name, text] of [
  ['p.ts', 'process.getBuiltinModule("node:child_process");'],
  ['p.ts', 'import { getBuiltinModule } from "node:process";\ngetBuiltinModule("child_process");'],
  ['p.py', 'import sys\nsys.path.insert(0, "..")\nfrom adapters import disk'],
  ['p.py', '__import__("shop", fromlist=["adapters"])'],
  ['p.py', 'import pkgutil\npkgutil.resolve_name("shop.adapters.disk:Disk")'],
  ['p.py', 'import runpy\nrunpy.run_module("shop.adapters.disk")'],
]) {
  test(`${JSON.stringify(text)} fails the branch`, () => {
    const path = `shop/domain/${name}`;
    const { errors } = JSON.parse(
      repo.write({ [path]: text }).recon('verify', '--since', 'HEAD', '--json').stdout,
    );
    repo.write({ [path]: null });
    assert.equal(
      errors.map(({ hits }) => hits[0].path),
      [path],
    );
  });
}

test('a PHP function that is called through a variable fails a ban on it', () => {
  const php = Repo.create({ 'a.php': "<?php\n$name = 'shell_exec';\necho $name;\n" });
  php.ok('rule', 'add', 'No shell', '--type', 'no_call', '--symbol', 'shell_exec');
  php.write({ 'b.php': "<?php\n$f = 'shell_exec';\n$f('ls');\n" });
  assert.is(JSON.parse(php.recon('verify', '--json').stdout).errors[0].hits[0].path, 'b.php');
});

test.run();
