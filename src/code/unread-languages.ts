import { baseName, extensionOf, isBinaryName } from '../platform/paths.ts';
import { formatOfFile, languageOf } from './languages.ts';

/** A language that Recon knows by its files' endings, but does not read. */
export interface UnreadLanguage {
  name: string;
  /** Languages of one family can import and call each other. */
  family: string;
  /** A file can use a package without naming it, as with C#'s global usings. */
  implicitImports?: true;
  /** It is not what applications are written in, so it holds no routes and few callers. */
  script?: true;
}

const of = (name: string, endings: string, family = name, traits: Partial<UnreadLanguage> = {}) =>
  endings.split(' ').map((ending) => [`.${ending}`, { name, family, ...traits }] as const);
const IMPLICIT = { implicitImports: true } as const;

const BY_ENDING = new Map<string, UnreadLanguage>([
  ...of('MDX', 'mdx', 'typescript', { script: true }),
  ...of('CoffeeScript', 'coffee', 'typescript'),
  ...of('Glimmer', 'gjs gts', 'typescript'),
  ...of('Cython', 'pyx', 'python'),
  ...of('templ', 'templ', 'go'),
  ...of('Groovy', 'groovy', 'jvm', IMPLICIT),
  ...of('Clojure', 'clj cljs cljc', 'jvm'),
  ...of('Razor', 'razor cshtml', 'dotnet', IMPLICIT),
  ...of('F#', 'fs', 'dotnet', IMPLICIT),
  ...of('Visual Basic', 'vb', 'dotnet', IMPLICIT),
  ...of('Objective-C', 'm mm', 'c'),
  ...of('ERB', 'erb', 'ruby', { ...IMPLICIT, script: true }),
  ...of('PowerShell', 'ps1', 'PowerShell', { script: true }),
  ...of('Erlang', 'erl', 'beam'),
  ...of('Haskell', 'hs'),
  ...of('OCaml', 'ml'),
  ...of('Lua', 'lua'),
  ...of('Perl', 'pl pm'),
  ...of('R', 'r R'),
  ...of('Julia', 'jl'),
  ...of('Zig', 'zig'),
  ...of('Solidity', 'sol'),
]);

export function unreadLanguageOf(path: string): UnreadLanguage | undefined {
  return BY_ENDING.get(extensionOf(path));
}

/** Undefined for a file that is no code. */
export function familyOf(path: string): string | undefined {
  const language = languageOf(path);
  if (!language) return unreadLanguageOf(path)?.family;
  return language.data && !language.imports ? undefined : (language.family ?? language.name);
}

/** Text, data, settings and media. */
const NO_CODE = new Set(
  `md markdown txt rst adoc asciidoc org tex rtf csv tsv json jsonc json5 jsonl ndjson yaml yml toml ini cfg conf config properties env
   lock sum mod work xml xsd xsl xslt plist resx csproj fsproj vbproj props targets sln slnx nuspec ruleset snk po pot mo arb strings
   css scss sass less styl map svg bmp tif tiff eot ogg webm bin dat db sqlite pem key crt cer der p12 jks log snap golden out diff patch
   tar bz2 xz 7z typed cmake gradle bazel bzl mk am ac bat cmd nix editorconfig example sample dist license pro mdc rbi rbs neon`.split(
    /\s+/,
  ),
);
const NO_CODE_NAMES = /^(\.|[A-Z][A-Z\d_-]*$|\w*(file|FILE)$|(gradle|mvn)w$)/;

/** Whether a file is of a type that Recon neither reads nor knows to hold no code. */
export function mayHoldCode(path: string): boolean {
  if (NO_CODE.has(extensionOf(path).slice(1).toLowerCase()) || isBinaryName(path)) return false;
  return !formatOfFile(path) && !unreadLanguageOf(path) && !NO_CODE_NAMES.test(baseName(path));
}
