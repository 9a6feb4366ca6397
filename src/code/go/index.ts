import type { Language } from '../model/language.ts';
import { roleInGo } from './roles.ts';

export const go: Language = {
  name: 'go',
  dialects: { '.go': 'go' },
  bytesPerMs: 12_000,
  isTest: (path) => path.endsWith('_test.go'),
  loadReader: async () => (await import('./reader.ts')).goReader,
  loadScanner: async () => (await import('./reader.ts')).goScanner,
  roleAt: roleInGo,
  folderScope: true,
  beforeDeclaredName: String.raw`(?:\n(?:func |type |var |const |\t)|\) )`,
  detachedMembers: true,
  streamed: true,
  imports: {
    separator: '/',
    computes: [/\\[xuU0-7]/],
    needsNoSpelling: (name, manifests) =>
      manifests.some((text) => text.includes(`=> ${name.split('/', 1).join()}`)),
    isApart: (name) => name.endsWith('_test'),
    isManifest: (name) => name === 'go.mod' || name === 'go.work',
    // The standard library's log/slog is no part of log, and its math/rand/v2 replaces math/rand.
    isPartOf: (module, rest, asksForParts) =>
      module.includes('.') || (asksForParts && !/^v\d+($|\/)/.test(rest)),
    loadResolver: async () => (await import('./imports.ts')).goResolver,
  },
  linking: {
    lookup: 'scoped',
    exports: 'declared',
    inheritance: 'shallowest',
    staticTypes: true,
    indexedGenerics: true,
    receiverGenerics: true,
    routing: { defaultMethod: 'ANY', routersAreHandlers: true },
  },
};
