import { messageOf } from '../../platform/errors.ts';
import { type Detail, emptyDetail } from './detail.ts';
import type { Reader } from './language.ts';
import { tokensOf } from './masks.ts';
import { lineFinder, type Outline, skippedOutline } from './outline.ts';
import { ParseTimeout, TOO_TANGLED } from './patience.ts';

/** Gives `read`'s result or, if the file defeats the reader, the result that says so. */
function orElse<T>(read: () => T, unread: (reason: string, isLate: true | undefined) => T): T {
  try {
    return read();
  } catch (error) {
    return error instanceof ParseTimeout
      ? unread(TOO_TANGLED, true)
      : unread(`not parsable (${messageOf(error)})`, undefined);
  }
}

export const orSkipped = <T>(read: () => T) =>
  orElse<T | Outline>(read, (reason, isLate) => ({ ...skippedOutline(reason), isLate }));

/** One file that defeats a reader must not stop the work on all the others, nor pass for an empty one. */
export function guarded({ outline, detail, surface, tokens, mask }: Reader): Reader {
  const unreadDetail = (reason: string, isLate: true | undefined): Detail => ({
    ...emptyDetail([]),
    problem: { reason },
    isLate,
  });
  const plainTokens = (source: string) =>
    tokensOf({ text: source, code: source, line: lineFinder(source), strings: new Map() });
  return {
    outline: (source) => orSkipped(() => outline(source)),
    detail: detail && ((source, ends) => orElse(() => detail(source, ends), unreadDetail)),
    surface: surface && ((source) => orElse(() => surface(source), unreadDetail)),
    tokens: (source) =>
      orElse(
        () => tokens(source),
        () => plainTokens(source),
      ),
    mask:
      mask &&
      ((source, names) =>
        orElse(
          () => mask(source, names),
          () => undefined,
        )),
  };
}
