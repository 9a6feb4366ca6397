import { remember } from '../platform/collections.ts';
import { conflictLine, decode, lineAt } from '../platform/encoding.ts';
import { MAX_DECLARATIONS, MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { baseName, extensionOf, folderOf } from '../platform/paths.ts';
import { c, cpp } from './c/index.ts';
import { csharp } from './csharp/index.ts';
import { dart } from './dart/index.ts';
import { FORMATS_ON_DEMAND, INDEXED_FORMATS } from './data/formats.ts';
import { elixir } from './elixir/index.ts';
import { go } from './go/index.ts';
import { java } from './java/index.ts';
import { kotlin } from './kotlin/index.ts';
import { guarded, orSkipped } from './model/guarded-reader.ts';
import type { Language, Reader, Scanner } from './model/language.ts';
import {
  type Import,
  lineFinder,
  type Outline,
  skippedOutline,
  unplacedImport,
} from './model/outline.ts';
import { onSkeletons } from './model/skeleton.ts';
import { php } from './php/index.ts';
import { python } from './python/index.ts';
import { ruby } from './ruby/index.ts';
import { rust } from './rust/index.ts';
import { scala } from './scala/index.ts';
import { TEST_FOLDER } from './shared-reader/language.ts';
import { shell } from './shell/index.ts';
import { swift } from './swift/index.ts';
import { terraform } from './terraform/index.ts';
import { typescript } from './typescript/index.ts';

export const LANGUAGES: Language[] = [
  ...[go, typescript, python, java, kotlin, scala, csharp, rust, c, cpp],
  ...[ruby, php, swift, dart, elixir, shell, terraform],
  ...INDEXED_FORMATS,
];

function finderAmong(languages: Language[]): (path: string) => Language | undefined {
  const byEnding = new Map(
    languages.flatMap((language) => Object.keys(language.dialects).map((end) => [end, language])),
  );
  const named = languages.filter(({ fileNames }) => fileNames);
  const find = (path: string) =>
    byEnding.get(extensionOf(path)) ??
    named.find(({ fileNames }) => fileNames?.test(baseName(path)));
  // Each rule asks this of each file many times.
  const known = new Map<string, Language | undefined>();
  return (path) => known.get(path) ?? remember(known, path, () => find(path));
}

/** The language of a file that belongs in the index. */
export const languageOf = finderAmong(LANGUAGES);

/** The language of any file whose symbols Recon can read, if only on demand. */
export const formatOfFile = finderAmong([...LANGUAGES, ...FORMATS_ON_DEMAND]);

export function titleOfLanguage({ name, title }: Language): string {
  return title ?? name.replace(/^./, (first) => first.toUpperCase());
}

export function dialectOf(path: string): string {
  const language = formatOfFile(path);
  return language?.dialects[extensionOf(path)] ?? language?.name ?? '';
}

const readers = new Map<string, Promise<Reader>>();

export function loadReaderFor(path: string): Promise<Reader> {
  const language = formatOfFile(path);
  if (!language) throw new Error(`No language reads ${path}`);
  return remember(readers, dialectOf(path), async () => {
    const [whole, scanner] = [
      await language.loadReader(dialectOf(path)),
      await loadScannerFor(path),
    ];
    const reader = scanner?.cuts ? onSkeletons(whole, scanner.cuts) : whole;
    return guarded({ ...reader, outline: withHead(reader.outline, scanner) });
  });
}

type Outliner = Pick<Reader, 'outline' | 'mask'>;

export async function loadOutlinerFor(path: string): Promise<Outliner> {
  const own = await languageOf(path)?.loadOutliner?.();
  if (!own) return loadReaderFor(path);
  const outline = withHead(own, await loadScannerFor(path));
  return { outline: (source) => orSkipped(() => outline(source)) };
}

function withHead(read: Reader['outline'], scanner: Scanner | undefined): Reader['outline'] {
  return (source) => {
    const outline = read(source);
    return { ...outline, ...scanner?.head(source, outline) };
  };
}

const scanners = new Map<string, Promise<Scanner> | undefined>();

export function loadScanner(
  language: Language | undefined,
  dialect: string,
): Promise<Scanner> | undefined {
  return remember(scanners, `${language?.name} ${dialect}`, () => language?.loadScanner?.(dialect));
}

export const loadScannerFor = (path: string) => loadScanner(languageOf(path), dialectOf(path));

/** How a file is read that has code, but is no source file by its name: an MDX page, or a script without an ending. */
export function guestIn(
  path: string,
  textOf: () => string,
): { language: Language; dialect: string } | undefined {
  if (path.endsWith('.mdx')) return { language: typescript, dialect: 'mdx' };
  const [, program = ''] =
    /^#!.*?\b(python|uv run|node|deno|bun|tsx|ts-node)/.exec(
      extensionOf(path) === '' ? textOf() : '',
    ) ?? [];
  if (/^(python|uv)/.test(program)) return { language: python, dialect: 'python' };
  return program
    ? { language: typescript, dialect: program === 'node' ? 'javascript' : 'typescript' }
    : undefined;
}

/** What the refs of a file's symbols name before the symbol. */
export function placeOfFile(path: string): string {
  return languageOf(path)?.folderScope ? folderOf(path) : path;
}

export function isTestFile(path: string): boolean {
  return languageOf(path)?.isTest(path) ?? TEST_FOLDER.test(path);
}

export const MINIFIED = 'minified';
export const HAS_NULS = 'NUL bytes, as in UTF-16 without a byte order mark';

function isCrowded({ symbols, imports }: Outline): boolean {
  return symbols.length + imports.length > MAX_DECLARATIONS;
}

/** Every member repeats the name of its owner, so a small file could make a huge outline. */
function repeatsLongNames({ symbols }: Outline): boolean {
  return symbols.reduce((sum, { receiver }) => sum + receiver.length, 0) > 4 * MAX_SOURCE_BYTES;
}

export function readOutline(reader: Outliner, bytes: Buffer, path: string): Outline {
  const source = decode(bytes);
  if (source.includes('\0')) return skippedOutline(HAS_NULS);
  const lines = source === '' ? 0 : lineAt(source, source.length - 1);
  const crammed = source.length > 5000 && source.length / lines > 500 && /\.[cm]?js$/.test(path);
  if (crammed) return skippedOutline(MINIFIED, lines);
  const outline = { ...reader.outline(source), lines };
  if (!outline.skipped)
    outline.imports.push(
      ...unlistedImports(reader, source, outline, languageOf(path)?.imports?.signs),
    );
  if (isCrowded(outline)) {
    return skippedOutline(`over the limit of ${MAX_DECLARATIONS} declarations`, lines);
  }
  if (repeatsLongNames(outline)) return skippedOutline('made of overlong names', lines);
  const conflict = outline.problem && conflictLine(source);
  return conflict
    ? { ...outline, problem: { reason: 'conflict markers', line: conflict } }
    : outline;
}

/** What looks like an import and is not among those that the reader listed. So a form that it does not know is never passed over. */
function unlistedImports(
  reader: Outliner,
  source: string,
  { imports }: Outline,
  signs: RegExp | undefined,
): Import[] {
  const found = signs ? [...source.matchAll(signs)] : [];
  if (found.length === 0) return [];
  const line = lineFinder(source);
  const lines = new Set(imports.map((one) => one.line));
  const stray = found
    .map(({ 0: whole, index }) => index + whole.search(/\S/))
    .filter((start) => !lines.has(line(start)));
  const code = (stray.length > 0 && reader.mask?.(source)?.code) || source;
  return stray
    .filter((start) => code[start] === source[start])
    .map((start) => unplacedImport(line(start)));
}
