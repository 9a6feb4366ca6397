import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or UTF-16 where a byte order mark says so. Bad bytes become U+FFFD. */
export function decode(bytes: Buffer): string {
  return legacyHookDecode(bytes);
}

/** Encodes text as `original` is encoded, with its byte order mark if it has one. */
export function encodeLike(original: Buffer, text: string): Buffer {
  const marked = getBOMEncoding(original);
  if (marked === null) return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, marked === 'utf-8' ? 'utf8' : 'utf16le');
  return marked === 'utf-16be' ? bytes.swap16() : bytes;
}

/** The line, from 1, on which a character offset falls. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** The line of the first unresolved merge conflict, if there is one. */
export function conflictLine(text: string): number | undefined {
  if (!text.includes('<<<<<<<')) return undefined;
  const start = /^<{7,}(?: |\r?$)/m.exec(text);
  return start && /^>{7,}(?: |\r?$)/m.test(text) ? lineAt(text, start.index) : undefined;
}

/** Where and why these bytes are not the text that they decode to, if they are not. */
export function misencoding(bytes: Buffer): { line: number; message: string } | undefined {
  const text = decode(bytes);
  if (text.includes('\0')) {
    const message =
      'it holds NUL bytes, as UTF-16 without a byte order mark does; save it as UTF-8';
    return { line: lineAt(text, text.indexOf('\0')), message };
  }
  if (!text.includes('\ufffd') || encodeLike(bytes, text).equals(bytes)) return undefined;
  const encoding = getBOMEncoding(bytes)?.startsWith('utf-16') ? 'UTF-16' : 'UTF-8';
  return {
    line: lineAt(text, text.indexOf('\ufffd')),
    message: `it is not valid ${encoding}; save it as UTF-8`,
  };
}
