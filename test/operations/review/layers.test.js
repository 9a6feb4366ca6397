// What a team with layers meets: a refactor, a question, and an import that breaks them from afar.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, evidence, Repo } from '../../support/repo.js';

const API = 'def place(order):\n    return order.total + order.tax + order.fee + order.tip\n';

function layered() {
  const layers = ['shop/api.py', 'shop/orders', 'shop/db'];
  return Repo.create({
    'shop/__init__.py': '',
    'shop/api.py': API,
    'shop/util.py': '',
    'shop/orders/a.py': '',
    'shop/db/a.py': 'import shop.util\n',
    'shop/db/b.py': 'import shop.util\n',
    ...decision('layers', 'Layers', evidence({ type: 'layers', layers, transitive: true })),
  });
}

test('a layer that was one module covers all of the package that it becomes', () => {
  const repo = layered();
  repo.git('rm', '-q', 'shop/api.py');
  repo.commit({ 'shop/api/__init__.py': API, 'shop/api/more.py': '' });
  const broken = () =>
    repo.write({ 'shop/orders/a.py': 'import shop.api.more\n' }).refused('verify');
  assert.is(broken().errors[0].hits[0].path, 'shop/orders/a.py');
  assert.is(repo.json('heal').rewritten[0].to, 'shop/api');
  assert.is(broken().errors[0].hits[0].path, 'shop/orders/a.py');
  assert.match(
    repo.write({ 'shop/orders/a.py': '' }).ok('diff', '--format', 'markdown'),
    'rule changed, `shop/api.py` → `shop/api`',
  );
});

test('why says which layers a file may not import', () => {
  assert.match(
    layered().ok('why', 'shop/db/a.py'),
    'Rule: do not import the layers above: shop/orders, shop/api.py\n',
  );
});

test('violations that all lead through one line are allowed by that line', () => {
  const repo = layered().write({ 'shop/util.py': '\nimport shop.api\n' });
  const [{ hits, remedy }] = repo.refused('verify', '--since', 'HEAD').errors;
  assert.equal(
    [hits.length, remedy.command],
    [2, 'recon rule allow shop/util.py:2 --reason <why>'],
  );
  repo.ok('rule', 'allow', 'shop/util.py:2', '--reason', 'It is lazy.');
  repo.ok('verify', '--since', 'HEAD');
});

test.run();
