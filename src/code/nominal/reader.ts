import type { Tree } from 'web-tree-sitter';
import { groupBy } from '../../platform/collections.ts';
import type { Detail } from '../model/detail.ts';
import { DetailBuilder } from '../model/detail-builder.ts';
import type { Reader } from '../model/language.ts';
import type { Outline } from '../model/outline.ts';
import { type LoadedParser, loadParser } from '../model/parser.ts';
import { copierFor, namedChildren } from '../model/syntax-tree.ts';
import { sharedReader, survey } from '../shared-reader/reader.ts';
import type { Syntax } from '../shared-reader/syntax.ts';
import type { BodyReader } from './bodies.ts';

type Bodies = new (...given: ConstructorParameters<typeof BodyReader>) => BodyReader;

/** The shared reader, with the bodies of functions read in full. */
export async function nominalReader(
  grammar: string,
  syntax: Syntax,
  Bodies: Bodies,
): Promise<Reader> {
  const detail = detailReader(await loadParser(grammar, syntax.gaps), Bodies, (source, tree) => {
    const { masked, symbols, offsets } = survey(tree, source, syntax);
    return { symbols, offsets, imports: syntax.imports(masked) };
  });
  return { ...(await sharedReader(grammar, syntax)), detail };
}

/** `declared` gives the outline's symbols, each with the offset at which its node starts. */
export function detailReader(
  parser: LoadedParser,
  Bodies: Bodies,
  declared: (
    source: string,
    tree: Tree | null,
  ) => Pick<Outline, 'symbols' | 'imports'> & { offsets: number[] },
): Reader['detail'] {
  const copied = copierFor(parser);
  return (source, ends) =>
    parser.read(source, (parsed): Detail => {
      const { symbols, offsets, imports } = declared(source, parsed);
      const tree = copied(parsed, source);
      const out = new DetailBuilder(symbols, ends);
      const ordinals = groupBy(offsets.keys(), (at) => offsets[at]);
      const bodies = new Bodies(tree, out, ordinals);
      // Top-level statements share their variables.
      out.topLevel(() => {
        for (const node of namedChildren(tree.root)) bodies.expression(node);
      });
      for (const { specifier, names, opens } of imports) {
        if (opens && names.length === 0) out.detail.opened.push(specifier.replace(/\.\*$/, ''));
        for (const name of names) out.detail.bindings.push([name, ['module', specifier]]);
      }
      return {
        problem: parsed ? undefined : tree.problem,
        ...out.detail,
        syntaxError: tree.problem,
      };
    });
}
