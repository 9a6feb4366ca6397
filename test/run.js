// uvu exits 0 when a hook throws, a file forgets `test.run()`, or a stray `.only` skips the rest.
// So each file runs in a process of its own, and counts only if all that it declares has passed.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';

const TIME_LIMIT_MS = 5 * 60 * 1000;
const root = process.env.TEST_ROOT ?? import.meta.dirname;
const filters = process.argv.length > 2 ? process.argv.slice(2) : [''];
// Those in programs/ need a browser, shells and hook managers, so they run only when they are named.
const isWanted = (name) =>
  filters.some(
    (filter) =>
      name.includes(filter) && (!name.startsWith('programs') || filter.startsWith('programs')),
  );
const files = readdirSync(root, { recursive: true })
  .filter((name) => name.endsWith('.test.js') && isWanted(name))
  .sort()
  // The trials take longest, so they start first.
  .sort((a, b) => b.startsWith('trials') - a.startsWith('trials'));

/** Only a file that imports source code, by itself or through another, needs the TypeScript loader. */
function importsSource(path) {
  const targets = [
    ...readFileSync(path, 'utf8').matchAll(/^(?:import .*|}) from '(\.[^']+)'/gm),
  ].map(([, target]) => target);
  return targets.some(
    (target) =>
      existsSync(join(dirname(path), target)) &&
      (target.endsWith('.ts') || importsSource(join(dirname(path), target))),
  );
}

const secondsSince = (start) => `${((performance.now() - start) / 1000).toFixed(1)} s`;

function runFile(name) {
  const path = join(root, name);
  const options = {
    timeout: TIME_LIMIT_MS,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 26,
    env: { ...process.env, NO_COLOR: '1', NODE_EXTRA_CA_CERTS: '' },
  };
  return new Promise((resolve) => {
    const start = performance.now();
    const loader = importsSource(path) ? ['--import', 'tsx'] : [];
    execFile(process.execPath, [...loader, path], options, (error, stdout, stderr) => {
      const figure = (label) =>
        Number(new RegExp(`^ +${label}: +(\\d+)`, 'm').exec(stdout)?.[1] ?? 0);
      const [total, passed] = [figure('Total'), figure('Passed')];
      const narrowed = /\btest\.(only|skip)\(/.test(readFileSync(path, 'utf8'));
      const sound = !error && !narrowed && total > 0 && passed === total && figure('Skipped') === 0;
      console.log(
        sound
          ? `ok    ${name} (${passed} in ${secondsSince(start)})`
          : `FAIL  ${name}\n${stdout}${stderr}`,
      );
      resolve({ passed, failed: sound ? 0 : Math.max(1, total - passed) });
    });
  });
}

const results = [];
const lane = async () => {
  for (let name = files.shift(); name; name = files.shift()) results.push(await runFile(name));
};
await Promise.all(Array.from({ length: availableParallelism() }, lane));

const sum = (key) => results.reduce((total, result) => total + result[key], 0);
console.log(`All files in ${secondsSince(0)}`);
console.log(`${sum('passed')} passed, ${sum('failed')} failed`);
process.exitCode = sum('passed') > 0 && sum('failed') === 0 ? 0 : 1;
