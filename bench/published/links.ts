import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileGlob } from '../../src/platform/glob.ts';
import { Scratch } from '../scratch.ts';

/**
 * `suggest` against the sentence-to-code links of ArDoCo/Benchmark, which its authors labelled:
 * `npm run bench:links -- <clone> <project>=<clone of its code>…`. Each sentence is a record. The code must be at the commit that the README of the project's code model names.
 */

const [clone = '', ...projects] = process.argv.slice(2);
let [weighted, links] = [0, 0];
for (const [project = '', code] of projects.map((pair) => pair.split('='))) {
  const inside = (...parts: string[]) => join(clone, project, ...parts);
  const gold =
    readdirSync(inside('goldstandards')).find((name) => /^goldstandard_sad_\d+-code/.test(name)) ??
    '';
  const [textYear, codeYear] = gold.match(/\d{4}/g) ?? [];
  const text =
    readdirSync(inside(`text_${textYear}`))
      .filter((name) => name.endsWith('.txt'))
      .sort()
      .at(-1) ?? '';
  const sentences = readFileSync(inside(`text_${textYear}`, text), 'utf8')
    .trimEnd()
    .split(/\r?\n/);
  const items: { type: string; name: string; pathElements: string[]; extension: string }[] =
    Object.values(
      JSON.parse(readFileSync(inside(`model_${codeYear}`, 'code', 'codeModel.acm'), 'utf8'))
        .codeItemRepository.repository,
    );
  const files = items
    .filter(({ type }) => type === 'CodeCompilationUnit')
    .map(({ name, pathElements, extension }) =>
      [...pathElements, extension ? `${name}.${extension}` : name].join('/'),
    );
  const scratch = new Scratch(code);
  for (const [at, title] of sentences.entries())
    scratch.write(
      `.recon/decisions/${at + 1}.yaml`,
      JSON.stringify({ title: title.trim() || '-' }),
    );
  const wanted = new Set(
    readFileSync(inside('goldstandards', gold), 'utf8')
      .split(/\r?\n/)
      .slice(1)
      .flatMap((line) => {
        const [id, place = '?'] = line.split(',');
        return files
          .filter((path) => path === place || (place.endsWith('/') && path.startsWith(place)))
          .map((path) => `${id} ${path}`);
      }),
  );
  const { results } = scratch.json<{ results: { id: string; suggestions: { to: string }[] }[] }>(
    'suggest',
    '--limit',
    '999',
  );
  const found = new Set(
    results.flatMap(({ id, suggestions }) =>
      suggestions.flatMap(({ to }) =>
        files.filter(compileGlob(`./${to.split(':')[1]}`).matches).map((path) => `${id} ${path}`),
      ),
    ),
  );
  const right = [...found].filter((link) => wanted.has(link)).length;
  const f1 = (2 * right) / (found.size + wanted.size);
  console.log(
    `${project}: precision ${(right / found.size).toFixed(2)}, recall ${(right / wanted.size).toFixed(2)}, F1 ${f1.toFixed(2)}, ${wanted.size} links`,
  );
  [weighted, links] = [weighted + f1 * wanted.size, links + wanted.size];
}
console.log(`F1, weighted by links: ${(weighted / links).toFixed(2)}`);
