import type { Language } from '../model/language.ts';
import { BUNDLER_CONFIG } from './bundlers.ts';

/** A manifest can give a package another name. */
const RENAMES = /"imports"|alias|node_modules|\b(?:npm|jsr|workspace):[@a-z]/i;

export const typescript: Language = {
  name: 'typescript',
  title: 'TypeScript',
  titles: {
    '.js': 'JavaScript',
    '.jsx': 'JavaScript',
    '.mjs': 'JavaScript',
    '.cjs': 'JavaScript',
    '.vue': 'Vue',
    '.svelte': 'Svelte',
    '.astro': 'Astro',
  },
  dialects: {
    '.ts': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.tsx': 'tsx',
    '.js': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.jsx': 'javascript',
    '.vue': 'vue',
    '.svelte': 'svelte',
    '.astro': 'astro',
  },

  bytesPerMs: 2500,

  isTest: (path) => /\.(test|spec)\.\w+$|(^|\/)(tests?|__tests__|__mocks__|e2e)\//.test(path),
  loadReader: async (dialect) => (await import('./reader.ts')).typescriptReader(dialect),
  loadScanner: async (dialect) => (await import('./scanner.ts')).typescriptScanner(dialect),
  imports: {
    separator: '/',
    spell: (name) => name.replace(/^((?:@[^/]+\/)?[^@/][^/]*\/.+)\.[cm]?js$/, '$1'),
    leavesStubs: true,
    computes: [
      // An escape in the path of a statement, or a comment before that path.
      /(?:from|import)\s*(?:'[^'\n\\]*\\|"[^"\n\\]*\\|\/[/*])/,
      /import(?:Actual|Mock|\b(?!\s*[\w{*'"$]))|[rR]equire(?:Actual|Mock)?\b|getBuiltinModule/,
    ],
    needsNoSpelling: (name, manifests) =>
      manifests.some((text) => RENAMES.test(text) && text.includes(name.split('/', 1).join())),
    isManifest: (name) =>
      /^(package\.json|[tj]sconfig.*\.json|pnpm-workspace\.yaml|deno\.jsonc?)$/.test(name) ||
      BUNDLER_CONFIG.test(name),
    readsBodies: (paths) => paths.some((path) => path.includes('nuxt.config.')) && 'others',
    mayBeExtended: (name) => name.endsWith('.json'),
    loadResolver: async () => (await import('./imports.ts')).typescriptResolver,
  },
  linking: {
    lookup: 'scoped',
    exports: 'marked',
    routing: { defaultMethod: 'ANY', dropsFinalSlash: true },
    initialiser: 'constructor',
    inheritance: 'leftmost',
    collections: {
      item: ['at', 'find', 'findLast', 'get', 'pop', 'shift'],
      same: ['concat', 'filter', 'reverse', 'slice', 'sort', 'toReversed', 'toSorted'],
      visit: [
        'every',
        'filter',
        'find',
        'findIndex',
        'findLast',
        'flatMap',
        'forEach',
        'map',
        'some',
      ],
    },
  },
};
