// A comparison reads only what can differ. It must still equal the difference of two whole runs.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, evidence, Repo, temporaryFolder } from '../../support/repo.js';

const RULES = [
  { type: 'no_import', path: 'db', scope: './web' },
  { type: 'no_import', path: 'db', scope: './web', transitive: true },
  { type: 'no_import', path: 'moment' },
  { type: 'only_imports', scope: './lib', allow: ['db'] },
  { type: 'layers', layers: ['web', 'lib', 'db'] },
  { type: 'no_cycles' },
  { type: 'no_call', symbol: 'console.log', scope: './web' },
  { type: 'grep_absent', pattern: 'TODO', scope: '*.ts' },
  { type: 'no_import', path: 'lib', scope: './db', known: [{ at: 'file:db/a.ts', count: 2 }] },
  { type: 'companion', scope: 'lib/$n.py', path: 'db/$n.py' },
  { type: 'no_cycles', kind: 'file' },
  { type: 'no_import', path: 'moment', scope: './lib', transitive: true },
  { type: 'layers', layers: ['web', 'db'], transitive: true },
];
const FOLDERS = ['web', 'lib', 'db'];
const NAMES = ['a', 'b', 'c'];

function changes(seed) {
  let state = seed;
  const pick = (items) => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
  const module = () => `${pick(FOLDERS)}/${pick(NAMES)}`;
  const LINES = {
    ts: () =>
      pick([
        `import '../${module()}';`,
        `import '../${module()}';`,
        "import '@x';",
        "import 'when';",
        'import(name);',
        '// TODO',
        'export const say = console.log;',
        `import { say } from '../${module()}'; say();`,
        '',
      ]),
    py: () =>
      pick([
        `import ${module().replace('/', '.')}`,
        `import ${pick(NAMES)}`,
        'import db',
        `db.${pick(NAMES)}.q()`,
        '',
      ]),
    java: () =>
      pick([
        `import ${module().replace(/\/(.)/, (_, name) => `.${name.toUpperCase()}`)};`,
        `import ${pick(FOLDERS)}.*;`,
        '',
      ]),
  };
  const texts = new Map();
  const source = () => {
    const file = newSource();
    texts.set(...Object.entries(file)[0]);
    return file;
  };
  /** It keeps what the file has, and most often its imports. */
  const edit = () => {
    const [path, old] = pick([...texts]);
    const line = pick(['', '', LINES[path.split('.')[1]]()]);
    texts.set(path, old.replace(/^(package .*\n)?/, `$1${line}\n`));
    return { [path]: texts.get(path) };
  };
  const newSource = () => {
    const [stem, ending] = [module(), pick(['ts', 'ts', 'py', 'java'])];
    const text = [LINES[ending](), LINES[ending]()].join('\n');
    const name = stem.at(-1).toUpperCase();
    if (ending !== 'java') return { [`${stem}.${ending}`]: `${text}\n` };
    return {
      [`${stem.slice(0, -1)}${name}.java`]: `package ${pick([stem.split('/')[0], 'db'])};\n${text}\nclass ${name} { ${pick(NAMES).toUpperCase()} a; }\n`,
    };
  };
  const KINDS = [
    ...[source, source, source, source, edit, edit, edit, edit],
    () => ({ [Object.keys(source())[0]]: null }),
    () => ({
      'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { '@x': [`./${module()}`] } } }),
    }),
    () => ({
      'package.json': JSON.stringify({ dependencies: { when: pick(['1', 'npm:moment@2']) } }),
    }),
    () => ({ [`${pick(FOLDERS)}/__init__.py`]: pick(['', null]) }),
    () => ({ '.recon/config.yaml': `format: 4\nexclude: [${pick(['', 'web/a.ts'])}]\n` }),
    () => decision('r0', 'R0', evidence({ ...RULES[0], except: [`web/${pick(NAMES)}.ts`] })),
  ];
  return {
    source,
    next: () => Object.assign({}, ...[1, 2].slice(0, pick([1, 1, 2])).map(() => pick(KINDS)())),
  };
}

const hitsOf = (repo, ...flags) =>
  JSON.parse(repo.recon('verify', '--json', ...flags).stdout)
    // A branch may not use up what `known` has to spare, though a whole run lets it.
    .errors.filter(({ code, record }) => code.endsWith('_evidence') && record.id !== 'r8')
    .flatMap(({ record, hits = [] }) => hits.map(({ at, what }) => `${record.id} ${at} ${what}`))
    .sort();

/** A whole run builds on the one before it, which this one has not seen. */
const afresh = ({ dir, env }) =>
  Object.assign(new Repo(dir), { env: { ...env, RECON_CACHE_DIR: temporaryFolder() } }).recon(
    'verify',
    '--json',
  ).stdout;

function less(now, before) {
  const left = [...before];
  return now.filter((one) => !left.includes(one) || !left.splice(left.indexOf(one), 1));
}

for (const seed of (process.env.SEEDS ?? '3 17 2026').split(' ').map(Number))
  test(`a comparison is the difference of two whole runs, with seed ${seed}`, () => {
    const { source, next } = changes(seed);
    const repo = Repo.initialised(
      Object.assign(
        Object.fromEntries(
          FOLDERS.flatMap((folder) =>
            ['ts', 'py'].map((ending) => [`${folder}/keep.${ending}`, '']),
          ),
        ),
        ...Array.from({ length: 10 }, source),
        ...RULES.map((check, at) => decision(`r${at}`, `R${at}`, evidence(check))),
      ),
    );
    let [before, seen] = [hitsOf(repo), 0];
    for (let step = 0; step < Number(process.env.STEPS ?? 14); step++) {
      const change = next();
      const now = hitsOf(repo.write(change));
      const [added, expected] = [hitsOf(repo, '--since', 'HEAD'), less(now, before)];
      // A circle is blamed on its new lines alone, and what moves takes its hits along.
      const mayMove = Object.values(change).includes(null) && Object.keys(change).length > 1;
      const isExact = (one) => !/^r(5|10) /.test(one) && !mayMove;
      assert.equal(added.filter(isExact), expected.filter(isExact), JSON.stringify(change));
      assert.equal(less(added, expected), [], JSON.stringify(change));
      const circles = (all) =>
        ['r5 ', 'r10 '].filter((id) => all.some((one) => one.startsWith(id)));
      if (!mayMove) assert.equal(circles(added), circles(expected), JSON.stringify(change));
      const verdict = afresh(repo);
      assert.equal(repo.recon('verify', '--json').stdout, verdict, JSON.stringify(change));
      const { errors, warnings } = JSON.parse(verdict);
      assert.equal(repo.json('status').findings, [...errors, ...warnings], JSON.stringify(change));
      seen += expected.length;
      before = now;
      repo.commit();
    }
    assert.ok(seen > 3, 'too few changes added a hit');
  });

test.run();
