import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { chromium, firefox } from 'playwright-core';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { webAddress } from '../../src/git/addresses.ts';
import { decision, edges, evidence, Repo } from '../support/repo.js';

const HOSTILE = '</script><img src=x onerror="document.title=1"> [a](javascript:alert(1))';
const LONG = 'Commands end with a clear message, and never with a stack trace.\n\n'.repeat(80);
const repo = Repo.create({
  '.recon/config.yaml': 'format: 2\ndocuments: [docs/adr]\n',
  'docs/adr/0001-exit.md':
    '# 1. Exit anywhere\n\nStatus: superseded by ADR-0002\n\nErrors end the process.\n',
  'docs/adr/0002-errors.md': `---\nstatus: accepted\nfiles: ["src/**"]\n---\n# 2. Error handling\n\n## Context\n\nSee [the first](0001-exit.md). ${HOSTILE}\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n${LONG}`,
  'docs/adr/0007-two words.md': `# 7. Keep \`run\` small\n\nStatus: accepted\n\n<!-- a --> \n\n## Hidden\n\nA platypus, as ADR-0002 says.[^1] See [below](#consequences).\n\n<!-- b -->\n\n## Tasks\n\n- [x] Done\n\n> [!NOTE]\n> Mind this.\n\n| a | b |\n| - | - |\n| \`${'x'.repeat(70)}\` | 2 |\n\n${LONG}## Consequences\n\n${LONG}[^1]: A footnote.\n`,
  'docs/adr/0017-seven.md':
    '# 17. ADR 7 and 7 more\n\nStatus: accepted\n\nSee [that](0007-two%20words.md#tasks), and `cmd/shop/`.\n',
  'docs/adr/0020-queue.md':
    '---\nstatus: rejected\nfiles: ["cmd/**"]\n---\n# 20. Use a queue\n\nNo.\n',
  'docs/adr/0021-codes.md': '# 21. Exit codes\n\nStatus: accepted\n\nAmends ADR-0017.\n',
  'go.mod': 'module example.com/shop\n',
  'cmd/shop/main.go': `package main
import ("net/http"; "os")
type Store interface{ Keep() }
type Disk struct{}
func (Disk) Keep() { os.WriteFile("a", nil, 0) }
type Remote struct{}
func (Remote) Keep() { http.Post("b", "", nil) }
var store Store
func keep(w http.ResponseWriter, r *http.Request) { store.Keep() }
func main() { http.HandleFunc("POST /keep", keep) }
`,
  '.recon/features/shop.yaml': 'name: Shopping\ncode: F-004\n',
  '.recon/features/order.yaml':
    'name: Order\ncode: F-004.01\nparent: shop\nentry_points: ["entry:http:POST /orders"]\n',
  '.recon/decisions/wide.yaml': `title: Wide\n${edges('related', ...Array.from({ length: 400 }, (_, at) => `https://example.com/${at}`))}\n`,
  'src/engine/run.js': `import express from 'express';\nimport fs from 'fs';\nfunction save() {\n  fs.writeFileSync('orders', '');\n}\nconst requireAuth = (req, res, next) => next();\nexpress().post('/orders', requireAuth, () => save());\n`,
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

function program(setting, ...names) {
  const found = repo.spawn('sh', ['-c', names.map((name) => `command -v ${name}`).join(' || ')]);
  const executablePath = process.env[setting] ?? found.stdout.trim();
  assert.ok(executablePath, `Install ${names[0]}, or set ${setting} to its path.`);
  return { executablePath };
}
const browsers = {
  Chromium: await chromium.launch(
    program('CHROMIUM', 'chromium', 'chromium-browser', 'google-chrome'),
  ),
  // playwright-core stays at 1.64, since later ones send a command that no stock Firefox has.
  Firefox: await firefox.launch({
    channel: 'moz-firefox',
    ...program('FIREFOX', 'firefox-esr', 'firefox'),
  }),
};
test.after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/** Opens the page at an address, in each browser. Any error of its script, or any request, fails the test. */
function onPage(name, place, run, options) {
  for (const browser of Object.keys(browsers))
    test(`${name}, in ${browser}`, async () => {
      const page = await browsers[browser].newPage(options);
      page.setDefaultTimeout(15_000);
      const errors = [];
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('request', (sent) => /^https?:/.test(sent.url()) && errors.push(sent.url()));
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

onPage('a document is rendered, with its front matter folded away', ERRORS, async (page) => {
  assert.equal(await page.locator('.prose h2').allTextContents(), ['Context']);
  assert.match(await page.locator('.prose details').textContent(), 'files: ["src/**"]');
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
    await page.getByRole('link', { name: 'the first' }).evaluate((link) => link.click());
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
  const names = (all) =>
    all.map(({ label, title, via }) => `${label ? `${label}: ` : ''}${title} via ${via}`);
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
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 390);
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
  const href = await page
    .locator('ol')
    .getByRole('link', { name: 'src/engine/run.js:4' })
    .getAttribute('href');
  assert.is(
    href,
    `https://example.com/team/shop/blob/${repo.git('rev-parse', 'HEAD').trim()}/src/engine/run.js#L4`,
  );
});

const SEVEN = 'decision:0007-two words';
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

onPage(
  'comments hide nothing, and tasks, notes, footnotes and code in a title are rendered',
  SEVEN,
  async (page) => {
    assert.equal(await page.locator('.contents a').allTextContents(), [
      'Hidden',
      'Tasks',
      'Consequences',
    ]);
    assert.not.match(await page.locator('main').textContent(), /<!--|\[x]|\[!NOTE]|\[\^1]|`/);
    assert.equal(
      [await page.locator('h1 code').textContent(), await page.locator('.prose input').isChecked()],
      ['run', true],
    );
    assert.ok(
      await page.locator('.prose table').evaluate((table) => table.scrollWidth > table.clientWidth),
    );
    await page.locator('.footnote-ref a').first().click();
    await page.waitForFunction(() => scrollY > 3000);
    await heading(page, 'Keep run small');
  },
  { viewport: { width: 390, height: 800 } },
);

onPage(
  'a label, an anchor and a file with a space open in the page',
  'decision:0017-seven',
  async (page) => {
    await page.getByRole('link', { name: 'that' }).click();
    await heading(page, 'Keep run small');
    assert.is(await topOf(page.getByRole('heading', { name: 'Tasks' })), 0);
    await page.getByRole('link', { name: 'below' }).click();
    await page.waitForFunction(() => scrollY > 1500);
    assert.is(await topOf(page.getByRole('heading', { name: 'Consequences' })), 0);
    await page.locator('.prose').getByRole('link', { name: 'ADR-0002' }).click();
    await heading(page, 'Error handling');
  },
);

for (const [query, title] of [
  ['adr 7', 'Keep run small'],
  ['F-004', 'Shopping'],
  ['POST /orders', 'POST /orders'],
  ['platypus', 'Keep run small'],
])
  onPage(`searching "${query}" opens ${title}`, '', async (page) => {
    await page.keyboard.type(`/${query}\n`);
    await page.waitForFunction(() => !location.hash.startsWith('#search'));
    await heading(page, title);
  });

onPage(
  "searching a file's path gives the answer of why",
  'search:src/engine/run.js',
  async (page) => {
    const names = repo
      .json('why', 'src/engine/run.js')
      .results[0].records.map(({ label, title }) => (label ? `${label}: ${title}` : title));
    assert.equal([names.length, await under(page, 'What governs it')], [3, names]);
  },
);

onPage(
  'an empty search does nothing, and a cleared one or a reload keeps the place',
  ERRORS,
  async (page) => {
    await page.evaluate(() => scrollTo(0, 900));
    await page.keyboard.type('/x');
    await heading(page, 'Search: x');
    await page.keyboard.press('Backspace');
    await heading(page, 'Error handling');
    assert.is(await page.evaluate(() => scrollY), 900);
    await page.reload();
    assert.is(await page.evaluate(() => scrollY), 900);
    await page.keyboard.type('/\n');
    assert.is(await page.evaluate(() => location.hash), `#${ERRORS}`);
  },
);

onPage(
  'the graph has all the edges of a record, and a list stays as long as it was made',
  'graph:decision:wide',
  async (page) => {
    assert.match(await page.locator('main').textContent(), 'It has 400 edges');
    await page.getByRole('button').click();
    await page.locator('.middle a').click();
    await heading(page, /^Wide/);
    await page.goBack();
    await heading(page, 'Around Wide');
    assert.is(await page.locator('.nodes li').count(), 200);
  },
);

onPage(
  'a major feature has its parts, and a route its guard, as the commands give them',
  'feature:shop',
  async (page) => {
    assert.equal(
      await under(page, 'Parts'),
      repo.json('features', 'show', 'F-004').parts.map(({ code, name }) => `${code}: ${name}`),
    );
    await page.goto(`file://${path}#entry:http:POST /orders`);
    await heading(page, 'POST /orders');
    const notes = repo
      .json('flows', 'show', 'POST /orders')
      .pathways.flatMap(({ annotations }) => Object.values(annotations).flat());
    assert.match(notes.map(({ text }) => text).join(), 'requireAuth');
    for (const { text } of notes) assert.match(await page.locator('main').textContent(), text);
  },
);

onPage(
  "a record's problems come first, with links to the code",
  'decision:engine',
  async (page) => {
    const first = page.locator('.notice').getByRole('link', { name: 'src/engine/run.js:2' });
    assert.ok((await topOf(first)) < 400);
  },
);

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
        'graph:decision:engine',
        SEVEN,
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

onPage('a label is an address', 'ADR-0002', (page) => heading(page, 'Error handling'));

onPage('a folder leads to its graph', 'package:src/engine', async (page) => {
  await page.getByRole('link', { name: 'Its graph' }).click();
  await heading(page, 'Around src/engine/');
  assert.match(await page.locator('.side.in').textContent(), 'The engine is pure');
});

onPage('an edge reads from the middle', 'graph:decision:0001-exit', async (page) => {
  assert.equal(await page.locator('.side.in .arrow').allTextContents(), ['← superseded by']);
});

onPage('features are a tree, and a parent has the routes of its parts', 'flows', async (page) => {
  assert.match(await page.locator('.tree .tree').textContent(), 'F-004.01');
  await page.getByRole('link', { name: 'Shopping' }).click();
  await heading(page, 'Shopping');
  assert.match(String(await under(page, 'Pathways')), 'POST /orders');
});

onPage('health has totals and remedies', 'health', async (page) => {
  assert.match(
    await page.locator('main').textContent(),
    /2 errors, \d+ warnings?.*Remove this import/s,
  );
});

for (const [query, title, found] of [
  ['"clear message"', 'Records', 'Error handling'],
  ['superseded', 'Records', 'Exit anywhere'],
  ['./src/engine/run.js:3', 'What governs it', 'The engine is pure'],
  ['run.js', 'What governs it', 'The engine is pure'],
])
  onPage(`a search for ${query} finds it`, encodeURI(`search:${query}`), async (page) => {
    assert.match(String(await under(page, title)), found);
  });

onPage('a search finds no part of a word', 'search:latypus', async (page) => {
  assert.match(await page.locator('main').textContent(), 'Nothing has all');
});

onPage(
  'a folder has the rejected records and the mentions that why gives',
  'package:cmd/shop',
  async (page) => {
    const [{ rejected, mentioned }] = repo.json('why', 'cmd/shop').results;
    assert.equal([rejected.length, mentioned.length], [1, 1]);
    assert.equal(
      [await under(page, 'Rejected here'), await under(page, 'Mentioned in')],
      [['ADR-0020: Use a queue rejected via glob:cmd/**'], ['ADR-0017: ADR 7 and 7 more']],
    );
  },
);

onPage('an amended record leads to its amendment', 'ADR-0017', async (page) => {
  assert.match(await page.locator('main').textContent(), /amended by.*ADR-0021: Exit codes/is);
});

onPage('outcomes behind one interface are alternatives', 'entry:http:POST /keep', async (page) => {
  assert.equal(
    (await page.locator('.notice').allTextContents()).map((text) => text.split('. ')[0]).sort(),
    ['Disk', 'Remote'].map((type) => `Only where Store.Keep is implemented by ${type}.Keep`),
  );
});

onPage(
  'after Back, Tab goes on from the link that was followed',
  'package:src/engine',
  async (page) => {
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    await page.getByRole('link', { name: 'Its graph' }).focus();
    await page.keyboard.press('Enter');
    await heading(page, 'Around src/engine/');
    await page.evaluate(() => history.back());
    await heading(page, /^src\/engine/);
    assert.is(await focused(), 'Its graph');
    await page.keyboard.press('Tab');
    assert.is(await focused(), 'The engine is pure');
  },
);

test('code has its address on GitHub and on GitLab, however the remote is written', () => {
  const head = repo.git('rev-parse', 'HEAD').trim();
  for (const [remote, address] of [
    ['git@github.com:team/shop.git', 'https://github.com/team/shop/blob'],
    ['https://github.com/team/shop/', 'https://github.com/team/shop/blob'],
    ['ssh://git@gitlab.com:2222/team/sub/shop.git', 'https://gitlab.com/team/sub/shop/-/blob'],
    ['https://gitlab.example.com:8443/a/b.git', 'https://gitlab.example.com:8443/a/b/-/blob'],
  ])
    assert.is(webAddress(remote, head), `${address}/${head}/`);
});

test("the remote's password is not on the page", () => {
  assert.not.match(readFileSync(path, 'utf8'), 'secret@');
});

test.run();
