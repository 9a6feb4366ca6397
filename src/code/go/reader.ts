import type { Reader, Scanner } from '../model/language.ts';
import { type TokenList, unplacedImport } from '../model/outline.ts';
import { readBodies, readSurface } from './bodies.ts';
import { readDeclarations } from './declarations.ts';
import * as T from './scanner.ts';

export const goReader: Reader = {
  outline(source) {
    const tokens = T.scan(source);
    const file = readDeclarations(tokens);
    const symbols = file.declared.map(({ symbol }) => symbol).filter(({ name }) => name !== '_');
    const { problem, count } = tokens;
    // Imports come first, so only an error among them, or an import after one, can hide any.
    const first = symbols[0]?.start ?? Number.POSITIVE_INFINITY;
    const isLate = (_: unknown, at: number) =>
      tokens.kind(at) === T.KEYWORD.import && tokens.line(at) >= first;
    const isInDoubt =
      problem && ((problem.line ?? 0) < first || Array.from({ length: count }).some(isLate));
    const imports = isInDoubt ? [...file.imports, unplacedImport(problem.line ?? 1)] : file.imports;
    return { package: file.package, symbols, imports, problem };
  },

  detail(source, ends) {
    const tokens = T.scan(source);
    return readBodies(tokens, readDeclarations(tokens), ends);
  },

  surface(source) {
    const tokens = T.scan(source);
    return readSurface(tokens, readDeclarations(tokens));
  },

  tokens(source) {
    const tokens = T.scan(source.replaceAll('\r', ''));
    const list: TokenList = { texts: [], lines: [] };
    for (let at = 0; at < tokens.count; at++) {
      const [kind, next] = [tokens.kind(at), tokens.kind(at + 1)];
      const closes = next === T.CLOSE_PAREN || next === T.CLOSE_BRACE || next === T.CLOSE_BRACKET;
      if (kind === T.SEMICOLON || (kind === T.COMMA && closes)) continue;
      list.texts.push(tokens.text(at));
      list.lines.push(tokens.line(at));
    }
    return list;
  },
};

/** Imports come first, so the rest of a file is read only where that may be otherwise. */
function outlineOfStart(source: string) {
  const end = source.search(/^(?:func|type|var|const)\b/m);
  if (end < 0 || source.includes('\nimport', end)) return undefined;
  const start = goReader.outline(source.slice(0, end));
  return start.problem ? undefined : start;
}

export const goScanner: Scanner = {
  head(source, whole) {
    const sound = whole && !whole.problem ? whole : outlineOfStart(source);
    const { package: name, imports } = sound ?? whole ?? goReader.outline(source);
    const isIgnored = /^\/\/ ?(?:go:build|\+build) +ignore\s*$/m.test(
      source.slice(0, Math.max(0, source.search(/^package\b/m))),
    );
    return { package: name, imports, isLoose: isIgnored || undefined };
  },
};
