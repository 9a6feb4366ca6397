import { remember } from '../../platform/collections.ts';
import { after, type Hidden, hiddenAt } from '../model/lexed.ts';
import type { Cut } from '../model/skeleton.ts';

const DEFINITION = /^([ \t]*)(?:async[ \t]+)?def\b/gm;
const IN_HEADING = /[()[\]{}:]/g;
/** By a number of blanks: the start of a line of code that has no more than those before it. */
const dedents = new Map<number, RegExp>();

/** A line that goes on inside brackets with too little indentation ends a body early, and so leaves a syntax error. */
export function pythonCuts(source: string, hidden: Hidden[]): Cut[] {
  const inCode = (pattern: RegExp, from: number) => {
    let found = after(pattern, source, from);
    for (
      let span = found && hiddenAt(hidden, found.index);
      span;
      span = found && hiddenAt(hidden, found.index)
    )
      found = after(pattern, source, span.end);
    return found;
  };
  const colonAfter = (from: number) => {
    let depth = 0;
    for (let sign = inCode(IN_HEADING, from); sign; sign = inCode(IN_HEADING, sign.index + 1)) {
      if (sign[0] !== ':') depth += '([{'.includes(sign[0]) ? 1 : -1;
      else if (depth <= 0) return sign.index;
    }
    return source.length;
  };
  const endOfCode = (limit: number) => {
    for (let end = limit; ; ) {
      while (source.charCodeAt(end - 1) <= 32) end--;
      const span = hiddenAt(hidden, end - 1);
      if (!span?.isComment) return end;
      end = span.start;
    }
  };
  const cuts: Cut[] = [];
  for (let found = inCode(DEFINITION, 0); found; ) {
    const [, indent = ''] = found;
    const start = colonAfter(found.index) + 1;
    const dedent = remember(dedents, indent.length, () =>
      RegExp(String.raw`(?<!\\\r?)\n[ \t]{0,${indent.length}}[^\s#]`, 'g'),
    );
    const limit = inCode(dedent, start)?.index ?? source.length;
    cuts.push({ start, end: endOfCode(limit), filler: `${indent} 0` });
    found = inCode(DEFINITION, limit);
  }
  return cuts;
}
