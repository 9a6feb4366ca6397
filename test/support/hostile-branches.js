import { decision, edges } from './repo.js';
import { randomOf } from './seeded.js';

const MIB = 2 ** 20;
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const files = (count, make) => Object.assign({}, ...many(count, make));
const checks = (...specs) => ['evidence:', ...specs.map((spec) => `  - check: { ${spec} }`)];
const nested = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);

function aliasBomb(levels) {
  const level = (n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`;
  return ['k0: &a0 xxxxxxxxxxxxxxxxxxxxxxxx', ...many(levels, level)].join('\n');
}

function noise(length, seed) {
  const random = randomOf(seed);
  return many(length, () => random.pick('ab')).join('');
}

/** Source that nests or repeats one construct up to the size limit, in a file for each. */
function sources(ending, head, size, constructs) {
  const text = ([before, open, middle, close]) =>
    `${head}${before}${nested(open, middle, close, Math.floor(size / (open + close).length))}\n`;
  return files(constructs.length, (n) => ({ [`deep/f${n}.${ending}`]: text(constructs[n]) }));
}

/**
 * What a branch can hold to stall or exhaust Recon. `size` scales the bulk, and 1 fills the limits.
 * `named` is what the index must then say.
 */
export const HOSTILE_BRANCHES = {
  'an alias bomb in a record and in the config': {
    files: () => ({
      ...decision('bomb', 'Bomb', aliasBomb(12)),
      '.recon/config.yaml': aliasBomb(12),
    }),
    named: /config\.yaml:\d+: .*aliases expand[\s\S]*bomb\.yaml:\d+: .*aliases expand/,
  },
  'many small alias bombs': {
    files: (size) =>
      files(2000 * size, (n) =>
        decision(`b${n}`, `B${n}`, aliasBomb(4), 'z: [*a4, *a4, *a4, *a4, *a4, *a4]'),
      ),
    named: /b0\.yaml:\d+: .*aliases expand/,
  },
  'deep nesting in records and in the config': {
    files: (size) => ({
      ...decision('flow', 'Flow', `x: ${'['.repeat(900_000 * size)}`),
      ...decision('block', 'Block', `x:\n${'- '.repeat(400_000 * size)}a`),
      '.recon/config.yaml': `x: ${'{a: '.repeat(200_000 * size)}`,
    }),
    named: /(64 levels[\s\S]*){3}/,
  },
  'huge files': {
    files: (size) => ({
      ...decision('huge', 'Huge', `reasoning: ${'x'.repeat(MIB + 60 * MIB * size)}`),
      'huge.go': `package p\n${'var a int\n'.repeat(MIB / 4 + 6 * MIB * size)}`,
    }),
    named: /over the limit of 1 MiB[\s\S]*over the limit of 2 MiB/,
  },
  'records that are nearly all punctuation': {
    files: (size) =>
      files(Math.ceil(20 * size), (n) =>
        decision(`p${n}`, `P${n}`, `x: [${'a,'.repeat(500_000)}]`),
      ),
    named: /YAML tokens/,
  },
  'records with an error in every character': {
    files: (size) =>
      files(Math.ceil(5 * size), (n) => decision(`e${n}`, `E${n}`, `x: [${','.repeat(280_000)}]`)),
    named: /e0\.yaml:\d+: .*bad YAML/,
  },
  'very many records that do not load': {
    files: (size) => files(5000 * size, (n) => decision(`n${n}`, `[${n}`)),
    named: /n0\.yaml:\d+: .*bad YAML/,
  },
  'very many refs that lead nowhere': {
    files: (size) =>
      decision(
        'refs',
        'Refs',
        edges(
          'affects',
          ...many(
            5000 * size,
            (n) => `${['file:', 'package:', 'symbol:', 'symbol:a:'][n % 4]}gone${n}`,
          ),
        ),
      ),
    named: /file:gone0 is missing/,
  },
  'values that make a pattern backtrack': {
    files: (size) => ({
      ...decision('digits', 'Digits', `x: ${'1'.repeat(900_000 * size)}x`),
      ...decision('spaces', 'Spaces', `reasoning: a${' '.repeat(900_000 * size)}b`),
      ...decision('name', 'Name', edges('affects', `symbol:${'a'.repeat(900_000 * size)}.b`)),
      ...decision('path', 'Path', edges('affects', `file:${'a/'.repeat(450_000 * size)}b`)),
      ...decision(
        'check',
        'Check',
        ...checks(`type: symbol_exists, symbol: "${'['.repeat(900_000 * size)}.b"`),
      ),
    }),
    named: /(yaml:3: .*limited to 2000 characters[\s\S]*){3}/,
  },
  'slow patterns': {
    files: (size) => ({
      ...files(4, (n) => ({ [`noise${n}.txt`]: noise(2_000_000 * size, n) })),
      ...decision(
        'slow',
        'Slow',
        ...checks(
          'type: grep_pattern, pattern: "(a{1,30}){30}x"',
          'type: grep_absent, pattern: "(a+)+$x"',
          ...many(
            Math.ceil(40 * size),
            (n) => `type: grep_absent, pattern: "[ab]*a[ab]{${300 + n}}[cd]"`,
          ),
        ),
      ),
    }),
    named: /too complex/,
  },
  'very many checks': {
    files: (size) => ({
      ...files(2000 * size, (n) => ({ [`src/f${n}.go`]: `package p\nimport "a${n}"\n` })),
      ...files(5, (r) =>
        decision(
          `c${r}`,
          `C${r}`,
          ...checks(
            ...many(1000 * size, (n) =>
              n % 2
                ? `type: no_import, path: a${n}/${r}`
                : `type: grep_absent, pattern: "a${n}|x${r}"`,
            ),
          ),
        ),
      ),
    }),
    named: /matches/,
  },
  'slow globs in checks': {
    files: (size) => ({
      ...files(1000 * size, (n) => ({ [`${'a'.repeat(200)}${n}.txt`]: `${n}` })),
      ...decision(
        'globs',
        'Globs',
        ...checks(
          `type: grep_absent, pattern: x, scope: "${'{a,b}'.repeat(30)}"`,
          ...many(
            50 * size,
            (n) =>
              `type: grep_absent, pattern: x, scope: "*${'[a-b]'.repeat(100)}${'{c,d}'.repeat(6)}${n}*"`,
          ),
        ),
      ),
    }),
    named: /limited to 64 alternatives/,
  },
  'slow globs in the config': {
    files: (size) => ({
      ...files(1000 * size, (n) => ({ [`${'a'.repeat(200)}${n}.go`]: 'package p\n' })),
      '.recon/config.yaml': `exclude:\n${many(3000 * size, (n) => `  - "*${'?'.repeat(100)}${'{c,d}'.repeat(6)}${n}*"`).join('\n')}\n`,
    }),
    named: /config\.yaml:1: A list of globs is limited/,
  },
  'deep Go': {
    files: (size) =>
      sources('go', 'package p\n', 2_000_000 * size, [
        ['var a = ', '(', '1', ')'],
        ['func F() ', '{', '', '}'],
        ['var b = ', 'func(){', '', '}'],
        ['type T ', '[]', 'int', ''],
        ['func G() { ', '(', '', ''],
      ]),
    named: /f4\.go.*unclosed bracket/,
  },
  'crowded Go': {
    files: (size) =>
      sources('go', 'package p\n', 1_200_000 + 800_000 * size, [
        ['var ', 'a,', 'b int', ''],
        ['', 'var a\n', '', ''],
        ['', 'import "a"\n', '', ''],
      ]),
    named: /(over the limit of 100000 declarations[\s\S]*){3}/,
  },
  'deep TypeScript': {
    files: (size) =>
      sources('ts', '', 2_000_000 * size, [
        ['const a = ', '(\n', '1', ')'],
        ['const b = ', '[\n', '', ']'],
        ['', 'namespace A {\n', '', '}'],
        ['type T = ', 'A<\n', 'B', '>'],
        ['f', '(<\n', '', ''],
      ]),
    named: /f4\.ts: (too tangled|syntax error)/,
  },
  'deep Python': {
    files: (size) =>
      sources('py', '', 2_000_000 * size, [
        ['a = ', '(', '1', ')'],
        ['b = ', 'lambda: ', '1', ''],
        ['c = ', '-', '1', ''],
        ['d = ', '[(', '', ''],
      ]),
    named: /f3\.py: (too tangled|syntax error)/,
  },
  'documents that nest and repeat, and comments that cite them': {
    files: (size) => ({
      '.recon/config.yaml': 'format: 2\ndocuments: [adr]\n',
      'adr/0001-huge.md': 'x'.repeat(MIB + 1),
      ...files(6, (n) => ({
        [`adr/001${n}-a.${['md', 'rst', 'adoc'][n % 3]}`]: [
          '> ',
          '[',
          '*a ',
          '`a/b` ',
          'Supersedes 1, ',
          '# Status\n',
        ][n].repeat(70_000 * size),
      })),
      'cites.py': many(100_000 * size, (n) => `# ADR-${n % 20}`).join('\n'),
    }),
    named: /0001-huge\.md:1: .*over the limit of 1 MiB/,
  },
  'long lists of known violations and exceptions': {
    files: (size) => ({
      ...decision(
        'known',
        'Known',
        ...checks(
          `type: grep_absent, pattern: package, known: [${many(15_000 * size, (n) => `{ at: "file:gone/${n}.go", count: 1 }`)}]`,
          `type: no_import, path: fmt, except: [${many(15_000 * size, (n) => `"a${n}/**/*b*"`)}]`,
        ),
      ),
    }),
    named: /file:gone\/0\.go|matches|known\.yaml/,
  },
  'code in other languages that nests': {
    files: (size) =>
      Object.assign(
        decision('rule', 'Rule', ...checks('type: no_import, path: fmt')),
        ...['java', 'cs', 'rs', 'rb', 'cpp', 'kt'].map((ending) =>
          sources(ending, '', 300_000 * size, [['class A ', '{(', '', '']]),
        ),
      ),
    named: /f0\.java: /,
  },
  'code that stalls a grammar, under an import rule': {
    files: (size) => ({
      ...decision('rule', 'Rule', ...checks('type: no_import, path: fmt')),
      ...files(Math.ceil(20 * size), (n) => ({
        [`slow/${n}.ex`]: `${' '.repeat(400 + n)}\n`.repeat(800 * size),
        [`slow/${n}.swift`]: `# ${n}${'x'.repeat(80)}\n`.repeat(4000 * size),
        [`slow/${n}.kt`]: `// ${'{ '.repeat(200 + n)}\n`.repeat(100 * size),
      })),
    }),
    named: /slow\/0\.swift: /,
  },
  'manifests that nest, chain and repeat': {
    files: (size) => ({
      'web/package.json': JSON.stringify({
        workspaces: many(20_000 * size, (n) => `${'{a,b}'.repeat(6)}${n}/*`),
      }),
      'web/pnpm-workspace.yaml': '\n'.repeat(1_000_000 * size),
      'web/deep/package.json': '['.repeat(2_000_000 * size),
      'web/tsconfig.json': '{ "extends": "./tsconfig.0.json" }',
      ...files(6000 * size, (n) => ({
        [`web/tsconfig.${n}.json`]: `{ "extends": "./tsconfig.${n + 1}.json" }`,
      })),
      'web/deep/a.ts': 'import "b";\nexport const = ;\n',
      'go.work': `use (\n${'.\n'.repeat(500_000 * size)})\n`,
      'go.mod': `module example.com/app\n${many(40_000 * size, (n) => `replace a${n} => ./a`).join('\n')}`,
    }),
    named: /a\.ts: syntax error/,
  },
};
