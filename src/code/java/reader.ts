import type { Reader } from '../model/language.ts';
import { mask, maskerOf, tokensOf } from '../model/masks.ts';
import { loadParser } from '../model/parser.ts';
import { detailReader } from '../nominal/reader.ts';
import { JavaBodies } from './bodies.ts';
import { JavaDeclarations, outlineJava } from './declarations.ts';
import { scanJava } from './scanner.ts';

const HIDDEN = {
  comments: 'line_comment block_comment',
  strings: 'string_literal character_literal',
};

export async function javaReader(): Promise<Reader> {
  const parser = await loadParser('java');
  return {
    outline: outlineJava,
    detail: detailReader(parser, JavaBodies, (source) => {
      const { symbols, offsets } = new JavaDeclarations(source);
      return { symbols, offsets, imports: scanJava(source).imports };
    }),
    mask: maskerOf(parser, HIDDEN),
    tokens: (source) =>
      parser.read(source, (tree) => tokensOf(mask(tree?.rootNode, source, HIDDEN))),
  };
}
