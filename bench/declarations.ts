/** Declarations against an independent reader: `npm run bench:declarations -- <repository> <language> [--show]`. */

import { compile } from './oracles/compilers.ts';
import { parse } from './oracles/parsers.ts';
import { percent, Scratch } from './scratch.ts';

const [source = '.', language = ''] = process.argv.slice(2);
const scratch = new Scratch(source);
const files = scratch.json<{ path: string; status: string }[]>(
  'sql',
  `SELECT path, status FROM file_manifest WHERE language = '${language}' AND status IN ('read', 'partial')`,
);
const paths = files.map(({ path }) => path);
const symbols = scratch.json<{ file: string; name: string; ref: string; line: number }[]>(
  'sql',
  `SELECT file, name, ref, line_start AS line FROM symbols WHERE language = '${language}'`,
);

/** These readers do not all know a declaration's owner, so only its file and its own name count. */
function plain(declaration: string): string {
  const colon = declaration.indexOf(':') + 1;
  return (
    declaration.slice(0, colon) +
    declaration.slice(colon).replace(/[`\s]|^.*(\.|::)(?=\w)|(?<=^operator)_/g, '')
  );
}

const compiled = compile(language, scratch.dir, paths, false);
const skipped = new Set(compiled?.skipped);
const expected = new Set(
  compiled?.declares ?? (await parse(language, scratch.dir, paths)).map(plain),
);
const found = new Set(
  symbols.map(({ file, name, ref }) => (compiled ? ref : plain(`${file}:${name}`))),
);
const turnedOff = new Set(
  symbols.filter(({ file, line }) => skipped.has(`${file}\t${line}`)).map(({ ref }) => ref),
);
const missed = [...expected].filter((name) => !found.has(name));
const extra = [...found].filter((name) => !expected.has(name) && !turnedOff.has(name));

if (process.argv.includes('--show')) {
  for (const name of missed) console.log(`missed\t${name}`);
  for (const name of extra) console.log(`extra\t${name}`);
}
const whole = files.filter(({ status }) => status === 'read').length;
console.log(
  `Found ${percent(expected.size - missed.length, expected.size)}, and ${extra.length} that the other reader does not list. Files read in full: ${percent(whole, files.length)}`,
);
