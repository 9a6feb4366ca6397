import { chromium } from 'playwright-core';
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

test('in Chromium the page works offline and by keyboard, and shows text as text', async () => {
  repo.write({ 'graph.html': repo.ok('graph', '--format', 'html') });
  const executablePath =
    process.env.CHROMIUM ??
    repo
      .spawn('sh', [
        '-c',
        'command -v chromium || command -v chromium-browser || command -v google-chrome',
      ])
      .stdout.trim();
  assert.ok(executablePath, 'Install Chromium, or set CHROMIUM to a browser.');
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ offline: true });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.goto(`file://${repo.path('graph.html')}`);
    const listed = () => page.locator('#results button').allTextContents();
    assert.equal(
      [await listed(), await page.title()],
      [['Open once', HOSTILE, 'Far away'], 'Recon graph'],
    );
    await page.getByLabel('archived').uncheck();
    assert.equal(await listed(), ['Open once', 'Far away']);
    await page.keyboard.type('/slow');
    await page.getByText('1 of 3 records').waitFor();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    assert.match(await page.locator('#details').textContent(), 'It is slow');
    assert.equal(
      [await page.locator('#details .broken').textContent(), errors],
      ['affects file:gone.go (missing)', []],
    );
  } finally {
    await browser.close();
  }
});

test.run();
