import type { Gaps } from '../model/parser.ts';

export function gapsOf(dialect: string): Gaps {
  return {
    ...(dialect !== 'javascript' && { mend: mendTypes }),
    ...(dialect !== 'typescript' && { rescue: rescueAmpersands }),
  };
}

/** A line that starts a generic call signature: `<T>(`, `<T extends …`, or a lone `<`. */
const GENERIC_SIGNATURE = /^[ \t]+<(?:\r?$|(?:const )?[A-Z]\w*(?:>\(|,| extends | = ))/gm;

/** In `i < string.length`, the grammar takes the variable for a type argument. */
const COMPARED_WITH_KEYWORD =
  /<(?= ?(?:any|boolean|never|number|object|string|symbol|unknown)[.(])/g;

/** Rewrites valid TypeScript that the grammar takes for an error. The length stays the same. */
function mendTypes(source: string): string {
  return source
    .replace(/^(export )type( \*)/gm, '$1    $2')
    .replace(/(?<=[<,] ?)(?:in out|in|out) (?=[A-Z]\w*(?:[>,]| extends | = ))/g, (variance) =>
      ' '.repeat(variance.length),
    )
    .replace(COMPARED_WITH_KEYWORD, '>')
    .replace(GENERIC_SIGNATURE, (line, offset: number, text: string) =>
      endsMember(text, offset) ? `;${line.slice(1)}` : line,
    );
}

/** Whether the code before an offset is a member of a type that has no `;` after it. */
function endsMember(source: string, offset: number): boolean {
  const lines = source.slice(Math.max(0, offset - 3000), offset).split('\n');
  const code = lines.findLast((line) => !/^\s*($|\/\/|\/?\*)/.test(line)) ?? '';
  return (
    /[\w)\]}'"]\s*$|[^=]>\s*$/.test(code.replace(/\s\/\/.*/, '')) &&
    !/\b(return|async|default)\s*$/.test(code)
  );
}

/** Any ampersand but one that starts what the grammar knows as a character reference. */
const BARE_AMPERSAND = /&&|&(?!(?:#[xX][\da-fA-F]{1,6}|#\d{1,5}|[A-Za-z]{1,30});)/g;

/**
 * The grammar refuses a bare `&` in JSX text and attributes. A `|` parses wherever an `&` does, so
 * a first parse with bars shows which are text, and a second gives the operators back.
 */
const rescueAmpersands: NonNullable<Gaps['rescue']> = (source, parseClean) => {
  const barred = source.replace(BARE_AMPERSAND, (found) => '|'.repeat(found.length));
  const trial = barred === source ? null : parseClean(barred);
  if (!trial) return null;
  const texts = trial.rootNode.descendantsOfType(['jsx_text', 'string_fragment']);
  let mended = '';
  for (const { startIndex, endIndex } of texts) {
    mended += source.slice(mended.length, startIndex) + barred.slice(startIndex, endIndex);
  }
  trial.delete();
  return parseClean(mended + source.slice(mended.length));
};
