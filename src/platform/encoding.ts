export type Encoding = 'utf8' | 'utf16le' | 'utf16be';

/** Text, with what it takes to write the same bytes again. */
export interface Decoded {
  text: string;
  encoding: Encoding;
  bom: boolean;
}

function detect(bytes: Buffer): Encoding {
  const [first, second, third, fourth] = bytes;
  if (first === 0xff && second === 0xfe) return 'utf16le';
  if (first === 0xfe && second === 0xff) return 'utf16be';
  if (first && second === 0 && third && fourth === 0) return 'utf16le';
  if (first === 0 && second && third === 0 && fourth) return 'utf16be';
  return 'utf8';
}

/** Decodes UTF-8 or UTF-16, with or without a byte order mark. Bad bytes become U+FFFD. */
export function decode(bytes: Buffer): Decoded {
  const encoding = detect(bytes);
  const even = bytes.subarray(0, bytes.length & ~1);
  const text =
    encoding === 'utf16be'
      ? Buffer.from(even).swap16().toString('utf16le')
      : bytes.toString(encoding);
  const bom = text.charCodeAt(0) === 0xfeff;
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

export function encode({ text, encoding, bom }: Decoded): Buffer {
  const marked = bom ? `\ufeff${text}` : text;
  if (encoding === 'utf16be') return Buffer.from(marked, 'utf16le').swap16();
  return Buffer.from(marked, encoding);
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

/** Where and why decoding would lose some of these bytes, if it would. */
export function misencoding(bytes: Buffer): { line: number; message: string } | undefined {
  const isUtf8 = detect(bytes) === 'utf8';
  if (isUtf8 && process.getBuiltinModule('node:buffer').isUtf8(bytes)) return undefined;
  const { text } = decode(bytes);
  const at = text.search(isUtf8 ? /\ufffd/ : /\p{Cs}/u);
  if (at < 0 && bytes.length % 2 === 0) return undefined;
  return {
    line: lineAt(text, at < 0 ? text.length : at),
    message: `it is not valid ${isUtf8 ? 'UTF-8' : 'UTF-16'}; save it as UTF-8`,
  };
}
