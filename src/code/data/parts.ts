import {
  type Declaration,
  lineFinder,
  type SymbolKind,
  type TokenList,
  tidySignature,
} from '../model/outline.ts';

export interface Token {
  text: string;
  start: number;
  end: number;
}

/** `comments` and `strings` are sources of patterns. A string is one token. */
export function lexer(comments: string, strings: string): (source: string) => Token[] {
  const pattern = new RegExp(`(${comments})|${strings}|[\\p{L}\\p{N}_]+|\\S`, 'gu');
  return (source) =>
    [...source.matchAll(pattern)].flatMap(({ 0: text, 1: comment, index }) =>
      comment ? [] : [{ text, start: index, end: index + text.length }],
    );
}

export const DOUBLE_QUOTED = String.raw`"(?:\\.|[^"\\\n]){0,5000}"`;
export const BLOCK_COMMENT = String.raw`/\*[\s\S]*?(?:\*/|$)`;

export function tokensBy(lex: (source: string) => Token[]): (source: string) => TokenList {
  return (source) => {
    const [tokens, line] = [lex(source), lineFinder(source)];
    return {
      texts: tokens.map(({ text }) => text.replaceAll('\r', '')),
      lines: tokens.map(({ start }) => line(start)),
    };
  };
}

/** Makes the declarations of one file's parts. `path` names a part from the outside in. */
export function partMaker(source: string) {
  const line = lineFinder(source);
  return (path: string[], kind: SymbolKind, start: number, end: number): Declaration => {
    const parts = path.map(inRef).join('.').split('.');
    const last = start + Math.max(0, source.slice(start, end).trimEnd().length - 1);
    return {
      name: parts.pop() ?? '',
      receiver: parts.join('.'),
      kind,
      signature: tidySignature(
        source.slice(start, Math.min(end, start + 400)).replace(/\s*\{?\s*\n.*/s, ''),
      ),
      start: line(start),
      end: line(last),
      exported: true,
      minor: true,
    };
  };
}

/** A ref has a colon before the name, and none in it. Brackets mean a computed name there. */
export function inRef(name: string): string {
  return name.trim().replace(/[:[\]\n]/g, encodeURIComponent);
}
