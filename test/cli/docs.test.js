import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { generatedDocs } from '../../.build/docs.ts';
import { COMMANDS } from '../../src/cli/commands.ts';
import { parseWords } from '../../src/cli/parse.ts';
import { select } from '../../src/cli/select.ts';
import { checkInput } from '../../src/operations/contract/check-input.ts';
import { CLI, GO_PROJECT, PROJECT, Repo, temporaryFolder } from '../support/repo.js';

test('the command reference and the schemas are current', async () => {
  for (const [name, text] of Object.entries(await generatedDocs())) {
    assert.is(readFileSync(join(PROJECT, name), 'utf8'), text, `Run \`npm run docs\` for ${name}`);
  }
});

test("every command's examples are valid command lines", async () => {
  for (const { name, load } of COMMANDS.filter(({ group }) => group)) {
    const command = await load();
    assert.ok(command.examples.length > 0, name);
    for (const example of command.examples) {
      const words =
        example
          .split(' > ')[0]
          .slice(`recon ${name}`.length)
          .match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
      assert.not.throws(
        () => checkInput(command.inputs, parseWords(name, command.inputs, words).given),
        example,
      );
    }
  }
});

const GUIDE =
  '# Conventions\n\n## The store\n\nOnly `main.go` opens the store, which is in `internal/store/db.go`. The CLI never does.\n';
const PAGES = [
  'README.md',
  ...readdirSync(join(PROJECT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(join(PROJECT, page), 'utf8');
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'))].map(
    ([, block]) => block,
  );

test("the README's transcript is what Recon prints", () => {
  const { 'internal/store/store.go': store, ...others } = GO_PROJECT;
  const repo = Repo.create({ ...others, 'internal/store/db.go': store, 'AGENTS.md': GUIDE });
  repo.git('mv', 'internal/store/db.go', 'internal/store/store.go');
  repo.commit();
  const bin = temporaryFolder();
  symlinkSync(CLI, join(bin, 'recon'));
  repo.env.PATH = `${bin}:${repo.env.PATH}`;
  const withoutRandomIds = (text) => text.replace(/-\w{4}\.yaml/g, '.yaml').trim();
  const transcript = blocksOf('README.md', 'console').join('');
  for (const [, command, printed] of transcript.matchAll(
    /^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm,
  )) {
    assert.is(
      withoutRandomIds(repo.spawn('sh', ['-c', `{ ${command}; } 2>&1`]).stdout),
      withoutRandomIds(printed),
    );
  }
});

test('every command in the manual is a valid command line', async () => {
  const lines = PAGES.flatMap((page) => blocksOf(page, 'sh')).flatMap((block) =>
    block.replaceAll('\\\n', '').split(/\n|&&/),
  );
  const examples = lines
    .map((line) => line.replace(/ +[#>] .*/, '').trim())
    .filter((line) => line.startsWith('recon '));
  assert.ok(examples.length > 100);
  for (const example of examples) {
    const { command, words } = await select(example.match(/"[^"]*"|'[^']*'|\S+/g).slice(1));
    const { inputs } = await command.load();
    assert.not.throws(
      () => checkInput(inputs, parseWords(command.name, inputs, words).given),
      example,
    );
  }
});

test('every link in the manual leads to a page and a heading', () => {
  const anchorsOf = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .map(([link, path, anchor]) => ({
        link,
        anchor,
        target: path ? join(dirname(page), path) : page,
      }))
      .filter(
        ({ target, anchor }) =>
          !existsSync(join(PROJECT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
      )
      .map(({ link }) => `${page}: ${link}`),
  );
  assert.equal(broken, []);
});

test.run();
