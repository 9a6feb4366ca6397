import { uniqueBy } from '../platform/collections.ts';
import { hasWildcard } from '../platform/glob.ts';
import { cleanPath } from '../platform/paths.ts';
import {
  canonical,
  type Data,
  type Field,
  type Fields,
  isData,
  listAt,
  sameValue,
  textAt,
  type Value,
} from './fields.ts';

export interface Check extends Data {
  type: string;
  path?: string;
  symbol?: string;
  pattern?: string;
  scope?: string;
}

export interface Evidence {
  summary: string;
  check: Check | undefined;
  identity: string;
  /** Its position in the record's `evidence`. */
  index: number;
}

/** The keys that checks share. Each type says which of them it needs. */
export const CHECK_KEYS = {
  path: { type: 'text', about: 'The file that must exist, or the package not to import' },
  symbol: { type: 'text', about: 'The symbol that must exist, as <place>:<name>' },
  pattern: { type: 'pattern', about: 'A regular expression in RE2 syntax' },
  scope: { type: 'text', about: 'A glob; without a slash, a base name in any folder' },
} satisfies Fields;

export type CheckKey = keyof typeof CHECK_KEYS;

export function evidenceIdentity(item: Value): string {
  const check = isData(item) ? item.check : undefined;
  return check ? canonical(check) : `summary ${textAt(item, 'summary') ?? ''}`;
}

/** Each value that two items share counts, the type of their checks least. Two bare summaries are a little alike. */
function likeness(a: Value, b: Value): number {
  const [first, second] = [a, b].map((item) =>
    isData(item) && isData(item.check) ? item.check : undefined,
  );
  const summary =
    textAt(a, 'summary') !== undefined && textAt(a, 'summary') === textAt(b, 'summary') ? 2 : 0;
  if (!first || !second) return summary + Number(first === second);
  const shared = Object.keys(first).filter((key) => sameValue(first[key], second[key]));
  return summary + shared.reduce((sum, key) => sum + (key === 'type' ? 1 : 2), 0);
}

const CHECK_FIELD: Field = {
  type: 'map',
  about: 'A claim about the code that every sync tests',
  fields: {
    type: { type: 'name', required: true, about: 'The test' },
    ...CHECK_KEYS,
  },
};

export const EVIDENCE_FIELD: Field = {
  type: 'list',
  about: 'What supports the record',
  identity: evidenceIdentity,
  likeness,
  item: {
    type: 'map',
    about: 'One piece of evidence',
    fields: { summary: { type: 'prose', about: 'What it shows' }, check: CHECK_FIELD },
  },
};

export function evidenceOf(data: Data): Evidence[] {
  const all = listAt(data, 'evidence').map((item, index) => ({
    summary: textAt(item, 'summary') ?? '',
    check: isData(item) ? (item.check as Check | undefined) : undefined,
    identity: evidenceIdentity(item),
    index,
  }));
  return uniqueBy(all, (evidence) => evidence.identity);
}

export function describeCheck({ type, path, symbol, pattern, scope }: Check): string {
  const subject = pattern === undefined ? (symbol ?? path ?? '') : `/${pattern}/`;
  return `${type} ${subject}${scope ? ` in ${scope}` : ''}`.trim();
}

/** The folder or file that a scope is fixed to, if it is. It can move like any other. */
export function rootOfScope(scope = ''): string | undefined {
  const fixed = scope.replace(/^\//, '').split('/');
  const wildcard = fixed.findIndex(hasWildcard);
  const root = cleanPath(fixed.slice(0, wildcard < 0 ? undefined : wildcard).join('/'));
  return scope.includes('/') && root !== '.' ? root : undefined;
}
