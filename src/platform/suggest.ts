/** Edits that turn one word into the other, a swap of neighbours counting as one. */
function distance(a: string, b: string): number {
  let before: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        (previous[j] ?? 0) + 1,
        (row[j - 1] ?? 0) + 1,
        (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? (before[j - 2] ?? 0) + 1 : i + j,
      );
    }
    [before, previous] = [previous, row];
  }
  return previous[b.length] ?? 0;
}

/** The known words that `typed` looks like a typo of, nearest first. */
export function nearWords(typed: string, known: Iterable<string>): string[] {
  const word = typed.toLowerCase();
  const allowed = word.length < 6 ? 1 : 2;
  const near: [number, string][] = [];
  for (const candidate of known) {
    if (Math.abs(candidate.length - word.length) > allowed) continue;
    const edits = distance(word, candidate.toLowerCase());
    if (edits <= allowed) near.push([edits, candidate]);
  }
  return near.sort((a, b) => a[0] - b[0]).map(([, candidate]) => candidate);
}

/** ` Did you mean "x"?`, or nothing. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const [nearest] = nearWords(typed, known);
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}
