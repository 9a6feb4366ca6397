import type { Cut } from '../model/skeleton.ts';

/** A comment, a directive, a raw string, a string, a character or a sign that ends a statement. */
const TOKEN =
  /\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|\/\/(?:\\\r?\n|.)*|#(?:\\\r?\n|[^\n/]|\/(?!\*))*|R"([^\s(]{0,16})\([\s\S]*?(?:\)\1"|$(?![\s\S]))|"(?:[^"\\\n]|\\[\s\S])*"?|'(?:\\.[^'\n]{0,8}|[^'\\\n])'|[{};]/g;

const BEFORE_BODY = /\)(?:\s*\b(?:const|noexcept|override|final)\b)*\s*$/;

/** It is a statement, but no member of a class or an enum. So a cut in one of those leaves a syntax error. */
const FILLER = '!0;';

/** The bodies of functions. One with a directive stays, since that may include or define something, or take a brace away. */
export function bodyCuts(source: string): Cut[] {
  const cuts: Cut[] = [];
  let [depth, start, statement, hasDirective] = [0, 0, 0, false];
  for (TOKEN.lastIndex = 0; ; ) {
    const { 0: token, index = 0 } = TOKEN.exec(source) ?? {};
    if (token === undefined) break;
    if (depth === 0 && token === '{') {
      const head = source.slice(statement, index);
      // A namespace may hold statements, as far as the grammar knows.
      if (BEFORE_BODY.test(head.slice(-100)) && !/\bnamespace\b/.test(head))
        [depth, start, hasDirective] = [1, index + 1, false];
    } else if (token === '{') depth++;
    else if (token === '}' && depth > 0 && --depth === 0 && !hasDirective)
      cuts.push({ start, end: index, filler: FILLER });
    hasDirective ||= token.startsWith('#');
    if (/^[{};]/.test(token)) statement = index + 1;
  }
  // Macros give many headers a syntax error, after which they are parsed again, whole.
  const saved = cuts.reduce((sum, cut) => sum + cut.end - cut.start, 0);
  return saved * 3 > source.length ? cuts : [];
}
