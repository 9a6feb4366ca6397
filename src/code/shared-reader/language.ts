import type { Imports, Language } from '../model/language.ts';
import type { Naming } from './by-name.ts';
import type { Syntax } from './syntax.ts';

export const TEST_FOLDER = /(^|\/)([tT]ests?|__tests__|__mocks__|testdata|e2e)\//;

interface Declared
  extends Omit<Language, 'isTest' | 'loadReader' | 'bytesPerMs'>,
    Partial<Pick<Language, 'loadReader' | 'bytesPerMs'>> {
  /** Tests beside those in a folder such as `test/`. */
  tests?: RegExp;
  syntax: Syntax;
}

/** A language on the shared reader. Its dialects are the names of grammars. */
export function onSharedReader({ tests, syntax, ...declared }: Declared): Language {
  return {
    bytesPerMs: 2000,
    isTest: (path) => TEST_FOLDER.test(path) || tests?.test(path) === true,
    loadReader: async (grammar) => (await import('./reader.ts')).sharedReader(grammar, syntax),
    linking: {
      lookup: 'written',
      exports: 'declared',
      inheritance: 'leftmost',
      initialiser: 'new',
    },
    ...declared,
  };
}

/** Imports that name what files declare, wherever those files lie. */
export function byName(naming: Naming, others: Partial<Imports> = {}): Imports {
  return {
    separator: naming.separator,
    outlines: naming.sees === 'enclosing' || naming.moduleOf ? 'all' : 'named',
    isManifest: () => false,
    loadResolver: async () => (await import('./by-name.ts')).resolverByName(naming),
    ...others,
  };
}

/** Imports that name files, from folders that only the build knows. */
export const BY_PATH: Imports = {
  separator: '/',
  isManifest: () => false,
  loadResolver: async () => (await import('./by-path.ts')).resolverByPath,
};
