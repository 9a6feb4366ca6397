/** Writes the parts of `docs/` that are generated from the code. A test checks that they are current. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { COMMANDS } from '../src/cli/commands.ts';
import { inputRows, usageOf } from '../src/cli/flags.ts';
import { ALIASES } from '../src/operations/catalogue.ts';
import { CONFIG_FIELDS } from '../src/records/config.ts';
import { KINDS } from '../src/records/kinds.ts';
import { schemaOf } from '../src/records/schema.ts';
import { CHECK_TYPE_NAMES } from '../src/rules/check-types.ts';

async function commandReference(): Promise<string> {
  const cell = (text: string) => text.replaceAll('|', '\\|');
  const prose = (text: string) => text.replaceAll('<', '&lt;');
  const blocks = [
    '# Commands',
    'Every command also takes `--json`, `-C <dir>` and `--help`. A flag that ends in `...` may be repeated. `npm run docs` generates this page.',
  ];
  for (const { name, load } of COMMANDS.filter(({ group }) => group)) {
    const { summary, about = '', inputs, examples } = await load();
    const rows = inputRows(inputs).map(
      ([flag, text]) => `| \`${cell(flag)}\` | ${cell(prose(text))} |`,
    );
    const others = Object.keys(ALIASES)
      .filter((alias) => ALIASES[alias] === name)
      .map((alias) => `\`recon ${alias}\` is the same command.`);
    blocks.push(
      `## \`${`recon ${name} ${usageOf(inputs)}`.trim()}\``,
      prose([`${summary}.`, about, ...others].filter(Boolean).join(' ')),
    );
    if (rows.length > 0) blocks.push(['| Input | Meaning |', '| --- | --- |', ...rows].join('\n'));
    blocks.push(['```sh', ...examples, '```'].join('\n'));
  }
  return `${blocks.join('\n\n')}\n`;
}

export async function generatedDocs(): Promise<Record<string, string>> {
  const schemas = [...KINDS, { name: 'config', fields: CONFIG_FIELDS }].map(({ name, fields }) => {
    return [
      `docs/schemas/${name}.json`,
      `${JSON.stringify(schemaOf(`Recon ${name}`, fields, CHECK_TYPE_NAMES), null, 2)}\n`,
    ];
  });
  return { 'docs/commands.md': await commandReference(), ...Object.fromEntries(schemas) };
}

if (process.argv[1] === import.meta.filename) {
  for (const [name, text] of Object.entries(await generatedDocs())) {
    const path = join(import.meta.dirname, '..', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
