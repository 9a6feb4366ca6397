import type { Reader } from '../model/language.ts';
import { maskerOf } from '../model/masks.ts';
import { loadParser } from '../model/parser.ts';
import { leavesOf, namedChildren, treeReader } from '../model/syntax-tree.ts';
import { readBodies } from './bodies.ts';
import { findDeclarations } from './declarations.ts';

/** An outline needs nothing inside these. */
const EXPRESSIONS = new Set([
  'parameters',
  'call',
  'dictionary',
  'list',
  'string',
  'decorator',
  'type',
  'return_statement',
  'assert_statement',
  'raise_statement',
]);

export async function pythonReader(): Promise<Reader> {
  const parser = await loadParser('python');
  const parse = treeReader(parser);
  return {
    mask: maskerOf(parser, {
      comments: 'comment',
      strings: 'string',
      interpolations: 'interpolation',
    }),
    outline(source) {
      const tree = parse(source, ({ type }) => EXPRESSIONS.has(type));
      const symbols = findDeclarations(tree).map(({ symbol }) => symbol);
      return { symbols, imports: [], problem: tree.problem };
    },

    detail: (source, ends) => readBodies(parse(source), ends),

    /** Docstrings count as comments. Indentation counts, as the end of a block. */
    tokens(source) {
      const tree = parse(source);
      return leavesOf(
        tree,
        (node, parent) => {
          if (node.type === ',' || node.type === 'line_continuation') return [];
          if (node.type === 'expression_statement' && node.children[0]?.type === 'string') {
            return [];
          }
          if (node.type === 'string') {
            const pieces = namedChildren(node).map(tree.text);
            return [
              pieces
                .with(0, pieces[0]?.replace(/['"]/g, '') ?? '')
                .slice(0, -1)
                .join('"'),
            ];
          }
          const wraps =
            parent.type === 'parenthesized_expression' && /^(right|condition|)$/.test(parent.field);
          const idle = wraps && !/operator$/.test(parent.children[1]?.type ?? '');
          return idle && !node.named ? [] : undefined;
        },
        (node) => (node.type === 'block' ? '}' : undefined),
      );
    },
  };
}
