import { badInput } from '../platform/errors.ts';
import { dialectOf, LANGUAGES, languageOf } from './languages.ts';
import type { Language } from './model/language.ts';

/** How a piece of code that is no whole file is written for one grammar. */
export interface SnippetSyntax {
  /** What stands for `$` in a pattern's variables, where no name can start with `$`. */
  expando?: string;
  /** Ways to make a file of it, with `…` in its place, the barest first. */
  frames?: string[];
  /** What the grammar takes a call for, when it stands alone. */
  misread?: RegExp;
}

const MU = { expando: 'µ' };
const inMethod = (head: string) => [
  '…',
  `class A { ${head} {\n…\n} }`,
  `class A { ${head} {\n…;\n} }`,
  'class A {\n…\n}',
  `class A { ${head} {\ntry {} …\n} }`,
];
const SCRIPT = { frames: ['…', 'class A {\n…\n}', 'try {} …'] };
const C = {
  expando: '𐀀',
  frames: ['…', 'void f() {\n…\n}', 'void f() {\n…;\n}'],
  misread: /^macro_type_specifier$/,
};

const SYNTAX: Record<string, SnippetSyntax> = {
  go: {
    ...MU,
    frames: ['…', 'package a\n…', 'package a\nfunc f() {\n…\n}'],
    misread: /^type_conversion_expression$/,
  },
  java: { frames: inMethod('void f()') },
  'c-sharp': { ...MU, frames: inMethod('void F()') },
  rust: { ...MU, frames: ['…', 'fn f() {\n…\n}'] },
  php: {
    ...MU,
    frames: ['…', '<?php\n…', '<?php\n…;', '<?php class A {\n…\n}'],
    misread: /^text$/,
  },
  hcl: { ...MU, frames: ['…', 'a = …'] },
  // Its grammar has no node for a call.
  dart: { misread: /^function_signature$/ },
  python: { ...MU, frames: ['…', 'try:\n    pass\n…', '…\ndef f(): pass'] },
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  c: C,
  cpp: C,
  ...Object.fromEntries(['kotlin', 'ruby', 'swift', 'elixir'].map((name) => [name, MU])),
};

export const syntaxOf = (grammar: string): SnippetSyntax => SYNTAX[grammar] ?? {};

const OTHER_NAMES: Record<string, string> = {
  'c#': 'csharp',
  cs: 'csharp',
  'c++': 'cpp',
  golang: 'go',
  py: 'python',
  rb: 'ruby',
  rs: 'rust',
  kt: 'kotlin',
  ts: 'typescript',
  tsx: 'typescript',
  js: 'javascript',
  jsx: 'javascript',
  bash: 'shell',
  sh: 'shell',
  hcl: 'terraform',
};

/** Tells the files of a language that has a grammar. `typescript` covers JavaScript too. */
export function writtenIn(typed: string): (path: string, language?: Language) => boolean {
  const name = OTHER_NAMES[typed.toLowerCase()] ?? typed.toLowerCase();
  const names = [
    ...LANGUAGES.filter(({ data }) => !data).map((one) => one.name),
    'javascript',
    'terraform',
  ];
  if (!names.includes(name))
    throw badInput(`its language "${typed}" is none of ${names.join(', ')}`);
  return (path, language = languageOf(path)) => {
    const own = language?.name;
    return own === name || (own !== undefined && dialectOf(path) === name);
  };
}
