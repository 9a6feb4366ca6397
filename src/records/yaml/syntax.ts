import * as yaml from 'yaml';
import { conflictLine } from '../../platform/encoding.ts';
import { MAX_RECORD_BYTES, MAX_RECORD_DEPTH, TOO_DEEP } from '../../platform/limits.ts';
import { composeDocuments, Unreadable } from './documents.ts';

/** YAML as Recon needs it: every scalar still text, aliases expanded, and exact positions. */
export type Syntax = Scalar | List | Mapping;

interface Span {
  start: number;
  /** The end of the content, before any trailing comment or line break. */
  end: number;
  line: number;
  /** It stands here as `*name`, so its parts are elsewhere. */
  alias?: true;
}

export interface Scalar extends Span {
  type: 'scalar';
  text: string;
  /** Unquoted, so it may stand for a null, a number or a boolean. */
  plain: boolean;
  /** A comment, tag or anchor that took what may have been meant as text. */
  swallowed?: string;
}

export interface List extends Span {
  type: 'list';
  flow: boolean;
  items: Syntax[];
}

export interface Mapping extends Span {
  type: 'map';
  flow: boolean;
  pairs: { key: Scalar; value: Syntax }[];
}

/** Aliases may make a record this many times its file, or small files could fill any memory. */
const MAX_EXPANSION = 10;

export function parseYaml(text: string): Syntax | undefined {
  const conflict = conflictLine(text);
  if (conflict) throw new Unreadable(conflict, 'it has conflict markers; finish the merge');
  const lines = new yaml.LineCounter();
  const lineOf = (offset: number) => lines.linePos(offset).line;
  const documents = composeDocuments(text, lines);
  const filled = documents.filter(({ contents }) => !isEmpty(contents));
  const [first, second] = filled;
  if (second) throw new Unreadable(lineOf(second.range[0]), 'it holds more than one YAML document');
  return first && convert(first.contents, text, lineOf);
}

function isEmpty(node: unknown): boolean {
  return node === null || (yaml.isScalar(node) && node.range?.[0] === node.range?.[1]);
}

function convert(root: unknown, text: string, lineOf: (offset: number) => number): Syntax {
  const anchors = new Map<string, { syntax: Syntax; size: number; depth: number }>();
  const aliased = new Set<Syntax>();
  const anchored: [Scalar, string][] = [];
  const mostSize = Math.min(MAX_EXPANSION * text.length, 2 * MAX_RECORD_BYTES);
  let size = 0;
  let deepest = 0;

  const visit = (node: unknown, depth: number, fallback: number): Syntax => {
    const [start = fallback, end = fallback] = yaml.isNode(node) ? (node.range ?? []) : [];
    const span = { start, end, line: lineOf(start) };
    if (yaml.isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) throw new Unreadable(span.line, `*${node.source} names no anchor; quote it`);
      size += target.size;
      deepest = Math.max(deepest, depth + target.depth);
      if (size > mostSize) throw new Unreadable(span.line, 'its aliases expand too far');
      aliased.add(target.syntax);
      if (deepest > MAX_RECORD_DEPTH) throw new Unreadable(span.line, TOO_DEEP);
      return { ...target.syntax, ...span, alias: true };
    }
    const [sizeBefore, deepestBefore] = [size++, deepest];
    deepest = depth;
    const syntax = build(node, span, depth);
    if (yaml.isNode(node) && node.anchor) {
      anchors.set(node.anchor, { syntax, size: size - sizeBefore, depth: deepest - depth });
      if (syntax.type === 'scalar') anchored.push([syntax, node.anchor]);
    }
    deepest = Math.max(deepest, deepestBefore);
    return syntax;
  };

  const build = (node: unknown, span: Span, depth: number): Syntax => {
    if (yaml.isCollection(node) && depth >= MAX_RECORD_DEPTH) {
      throw new Unreadable(span.line, TOO_DEEP);
    }
    if (yaml.isSeq(node)) {
      const items = node.items.map((item) => visit(item, depth + 1, span.start));
      const end = node.flow ? span.end : (items.at(-1)?.end ?? span.end);
      return { type: 'list', ...span, end, flow: node.flow === true, items };
    }
    if (yaml.isMap(node)) {
      const pairs = node.items.map((pair) => {
        const key = visit(pair.key, depth + 1, span.start);
        if (key.type !== 'scalar') throw new Unreadable(key.line, 'a key must be text');
        return { key, value: visit(pair.value, depth + 1, key.end) };
      });
      const end = node.flow ? span.end : (pairs.at(-1)?.value.end ?? span.end);
      return { type: 'map', ...span, end, flow: node.flow === true, pairs };
    }
    const scalar = scalarOf(node, span, text);
    size += scalar.text.length;
    return scalar;
  };

  const syntax = visit(root, 0, 0);
  // In `title: &more to come`, an anchor that nothing refers to was meant as text.
  for (const [scalar, name] of anchored) {
    if (!aliased.has(scalar)) scalar.swallowed ??= `&${name}`;
  }
  return syntax;
}

function scalarOf(node: unknown, span: Span, text: string): Scalar {
  if (!yaml.isScalar(node)) return { type: 'scalar', ...span, text: '', plain: true };
  const plain = node.type === 'PLAIN';
  let { end } = span;
  while (end > span.start && ' \t\r\n'.includes(text[end - 1] ?? '')) end--;
  const tag = node.tag?.startsWith('tag:') ? undefined : node.tag;
  const comment = plain ? /^[ \t]+(#\S.*)/.exec(text.slice(end, end + 80))?.[1] : undefined;
  const value = typeof node.value === 'string' ? node.value : (node.source ?? '');
  return { type: 'scalar', ...span, end, text: value, plain, swallowed: tag ?? comment };
}
