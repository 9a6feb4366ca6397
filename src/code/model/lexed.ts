import { blank, type Masked } from './masks.ts';
import { lineFinder } from './outline.ts';

/** A longer file is not searched whole for each of its imports, which would take quadratic time. */
export const SEARCHED_WHOLE = 60_000;

/** A comment or a string, as a pass over tokens finds it. */
export interface Hidden {
  start: number;
  end: number;
  isComment: boolean;
}

/** The comment or the string that holds an offset. */
export function hiddenAt(hidden: Hidden[], offset: number): Hidden | undefined {
  let [low, high] = [0, hidden.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((hidden[middle]?.end ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  const span = hidden[low];
  return span && span.start <= offset ? span : undefined;
}

/** The match of a sticky or a global pattern from an offset on. */
export function after(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

/** Tells the line of an offset. It must be asked in rising order, and reads no further than that. */
export function lineCounter(source: string): (offset: number) => number {
  let [line, end] = [1, source.indexOf('\n')];
  return (offset) => {
    for (; end >= 0 && end < offset; end = source.indexOf('\n', end + 1)) line++;
    return line;
  };
}

export function maskedBy(source: string, hidden: Hidden[]): Masked {
  const without = (spans: Hidden[]) =>
    spans
      .map(
        ({ start, end }, at) =>
          source.slice(spans[at - 1]?.end ?? 0, start) + blank(source.slice(start, end)),
      )
      .join('') + source.slice(spans.at(-1)?.end ?? 0);
  return {
    text: without(hidden.filter(({ isComment }) => isComment)),
    code: without(hidden),
    line: lineFinder(source),
  };
}
