import type { Reader } from '../model/language.ts';
import { lexer, partMaker, tokensBy } from './parts.ts';

const FROM = /(?<!\\\r?\n)^[ \t]*FROM[ \t]+(?:--\S+[ \t]+)*\S+(?:[ \t]+AS[ \t]+(\S+))?[ \t\r]*$/gim;
const lex = lexer(String.raw`#(?<=(?:^|\n)[ \t]{0,80}#).*`, '(?!)');

/** A stage without a name goes by its number, as in `stage-0`. */
export const dockerfile: Reader = {
  outline(source) {
    const part = partMaker(source);
    const [stages, tokens] = [[...source.matchAll(FROM)], lex(source)];
    let next = 0;
    const symbols = stages.map(({ 1: name, index }, at) => {
      while ((tokens[next]?.start ?? source.length) < (stages[at + 1]?.index ?? source.length))
        next++;
      return part([name ?? `stage-${at}`], 'type', index, tokens[next - 1]?.end ?? source.length);
    });
    return { symbols, imports: [] };
  },
  tokens: tokensBy(lex),
};
