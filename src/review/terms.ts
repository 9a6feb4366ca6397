import { remember } from '../platform/collections.ts';
import { stemsOf, wordsOfName } from '../platform/words.ts';

/** Words that say nothing about a subject, in prose or in code. */
const EMPTY = new Set(
  `about add added after all also always and any are args async await because been before being bool break but can case class const
   continue could def default does don each else err every export false fix for from func function get has have how import instead int
   interface into its let may more most must never new nil none not null now one only other our out over own package private public
   return self set should static str string struct such than that the their them then there these they this through true type
   undefined use used uses using var via void was were what when where which while who will with without would you`.split(
    /\s+/,
  ),
);

const stems = new Map<string, string[]>();

/** How often each term occurs. A name of several words counts as itself, and as each of its words. */
export function termsOf(
  text: string,
  weight = 1,
  into = new Map<string, number>(),
): Map<string, number> {
  if (stems.size > 200_000) stems.clear();
  for (const name of text.match(/[\p{L}\p{N}_]{2,60}(?:\.[A-Za-z_]\w{1,60})?/gu) ?? []) {
    for (const term of remember(stems, name, () => termsOfName(name)))
      into.set(term, (into.get(term) ?? 0) + weight);
  }
  return into;
}

function termsOfName(name: string): string[] {
  const parts = name.split('.').map(wordsOfName);
  const wholes = [
    ...parts.filter((words) => words.length > 1 || /^_|_$/.test(name)),
    ...(parts.length > 1 ? [parts.flat()] : []),
  ];
  const words = parts
    .flat()
    .filter((word) => word.length > 2 && !EMPTY.has(word) && !/^\d/.test(word));
  return [...words.flatMap(stemsOf), ...wholes.map((whole) => `=${whole.join('')}`)];
}
