import { baseName } from '../platform/paths.ts';
import { languageOf, loadReaderFor, loadScannerFor } from './languages.ts';
import { hiddenAt, maskedBy } from './model/lexed.ts';
import type { Masked } from './model/masks.ts';
import { blank } from './model/masks.ts';
import { lineFinder } from './model/outline.ts';

/** A quote that nothing closes is no string, unless the rest of its line is too long to be searched again. */
const quoted = (sign: string) =>
  String.raw`${sign}(?:(?:\\.|[^${sign}\\\n]){0,2000}${sign}|(?:\\.|[^${sign}\\\n]){2000,}${sign}?)`;
const STRINGS = String.raw`${quoted('"')}|(?<!\w)${quoted("'")}`;
const block = (open: string, close: string) => `${open}[\\s\\S]*?(?:${close}|$)`;
const [SLASHES, HASH, DASHES] = ['(?<!:)//.*', String.raw`(?<!\S)#.*`, '--.*'];
const STARS = block(String.raw`/\*`, String.raw`\*/`);
const HTML = block('<!--', '-->');
const TEMPLATES = [
  HTML,
  block(String.raw`\{#(?![a-z])`, String.raw`#\}`),
  block(String.raw`\{\{-? ?(?:/\*|!)`, String.raw`\}\}`),
  block(String.raw`\{%-? ?comment`, 'endcomment'),
  block('<%(?:#|--)', '%>'),
  block(String.raw`@\*`, String.raw`\*@`),
  block(String.raw`(?<![\w"'*])/\*`, String.raw`\*/`),
  String.raw`(?<!\S)//.*`,
];

/** For files without a grammar: their names, their comments, and their strings. */
const LEXICAL: [names: RegExp, comments: string[], strings?: string][] = [
  [/\.go$/, [SLASHES, STARS], `"(?:\\\\.|[^"\\\\\\n])*"|'(?:\\\\.|[^'\\\\\\n]){1,10}'|\`[^\`]*\``],
  [
    /\.(proto|prisma|jsonc?|json5|s?css|less|groovy|gradle|zig|sol|mm?|fs)$|^(Jenkinsfile|go\.mod)$/,
    [SLASHES, STARS],
    STRINGS,
  ],
  [/\.(sql|lua|hs|elm)$/, [DASHES, STARS], STRINGS],
  [
    /\.(ya?ml|toml|ini|cfg|conf|properties|env|mk|cmake|bzl|nix|pl|pm|r|R|jl|ps1|graphqls?|gql|rego|dockerfile)$|^(Makefile|(Docker|Container)file.*|CMakeLists\.txt|CODEOWNERS|requirements.*\.txt|\.\w+ignore|\.env.*)$/,
    [HASH],
    STRINGS,
  ],
  [/\.(clj[sc]?|el|lisp)$/, [';.*'], STRINGS],
  [/\.(mdx?|markdown|txt|rst|adoc|asciidoc|csv|xml|svg|csproj|props|xaml)$/, [HTML]],
  [
    /\.(html?|vue|svelte|astro|erb|ejs|jsp|hbs|mustache|njk|j2|jinja2?|twig|liquid|tmpl|tpl|gohtml|cshtml|razor)$/,
    TEMPLATES,
  ],
];

/** For a file of any other kind: a line that starts as comments do in some language. */
const ANY_COMMENT = /^[ \t]*(?:#|\/\/|--|;|%|\/\*|\(\*|<!--|\.\. |REM ).*/gm;

/** A file's text without comments, and without strings. Undefined where Recon does not know how those are written. */
export async function maskOf(
  path: string,
  source: string,
  names?: number[],
): Promise<Masked | undefined> {
  const [, comments, strings = '(?!)'] =
    LEXICAL.find(([names]) => names.test(baseName(path))) ?? [];
  if (!comments) return languageOf(path) && maskOfCode(path, source, names);
  const pattern = new RegExp(`(${comments.join('|')})|${strings}`, 'g');
  return {
    text: source.replace(pattern, (whole, comment) => (comment ? blank(whole) : whole)),
    code: source.replace(pattern, blank),
    line: lineFinder(source),
  };
}

/** Only the roles of names in code need a parser. */
async function maskOfCode(
  path: string,
  source: string,
  names?: number[],
): Promise<Masked | undefined> {
  const hidden = (await loadScannerFor(path))?.hidden?.(source);
  const isParsed = !hidden || names?.some((offset) => !hiddenAt(hidden, offset));
  const parsed = isParsed ? (await loadReaderFor(path)).mask?.(source, names) : undefined;
  return hidden ? { ...maskedBy(source, hidden), roles: parsed?.roles } : parsed;
}

/** Any text file with its comments blanked, by the look of its lines where nothing better is known. */
export async function withoutComments(path: string, source: string): Promise<string> {
  return (await maskOf(path, source))?.text ?? source.replace(ANY_COMMENT, blank);
}
