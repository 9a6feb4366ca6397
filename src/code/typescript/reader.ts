import type { Reader } from '../model/language.ts';
import { maskerOf } from '../model/masks.ts';
import { loadParser } from '../model/parser.ts';
import { leavesOf, treeReader } from '../model/syntax-tree.ts';
import { readBodies } from './bodies.ts';
import { DeclarationReader, isOpaque } from './declarations.ts';
import { gapsOf } from './grammar-gaps.ts';

export async function typescriptReader(dialect: string): Promise<Reader> {
  if (/^(vue|svelte|astro)$/.test(dialect)) {
    const { componentReader } = await import('./components.ts');
    return componentReader(await typescriptReader('typescript'), await typescriptReader('tsx'));
  }
  const parser = await loadParser(dialect, gapsOf(dialect));
  const parse = treeReader(parser);
  return {
    outline(source) {
      const tree = parse(source, (node, parent) => isOpaque(node, parent, source));
      const symbols = new DeclarationReader(tree).declared.map(({ symbol }) => symbol);
      return { symbols, imports: [], problem: tree.problem };
    },

    detail: (source, ends) => readBodies(parse(source), ends),
    mask: maskerOf(parser, {
      comments: 'comment',
      strings: 'string template_string regex jsx_text',
      interpolations: 'template_substitution',
    }),

    /** What a formatter may change is left out: quotes, separators and optional parentheses. */
    tokens(source) {
      const tree = parse(source);
      return leavesOf(tree, (node, parent) => {
        if (node.type === ';' || node.type === ',') return [];
        if (node.type === 'string') return [`"${tree.text(node).slice(1, -1)}"`];
        if (node.type === 'jsx_text') return tree.text(node).match(/\S+/g) ?? [];
        if (node.type === '|' && parent.children[0] === node) return [];
        if (node.type !== '(' && node.type !== ')') return undefined;
        const grouped = /^(binary|ternary|assignment|arrow|await|as_|unary|sequence)/;
        const idle =
          parent.type === 'parenthesized_expression' &&
          !grouped.test(parent.children[1]?.type ?? '');
        return idle || parent.type === 'formal_parameters' ? [] : undefined;
      });
    },
  };
}
