import { uniqueBy } from '../platform/collections.ts';
import { fewOf } from '../platform/wording.ts';
import {
  canonical,
  type Data,
  type Field,
  isData,
  listAt,
  sameValue,
  textAt,
  textsAt,
  type Value,
} from './fields.ts';

export interface Check extends Data {
  type: string;
  path?: string | string[];
  symbol?: string | string[];
  names?: string | string[];
  allow?: string | string[];
  language?: string;
  match?: string | Data;
  lines?: number;
  pattern?: string;
  scope?: string | string[];
  where?: string;
  kind?: string | string[];
  layers?: string | string[];
  depth?: number;
  transitive?: boolean;
  ignore?: string | string[];
  except?: Exception[];
  components?: Record<string, Component>;
  known?: Known[];
  message?: string;
  /** The upstream whose rule it is. */
  upstream?: string;
  examples?: { fails?: Example[]; passes?: Example[] };
}

/** A place where a rule does not apply, or the imports from one place of another. */
export type Exception = string | { from: string; to: string };

export interface Component extends Data {
  in: string | string[];
  /** Other components, and packages from outside. */
  uses?: string | string[];
  /** Others may import only these of its files. */
  exposes?: string | string[];
}

/** Code that shows what a rule means. Without a path, it stands somewhere in the rule's scope. */
export interface Example extends Data {
  path?: string;
  text: string;
}

/** Violations that were there when the rule came. */
export interface Known extends Data {
  at: string;
  what?: string;
  count?: number;
  reason?: string;
}

export interface Evidence extends Data {
  summary: string;
  check: Check | undefined;
  /** Its position in the record's `evidence`. */
  index: number;
}

type KeyOfCheck = Field & {
  /** What help calls the value of its flag. */
  value?: string;
};

function examples(about: string): Field {
  return {
    type: 'list',
    about,
    identity: canonical,
    item: {
      type: 'map',
      about: 'A snippet, or a file',
      shorthand: 'text',
      fields: {
        path: { type: 'text', about: 'Where the file would be' },
        text: { type: 'prose', required: true, about: 'The code' },
      },
    },
  };
}

/** The keys that checks share. Each type says which of them it needs. Their flags and schemas follow from this. */
export const CHECK_KEYS = {
  path: {
    type: 'texts',
    value: 'path',
    about: 'The file that must exist or change too, or what must not be imported',
  },
  symbol: {
    type: 'texts',
    value: 'name',
    about: 'The symbol that must exist, must be called or must not be',
  },
  names: { type: 'texts', value: 'name', about: 'Only these names of what must not be imported' },
  pattern: {
    type: 'pattern',
    value: 'regex',
    about: 'A regular expression in RE2 syntax',
  },
  allow: {
    type: 'texts',
    value: 'path',
    about: 'The files, folders, globs and outside packages that may be imported',
  },
  language: { type: 'text', value: 'name', about: 'The language of the syntax pattern' },
  match: {
    type: 'metadata',
    orText: true,
    value: 'pattern',
    about: 'A pattern or a rule of ast-grep',
  },
  lines: { type: 'count', value: 'n', about: 'The most lines that a file may have' },
  layers: {
    type: 'texts',
    value: 'folder',
    about: 'Folders or globs, the top layer first',
  },
  components: {
    type: 'metadata',
    value: 'yaml',
    about: 'Each component by its name, with its places (in), what it uses and what it exposes',
  },
  scope: {
    type: 'texts',
    value: 'glob',
    about: 'Globs of the files to look in; without a slash, a base name in any folder',
  },
  where: {
    type: 'pattern',
    value: 'regex',
    about: 'Only the files or symbols that match this regular expression',
  },
  kind: {
    type: 'texts',
    value: 'kind',
    about:
      'Only symbols of these kinds, such as class; or file, for file names or circles among files',
  },
  depth: {
    type: 'count',
    value: 'n',
    about: 'Take all below this many levels of folders for one folder',
  },
  transitive: {
    type: 'flag',
    about: 'Count imports through other files, and calls through other functions',
  },
  ignore: {
    type: 'texts',
    value: 'what',
    about: 'comments and strings, or for imports types, dynamic and lazy',
  },
  message: { type: 'text', value: 'text', about: 'What to tell whoever breaks the rule' },
  examples: {
    type: 'map',
    value: 'yaml',
    about: 'Code that the rule must catch, and code that it must let pass',
    fields: { fails: examples('Each breaks the rule'), passes: examples('Each keeps it') },
  },
  except: {
    type: 'list',
    value: 'glob',
    item: { type: 'metadata', orText: true, about: 'A glob, a ref, or { from, to } for imports' },
    identity: (item) => (isData(item) ? canonical(item) : String(item)),
    about: 'Globs or refs where the rule does not apply, or "from -> to" for those imports alone',
  },
  known: {
    type: 'list',
    value: 'ref',
    sorted: true,
    shrinks: true,
    identity: knownIdentity,
    about: 'Violations that were there when the rule came. They pass, and one more fails',
    item: {
      type: 'map',
      about: 'The violations in one place',
      fields: {
        at: { type: 'ref', required: true, about: 'A symbol or a file' },
        what: {
          type: 'text',
          about: 'The import, the callee or the matched text. Without it, any violation counts',
        },
        count: { type: 'count', default: 1, merge: 'smaller', about: 'How many' },
        reason: { type: 'text', about: 'Why it is allowed' },
      },
    },
  },
} satisfies Record<string, KeyOfCheck>;

export type CheckKey = keyof typeof CHECK_KEYS;

/** What an editor's quick fix writes in place of a reason. It does not count as one. */
export const NO_REASON_YET = 'Say why here.';

export const isReasoned = ({ reason }: Known) =>
  reason !== undefined && !reason.endsWith(NO_REASON_YET);

export function knownIdentity(item: Value): string {
  return [textAt(item, 'at'), textAt(item, 'what')].filter(Boolean).join(' ');
}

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
    index,
  }));
  return all.length > 1 ? uniqueBy(all, evidenceIdentity) : all;
}

/** The same for a check whatever it lets pass, and however it explains itself. */
export function ruleOf(check: Check): string {
  return canonical({
    ...check,
    known: undefined,
    except: undefined,
    message: undefined,
    examples: undefined,
  });
}

export function countOfKnown({ known = [] }: Check): number {
  return known.reduce((sum, { count = 1 }) => sum + count, 0);
}

export const exceptedPlaces = ({ except = [] }: Check) =>
  except.filter((one) => typeof one === 'string');

export const exceptedImports = ({ except = [] }: Check) =>
  except.filter((one) => typeof one !== 'string');

export const exceptionTexts = ({ except = [] }: Check) =>
  except.map((one) => (typeof one === 'string' ? one : `${one.from} -> ${one.to}`));

export function describeExceptions(check: Check): string {
  const except = exceptionTexts(check).map((one) =>
    one.replace(/^(file|package|symbol|glob):/, ''),
  );
  return except.length > 0 ? `except ${fewOf(except, 5)}` : '';
}

export function describeCheck(check: Check): string {
  const { type, pattern, where, match } = check;
  const all = (key: string, separator = ', ') => textsAt(check, key).join(separator);
  return [
    type,
    pattern === undefined
      ? all('symbol') || all('path') || all('allow') || all('layers', ' > ')
      : `/${pattern}/`,
    check.components && Object.keys(check.components).join(', '),
    check.names && `{ ${all('names')} }`,
    check.lines,
    match !== undefined && (isData(match) ? JSON.stringify(match) : `\`${match}\``),
    check.transitive && '(transitive)',
    check.kind && `for ${all('kind')}`,
    where !== undefined && `where /${where}/`,
    check.scope && `in ${all('scope')}`,
    check.depth && `at depth ${check.depth}`,
    check.ignore && `ignoring ${all('ignore')}`,
    describeExceptions(check),
  ]
    .filter(Boolean)
    .join(' ');
}
