import { SYMBOL_KINDS } from '../code/model/outline.ts';
import { CHECK_KEYS, type Check, type CheckKey, exceptedImports } from '../records/evidence.ts';
import { isData, textsAt, type Value } from '../records/fields.ts';
import { normaliseTarget } from '../records/refs.ts';
import type { CheckType } from './model/check-type.ts';
import { moduleOf, withoutType } from './model/spelling.ts';

const SCOPED: CheckKey[] = ['scope', 'except', 'known'];
const IN_CODE: CheckKey[] = [...SCOPED, 'examples'];
const IN_TEXT = ['comments', 'strings'];
const IN_IMPORTS = ['types', 'dynamic', 'lazy'];

/** A name with a place before it is the repository's own. Any other is from outside, as `os.Exit` is. */
const ownSymbol = (symbol: string) =>
  /^symbol:|[^:]:[^:]/.test(symbol.replace(/^node:/, ''))
    ? normaliseTarget('symbol', withoutType(symbol))
    : undefined;

const ownModule = (path: string) =>
  /[*?]/.test(moduleOf(path)) ? undefined : normaliseTarget('import', moduleOf(path));

/** Each loads its code only when it runs. */
export const CHECK_TYPES: CheckType[] = [
  {
    name: 'file_exists',
    needs: ['path'],
    takes: [],
    dependsOn: 'layout',
    subject: (path) =>
      normaliseTarget(path.startsWith('package:') ? 'package' : 'file', withoutType(path)),
    run: async (context) => (await import('./text/exists.ts')).exists(context),
  },
  {
    name: 'symbol_exists',
    needs: ['symbol'],
    takes: [],
    dependsOn: 'layout',
    subject: (symbol) => normaliseTarget('symbol', withoutType(symbol)),
    run: async (context) => (await import('./text/exists.ts')).exists(context),
  },
  {
    name: 'grep_pattern',
    isWhole: true,
    needs: ['pattern'],
    takes: ['scope', 'except', 'ignore'],
    words: IN_TEXT,
    dependsOn: 'scope',
    run: async (context) => (await import('./text/grep.ts')).matchesSomewhere(context),
  },
  {
    name: 'grep_absent',
    matchesText: true,
    needs: ['pattern'],
    takes: [...IN_CODE, 'ignore'],
    words: IN_TEXT,
    dependsOn: 'scope',
    mend: 'Change this code so that it no longer matches.',
    run: async (context) => (await import('./text/grep.ts')).matchesNowhere(context),
  },
  {
    name: 'grep_each',
    needs: ['pattern'],
    takes: [...IN_CODE, 'where', 'ignore'],
    words: IN_TEXT,
    dependsOn: 'scope',
    mend: 'Add what is missing to this file.',
    run: async (context) => (await import('./text/grep.ts')).matchesEverywhere(context),
  },
  {
    name: 'no_import',
    looksFurther: true,
    what: 'import',
    needs: ['path'],
    takes: [...IN_CODE, 'ignore', 'transitive', 'names'],
    words: IN_IMPORTS,
    dependsOn: 'imports',
    mend: 'Remove this import.',
    mayBeOutside: true,
    lists: ['path'],
    subject: ownModule,
    run: async (context) => (await import('./imports/no-import.ts')).neverImported(context),
  },
  {
    name: 'layers',
    what: 'import',
    needs: ['layers'],
    takes: [...IN_CODE, 'ignore', 'transitive'],
    words: IN_IMPORTS,
    dependsOn: 'imports',
    mend: 'Move what this file needs to a lower layer, or have it passed in.',
    run: async (context) => (await import('./imports/layers.ts')).layered(context),
  },
  {
    name: 'components',
    what: 'import',
    needs: ['components'],
    takes: [...IN_CODE, 'ignore'],
    words: IN_IMPORTS,
    dependsOn: 'imports',
    mend: 'Import only what this component uses, and put each file in a component.',
    run: async (context) => (await import('./imports/components.ts')).keptApart(context),
  },
  {
    name: 'no_cycles',
    what: 'import',
    spreads: true,
    looksFurther: true,
    needs: [],
    takes: [...IN_CODE, 'ignore', 'depth', 'kind'],
    words: [...IN_IMPORTS, 'file'],
    dependsOn: 'imports',
    mend: 'Remove one import of the circle.',
    run: async (context) => (await import('./imports/cycles.ts')).withoutCycles(context),
  },
  {
    name: 'no_call',
    looksFurther: true,
    needs: ['symbol'],
    takes: [...IN_CODE, 'transitive'],
    lists: ['symbol'],
    dependsOn: 'calls',
    mend: 'Remove this call.',
    mayBeOutside: true,
    subject: ownSymbol,
    run: async (context) => (await import('./calls/no-call.ts')).neverCalled(context),
  },
  {
    name: 'must_call',
    what: 'symbol',
    needs: ['symbol'],
    takes: [...IN_CODE, 'where'],
    dependsOn: 'calls',
    mend: 'Add the call to this function.',
    mayBeOutside: true,
    subject: ownSymbol,
    run: async (context) => (await import('./calls/must-call.ts')).alwaysCalled(context),
  },
  {
    name: 'naming',
    what: 'symbol',
    needs: ['pattern'],
    takes: [...IN_CODE, 'kind', 'where'],
    words: [...SYMBOL_KINDS, 'file'],
    dependsOn: 'scope',
    mend: 'Rename it.',
    run: async (context) => (await import('./text/naming.ts')).wellNamed(context),
  },
  {
    name: 'only_imports',
    what: 'import',
    needs: [],
    takes: ['allow', ...IN_CODE, 'ignore'],
    words: IN_IMPORTS,
    dependsOn: 'imports',
    mend: 'Remove this import.',
    mayBeOutside: true,
    subject: ownModule,
    run: async (context) => (await import('./imports/only-imports.ts')).onlyAllowed(context),
  },
  {
    name: 'no_syntax',
    needs: ['language', 'match'],
    takes: IN_CODE,
    dependsOn: 'scope',
    mend: 'Change this code so that it no longer matches.',
    run: async (context) => (await import('./syntax/no-syntax.ts')).neverWritten(context),
  },
  {
    name: 'companion',
    needs: ['scope', 'path'],
    takes: SCOPED,
    dependsOn: 'layout',
    mend: 'Add the missing file.',
    run: async (context) => (await import('./files/companion.ts')).accompanied(context),
  },
  {
    name: 'max_lines',
    needs: ['lines'],
    takes: SCOPED,
    dependsOn: 'scope',
    mend: 'Split this file.',
    run: async (context) => (await import('./files/max-lines.ts')).shortEnough(context),
  },
  {
    name: 'changes_with',
    needs: ['scope', 'path'],
    takes: ['except'],
    dependsOn: 'layout',
    mend: 'Change that too.',
    run: async (context) => (await import('./files/changes.ts')).ableToJudge(context),
    judge: async (...given) => (await import('./files/changes.ts')).changedAlone(...given),
  },
  {
    name: 'frozen',
    needs: ['scope'],
    takes: ['except'],
    dependsOn: 'layout',
    mend: 'Put this file back as it was, and add a new one.',
    run: async (context) => (await import('./files/changes.ts')).ableToJudge(context),
    judge: async (...given) => (await import('./files/changes.ts')).rewritten(...given),
  },
];

export const CHECK_TYPE_NAMES = CHECK_TYPES.map(({ name }) => name);

export function findCheckType(name: string | undefined): CheckType | undefined {
  return CHECK_TYPES.find((type) => type.name === name);
}

const isText = (...values: unknown[]) => values.every((one) => typeof one === 'string' && one);

/** Whether a value is a map of texts or lists with only these keys, of which the first few are needed. */
const hasOnly = (value: Value, keys: string[], needed: number) =>
  isData(value) &&
  keys.slice(0, needed).every((key) => textsAt(value, key).length > 0) &&
  Object.entries(value).every(([key, one]) => keys.includes(key) && isText(...[one ?? []].flat()));

/** What is wrong with a check's keys, if anything is. `spell` names a key as its reader knows it. */
export function faultOf(
  check: Check,
  type: CheckType,
  spell: (key: string) => string,
): string | undefined {
  const missing = type.needs.find((key) => check[key] === undefined);
  if (missing) return `a ${type.name} rule needs ${spell(missing)}`;
  const stray = Object.keys(CHECK_KEYS).find(
    (key) => check[key] !== undefined && !['message', ...type.needs, ...type.takes].includes(key),
  );
  if (stray) return `a ${type.name} rule has no use for ${spell(stray)}`;
  for (const key of ['ignore', 'kind']) {
    const word = textsAt(check, key).find((one) => !type.words?.includes(one.toLowerCase()));
    if (word) return `${spell(key)} takes ${type.words?.join(', ')}, not "${word}"`;
  }
  const several = (['path', 'symbol'] as const).find(
    (key) => Array.isArray(check[key]) && !type.lists?.includes(key),
  );
  if (several) return `a ${type.name} rule takes one ${spell(several)}`;
  if (check.layers !== undefined && textsAt(check, 'layers').length < 2)
    return `${spell('layers')} needs two layers or more`;
  const edges = exceptedImports(check);
  if (edges.length > 0 && (type.what !== 'import' || type.spreads))
    return `a ${type.name} rule has no use for an exception with from and to`;
  if (edges.some((edge) => !hasOnly(edge, ['from', 'to'], 2) || !isText(edge.from, edge.to)))
    return `${spell('except')} takes a glob, a ref, or one from and one to`;
  const components = Object.entries(check.components ?? {});
  const [unfit] = components.find(([, one]) => !hasOnly(one, ['in', 'uses', 'exposes'], 1)) ?? [];
  if (unfit !== undefined || (check.components && components.length === 0))
    return `the component ${unfit ?? ''} needs "in", and may have "uses" and "exposes"`;
  const wide = check.known?.find(({ at }) => !/^(file|symbol):/.test(at));
  return wide && `${spell('known')} takes files and symbols, not ${wide.at}`;
}
