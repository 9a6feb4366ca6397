import type { Role } from './model/roles.ts';

const NAME = String.raw`[\w$]+`;
const CHAIN = String.raw`(?:&|::|\\)?(?:${NAME}(?:\([^()]{0,80}\))?(?:\.|::|->|\\))*`;

interface AliasForm {
  /** What stands on the line before and after the word. Group 1 is the other name. */
  before?: RegExp;
  after?: RegExp;
  is: 'import' | 'value' | 'key';
  /** The roles that the word can have there, where the same letters may be a cast or a type. */
  roles?: Role[];
}

/** The ways in which a word gets another name. */
export const ALIAS_FORMS: AliasForm[] = [
  { after: /^\s+as\s+([\w$]+)\s*(?:[,;})]|$|#|\/\/)/, is: 'import', roles: ['imports'] },
  { before: /^\s*with\b/, after: /^\s+as\s+(\w+)/, is: 'value' },
  { before: /^\s*import\b/, after: /^\s*=>\s*(\w+)/, is: 'import' },
  { before: /^\s*#\s*define\s+(\w+)/, is: 'import' },
  { before: /\balias(?:_method)?[ (]+:?(\w+[?!]?),? +:?$/, is: 'import' },
  {
    before: new RegExp(String.raw`\b(?:using|typealias|type)\s+(\w+)\s*=\s*${CHAIN}$`),
    after: /^(?!::)/,
    is: 'import',
  },
  {
    before: new RegExp(String.raw`(?<![\w$])(${NAME})(?:\s*:[^=]{1,80})?\s*=\s*${CHAIN}$`),
    after: /^(?!\s*[(<[{!]|\.(?!bind\b)|::)/,
    is: 'value',
    roles: ['uses'],
  },
  {
    before: /[{,]\s*$|^\s*$/,
    after: /^\s*:\s*([\w$]+)\s*(?:[,}]|$)/,
    is: 'value',
    roles: ['takes'],
  },
  {
    before: new RegExp(String.raw`(?<![\w$])(${NAME})['"]?:\s*${CHAIN}$`),
    after: /^\s*(?:[,}]|$)/,
    is: 'key',
    roles: ['uses'],
  },
];

/** The word stands for its whole module, which importers name as they like. */
export const WHOLE_MODULE =
  /\b(?:export\s+default|module\.exports\s*=|export\s*=)|\bas\s+default\b/;
