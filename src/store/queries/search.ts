import { compareText, remember, unique } from '../../platform/collections.ts';
import { spaceOut, splitCamelCase, tellingWords, unspacedRuns } from '../../platform/words.ts';
import type { Kind } from '../../records/kinds.ts';
import type { Index, Stored } from '../model/index.ts';
import { citedAtName } from './cited.ts';

/** One alternative for each word. All are quoted, so no input is FTS syntax. */
function termsOf(words: string[]): string[] {
  const quote = (phrase: string) => `"${spaceOut(phrase).replace(/["\0]/g, ' ')}"`;
  return words.map((word) => {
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

/** How much a word adds where it stands, beside up to 4 for how often the text has it. */
const IN_TITLE = 0.6;
const IN_CITING_CODE = 2;
/** A replaced record often has the same words as its successor. */
const RETIRED = 0.8;

interface Match {
  ref: string;
  kind: string;
  live: number;
}

/**
 * The records that have any word of a question, best first. Each word counts by its rarity. SQLite's own
 * rank would lose a title in a long text, and gives nothing for a word that half of a log has.
 */
export async function searchRecords(index: Index, text: string): Promise<Match[]> {
  const { db } = index;
  const words = tellingWords(text).slice(0, 40);
  const total = db.value<number>('SELECT count(*) FROM records_fts_docsize') ?? 0;
  const found = new Map<string, Match & { score: number }>();
  const add = ({ ref, kind, live }: Match, score: number) => {
    remember(found, ref, () => ({ ref, kind, live, score: 0 })).score += score;
  };
  // A question's rarest word is often beside its point, so rarity counts by its root.
  const rarityOf = (count: number) =>
    Math.sqrt(Math.log(1 + (total - count + 0.5) / (count + 0.5)));
  for (const term of termsOf(words)) {
    const rows = db.all<Match & Record<'title' | 'text' | 'retired', number>>(
      `SELECT ref, kind, live, status = 'archived' AS retired, bm25(records_fts, 1, 0, 0) < 0 AS title,
         -bm25(records_fts, 0, 0.15, 0.15) AS text
       FROM records_fts JOIN records r ON r.id = records_fts.rowid WHERE records_fts MATCH ?`,
      term,
    );
    // Without SQLite's own weight for rarity, its rank is a frequency from 0 to 2.2.
    const theirs = Math.max(1e-6, Math.log((total - rows.length + 0.5) / (rows.length + 0.5)));
    for (const row of rows) {
      const often = (4 * Math.min(row.text / theirs, 2.2)) / 2.2;
      add(
        row,
        rarityOf(rows.length) * (often + row.title * IN_TITLE) * (row.retired ? RETIRED : 1),
      );
    }
  }
  for (const name of words.filter((word) => /\w[/._]\w|[a-z][A-Z]/.test(word))) {
    const citing = unique((await citedAtName(index, name)).map(({ record }) => record));
    for (const ref of citing)
      add(
        db.get('SELECT ref, kind, live FROM records WHERE ref = ?', ref) as Match,
        rarityOf(citing.length) * IN_CITING_CODE,
      );
  }
  if (found.size > 0)
    return [...found.values()].sort((a, b) => b.score - a.score || compareText(a.ref, b.ref));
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
