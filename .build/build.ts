/** Bundles `src/` into `dist/`: one chunk for each lazy import, so a command loads only its own. */
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { build, type Plugin, transform } from 'esbuild';
import { packExtension } from './extension.ts';
import { noticesOf } from './notices.ts';
import { packOf } from './pack.cjs';
import { bundleSqlite } from './sqlite.ts';

/** The folders that hold the grammars, with the names of those taken from each. */
const GRAMMARS = {
  '@vscode/tree-sitter-wasm/wasm':
    'go typescript tsx javascript python java c-sharp rust cpp ruby php bash',
  '@repomix/tree-sitter-wasms/out': 'c swift dart',
  '@tree-sitter-grammars/tree-sitter-kotlin': 'kotlin',
  '@tree-sitter-grammars/tree-sitter-hcl': 'hcl',
  'tree-sitter-scala': 'scala',
  'tree-sitter-elixir': 'elixir',
};

process.chdir(join(import.meta.dirname, '..'));
const { version } = JSON.parse(fs.readFileSync('package.json', 'utf8')) as { version: string };

/** Covers all that decides what the index and the cache hold. */
function buildId(): string {
  const hash = createHash('sha256');
  // The lock file has the versions of the grammars.
  for (const name of ['package.json', 'package-lock.json']) hash.update(fs.readFileSync(name));
  for (const folder of ['src', 'migrations']) {
    const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
    for (const name of names.filter((path) => /\.(ts|sql)$/.test(path)).sort()) {
      hash.update(fs.readFileSync(join(folder, name)));
    }
  }
  return hash.digest('hex').slice(0, 10);
}

/**
 * Turns a chunk's list of exports into plain properties. Those of esbuild are getters behind getters,
 * which slow every call between chunks. Only a name that is assigned again keeps one.
 */
function withPlainExports(chunk: string): string {
  return chunk.replace(/^export \{([^}]*)\};$/m, (_, list: string) => {
    const properties = (list.match(/[\w$][^,\n]*/g) ?? []).map((item) => {
      const [local = '', name = local] = item.split(' as ');
      const assigned = new RegExp(
        `(?<!var |[.\\w$])${local.replaceAll('$', '\\$')}( \\W{0,3}= |\\+\\+|--)`,
      );
      return assigned.test(chunk) ? `get ${name}() { return ${local}; }` : `${name}: ${local}`;
    });
    return `module.exports = { __esModule: true, ${properties} };`;
  });
}

/** esbuild would copy all that a module exports into an object of getters. */
function withPlainImports(chunk: string): string {
  return chunk
    .replace(/^import \* as (\w+) from ("[^"]+");$/gm, 'var $1 = require($2);')
    .replace(/\bimport\(("[^"]+")\)/g, 'Promise.resolve().then(() => require($1))');
}

/** A chunk is loaded when one of its exports is first used, so a command pays only for the code that it runs. */
function withLazyImports(chunk: string): string {
  const sources = new Map<string, string>();
  const rest = chunk.replace(
    /^var (import_\w+) = (require\("[^"]+"\));$/gm,
    (_, name: string, source: string) => {
      sources.set(name, source);
      return '';
    },
  );
  const lazy = rest.replace(/\b(import_\w+)(?=\.)/g, (name) =>
    sources.has(name) ? `(${name} ??= ${sources.get(name)})` : name,
  );
  return sources.size > 0 ? `var ${[...sources.keys()]};${lazy}` : lazy;
}

/** ast-grep's glue keeps its engine in variables of the module. As a function, it can start a new one. */
const astGrepAsFunction: Plugin = {
  name: 'ast-grep',
  setup: (bundler) =>
    bundler.onLoad({ filter: /ast-grep.wasm.wasm_bg\.js$/ }, async ({ path }) => {
      const source = fs.readFileSync(path, 'utf8').replace(/^import .*/, '');
      const { code } = await transform(source, { format: 'iife', globalName: 'glue' });
      return { contents: `export default function (Parser, Language) {\n${code}\nreturn glue;\n}` };
    }),
};

const id = buildId();
const { outputFiles, metafile } = await build({
  plugins: [astGrepAsFunction],
  entryPoints: {
    library: 'src/index.ts',
    main: 'src/cli/main.ts',
    serve: 'src/library/serve.ts',
    worker: 'src/snapshot/facts/worker.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  conditions: ['module'],
  alias: {
    pako: './.build/pako.js',
    yaml: './node_modules/yaml/browser/index.js',
    'web-tree-sitter': './node_modules/web-tree-sitter/web-tree-sitter.cjs',
  },
  define: {
    BUILD: JSON.stringify(`${id} ${version}`),
    'import.meta.dirname': '__dirname',
    // isomorphic-git prefers these web APIs, and loading them costs more than they save.
    CompressionStream: 'undefined',
    'crypto.subtle': 'undefined',
  },
  write: false,
  metafile: true,
});

fs.rmSync('dist', { recursive: true, force: true });
fs.mkdirSync('dist/wasm', { recursive: true });
const sources: [name: string, source: string][] = [];
for (const { path, text } of outputFiles) {
  // Node starts CommonJS faster than modules, but esbuild splits only modules.
  const { code: eager } = await transform(withPlainImports(withPlainExports(text)), {
    format: 'cjs',
  });
  const { code } = await transform(withLazyImports(eager), {
    format: 'cjs',
    minify: !process.env.RECON_DEBUG,
  });
  sources.push([
    `./${basename(path)}`,
    `(function(module,require,__dirname){"use strict";${code}\n})`,
  ]);
}
fs.writeFileSync('dist/chunks.pack', packOf(sources));
fs.copyFileSync('.build/pack.cjs', 'dist/pack.cjs');
const loader = fs.readFileSync('.build/loader.cjs', 'utf8').replace('BUILD_ID', id);
const start =
  "if (process.argv[2] === '--worker') load('./worker.js').serve();\nelse if (process.argv[2] === '--library') load('./serve.js').serve();\nelse load('./main.js').main();";
fs.writeFileSync('dist/recon.cjs', `#!/usr/bin/env node\n${loader}\n${start}\n`, { mode: 0o755 });
const exported = ['open', 'ReconError'].map(
  (name) => `exports.${name} = load('./library.js').${name};\n`,
);
fs.writeFileSync('dist/index.cjs', `${loader}\n${exported.join('')}`);
fs.copyFileSync(
  'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  'dist/wasm/web-tree-sitter.wasm',
);
fs.copyFileSync('node_modules/@ast-grep/wasm/wasm_bg.wasm', 'dist/wasm/ast-grep.wasm');
for (const [folder, names] of Object.entries(GRAMMARS)) {
  for (const name of names.split(' ').map((grammar) => `tree-sitter-${grammar}.wasm`)) {
    fs.copyFileSync(`node_modules/${folder}/${name}`, `dist/wasm/${name}`);
  }
}
const page = await build({
  entryPoints: ['src/render/page/page.ts', 'src/render/page/page.css'],
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  metafile: true,
});
fs.copyFileSync('src/render/page/page.html', 'dist/page/page.html');
await packExtension(version);

const notices = noticesOf([
  ...Object.keys(page.metafile.inputs),
  ...Object.keys(metafile.inputs),
  ...(await bundleSqlite()),
  ...Object.keys(GRAMMARS).map((folder) => `node_modules/${folder}/`),
]);
fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices);
