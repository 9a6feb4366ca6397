import { SYMBOL_KINDS } from '../../code/model/outline.ts';
import type { Check, CheckKey } from '../../records/evidence.ts';
import { CHECK_KEYS } from '../../records/evidence.ts';
import { textsAt } from '../../records/fields.ts';
import { normaliseTarget } from '../../records/refs.ts';
import type { CheckType } from './check-type.ts';

const bare = (text: string) => text.replace(/^(file|package|symbol):/, '');

/** `internal/db/...`, `internal/db/**` and `shop.db.*` all mean the module with its parts. */
export function moduleOf(path: string): string {
  return bare(path).replace(/(\/(\.\.\.|\*\*(\/\*)?|\*)|(?<!\/[^/]*)\.\*\*?)$/, '');
}

const SCOPED: CheckKey[] = ['scope', 'except', 'known'];
const IN_TEXT = ['comments', 'strings'];
const IN_IMPORTS = ['types', 'dynamic'];

/** A name with a place before it is the repository's own. Any other is from outside, as `os.Exit` is. */
const ownSymbol = (symbol: string) =>
  /^symbol:|[^:]:[^:]/.test(symbol.replace(/^node:/, ''))
    ? normaliseTarget('symbol', bare(symbol))
    : undefined;

/** Each loads its code only when it runs. */
export const CHECK_TYPES: CheckType[] = [
  {
    name: 'file_exists',
    needs: ['path'],
    takes: [],
    dependsOn: 'layout',
    subject: (path) =>
      normaliseTarget(path.startsWith('package:') ? 'package' : 'file', bare(path)),
    run: async (context) => (await import('./exists.ts')).exists(context),
  },
  {
    name: 'symbol_exists',
    needs: ['symbol'],
    takes: [],
    dependsOn: 'layout',
    subject: (symbol) => normaliseTarget('symbol', bare(symbol)),
    run: async (context) => (await import('./exists.ts')).exists(context),
  },
  {
    name: 'grep_pattern',
    needs: ['pattern'],
    takes: ['scope', 'except', 'ignore'],
    words: IN_TEXT,
    dependsOn: 'scope',
    run: async (context) => (await import('./grep.ts')).matchesSomewhere(context),
  },
  {
    name: 'grep_absent',
    needs: ['pattern'],
    takes: [...SCOPED, 'ignore'],
    words: IN_TEXT,
    dependsOn: 'scope',
    mend: 'remove the match',
    run: async (context) => (await import('./grep.ts')).matchesNowhere(context),
  },
  {
    name: 'grep_each',
    needs: ['pattern'],
    takes: [...SCOPED, 'where', 'ignore'],
    words: IN_TEXT,
    dependsOn: 'scope',
    mend: 'add what is missing',
    run: async (context) => (await import('./grep.ts')).matchesEverywhere(context),
  },
  {
    name: 'no_import',
    needs: ['path'],
    takes: [...SCOPED, 'ignore', 'transitive'],
    words: IN_IMPORTS,
    dependsOn: 'imports',
    mend: 'remove the import',
    mayBeOutside: true,
    subject: (path) =>
      /[*?]/.test(moduleOf(path)) ? undefined : normaliseTarget('import', moduleOf(path)),
    run: async (context) => (await import('./no-import.ts')).neverImported(context),
  },
  {
    name: 'layers',
    needs: ['layers'],
    takes: [...SCOPED, 'ignore', 'transitive'],
    words: IN_IMPORTS,
    dependsOn: 'imports',
    mend: 'move what it needs down, or have it passed in',
    run: async (context) => (await import('./layers.ts')).layered(context),
  },
  {
    name: 'no_cycles',
    needs: [],
    takes: [...SCOPED, 'ignore', 'depth'],
    words: IN_IMPORTS,
    dependsOn: 'imports',
    mend: 'remove one import of the circle',
    run: async (context) => (await import('./cycles.ts')).withoutCycles(context),
  },
  {
    name: 'no_call',
    needs: ['symbol'],
    takes: SCOPED,
    dependsOn: 'calls',
    mend: 'remove the call',
    mayBeOutside: true,
    subject: ownSymbol,
    run: async (context) => (await import('./calls.ts')).neverCalled(context),
  },
  {
    name: 'must_call',
    needs: ['symbol'],
    takes: [...SCOPED, 'where'],
    dependsOn: 'calls',
    mend: 'add the call',
    mayBeOutside: true,
    subject: ownSymbol,
    run: async (context) => (await import('./calls.ts')).alwaysCalled(context),
  },
  {
    name: 'naming',
    needs: ['pattern'],
    takes: [...SCOPED, 'kind', 'where'],
    words: [...SYMBOL_KINDS, 'file'],
    dependsOn: 'scope',
    mend: 'rename it',
    run: async (context) => (await import('./naming.ts')).wellNamed(context),
  },
];

export const CHECK_TYPE_NAMES = CHECK_TYPES.map(({ name }) => name);

export function findCheckType(name: string | undefined): CheckType | undefined {
  return CHECK_TYPES.find((type) => type.name === name);
}

/** The globs of the files that a check is about. None means all. */
export function globsOfCheck(check: Check): string[] {
  return check.scope ? textsAt(check, 'scope') : textsAt(check, 'layers').map(globOfLayer);
}

/** A layer's name is a folder from the top level, where a scope's would be a base name anywhere. */
export function globOfLayer(layer: string): string {
  return layer.includes('/') || layer.startsWith('*') ? bare(layer) : `./${bare(layer)}`;
}

/** What is wrong with a check's keys, if anything is. `spell` names a key as its reader knows it. */
export function faultOf(
  check: Check,
  type: CheckType,
  spell: (key: string) => string,
): string | undefined {
  const missing = type.needs.find((key) => check[key] === undefined);
  if (missing) return `a ${type.name} check needs ${spell(missing)}`;
  // These keys have always been allowed beside any type.
  const stray = Object.keys(CHECK_KEYS).find(
    (key) =>
      check[key] !== undefined &&
      !/^(path|symbol|pattern|scope)$/.test(key) &&
      ![...type.needs, ...type.takes].some((own) => own === key),
  );
  if (stray) return `a ${type.name} check has no use for ${spell(stray)}`;
  for (const key of ['ignore', 'kind']) {
    const word = textsAt(check, key).find((one) => !type.words?.includes(one.toLowerCase()));
    if (word) return `${spell(key)} takes ${type.words?.join(', ')}, not "${word}"`;
  }
  if (Array.isArray(check.path) && !type.mayBeOutside)
    return `a ${type.name} check takes one ${spell('path')}`;
  if (check.layers !== undefined && textsAt(check, 'layers').length < 2)
    return `${spell('layers')} needs two layers or more`;
  const wide = check.known?.find(({ at }) => !/^(file|symbol):/.test(at));
  return wide && `${spell('known')} takes files and symbols, not ${wide.at}`;
}
