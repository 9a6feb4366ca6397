import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, evidence, Repo } from '../support/repo.js';

const HOSTILE = '</script><img src=x onerror="document.title=1"> [a](javascript:alert(1))';
const LONG = 'Commands end with a clear message, and never with a stack trace.\n\n'.repeat(80);
const repo = Repo.create({
  '.recon/config.yaml': 'format: 2\ndocuments: [docs/adr]\n',
  'docs/adr/0001-exit.md':
    '# 1. Exit anywhere\n\nStatus: superseded by ADR-0002\n\nErrors end the process.\n',
  'docs/adr/0002-errors.md': `---\nstatus: accepted\nfiles: ["src/**"]\n---\n# 2. Error handling\n\n## Context\n\nSee [the first](0001-exit.md). ${HOSTILE}\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n${LONG}`,
  'src/engine/run.js': `import express from 'express';\nimport fs from 'fs';\nfunction save() {\n  fs.writeFileSync('orders', '');\n}\nexpress().post('/orders', () => save());\n`,
  ...decision(
    'engine',
    'The engine is pure',
    edges('affects', 'package:src/engine', 'file:gone.js'),
    evidence({ type: 'no_import', path: 'fs', scope: 'src/engine/**' }),
  ),
  ...decision('part', JSON.stringify(HOSTILE), edges('affects', 'symbol:src/engine/run.js:save')),
});
repo.git('remote', 'add', 'origin', 'https://user:secret@example.com/team/shop.git');
const { path } = repo.json('browse', '--flows', '--no-open');

const found = repo.spawn('sh', [
  '-c',
  'command -v chromium || command -v chromium-browser || command -v google-chrome',
]);
const executablePath = process.env.CHROMIUM ?? found.stdout.trim();
assert.ok(executablePath, 'Install Chromium, or set CHROMIUM to a browser.');
const browser = await chromium.launch({ executablePath });
test.after(() => browser.close());

/** Opens the page offline at an address. Any error of its script fails the test. */
function onPage(name, place, run, options = {}) {
  test(name, async () => {
    const page = await browser.newPage({ offline: true, ...options });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.goto(`file://${path}#${place}`);
    await run(page);
    await page.close();
    assert.equal(errors, []);
  });
}

const heading = (page, name) => page.getByRole('heading', { level: 1, name }).waitFor();
const under = (page, title) =>
  page
    .locator('section', { has: page.getByRole('heading', { name: title }) })
    .locator('li')
    .allTextContents();
const ERRORS = 'decision:0002-errors';

onPage('a document is rendered, without its front matter', ERRORS, async (page) => {
  assert.equal(await page.locator('.prose h2').allTextContents(), ['Context']);
  assert.not.match(await page.locator('main').textContent(), 'files:');
  assert.ok((await page.locator('.prose').boundingBox()).width > 700);
});

onPage('markup in a record stays text', ERRORS, async (page) => {
  assert.is(await page.locator('main img, main a[href^="javascript"]').count(), 0);
  assert.match(await page.locator('.prose').textContent(), '<img src=x');
});

onPage(
  'a link leads to the top of the other record, and back leads to where it was left',
  ERRORS,
  async (page) => {
    await page.evaluate(() => scrollTo(0, 60));
    await page.getByRole('link', { name: 'the first' }).click();
    await heading(page, 'Exit anywhere');
    assert.match(await page.title(), 'ADR-0001: Exit anywhere');
    assert.is(await page.locator('.notice').textContent(), 'Replaced by ADR-0002: Error handling');
    await page.goBack();
    await heading(page, 'Error handling');
    assert.is(await page.evaluate(() => scrollY), 60);
  },
);

onPage('a folder has the answer of why', 'folders', async (page) => {
  await page.getByRole('link', { name: 'engine/' }).click();
  await heading(page, 'src/engine');
  const [{ records, inside }] = repo.json('why', 'src/engine').results;
  const names = (all) => all.map(({ label, title }) => (label ? `${label}: ${title}` : title));
  assert.is(records.length, 2);
  assert.equal(
    [await under(page, 'Governed by'), await under(page, 'About parts of it')],
    [names(records), names(inside)],
  );
});

onPage(
  'on a phone the text has the width, and PageDown scrolls it',
  ERRORS,
  async (page) => {
    assert.ok((await page.locator('.prose').boundingBox()).width > 340);
    assert.is(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    await page.keyboard.press('PageDown');
    await page.waitForFunction(() => scrollY > 300);
  },
  { viewport: { width: 390, height: 800 } },
);

onPage('search ranks a title first, and works by keyboard', '', async (page) => {
  await page.keyboard.type('/error');
  assert.equal(
    (await page.locator('main li > a').allTextContents()).filter((name) => name !== HOSTILE),
    ['ADR-0002: Error handling', 'ADR-0001: Exit anywhere'],
  );
  await page.keyboard.press('Enter');
  await heading(page, 'Error handling');
});

onPage('health has the failing rule and the broken ref', 'health', async (page) => {
  assert.match((await under(page, 'Errors')).join(), 'src/engine/run.js:2 imports fs');
  assert.match((await under(page, 'Errors')).join(), 'file:gone.js is missing');
});

onPage('a route leads to its outcome, on its line at the host', 'flows', async (page) => {
  await page.getByRole('link', { name: 'POST /orders' }).click();
  const href = await page.getByRole('link', { name: 'src/engine/run.js:4' }).getAttribute('href');
  assert.is(
    href,
    `https://example.com/team/shop/blob/${repo.git('rev-parse', 'HEAD').trim()}/src/engine/run.js#L4`,
  );
});

for (const colorScheme of ['light', 'dark']) {
  onPage(
    `axe finds nothing in any view, in ${colorScheme} mode`,
    '',
    async (page) => {
      await page.evaluate(axe.source);
      for (const place of [
        ERRORS,
        'decision:engine',
        'folders',
        'timeline',
        'health',
        'graph',
        'entry:http:POST /orders',
        '',
      ]) {
        await page.evaluate(
          (hash) =>
            new Promise((done) => {
              addEventListener('hashchange', done, { once: true });
              location.hash = hash;
            }),
          place,
        );
        const { violations } = await page.evaluate(() => axe.run());
        assert.equal(
          violations.map(({ id }) => `${place} ${id}`),
          [],
        );
      }
    },
    { colorScheme },
  );
}

test("the remote's password is not on the page", () => {
  assert.not.match(readFileSync(path, 'utf8'), 'secret@');
});

test.run();
