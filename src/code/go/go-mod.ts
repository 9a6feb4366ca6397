/** The arguments of each directive of one kind in a go.mod or go.work, with blocks unfolded. */
export function directives(text: string, wanted: string): string[][] {
  const found: string[][] = [];
  let block: string | undefined;
  for (const line of text.split('\n')) {
    const words = (line.split('//')[0]?.match(/"[^"]*"|[()]|[^\s()]+/g) ?? []).map((word) =>
      word.replaceAll('"', ''),
    );
    if (words[1] === '(') block = words[0];
    else if (words[0] === ')') block = undefined;
    else if (block === wanted && words.length > 0) found.push(words);
    else if (block === undefined && words[0] === wanted) found.push(words.slice(1));
  }
  return found;
}
