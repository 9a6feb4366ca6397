/** Compares the Go reader with go/parser on a folder, by default the standard library. Needs `go`. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { goReader } from '../src/code/go/reader.ts';
import { decode } from '../src/platform/encoding.ts';
import { percent } from './scratch.ts';

const root =
  process.argv[2] ??
  join(execFileSync('go', ['env', 'GOROOT'], { encoding: 'utf8' }).trim(), 'src');
const paths = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .map((path) => join(root, path))
  .filter(
    (path) => path.endsWith('.go') && !path.includes('/testdata/') && statSync(path).isFile(),
  );
const oracle = join(import.meta.dirname, 'oracles', 'declarations.go');
const lines = execFileSync('go', ['run', oracle], {
  input: paths.join('\n'),
  encoding: 'utf8',
  maxBuffer: 2 ** 30,
})
  .trim()
  .split('\n');

let [same, declarations] = [0, 0];
for (const line of lines) {
  const { path, found } = JSON.parse(line) as { path: string; found: string[] };
  const { symbols, imports, problem } = goReader.outline(decode(readFileSync(path)));
  const own = [
    ...imports.map(({ specifier }) => `import ${specifier}`),
    ...symbols.map(
      ({ kind, receiver, name, start, end, exported }) =>
        `${kind} ${receiver}.${name} ${start}-${end} ${exported}`,
    ),
  ];
  declarations += found.length;
  const at = [...found, ''].findIndex((entry, index) => entry !== (own[index] ?? ''));
  if (at < 0 && !problem) same++;
  else console.log(`${path}: ${problem ?? `go/parser has "${found[at]}", Recon "${own[at]}"`}`);
}
console.log(
  `Files that match: ${percent(same, lines.length)}, with ${declarations} declarations and imports`,
);
process.exitCode = same === lines.length ? 0 : 1;
