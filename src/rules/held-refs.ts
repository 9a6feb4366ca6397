import { rerooted, rootOfGlob } from '../platform/glob.ts';
import type { Check, CheckKey } from '../records/evidence.ts';
import { isData, setAt, type Value } from '../records/fields.ts';
import { normaliseRef, type RefState, splitRef } from '../records/refs.ts';
import { findCheckType } from './check-types.ts';
import { globOfLayer } from './model/spelling.ts';
import { widened } from './model/variables.ts';

/** A ref that a check holds. An `import:` is a file, a folder, or a package from outside. */
export interface Held {
  ref: string;
  /** The keys that lead to it in the check. */
  at: (string | number)[];
  /** What to write there once the ref's target has moved. */
  spell(successor: string): string;
}

const targetOf = (ref: string) => splitRef(ref).target;

/** Every path and symbol in a check, the one that it is about first. */
export function refsOfCheck(check: Check): Held[] {
  const type = findCheckType(check.type);
  type Read = (value: string) => Omit<Held, 'at'> | undefined;
  /** The texts at some keys, however deep in lists and maps they are. */
  const below = (value: Value | undefined, at: Held['at'], read: Read): Held[] => {
    if (Array.isArray(value)) return value.flatMap((one, key) => below(one, [...at, key], read));
    if (isData(value))
      return Object.entries(value).flatMap(([key, one]) =>
        key === 'uses' ? [] : below(one, [...at, key], layer),
      );
    const held = typeof value === 'string' && read(value);
    return held ? [{ ...held, at }] : [];
  };
  const each = (key: CheckKey, read: Read): Held[] =>
    [...(type?.needs ?? []), ...(type?.takes ?? [])].includes(key)
      ? below(check[key], [key], read)
      : [];
  const subject = (value: string) => {
    const ref = widened(check, value) === value ? type?.subject?.(value) : undefined;
    if (ref) return { ref, spell: targetOf };
    return type?.needs[0] === 'symbol' ? undefined : folder(value);
  };
  const folder = (glob: string) => {
    const wide = widened(check, glob);
    const root = rootOfGlob(wide);
    if (!root) return undefined;
    const moved = (to: string) =>
      wide === glob ? rerooted(glob, to) : glob.replace(root, () => to);
    return { ref: `import:${root}`, spell: (successor: string) => moved(targetOf(successor)) };
  };
  const place = (value: string) =>
    /^(file|package|symbol):/.test(value)
      ? { ref: normaliseRef(value), spell: String }
      : folder(value.replace(/^glob:/, ''));
  const layer = (value: string) => {
    const held = folder(globOfLayer(value));
    return (
      held && { ...held, spell: (successor: string) => held.spell(successor).replace(/^\.\//, '') }
    );
  };
  return [
    ...each('path', subject),
    ...each('symbol', subject),
    ...each('scope', (glob) =>
      /^[\w-]+$/.test(glob) ? { ref: `import:${glob}`, spell: targetOf } : folder(glob),
    ),
    ...each('allow', subject),
    ...each('layers', layer),
    ...each('components', layer),
    ...each('except', place),
    ...(check.known ?? []).map(({ at: ref }, index) => ({
      ref,
      at: ['known', index, 'at'],
      spell: String,
    })),
    ...(check.known ?? []).flatMap(({ what }, index) =>
      what && !what.startsWith('?') && type?.what === 'import'
        ? { ref: `import:${what}`, at: ['known', index, 'what'], spell: targetOf }
        : [],
    ),
  ];
}

/**
 * Where a held ref goes when its target has moved. A module that became a folder of its own name is
 * now all of that folder. What a rule lets pass stays as narrow as it was.
 */
export function homeAfter({ ref, at }: Pick<Held, 'ref' | 'at'>, successor: string): string {
  const module = ref.replace(/\.\w+$/, '');
  const isWidened =
    ref.startsWith('import:') &&
    module !== ref &&
    successor.startsWith(`${module}/`) &&
    !at.some((key) => /^(known|except|allow|exposes)$/.test(String(key)));
  return isWidened ? module : successor;
}

/** The check as `heal` would rewrite it. An upstream's rule does not follow this repository's moves, though its debt does. */
export function followed(check: Check, stateOf: (ref: string) => RefState | undefined): Check {
  const moved = refsOfCheck(check).filter(
    ({ ref, at: [key] }) =>
      stateOf(ref)?.state === 'moved' && (!check.upstream || key === 'known' || key === 'except'),
  );
  const copy = moved.length > 0 ? structuredClone(check) : check;
  for (const { ref, at, spell } of moved)
    setAt(copy, at, spell(homeAfter({ ref, at }, stateOf(ref)?.target ?? ref)));
  return copy;
}
