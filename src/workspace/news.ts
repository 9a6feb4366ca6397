import { join } from 'node:path';
import type { Places } from '../db/places.ts';
import type { Db } from '../db/sqlite.ts';
import { readIfPresent, writeAtomically } from '../platform/files.ts';
import type { Problem } from '../tables/problems.ts';
import { currentProblems } from '../tables/problems.ts';

/**
 * The problems that have not been reported yet, which from now on count as reported. What was
 * reported is kept beside the index, so a rebuild neither repeats nor swallows news. A worktree's
 * first problems are no news: nothing changed for the worse there.
 */
export function takeNews(db: Db, places: Places): Problem[] {
  const file = join(places.own, 'reported');
  const problems = currentProblems(db);
  const lineOf = ({ key }: Problem) => JSON.stringify(key);
  const now = problems.map(lineOf).join('\n');
  const before = readIfPresent(file);
  if (now === before) return [];
  writeAtomically(file, now, { durable: false });
  const reported = new Set(before?.split('\n'));
  return before === undefined ? [] : problems.filter((problem) => !reported.has(lineOf(problem)));
}
