import type { Reader } from '../model/language.ts';
import {
  type Declaration,
  type Import,
  lineFinder,
  type SymbolKind,
  syntaxErrorAt,
} from '../model/outline.ts';
import { BLOCK_COMMENT, DOUBLE_QUOTED, lexer, partMaker, type Token, tokensBy } from './parts.ts';

/** A language of named blocks, such as `model Session { … }`. */
interface Schema {
  comments: string;
  /** The word that starts a part → its kind. */
  keywords: Record<string, SymbolKind>;
  /** The kinds of block whose fields are parts too. */
  withFields?: RegExp;
  /** Parts may lie inside parts, and end at a semicolon. */
  nested?: true;
}

interface Open {
  path: string[];
  kind: SymbolKind;
  keyword: string;
  start: number;
  /** The number of brackets that were open around it. */
  depth: number;
}

function partsOf(source: string, tokens: Token[], { keywords, withFields, nested }: Schema) {
  const part = partMaker(source);
  const symbols: Declaration[] = [];
  const open: Open[] = [];
  const brackets: Token[] = [];
  let stray: Token | undefined;
  const close = (end: number) => {
    while ((open.at(-1)?.depth ?? -1) >= brackets.length) {
      const { path, kind, start } = open.pop() as Open;
      symbols.push(part(path, kind, start, end));
    }
  };
  for (const [at, token] of tokens.entries()) {
    const [before, next] = [tokens[at - 1], tokens[at + 1]];
    const { text, start, end } = token;
    const holder = open.findLast(({ depth }) => depth < brackets.length);
    const isDirect =
      brackets.length === (holder ? holder.depth + 1 : 0) && brackets.at(-1)?.text !== '(';
    const startsLine =
      !before || /[;{}]/.test(before.text) || source.slice(before.end, start).includes('\n');
    const name = next?.text === '@' ? tokens[at + 2] : next;
    const begin = (own: string, kind: SymbolKind) => {
      close(before?.end ?? 0);
      if (open.length < 30)
        open.push({
          path: [...(holder?.path ?? []), own],
          kind,
          keyword: text,
          start,
          depth: brackets.length,
        });
    };
    if ('{(['.includes(text)) brackets.push(token);
    else if ('})]'.includes(text)) {
      close(before?.end ?? 0);
      if (!brackets.pop()) stray ??= token;
      if (text === '}') close(end);
    } else if (text === ';') close(end);
    else if (!isDirect) continue;
    else if (holder && !nested) {
      if (withFields?.test(holder.keyword) && startsLine && /^\w/.test(text))
        begin(text, 'property');
    } else if (
      Object.hasOwn(keywords, text) &&
      (startsLine || before?.text === 'extend') &&
      /^[\p{L}_]/u.test(name?.text ?? '')
    ) {
      begin(name?.text ?? '', keywords[text] ?? 'type');
    }
  }
  const fault = stray ?? brackets[0];
  brackets.length = 0;
  close(tokens.at(-1)?.end ?? 0);
  return {
    symbols: symbols.sort((a, b) => a.start - b.start || b.end - a.end),
    problem: fault && syntaxErrorAt(lineFinder(source)(fault.start)),
  };
}

function readerOf(schema: Schema): Reader {
  const lex = lexer(schema.comments, `"{3}[\\s\\S]*?(?:"{3}|$)|${DOUBLE_QUOTED}|'[^'\\n]{0,5000}'`);
  return {
    outline(source) {
      const [tokens, line] = [lex(source), lineFinder(source)];
      const imports = tokens.flatMap(({ text, start }, at): Import[] => {
        const path =
          text === 'import' && tokens.slice(at + 1, at + 3).find((next) => /^["']/.test(next.text));
        return path ? [{ specifier: path.text.slice(1, -1), line: line(start), names: [] }] : [];
      });
      return { ...partsOf(source, tokens, schema), imports };
    },
    tokens: tokensBy(lex),
  };
}

export const prisma = readerOf({
  comments: `//.*|${BLOCK_COMMENT}`,
  keywords: {
    model: 'type',
    view: 'type',
    type: 'type',
    enum: 'enum',
    datasource: 'const',
    generator: 'const',
  },
  withFields: /^(model|view|type)$/,
});

export const protobuf = readerOf({
  comments: `//.*|${BLOCK_COMMENT}`,
  keywords: { message: 'type', enum: 'enum', service: 'interface', rpc: 'method' },
  nested: true,
});

export const graphql = readerOf({
  // A description counts as a comment.
  comments: '#.*|"{3}[\\s\\S]*?(?:"{3}|$)',
  keywords: {
    type: 'type',
    input: 'type',
    union: 'type',
    scalar: 'type',
    interface: 'interface',
    enum: 'enum',
    directive: 'func',
    query: 'func',
    mutation: 'func',
    subscription: 'func',
    fragment: 'func',
  },
  withFields: /^(type|input|interface)$/,
});
