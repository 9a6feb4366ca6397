import type { Language } from '../model/language.ts';

export const go: Language = {
  name: 'go',
  dialects: { '.go': 'go' },
  place: 'folder',
  bytesPerMs: 12_000,
  separator: '/',
  isTest: (path) => path.endsWith('_test.go'),
  isManifest: (name) => name === 'go.mod' || name === 'go.work',
  // The standard library's math/rand/v2 replaces math/rand, and is no part of it.
  isPartOf: (module, rest) => module.includes('.') || !/^v\d+($|\/)/.test(rest),
  loadReader: async () => (await import('./reader.ts')).goReader,
  loadResolver: async () => (await import('./imports.ts')).goResolver,
  linking: { inheritance: 'shallowest', staticTypes: true },
};
