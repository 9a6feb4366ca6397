import type { Imports, Language, Linking } from '../model/language.ts';
import type { Naming } from './by-name.ts';
import type { Syntax } from './syntax.ts';

export const TEST_FOLDER = /(^|\/)([tT]ests?|__tests__|__mocks__|testdata|e2e)\//;

/** Gives one dialect to file endings, which are separated by spaces. */
export const dialectsOf = (dialect: string, endings: string) =>
  Object.fromEntries(endings.split(' ').map((ending) => [ending, dialect]));

interface LanguageTraits
  extends Omit<Language, 'isTest' | 'loadReader' | 'bytesPerMs'>,
    Partial<Pick<Language, 'loadReader' | 'bytesPerMs'>> {
  /** Tests beside those in a folder such as `test/`. */
  tests?: RegExp;
  syntax: Syntax;
  /** How its calls are written, where they are not resolved. */
  calls?: Partial<Linking>;
}

/** A language on the shared reader. Its dialects are the names of grammars. */
export function onSharedReader({ tests, syntax, calls, ...declared }: LanguageTraits): Language {
  return {
    bytesPerMs: 2000,
    isTest: (path) => TEST_FOLDER.test(path) || tests?.test(path) === true,
    loadReader: async (grammar) => (await import('./reader.ts')).sharedReader(grammar, syntax),
    linking: {
      lookup: 'written',
      exports: 'declared',
      inheritance: 'leftmost',
      initialiser: 'new',
      ...calls,
    },
    ...declared,
  };
}

/** Imports that name what files declare, wherever those files lie. */
export function byName(naming: Naming, others: Partial<Imports> = {}): Imports {
  return {
    separator: naming.separator,
    heads: naming.sees === 'enclosing' || naming.moduleOf ? 'all' : 'named',
    byPackage: naming.statesPackage && { prelude: naming.prelude ?? [] },
    signs: /^[ \t]*import[ \t]/gm,
    isManifest: () => false,
    needsNoSpelling: (name) =>
      naming.prelude?.some((one) => `${one}.`.startsWith(`${name}.`)) === true,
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
