import { groupBy } from '../../platform/collections.ts';
import { shortHash } from '../../platform/hash.ts';
import type { Detail } from '../model/detail.ts';
import { DetailBuilder } from '../model/detail-builder.ts';
import type { Reader } from '../model/language.ts';
import { loadParser } from '../model/parser.ts';
import { copierFor, namedChildren } from '../model/syntax-tree.ts';
import { sharedReader, survey } from '../shared-reader/reader.ts';
import type { Syntax } from '../shared-reader/syntax.ts';
import type { BodyReader } from './bodies.ts';

/** The shared reader, with the bodies of functions read in full. */
export async function nominalReader(
  grammar: string,
  syntax: Syntax,
  Bodies: new (...given: ConstructorParameters<typeof BodyReader>) => BodyReader,
): Promise<Reader> {
  const { language, read } = await loadParser(grammar, syntax.gaps);
  const copied = copierFor(language);
  const detail = (source: string, ends?: ReadonlySet<number>) =>
    read(source, (parsed): Detail => {
      const { masked, symbols, offsets } = survey(parsed, source, syntax);
      const tree = copied(parsed, source);
      const out = new DetailBuilder(symbols, ends);
      const bodies = new Bodies(
        tree,
        out,
        groupBy([...offsets.keys()], (at) => offsets[at]),
      );
      // Top-level statements share their variables.
      out.topLevel(() => {
        for (const node of namedChildren(tree.root)) bodies.expression(node);
      });
      for (const { specifier, names, opens } of syntax.imports(masked)) {
        if (opens && names.length === 0) out.detail.opened.push(specifier.replace(/\.\*$/, ''));
        for (const name of names) out.detail.bindings.push([name, ['module', specifier]]);
      }
      return {
        problem: parsed ? undefined : tree.problem,
        ...out.detail,
        surface: surfaceOf(masked.text, bodies.bodies),
      };
    });
  return { ...(await sharedReader(grammar, syntax)), detail };
}

function surfaceOf(text: string, bodies: [number, number][]): string {
  const between = [...bodies, [text.length]].map(([start], at) =>
    text.slice(bodies[at - 1]?.[1], start),
  );
  return shortHash(between.join('{}').replace(/\s+/g, ' '), 16);
}
