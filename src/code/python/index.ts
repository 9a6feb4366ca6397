import type { Language } from '../model/language.ts';

export const python: Language = {
  name: 'python',
  dialects: { '.py': 'python', '.pyi': 'python' },
  place: 'file',
  bytesPerMs: 2500,
  separator: '.',
  isTest: (path) => /(^|\/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$|(^|\/)tests?\//.test(path),
  isManifest: (name) => /^(pyproject\.toml|setup\.(py|cfg)|manage\.py)$/.test(name),
  loadReader: async () => (await import('./reader.ts')).pythonReader(),
  loadResolver: async () => (await import('./imports.ts')).pythonResolver,
  linking: {
    submodules: true,
    initialiser: '__init__',
    inheritance: 'leftmost',
    collections: { item: ['get', 'pop', 'popleft', 'setdefault'], same: ['copy'], visit: [] },
  },
};
