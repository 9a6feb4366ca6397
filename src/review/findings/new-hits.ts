import { groupBy, remember } from '../../platform/collections.ts';
import { splitRef } from '../../records/refs.ts';
import { resolveRefs, type Surroundings } from '../../refs/ref-states.ts';
import { findCheckType } from '../../rules/check-types.ts';
import { isPlaceAlone, plainForm } from '../../rules/known.ts';
import type { Hit } from '../../rules/model/check-type.ts';

/** What tells one violation from another. */
export type Sighting = Pick<Hit, 'at' | 'what' | 'excerpt' | 'line' | 'size'>;

/** Gives the ref that an earlier one is now. */
export type FollowRef = (ref: string) => Promise<string>;

/** The violations that none of the earlier ones accounts for. Places and imported files are followed through moves. */
export async function unmatched(
  now: Hit[],
  earlier: Sighting[],
  type: string,
  follow: FollowRef,
): Promise<Hit[]> {
  const checkType = findCheckType(type);
  const identityOf = ({ at, what }: Sighting) =>
    isPlaceAlone(checkType, at, what) ? at : `${at}\0${plainForm(checkType, what)}`;
  const present = new Set(now.map(identityOf));
  const before = new Set(earlier.map(identityOf));
  const hasStrangers = [...present].some((identity) => !before.has(identity));
  const followed: Sighting[] = [];
  for (const mark of earlier) {
    if (!hasStrangers || present.has(identityOf(mark))) followed.push(mark);
    else {
      const what =
        checkType?.what === 'import'
          ? splitRef(await follow(`import:${mark.what}`)).target
          : mark.what;
      followed.push({ ...mark, at: await follow(mark.at), what });
    }
  }
  const olds = groupBy(followed, identityOf);
  const fresh = new Set(
    [...groupBy(now, identityOf)].flatMap(([identity, own]) =>
      surplus(own, olds.get(identity) ?? []),
    ),
  );
  const hasGrown = (hit: Hit) =>
    olds.get(identityOf(hit))?.some(({ size }) => (hit.size ?? 0) > (size ?? Infinity));
  return now.filter((hit) => fresh.has(hit) || hasGrown(hit));
}

/** Where there are more of one identity than before, the new ones are those whose line reads otherwise, or is where none was. */
function surplus(now: Hit[], earlier: Sighting[]): Hit[] {
  if (now.length <= earlier.length || earlier.length === 0) return now.slice(earlier.length);
  const byText = groupBy(earlier, ({ excerpt }) => excerpt.trim());
  const lines = new Set(earlier.map(({ line }) => line));
  const others = [...groupBy(now, ({ excerpt }) => excerpt.trim())].flatMap(([text, own]) =>
    own
      .toSorted((a, b) => Number(lines.has(b.line)) - Number(lines.has(a.line)))
      .slice(byText.get(text)?.length ?? 0),
  );
  return others
    .toSorted((a, b) => Number(lines.has(a.line)) - Number(lines.has(b.line)))
    .slice(0, now.length - earlier.length);
}

/** For violations that were seen in an earlier state of the same work tree, whose history says what has moved. */
export function addedSince(
  around: Surroundings,
  now: Hit[],
  earlier: Sighting[],
  type: string,
): Promise<Hit[]> {
  const known = new Map<string, Promise<string>>();
  const follow = async (ref: string) => (await resolveRefs(around, [ref])).get(ref)?.target ?? ref;
  return unmatched(now, earlier, type, (ref) => remember(known, ref, () => follow(ref)));
}
