import distance from 'damerau-levenshtein';

/** The known words that `typed` looks like a typo of, nearest first. */
export function nearWords(typed: string, known: Iterable<string>): string[] {
  const word = typed.toLowerCase();
  const allowed = word.length < 6 ? 1 : 2;
  const near: [number, string][] = [];
  for (const candidate of known) {
    if (Math.abs(candidate.length - word.length) > allowed) continue;
    const edits = distance(word, candidate.toLowerCase()).steps;
    if (edits <= allowed) near.push([edits, candidate]);
  }
  return near.sort((a, b) => a[0] - b[0]).map(([, candidate]) => candidate);
}

/** ` Did you mean "x"?`, or nothing. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const words = [...known];
  const longer = words.filter((word) => typed.length > 4 && word.startsWith(typed));
  const [nearest = longer.length === 1 ? longer[0] : undefined] = nearWords(typed, words);
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}
