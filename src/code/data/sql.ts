import type { Reader } from '../model/language.ts';
import type { Declaration } from '../model/outline.ts';
import { BLOCK_COMMENT, lexer, partMaker, type Token, tokensBy } from './parts.ts';

const lex = lexer(
  `--.*|${BLOCK_COMMENT}`,
  String.raw`'[^']*'|"[^"\n]{0,500}"|\x60[^\x60\n]{0,500}\x60|\[[\w ]{1,500}\]|\$(?<tag>\w{0,50})\$[\s\S]*?(?:\$\k<tag>\$|$)`,
);

/** Over a statement's first tokens, with NULs between them. Dialects differ too much for one grammar. */
const DEFINITION =
  /^(?:create|alter)\0(?:(?:or|replace|alter|global|local|temp|temporary|unlogged|virtual|materialized|unique|foreign|external|constraint)\0)*(table|view|type|index|sequence|trigger|function|procedure)\0(?:(?:concurrently|if|not|exists|only)\0)*(?!on\0)(?:[^\0]+\0\.\0)*([^\0(]+)/i;

function statementsOf(source: string): Token[][] {
  const statements: Token[][] = [[]];
  for (const token of lex(source)) {
    // Not every dialect needs a semicolon.
    const startsAnother =
      /^create$/i.test(token.text) && /^\n?$/.test(source[token.start - 1] ?? '');
    if (startsAnother) statements.push([]);
    statements.at(-1)?.push(token);
    if (token.text === ';') statements.push([]);
  }
  return statements;
}

/** What a file creates or alters goes by its own name, without the schema's. */
export const sql: Reader = {
  outline(source) {
    const part = partMaker(source);
    const symbols = statementsOf(source).flatMap((tokens): Declaration[] => {
      const [, what = '', name] =
        DEFINITION.exec(
          tokens
            .slice(0, 20)
            .map(({ text }) => text)
            .join('\0'),
        ) ?? [];
      const other = /^(index|sequence)$/i.test(what) ? 'const' : 'func';
      const kind = /^(table|view|type)$/i.test(what) ? 'type' : other;
      return name
        ? [
            part(
              [name.replace(/^["`[]|["`\]]$/g, '')],
              kind,
              tokens[0]?.start ?? 0,
              tokens.at(-1)?.end ?? 0,
            ),
          ]
        : [];
    });
    return { symbols, imports: [] };
  },
  tokens: tokensBy(lex),
};
