import type { Check, CheckKey } from '../../records/evidence.ts';
import { normaliseTarget } from '../../records/refs.ts';
import type { CheckType } from './check-type.ts';

const bare = (text: string) => text.replace(/^(file|package|symbol):/, '');

/** `internal/db/...`, `internal/db/**` and `shop.db.*` all mean the module with its parts. */
export function moduleOf(path: string): string {
  return bare(path).replace(/(\/(\.\.\.|\*\*(\/\*)?|\*)|(?<!\/[^/]*)\.\*\*?)$/, '');
}

/** Each loads its code only when it runs. */
export const CHECK_TYPES: CheckType[] = [
  {
    name: 'file_exists',
    needs: 'path',
    takes: [],
    subject: (path) =>
      normaliseTarget(path.startsWith('package:') ? 'package' : 'file', bare(path)),
    dependsOn: ['layout'],
    run: async (context) => (await import('./exists.ts')).exists(context),
  },
  {
    name: 'symbol_exists',
    needs: 'symbol',
    takes: [],
    subject: (symbol) => normaliseTarget('symbol', bare(symbol)),
    dependsOn: ['layout'],
    run: async (context) => (await import('./exists.ts')).exists(context),
  },
  {
    name: 'grep_pattern',
    needs: 'pattern',
    takes: ['scope'],
    dependsOn: ['scope'],
    run: async (context) => (await import('./grep.ts')).matchesSomewhere(context),
  },
  {
    name: 'grep_absent',
    needs: 'pattern',
    takes: ['scope'],
    forbids: true,
    dependsOn: ['scope'],
    run: async (context) => (await import('./grep.ts')).matchesNowhere(context),
  },
  {
    name: 'no_import',
    needs: 'path',
    takes: ['scope'],
    subject: (path) =>
      /[*?]/.test(moduleOf(path)) ? undefined : normaliseTarget('import', moduleOf(path)),
    pathMayBeOutside: true,
    forbids: true,
    dependsOn: ['scope', 'layout'],
    run: async (context) => (await import('./no-import.ts')).neverImported(context),
  },
];

export const CHECK_TYPE_NAMES = CHECK_TYPES.map(({ name }) => name);

export function findCheckType(name: string | undefined): CheckType | undefined {
  return CHECK_TYPES.find((type) => type.name === name);
}

/** The ref that a check is about. An `import:` is in the repository or from outside. */
export function refOfCheck(check: Check): { key: CheckKey; ref: string } | undefined {
  const type = findCheckType(check.type);
  const value = type && check[type.needs];
  const ref = value && type.subject?.(value);
  return ref ? { key: type.needs, ref } : undefined;
}
