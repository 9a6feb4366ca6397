import { type Problem, syntaxErrorAt } from '../model/outline.ts';

/**
 * Go's tokens, in typed arrays. Punctuation that matters has its character code as its kind.
 * Semicolons are inserted as the language does, and every bracket knows its partner, so that a
 * reader can step over a body at once. Any text gives tokens: errors are only noted.
 */

export const EOF = 0;
export const NAME = 1;
export const NUMBER = 2;
export const STRING = 3;
/** A binary or unary operator that no rule needs to tell apart. */
export const OPERATOR = 4;
export const ASSIGN_OPERATOR = 5;
export const DEFINE = 6;
export const ARROW = 7;
export const ELLIPSIS = 8;
export const INCREMENT = 9;
export const AMPERSAND = 38;
export const OPEN_PAREN = 40;
export const CLOSE_PAREN = 41;
export const STAR = 42;
export const COMMA = 44;
export const DOT = 46;
export const COLON = 58;
export const SEMICOLON = 59;
export const ASSIGN = 61;
export const OPEN_BRACKET = 91;
export const CLOSE_BRACKET = 93;
export const OPEN_BRACE = 123;
export const CLOSE_BRACE = 125;

export const KEYWORD = {
  break: 128,
  continue: 129,
  fallthrough: 130,
  return: 131,
  case: 132,
  chan: 133,
  const: 134,
  default: 135,
  defer: 136,
  else: 137,
  for: 138,
  func: 139,
  go: 140,
  goto: 141,
  if: 142,
  import: 143,
  interface: 144,
  map: 145,
  package: 146,
  range: 147,
  select: 148,
  struct: 149,
  switch: 150,
  type: 151,
  var: 152,
} as const;

/** The first two letters and the length tell Go's keywords apart. */
function slotOf(first: number, second: number, length: number): number {
  return ((first & 31) << 9) | ((second & 31) << 4) | length;
}

const KEYWORD_SLOTS = new Uint8Array(1 << 14);
const KEYWORD_TEXTS: string[] = [];
for (const [word, kind] of Object.entries(KEYWORD)) {
  KEYWORD_SLOTS[slotOf(word.charCodeAt(0), word.charCodeAt(1), word.length)] = kind;
  KEYWORD_TEXTS[kind - 128] = word;
}

const WORD_PART = new Uint8Array(128).map((_, code) =>
  Number(/\w/.test(String.fromCharCode(code))),
);

const ENDS_STATEMENT = new Uint8Array(256);
for (const kind of [NAME, NUMBER, STRING, INCREMENT, CLOSE_PAREN, CLOSE_BRACKET, CLOSE_BRACE]) {
  ENDS_STATEMENT[kind] = 1;
}
ENDS_STATEMENT.fill(1, KEYWORD.break, KEYWORD.return + 1);

const DECLARES = new Uint8Array(256);
for (const word of ['const', 'import', 'package', 'type', 'var'] as const) {
  DECLARES[KEYWORD[word]] = 1;
}

export class Tokens {
  count = 0;
  /** The first thing that was wrong. */
  problem: Problem | undefined;
  kinds = new Uint8Array(0);
  /** Start, end, line and partner of each token. */
  spans = new Int32Array(0);
  source = '';

  kind(at: number): number {
    return at < this.count ? (this.kinds[at] as number) : EOF;
  }

  start(at: number): number {
    return this.spans[at * 4] as number;
  }

  end(at: number): number {
    return this.spans[at * 4 + 1] as number;
  }

  line(at: number): number {
    return this.spans[Math.min(at, this.count - 1) * 4 + 2] ?? 1;
  }

  /** The closing bracket of an opening one. Any other token is its own partner. */
  partner(at: number): number {
    return at < this.count ? (this.spans[at * 4 + 3] as number) : at;
  }

  text(at: number): string {
    return at < this.count ? this.source.slice(this.start(at), this.end(at)) : '';
  }

  /** The first token of a kind from `at` on, outside any brackets, or else `end`. */
  find(kind: number, at: number, end: number): number {
    let next = at;
    while (next < end && this.kinds[next] !== kind) next = this.partner(next) + 1;
    return Math.min(next, end);
  }

  /** The non-empty runs between separators, as [first, end). */
  split(separator: number, from: number, end: number): [number, number][] {
    const runs: [number, number][] = [];
    for (let at = from; at < end; ) {
      const stop = this.find(separator, at, end);
      if (stop > at) runs.push([at, stop]);
      at = stop + 1;
    }
    return runs;
  }

  complain(line: number, what: string): void {
    this.problem ??= syntaxErrorAt(line, what);
  }
}

/** Allocating the arrays for each file would cost as much as scanning it. */
const shared = new Tokens();

/** The result is valid until the next call. */
export function scan(source: string): Tokens {
  const tokens = shared;
  const { length } = source;
  if (tokens.kinds.length < length + 2) {
    tokens.kinds = new Uint8Array(length * 2 + 2);
    tokens.spans = new Int32Array(tokens.kinds.length * 4);
  }
  tokens.source = source;
  tokens.problem = undefined;
  const { kinds, spans } = tokens;
  const open: number[] = [];
  let count = 0;
  let line = 1;
  let previous = EOF;

  // One step past the end stands for a final line break.
  for (let at = 0; at <= length; ) {
    const start = at;
    const startLine = line;
    const code = at < length ? source.charCodeAt(at) : 10;
    let kind = code;
    at++;
    if (code === 32 || code === 9 || code === 13) continue;
    const next = at < length ? source.charCodeAt(at) : 0;

    if (code === 10) {
      line++;
      if (!ENDS_STATEMENT[previous]) continue;
      kind = SEMICOLON;
    } else if ((code >= 48 && code <= 57) || (code === DOT && next >= 48 && next <= 57)) {
      at = endOfNumber(source, at);
      kind = NUMBER;
    } else if (code > 127 || WORD_PART[code]) {
      for (; at < length; at++) {
        const part = source.charCodeAt(at);
        if (part < 128 && !WORD_PART[part]) break;
      }
      const keyword = at - start < 12 ? (KEYWORD_SLOTS[slotOf(code, next, at - start)] ?? 0) : 0;
      kind =
        keyword && source.startsWith(KEYWORD_TEXTS[keyword - 128] ?? '', start) ? keyword : NAME;
      const declares =
        kind === KEYWORD.func
          ? source.charCodeAt(start - 1) === 10
          : DECLARES[kind] || previous === KEYWORD.func;
      if (declares && isMisplaced(kinds, count, kind, open)) {
        tokens.complain(line, 'misplaced declaration');
      }
    } else if (code === 47 && next === 47) {
      const feed = source.indexOf('\n', at);
      at = feed < 0 ? length : feed;
      continue;
    } else if (code === 96 || (code === 47 && next === STAR)) {
      const close = code === 96 ? source.indexOf('`', at) : source.indexOf('*/', at + 1);
      if (close < 0) tokens.complain(line, code === 96 ? 'unclosed string' : 'unclosed comment');
      at = close < 0 ? length : close + (code === 96 ? 1 : 2);
      for (let inside = start; inside < at; inside++) if (source.charCodeAt(inside) === 10) line++;
      if (code !== 96 && (line === startLine || !ENDS_STATEMENT[previous])) continue;
      kind = code === 96 ? STRING : SEMICOLON;
    } else if (code === 34 || code === 39) {
      at = endOfQuoted(source, at, code);
      if (source.charCodeAt(at) === code) at++;
      else tokens.complain(line, 'unclosed string');
      kind = code === 34 ? STRING : NUMBER;
    } else if (code === OPEN_PAREN || code === OPEN_BRACKET || code === OPEN_BRACE) {
      open.push(count);
    } else if (code === CLOSE_PAREN || code === CLOSE_BRACKET || code === CLOSE_BRACE) {
      const opener = open.pop();
      if (opener !== undefined) spans[opener * 4 + 3] = count;
      if (opener === undefined || kinds[opener] !== (code === CLOSE_PAREN ? code - 1 : code - 2)) {
        tokens.complain(line, `unexpected ${source[start]}`);
      }
    } else if (code !== COMMA && code !== SEMICOLON && (code !== DOT || next === DOT)) {
      const operator = operatorAt(source, start, code, next);
      if (operator === 0) tokens.complain(line, 'unexpected character');
      kind = operator >> 2 || OPERATOR;
      at = start + (operator & 3 || 1);
    }

    kinds[count] = kind;
    spans[count * 4] = start;
    spans[count * 4 + 1] = at;
    spans[count * 4 + 2] = startLine;
    spans[count * 4 + 3] = count;
    count++;
    previous = kind;
  }

  tokens.count = count;
  if (open[0] !== undefined) tokens.complain(tokens.line(open[0]), 'unclosed bracket');
  return tokens;
}

/**
 * Whether a declaring keyword, a `func` in the first column or the name after any `func` stands where
 * no declaration can. An unfinished statement has then swallowed a symbol, which is not gone.
 */
function isMisplaced(kinds: Uint8Array, at: number, kind: number, open: number[]): boolean {
  const previous = kinds[at - 1] ?? SEMICOLON;
  const opener = open.at(-1);
  if (previous === KEYWORD.func) {
    return opener !== undefined || (kinds[at - 2] ?? SEMICOLON) !== SEMICOLON;
  }
  if (opener === undefined) return previous !== SEMICOLON;
  const before = kinds[opener - 1];
  if (kinds[opener] !== OPEN_BRACE) return kind !== KEYWORD.type || before !== DOT;
  return before === KEYWORD.struct || before === KEYWORD.interface;
}

function endOfNumber(source: string, from: number): number {
  const exponent = (source.charCodeAt(from) | 32) === 120 ? 112 : 101;
  let at = from;
  for (; at < source.length; at++) {
    const code = source.charCodeAt(at);
    const signed = (code === 43 || code === 45) && (source.charCodeAt(at - 1) | 32) === exponent;
    if (!signed && code !== DOT && (code > 127 || !WORD_PART[code])) break;
  }
  return at;
}

/** The offset of the closing quote, or of the line's end when there is none. */
function endOfQuoted(source: string, from: number, quote: number): number {
  let at = from;
  for (; at < source.length; at++) {
    const code = source.charCodeAt(at);
    if (code === quote || code === 10) break;
    if (code === 92 && at + 1 < source.length && source.charCodeAt(at + 1) !== 10) at++;
  }
  return at;
}

/** Its kind times four plus its length, or 0 when the character starts no operator. */
function operatorAt(source: string, at: number, code: number, next: number): number {
  const token = (kind: number, length: number) => kind * 4 + length;
  if (code === COLON) return next === ASSIGN ? token(DEFINE, 2) : token(COLON, 1);
  if (code === ASSIGN) return next === ASSIGN ? token(OPERATOR, 2) : token(ASSIGN, 1);
  if (code === DOT) return source.startsWith('...', at) ? token(ELLIPSIS, 3) : 0;
  const character = source[at] ?? '';
  if (!'+-*/%&|^<>!~'.includes(character)) return 0;
  if (code === 60 && next === 45) return token(ARROW, 2);
  if (next === ASSIGN) return token('<>!'.includes(character) ? OPERATOR : ASSIGN_OPERATOR, 2);
  if (next === code && '+-'.includes(character)) return token(INCREMENT, 2);
  if ((next === code && '&|<>'.includes(character)) || (code === AMPERSAND && next === 94)) {
    return source.charCodeAt(at + 2) === ASSIGN ? token(ASSIGN_OPERATOR, 3) : token(OPERATOR, 2);
  }
  return token(code === STAR || code === AMPERSAND ? code : OPERATOR, 1);
}
