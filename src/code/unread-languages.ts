import { extensionOf } from '../platform/paths.ts';
import { languageOf } from './languages.ts';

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
  ...of('Astro', 'astro', 'typescript'),
  ...of('MDX', 'mdx', 'typescript', { script: true }),
  ...of('CoffeeScript', 'coffee', 'typescript'),
  ...of('Glimmer', 'gjs gts', 'typescript'),
  ...of('Cython', 'pyx', 'python'),
  ...of('Jupyter', 'ipynb', 'python'),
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
