import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { generatedDocs } from '../../.build/docs.ts';
import { COMMANDS } from '../../src/cli/commands.ts';
import { parseWords } from '../../src/cli/parse.ts';
import { checkInput } from '../../src/operations/contract/check-input.ts';
import { CLI, PROJECT, Repo, temporaryFolder } from '../support/repo.js';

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

test("the README's transcript is what Recon prints", () => {
  const [, transcript] = /```console\n([\s\S]*?)```/.exec(
    readFileSync(join(PROJECT, 'README.md'), 'utf8'),
  );
  const repo = Repo.hooked();
  const bin = temporaryFolder();
  symlinkSync(CLI, join(bin, 'recon'));
  repo.env.PATH = `${bin}:${repo.env.PATH}`;
  const withoutRandomIds = (text) => text.replace(/-\w{4}\.yaml/g, '.yaml').trim();
  for (const [, command, printed] of transcript.matchAll(
    /^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm,
  )) {
    assert.is(
      withoutRandomIds(repo.spawn('sh', ['-c', `{ ${command}; } 2>&1`]).stdout),
      withoutRandomIds(printed),
    );
  }
});

test.run();
