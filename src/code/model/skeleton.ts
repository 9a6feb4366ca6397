import type { Reader } from './language.ts';
import { fullName } from './outline.ts';

/** Outlines are read from a file's skeleton: its text without the bodies of its functions, on the same lines. */

/** A stretch to leave out. `filler` takes its place, on its last line. */
export interface Cut {
  start: number;
  end: number;
  filler: string;
}

function skeletonOf(source: string, cuts: Cut[]): string {
  let [skeleton, done] = ['', 0];
  for (const { start, end, filler } of cuts) {
    let lines = 0;
    for (
      let at = source.indexOf('\n', start);
      at >= 0 && at < end;
      at = source.indexOf('\n', at + 1)
    )
      lines++;
    if (lines === 0) continue;
    skeleton += source.slice(done, start) + '\n'.repeat(lines) + filler;
    done = end;
  }
  return skeleton + source.slice(done);
}

/** A wrong cut must leave a syntax error, since only then is the file parsed whole. */
export function onSkeletons(reader: Reader, cutsIn: (source: string) => Cut[]): Reader {
  const bare = (source: string) => {
    // The two sides of a conflict may well parse, and its markers may lie in a body.
    const skeleton = source.includes('\n>>>>>>>') ? source : skeletonOf(source, cutsIn(source));
    const outline = skeleton === source ? undefined : reader.outline(skeleton);
    return outline && !outline.problem ? { skeleton, outline } : undefined;
  };
  const { detail } = reader;
  return {
    ...reader,
    outline: (source) => bare(source)?.outline ?? reader.outline(source),
    detail:
      detail &&
      ((source, ends) => {
        const whole = detail(source, ends);
        const { skeleton, outline } = (whole.syntaxError && bare(source)) || {};
        // An error in a body can make the parser lose the declarations after it, which the outline has.
        return skeleton && `${outline?.symbols.map(fullName)}` !== `${whole.shapes.map(fullName)}`
          ? { ...detail(skeleton), problem: whole.syntaxError, syntaxError: whole.syntaxError }
          : whole;
      }),
  };
}
