const NAME = String.raw`[\w$]+`;
const CHAIN = String.raw`(?:&|::|\\)?(?:${NAME}(?:\([^()]{0,80}\))?(?:\.|::|->|\\))*`;

/** What stands on a line before and after a word that gets another name there. Group 1 is that name. */
export const ALIAS_FORMS: { before?: RegExp; after?: RegExp; is: 'import' | 'value' | 'key' }[] = [
  { after: /^\s+as\s+([\w$]+)\s*(?:[,;})]|$|#|\/\/)/, is: 'import' },
  { before: /^\s*import\b/, after: /^\s*=>\s*(\w+)/, is: 'import' },
  { before: /^\s*#\s*define\s+(\w+)/, is: 'import' },
  { before: /\balias(?:_method)?[ (]+:?(\w+[?!]?),? +:?$/, is: 'import' },
  {
    before: new RegExp(String.raw`\b(?:using|typealias|type)\s+(\w+)\s*=\s*${CHAIN}$`),
    is: 'import',
  },
  {
    before: new RegExp(String.raw`(?<![\w$])(${NAME})(?:\s*:[^=]{1,80})?\s*=\s*${CHAIN}$`),
    after: /^(?!\s*[(<[{!]|\.(?!bind\b)|::)/,
    is: 'value',
  },
  { before: /[{,]\s*$|^\s*$/, after: /^\s*:\s*([\w$]+)\s*(?:[,}]|$)/, is: 'value' },
  {
    before: new RegExp(String.raw`(?<![\w$])(${NAME})['"]?:\s*${CHAIN}$`),
    after: /^\s*(?:[,}]|$)/,
    is: 'key',
  },
];

/** The word stands for its whole module, which importers name as they like. */
export const WHOLE_MODULE =
  /\b(?:export\s+default|module\.exports\s*=|export\s*=)|\bas\s+default\b/;
