import type { Reader } from '../model/language.ts';
import { blank, maskerOf } from '../model/masks.ts';
import { loadParser } from '../model/parser.ts';
import { leavesOf, loadGrammar, namedChildren } from '../model/syntax-tree.ts';
import { readBodies } from './bodies.ts';
import { findDeclarations, findImports, IMPORT_CALL } from './declarations.ts';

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

/** Looks ahead first: looking behind from every place is slow where comments have been blanked. */
const DOCSTRING =
  /(?=[rRuU]?(?:"""|'''))(?<=(?:^|:)\s{0,2000})(?<=(?:^|\n)[ \t]{0,200})[rRuU]?("""|''')[\s\S]*?\1/g;

export async function pythonReader(): Promise<Reader> {
  const grammar = await loadGrammar('python');
  const masked = maskerOf(await loadParser('python'), {
    comments: 'comment',
    strings: 'string',
    interpolations: 'interpolation',
  });
  return {
    mask(source, names) {
      const found = masked(source, names);
      const isString = (offset: number) => found?.code[offset] === ' ';
      return (
        found && {
          ...found,
          text: found.text.replace(DOCSTRING, (whole, _, offset: number) =>
            isString(offset) ? blank(whole) : whole,
          ),
        }
      );
    },
    outline(source) {
      const open = [...source.matchAll(IMPORT_CALL)].map(({ index }) => index);
      const tree = grammar.parse(source, EXPRESSIONS, open);
      const symbols = findDeclarations(tree).map(({ symbol }) => symbol);
      return { symbols, imports: findImports(tree), problem: tree.problem };
    },

    detail: (source, ends) => readBodies(grammar.parse(source), ends),

    /** Docstrings count as comments. Indentation counts, as the end of a block. */
    tokens(source) {
      const tree = grammar.parse(source);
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
