import type { Node } from 'web-tree-sitter';
import { lineFinder, type TokenList } from './outline.ts';
import type { LoadedParser } from './parser.ts';
import { type Role, roleOf } from './roles.ts';

/** A file's text in two forms that keep every offset. */
export interface Masked {
  /** As it was, where a grammar has masked it. */
  source?: string;
  /** Comments are blanked. */
  text: string;
  /** Strings are blanked too, but for the code in them. */
  code: string;
  line(offset: number): number;
  /** Of the names at the offsets that were asked about, where a grammar tells. */
  roles?: Role[];
}

/** The types of a grammar's nodes that are no code, and of the code inside those. Lists are separated by spaces. */
export interface Hidden {
  comments: string;
  strings: string;
  interpolations?: string;
  /** Strings whose parts are all code, but for their text. */
  templates?: string;
}

export interface Masks extends Masked {
  /** Where each outermost string starts and ends. */
  strings: Map<number, number>;
}

export function blank(text: string): string {
  return text.replace(/[^\n]+/g, (run) => ' '.repeat(run.length));
}

export const typesIn = (list = '') => list.split(' ').filter(Boolean);

/** Imports, names and calls are then found in the text, which spares a walk through every body. */
export function mask(root: Node | undefined, source: string, syntax: Hidden): Masks {
  const [comments, interpolations] = [typesIn(syntax.comments), typesIn(syntax.interpolations)];
  const templates = typesIn(syntax.templates);
  const original = Buffer.from(source, 'utf16le');
  const [text, code] = [Buffer.from(original), Buffer.from(original)];
  const wipe = (bytes: Buffer, start: number, end: number) => {
    const units = new Uint16Array(bytes.buffer, bytes.byteOffset, source.length);
    for (let at = start; at < end; at++) if (units[at] !== 10) units[at] = 32;
  };
  const strings = new Map<number, number>();
  let outermostEnd = 0;
  for (const node of root?.descendantsOfType([
    ...comments,
    ...interpolations,
    ...typesIn(syntax.strings),
  ]) ?? []) {
    const { type, startIndex: start, endIndex: end } = node;
    if (interpolations.includes(type)) {
      original.copy(code, start * 2, start * 2, end * 2);
      continue;
    }
    wipe(code, start, end);
    for (const part of templates.includes(type) ? node.namedChildren : []) {
      if (!/^(string_content|escape_sequence)$/.test(part.type))
        original.copy(code, part.startIndex * 2, part.startIndex * 2, part.endIndex * 2);
    }
    if (comments.includes(type)) wipe(text, start, end);
    else if (start >= outermostEnd && end > start) {
      strings.set(start, end);
      outermostEnd = end;
    }
  }
  return {
    source,
    text: text.toString('utf16le'),
    code: code.toString('utf16le'),
    line: lineFinder(source),
    strings,
  };
}

/** Words and signs, with a string as one token. What a formatter may add is left out. */
export function tokensOf({ text, line, strings }: Masks): TokenList {
  const list: TokenList = { texts: [], lines: [] };
  const token = /[\p{L}\p{N}_]+|[^\s,;]/gu;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const end = strings.get(match.index);
    const string = end && text.slice(match.index, end).replace(/\s*\n\s*/g, '\n');
    list.texts.push(string ? string.replace(/^'(.*)'$/s, '"$1"') : match[0]);
    list.lines.push(line(match.index));
    if (end) token.lastIndex = end;
  }
  return list;
}

/** A reader's `mask`, for any grammar. */
export function maskerOf(
  { read }: LoadedParser,
  hidden: Hidden,
): (source: string, names?: number[]) => Masked | undefined {
  return (source, names = []) =>
    read(source, (tree) => {
      if (!tree) return undefined;
      const masked = mask(tree.rootNode, source, hidden);
      const roleAt = (offset: number) =>
        masked.code[offset] === ' '
          ? 'uses'
          : roleOf(tree.rootNode.descendantForIndex(offset, offset + 1));
      return { ...masked, roles: names.map(roleAt) };
    });
}
