import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo } from '../support/repo.js';

const HOSTILE = '</script><img src=x onerror="document.title=1">';
const repo = Repo.create({
  ...GO_PROJECT,
  ...decision(
    'a',
    'Open once',
    'reasoning: It is slow',
    edges('affects', 'symbol:internal/store:OpenStore', 'file:gone.go'),
  ),
  ...decision('b', JSON.stringify(HOSTILE), 'status: archived', edges('related', 'decision:a')),
  '.recon/patterns/p.yaml': `title: Far away\n${edges('reinforces', 'decision:b')}\n`,
});

test('a ref and a depth narrow the graph, and labels stay text', () => {
  assert.equal(
    repo.json('graph', 'decision:b', '--depth', '1').nodes.map(({ id }) => id),
    ['decision:a', 'decision:b', 'pattern:p'],
  );
  assert.not.match(repo.ok('graph'), '<img');
  assert.match(repo.ok('graph', '--format', 'dot'), 'onerror=\\"document');
});

test.run();
