import type { Node, Tree } from 'web-tree-sitter';
import { unique } from '../../platform/collections.ts';
import { emptyDetail } from '../model/detail.ts';
import type { Reader } from '../model/language.ts';
import { type Masked, mask, maskerOf, tokensOf, typesIn } from '../model/masks.ts';
import { type Declaration, type Outline, tidySignature } from '../model/outline.ts';
import { loadParser, problemOf } from '../model/parser.ts';
import { onSkeletons } from '../model/skeleton.ts';
import { findDeclarations } from './declarations.ts';
import { CALL, findCalls, findUses } from './mentions.ts';
import { partsOf, type Syntax } from './syntax.ts';

/** What every question about a file starts from. */
export function survey(tree: Tree | null, source: string, syntax: Syntax) {
  const masked = mask(tree?.rootNode, source, syntax);
  const declarations = findDeclarations(tree?.rootNode, masked, syntax);
  if (syntax.macros) declarations.symbols.push(...macrosIn(masked, syntax.macros));
  return { masked, ...declarations };
}

export async function sharedReader(grammar: string, syntax: Syntax): Promise<Reader> {
  const parser = await loadParser(grammar, syntax.gaps);
  const [{ read }, { cuts }] = [parser, syntax];
  const [forgiven, misread] = [typesIn(syntax.forgiven), typesIn(syntax.misread)];
  const maskAfresh = maskerOf(parser, syntax);
  /** The file that was outlined last is often masked next, which then takes no second parse. */
  let latest: { source: string; masked: Masked } | undefined;
  const whole: Reader = {
    outline: (source) =>
      read(source, (tree) => {
        const { masked, offsets: _, ...outline } = survey(tree, source, syntax);
        latest = tree ? { source, masked } : undefined;
        const imports = syntax.imports(masked);
        const isHarmless = (node: Node) =>
          forgiven.includes(node.type) &&
          isOneBlock(masked.code.slice(node.startIndex, node.endIndex));
        const stray =
          misread.length > 0
            ? tree?.rootNode.namedChildren.find(({ type }) => misread.includes(type))
            : undefined;
        const problem =
          problemOf(tree, masked.line, isHarmless) ??
          (stray && { reason: 'not understood', line: masked.line(stray.startIndex) });
        return {
          ...outline,
          ...(problem && syntax.mentions && providedDespiteErrors(masked, outline)),
          imports,
          uses: syntax.mentions && findUses(masked, syntax.mentions, outline.symbols, imports),
          problem,
        };
      }),

    detail: (source) =>
      read(source, (tree) => {
        const { masked, symbols: own } = survey(tree, source, syntax);
        // A macro in a body can make the parser lose declarations that the outline has.
        const symbols = cuts && tree?.rootNode.hasError ? reader.outline(source).symbols : own;
        return {
          ...emptyDetail(symbols),
          problem: tree ? undefined : problemOf(tree, masked.line),
          sites: findCalls(masked, syntax.calls ?? CALL, symbols),
        };
      }),

    mask: (source, names) =>
      !names && latest?.source === source ? latest.masked : maskAfresh(source, names),
    tokens: (source) => read(source, (tree) => tokensOf(mask(tree?.rootNode, source, syntax))),
  };
  const reader = cuts ? onSkeletons(whole, cuts) : whole;
  return reader;
}

/** Whether the first brace is closed by the last, so that the parser kept its place. */
function isOneBlock(code: string): boolean {
  let depth = 0;
  for (const { 0: brace, index } of code.matchAll(/[{}]/g)) {
    depth += brace === '{' ? 1 : -1;
    if (depth === 0) return index === code.length - 1;
  }
  return false;
}

/** The pattern's groups are the name and any parameters. */
function macrosIn({ text, code, line }: Masked, pattern: RegExp): Declaration[] {
  return [...code.matchAll(pattern)].map(({ 0: whole, 1: name = '', 2: parameters, index }) => ({
    name,
    receiver: '',
    kind: parameters ? 'func' : 'const',
    signature: tidySignature(text.slice(index, index + whole.length).replace(/\\?\r?\n.*/s, '')),
    start: line(index),
    end: line(index + whole.length - 1),
    exported: true,
  }));
}

/** What a file that does not parse declares for others, by its words alone. */
function providedDespiteErrors(
  { code }: Masked,
  outline: Pick<Outline, 'package' | 'provides' | 'symbols'>,
) {
  const own =
    outline.package || partsOf(/^\s*(?:package|namespace)\s+([\w.\\]+)/m.exec(code)?.[1]).join('.');
  const listed = new Set(outline.symbols.map(({ name }) => name));
  const lost = [
    ...code.matchAll(
      /\b(?:class|interface|enum|struct|record|trait|object|module|protocol|typealias|fun|function|def)\s+(\w+)/g,
    ),
  ]
    .map(([, name = '']) => name)
    .filter((name) => !listed.has(name));
  return {
    package: own,
    provides: unique([
      ...(outline.provides ?? []),
      ...lost.map((name) => (own ? `${own}.${name}` : name)),
    ]),
  };
}
