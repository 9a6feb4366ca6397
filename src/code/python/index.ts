import type { Language } from '../model/language.ts';

export const python: Language = {
  name: 'python',
  dialects: { '.py': 'python', '.pyi': 'python', '.pyw': 'python', '.ipynb': 'notebook' },
  titles: { '.ipynb': 'Jupyter' },

  bytesPerMs: 2500,

  isTest: (path) => /(^|\/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$|(^|\/)tests?\//.test(path),
  async loadReader(dialect) {
    const reader = await (await import('./reader.ts')).pythonReader();
    return dialect === 'notebook' ? (await import('./notebook.ts')).notebookReader(reader) : reader;
  },
  async loadScanner(dialect) {
    const { pythonScanner } = await import('./scanner.ts');
    return dialect === 'notebook'
      ? (await import('./notebook.ts')).notebookScanner(pythonScanner)
      : pythonScanner;
  },
  imports: {
    separator: '.',
    spell: (name) => name.replaceAll('-', '_'),
    leavesStubs: true,
    // A notebook starts with a brace, and its JSON may escape any letter.
    computes: [
      /^\s*\{/,
      /import(?:_module|__|orskip)|run_module|resolve_name|ForeignKey|To(?:One|Many)Field/,
    ],
    readsBodies: () => 'own',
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
