import { stemmer } from 'stemmer';
import { remember, unique } from './collections.ts';

/** Scripts that are written without spaces between words. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]+/gu;

/** Text in such scripts is indexed character by character, and searched for as a phrase. */
export function spaceOut(text: string): string {
  if (/^[\0-\x7f]*$/.test(text)) return text;
  return text.normalize('NFKC').replace(UNSPACED, (run) => ` ${[...run].join(' ')} `);
}

export function unspacedRuns(text: string): string[] {
  return /^[\0-\x7f]*$/.test(text) ? [] : (text.match(UNSPACED) ?? []);
}

/** `ExitError` → `Exit Error`, `parseHTTPHeader` → `parse HTTP Header`. */
export function splitCamelCase(word: string): string {
  return word.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, ' ');
}

/** What the full-text index gets: the text, then the words inside its identifiers. */
export function searchText(text: string): string {
  const compounds = (text.match(/[A-Za-z\d]+/g) ?? []).filter((word) => /.[A-Z]/.test(word));
  const parts = compounds.map(splitCamelCase).filter((split) => split.includes(' '));
  return [spaceOut(text), ...parts].join('\n');
}

const split = new Map<string, string[]>();

/** `parse_HTTPHeader` → `parse`, `http`, `header`. */
export function wordsOfName(name: string): string[] {
  if (split.size > 100_000) split.clear();
  return remember(
    split,
    name,
    () =>
      splitCamelCase(name)
        .toLowerCase()
        .match(/[\p{L}\p{N}\p{M}$]+/gu) ?? [],
  );
}

/** Makes `scoped`, `scopes` and `scoping` one word, by the algorithm that the full-text index uses too. */
export function stemsOf(text: string): string[] {
  return wordsOfName(text).map(stemmer);
}

/** What a question is made of, whatever it asks. */
const STOP_WORDS = new Set(
  `a able about add after also am an and any are as at be been before being but by can cannot could did do does don for from get go has
   have here how i if in into is it its just let like make me mine must my need new no not of on one or our own put should so some still than
   that the their them then there they this to us use used want was way we were what when where which who why will with would you your`.split(
    /\s+/,
  ),
);

/** The words of a question that say what it is about, without the punctuation around them. If none does, all. */
export function tellingWords(question: string): string[] {
  const words = question
    .split(/\s+/)
    .map((word) => word.replace(/^["'`(]+|(?:n?['’](?:s|m|t|d|ll|re|ve))?["'`)?!.,:;]*$/g, ''))
    .filter((word) => /[\p{L}\p{N}]/u.test(word));
  const telling = words.filter(
    (word) => !STOP_WORDS.has(word.toLowerCase()) && !/^(ca|wo)$/.test(word),
  );
  return unique(telling.length > 0 ? telling : words);
}
