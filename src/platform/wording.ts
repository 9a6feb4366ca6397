/** `1 file`, `2 files`. */
export function counted(number: number, noun: string, plural = `${noun}s`): string {
  return `${number} ${number === 1 ? noun : plural}`;
}

/** As in `a, b and 3 more`. */
export function fewOf(names: string[], limit: number): string {
  const rest = names.length > limit ? ` and ${names.length - limit} more` : '';
  return names.slice(0, limit).join(', ') + rest;
}

/** `entity add` → `entityAdd`. */
export function camelCase(words: string): string {
  return words.replace(/ (.)/g, (_, letter: string) => letter.toUpperCase());
}

/** As many whole sentences as fit, or else the first words. */
export function shortened(text: string, most: number): string {
  if (text.length <= most) return text;
  const start = text.slice(0, most);
  const end = start.lastIndexOf('. ') + 1;
  return end > most / 3
    ? start.slice(0, end)
    : `${start.replace(/\s\S*$/, '').replace(/\p{Cs}/gu, '')} …`;
}

/** The first sentence of some prose, on one line. */
export function firstSentence(prose: string, most = 220): string {
  const line = (
    prose
      .trim()
      .slice(0, most * 4)
      .split(/\n\s*\n/)[0] ?? ''
  ).replace(/\s+/g, ' ');
  return shortened(
    /^.{30,}?(?<!\b(?:e\.g|i\.e|vs|etc))[.!?。](?= [^a-z]|$)/.exec(line)?.[0] ?? line,
    most,
  );
}
