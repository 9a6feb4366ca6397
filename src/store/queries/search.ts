import { unique } from '../../platform/collections.ts';
import { spaceOut, splitCamelCase, unspacedRuns } from '../../platform/words.ts';
import type { Kind } from '../../records/kinds.ts';
import type { Stored } from '../model/index.ts';
export const STOP_WORDS = new Set(
  `a an and are as at be by can did do does for from has have how i if in is it of on or our should so
   that the there this to use used was we were what when where which who why will with you`.split(
    /\s+/,
  ),
);

/** One alternative for each word. All are quoted, so no input is FTS syntax. */
function termsOf(text: string): string[] {
  const words = text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
  const telling = words.filter(
    (word) => !STOP_WORDS.has(word.toLowerCase().replace(/[?!.,]+$/, '')),
  );
  const quote = (phrase: string) => `"${spaceOut(phrase).replace(/["\0]/g, ' ')}"`;
  return unique(telling.length > 0 ? telling : words)
    .slice(0, 40)
    .map((word) => {
      // A question in a script without spaces is one long word: look for its pairs of characters.
      const pairs = unspacedRuns(word).flatMap((run) =>
        [...run].slice(1).map((second, at) => [...run][at] + second),
      );
      const latin = pairs.length > 0 ? (word.match(/[A-Za-z\d]+/g) ?? []) : [];
      return `(${unique([word, splitCamelCase(word), ...latin, ...pairs.slice(0, 40)])
        .map(quote)
        .join(' OR ')})`;
    });
}

/** The records that have any of some words, best first. */
export function searchRecords(
  { db }: Stored,
  text: string,
): { ref: string; kind: string; live: number }[] {
  const terms = termsOf(text);
  const ranked = (query: string) =>
    db.all<{ ref: string; kind: string; live: number }>(
      `SELECT ref, kind, live FROM records_fts JOIN records r ON r.id = records_fts.rowid
       WHERE records_fts MATCH ? ORDER BY bm25(records_fts, 6, 2, 1), ref`,
      query,
    );
  const any = terms.length > 0 ? ranked(terms.join(' OR ')) : [];
  const every = new Set(terms.length > 1 ? ranked(terms.join(' AND ')).map(({ ref }) => ref) : []);
  if (any.length > 0) {
    return any.sort((a, b) => Number(every.has(b.ref)) - Number(every.has(a.ref)));
  }
  // Punctuation and parts of words are not in the full-text index.
  return db.all(
    `SELECT ref, kind, live FROM records WHERE id IN (SELECT rowid FROM records_fts) AND instr(lower(
       concat_ws(' ', title, data ->> 'reasoning', data ->> 'description', data ->> 'example',
       data ->> 'notes')), lower(?))
     ORDER BY ref`,
    text,
  );
}

/** The few records of a kind, in force or proposed, whose titles have most of some words. */
export function titledWith(
  { db }: Stored,
  kind: Kind,
  words: string[],
): { ref: string; title: string }[] {
  const query = `title: (${[...words.slice(0, 20), '-'].map((word) => `"${spaceOut(word)}"`).join(' OR ')})`;
  return db.all(
    `SELECT ref, r.title FROM records_fts JOIN records r ON r.id = records_fts.rowid
     WHERE records_fts MATCH ? AND kind = ? AND (governs OR status = 'proposed') ORDER BY rank LIMIT 5`,
    query,
    kind.name,
  );
}
