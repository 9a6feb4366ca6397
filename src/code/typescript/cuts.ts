import { after, type Hidden, hiddenAt } from '../model/lexed.ts';
import type { Cut } from '../model/skeleton.ts';

/** It is a statement, but no member of a class, an object or a type. So a cut in one of those leaves a syntax error. */
export const FILLER = '!0';

/** An arrow, parameters, or those and the type of the result. */
const BEFORE_BODY = /(?<=(?:=>|\)|\)[ \t]*:[^;{}=\n]{0,200}[\w>\]])\s{0,200})\{/y;

/** Comments and plain imports, which the scanner has read. */
const PREAMBLE =
  /\s*(?:\/\/.*|\/\*[\s\S]*?\*\/|import\s(?:[\w$\s,{}*]+\sfrom)?\s*(?:'[^'\n\\]*'|"[^"\n\\]*");?(?=[ \t]*\r?\n))/y;

function endOfPreamble(source: string): number {
  let end = 0;
  for (PREAMBLE.lastIndex = 0; PREAMBLE.test(source); ) end = PREAMBLE.lastIndex;
  return end;
}

export function scriptCuts(source: string, hidden: Hidden[] | undefined): Cut[] {
  const preamble = endOfPreamble(source);
  const cuts: Cut[] = [{ start: 0, end: preamble, filler: '' }];
  const braces = /[{}]/g;
  braces.lastIndex = preamble;
  let [next, depth, start] = [0, 0, 0];
  while (hidden && braces.test(source)) {
    const at = braces.lastIndex - 1;
    for (let span = hidden[next]; span && span.end <= at; span = hidden[++next])
      if (
        depth === 0 &&
        span.start >= preamble &&
        source.startsWith('/*', span.start) &&
        span.isComment
      )
        cuts.push({ start: span.start, end: span.end, filler: '' });
    const around = hidden[next];
    if (around && around.start <= at) braces.lastIndex = around.end;
    else if (depth > 0) {
      depth += source[at] === '{' ? 1 : -1;
      if (depth === 0) cuts.push({ start, end: at, filler: FILLER });
    } else {
      BEFORE_BODY.lastIndex = at;
      if (BEFORE_BODY.test(source)) [depth, start] = [1, at + 1];
    }
  }
  return cuts;
}

const BEFORE_BLOCK = /(?<=\b(?:if|for|while|switch|catch|with|await)\s{0,200})\(/y;

/** Whether an offset is certain to be in a function. The block of an `if` or a loop is none, whatever it holds. */
export function isInFunction(
  source: string,
  hidden: Hidden[],
  cuts: Cut[],
  offset: number,
): boolean {
  const followsArrow = (at: number) => /=>\s*$/.test(source.slice(Math.max(0, at - 200), at));
  if (followsArrow(offset) && !hiddenAt(hidden, source.lastIndexOf('=>', offset))) return true;
  const body = cuts.find(({ start, end, filler }) => filler && start <= offset && offset < end);
  if (!body || followsArrow(body.start - 1)) return body !== undefined;
  for (let [at, depth] = [source.lastIndexOf(')', body.start), 0]; at >= 0; at--) {
    if (!'()'.includes(source[at] ?? '') || hiddenAt(hidden, at)) continue;
    depth += source[at] === ')' ? 1 : -1;
    if (depth === 0) return after(BEFORE_BLOCK, source, at) === null;
  }
  return false;
}
