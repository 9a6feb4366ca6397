/**
 * How often `recall` puts the right ADR first: `npm run bench:recall -- <repository> <questions>`. Each line of
 * the file is a question, ` | `, and the paths of the ADRs that answer it.
 */
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { unique } from '../src/platform/collections.ts';
import { percent, Scratch } from './scratch.ts';

const [source, file = ''] = process.argv.slice(2);
const questions = readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split(' | '))
  .map(([text = '', paths = '']) => ({ text, right: paths.split(',') }));
const scratch = new Scratch(source);
const logs = unique(questions.flatMap(({ right }) => right.map((path) => dirname(path))));
scratch.write('.recon/config.yaml', JSON.stringify({ format: 4, documents: logs }));

const ranks = questions.map(({ text, right }) => {
  const { results } = scratch.json<{ results: { document: string }[] }>('recall', text, '--all');
  const rank = results.findIndex(({ document }) => right.includes(document));
  if (rank !== 0)
    console.log(
      `${rank + 1 || 'not found'}: ${text}\n    ${right[0]}\n    ${results[0]?.document}`,
    );
  return rank;
});
const within = (count: number) =>
  percent(ranks.filter((rank) => rank >= 0 && rank < count).length, ranks.length);
console.log(`First: ${within(1)}. Among the first three: ${within(3)}.`);
