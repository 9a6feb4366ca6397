import { type Node, type ParseError, parseTree } from 'jsonc-parser';
import { getStaticTOMLValue, parseTOML, ParseError as TomlError } from 'toml-eslint-parser';
import { isMap, isNode, isScalar, parseAllDocuments } from 'yaml';
import type { Reader } from '../model/language.ts';
import { lineFinder, syntaxErrorAt } from '../model/outline.ts';
import { BLOCK_COMMENT, DOUBLE_QUOTED, lexer, partMaker, tokensBy } from './parts.ts';

/** A key with its value. The items of a list have no names, so they count as part of the list. */
type Key = [path: string[], start: number, end: number];

const MAX_DEPTH = 12;

/** `read` adds the keys that it finds, and returns the offset of any syntax error. */
function readerOf(
  comments: string,
  read: (source: string, keys: Key[]) => number | undefined,
): Reader {
  return {
    outline(source) {
      const keys: Key[] = [];
      const fault = read(source, keys);
      const part = partMaker(source);
      return {
        symbols: keys
          .map(([path, start, end]) => part(path, 'property', start, end))
          .filter(({ name }) => name),
        imports: [],
        problem: fault === undefined ? undefined : syntaxErrorAt(lineFinder(source)(fault)),
      };
    },
    tokens: tokensBy(lexer(comments, DOUBLE_QUOTED)),
  };
}

const HASH_COMMENT = '(?<!\\S)#.*';

export const json = readerOf(`//.*|${BLOCK_COMMENT}`, (source, keys) => {
  const errors: ParseError[] = [];
  const visit = (node: Node | undefined, owners: string[]): void => {
    if (node?.type !== 'object' || owners.length >= MAX_DEPTH) return;
    for (const { children: [key, value] = [], offset, length } of node.children ?? []) {
      const path = [...owners, String(key?.value)];
      keys.push([path, offset, offset + length]);
      visit(value, path);
    }
  };
  visit(parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true }), []);
  return errors[0]?.offset;
});

export const yaml = readerOf(HASH_COMMENT, (source, keys) => {
  const visit = (node: unknown, owners: string[]): void => {
    if (!isMap(node) || owners.length >= MAX_DEPTH) return;
    for (const { key, value } of node.items) {
      if (!isScalar(key) || !key.range) continue;
      const path = [...owners, String(key.value)];
      keys.push([
        path,
        key.range[0],
        Math.max(key.range[1], (isNode(value) && value.range?.[1]) || 0),
      ]);
      visit(value, path);
    }
  };
  const documents = parseAllDocuments(source, {
    schema: 'failsafe',
    uniqueKeys: false,
    prettyErrors: false,
  });
  for (const { contents } of documents) visit(contents, []);
  return documents.flatMap(({ errors }) => errors)[0]?.pos[0];
});

export const toml = readerOf(HASH_COMMENT, (source, keys) => {
  try {
    for (const entry of parseTOML(source).body[0].body) {
      const path = getStaticTOMLValue(entry.key);
      keys.push([path, ...entry.range]);
      for (const { key, range } of entry.type === 'TOMLTable' ? entry.body : []) {
        keys.push([[...path, ...getStaticTOMLValue(key)], ...range]);
      }
    }
    return undefined;
  } catch (error) {
    if (error instanceof TomlError) return error.index;
    throw error;
  }
});
