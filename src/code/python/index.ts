import type { Language } from '../model/language.ts';

export const python: Language = {
  name: 'python',
  dialects: { '.py': 'python', '.pyi': 'python', '.pyw': 'python' },

  bytesPerMs: 2500,

  isTest: (path) => /(^|\/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$|(^|\/)tests?\//.test(path),
  loadReader: async () => (await import('./reader.ts')).pythonReader(),
  loadScanner: async () => (await import('./scanner.ts')).pythonScanner,
  imports: {
    separator: '.',
    leavesStubs: true,
    isManifest: (name) => /^(pyproject\.toml|setup\.(py|cfg)|manage\.py)$/.test(name),
    marksPackage: (name) => name === '__init__.py',
    loadResolver: async () => (await import('./imports.ts')).pythonResolver,
  },
  linking: {
    lookup: 'scoped',
    exports: 'visible',
    routing: { defaultMethod: 'GET' },
    submodules: true,
    initialiser: '__init__',
    inheritance: 'leftmost',
    collections: { item: ['get', 'pop', 'popleft', 'setdefault'], same: ['copy'], visit: [] },
  },
};
