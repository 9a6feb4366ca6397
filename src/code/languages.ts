import { conflictLine, decode, lineAt } from '../platform/encoding.ts';
import { MAX_DECLARATIONS, MAX_SOURCE_BYTES } from '../platform/limits.ts';
import { extensionOf, folderOf } from '../platform/paths.ts';
import { go } from './go/index.ts';
import type { Language, Reader } from './model/language.ts';
import { type Outline, skippedOutline } from './model/outline.ts';
import { python } from './python/index.ts';
import { typescript } from './typescript/index.ts';

export const LANGUAGES: Language[] = [go, typescript, python];

const BY_ENDING = new Map(
  LANGUAGES.flatMap((language) =>
    Object.keys(language.dialects).map((end) => [end, language] as const),
  ),
);

export function languageOf(path: string): Language | undefined {
  return BY_ENDING.get(extensionOf(path));
}

export function dialectOf(path: string): string {
  return languageOf(path)?.dialects[extensionOf(path)] ?? '';
}

export function loadReaderFor(path: string): Promise<Reader> {
  const language = languageOf(path);
  if (!language) throw new Error(`No language reads ${path}`);
  return language.loadReader(dialectOf(path));
}

/** What the refs of a file's symbols name before the symbol. */
export function placeOfFile(path: string): string {
  return languageOf(path)?.folderScope ? folderOf(path) : path;
}

const TEST_FOLDER = /(^|\/)(tests?|__tests__|__mocks__|testdata|e2e)\//;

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

export function readOutline(reader: Reader, bytes: Buffer, path: string): Outline {
  const source = decode(bytes);
  if (source.includes('\0')) return skippedOutline(HAS_NULS);
  const lines = source === '' ? 0 : lineAt(source, source.length - 1);
  const crammed = source.length > 5000 && source.length / lines > 500;
  if (crammed && languageOf(path)?.mayBeMinified) return skippedOutline(MINIFIED, lines);
  const outline = { ...reader.outline(source), lines };
  if (isCrowded(outline)) {
    return skippedOutline(`over the limit of ${MAX_DECLARATIONS} declarations`, lines);
  }
  if (repeatsLongNames(outline)) return skippedOutline('made of overlong names', lines);
  const conflict = outline.problem && conflictLine(source);
  return conflict ? { ...outline, problem: `conflict markers at line ${conflict}` } : outline;
}
