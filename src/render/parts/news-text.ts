import { oneLine } from '../../platform/markup.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { whatHitDoes } from '../../rules/model/results.ts';
import { excerpt, type Lines } from './lines.ts';
import { dim, yellow } from './terminal.ts';

const MOST_LINES = 5;

/** A violation leads with its place, and comes with its record's title before any detail is cut. */
export function findingLine({
  type,
  path,
  line,
  message,
  record,
  hits: [hit] = [],
  hit_count = 0,
}: Finding): string {
  const title = excerpt(record?.title ?? '', 1, 80).join();
  if (hit)
    return oneLine(
      `${hit.path}:${hit.line}: ${title}: ${whatHitDoes(hit)}${hit_count > 1 ? ` (and ${hit_count - 1} more)` : ''}`,
    );
  return oneLine(type === 'record' ? `${path}:${line} ${message}` : `${message} (${title})`);
}

/** Five lines at most. */
export function newsLines(news: Finding[]): Lines {
  const shown = news.slice(0, MOST_LINES - 1);
  const more = news.length > shown.length ? `and ${news.length - shown.length} more; ` : '';
  const next = news.some(({ moved_to }) => moved_to)
    ? '`recon heal` follows moves'
    : '`recon status` has details';
  const lines = shown.map((problem) => excerpt(findingLine(problem), 1, 300).join());
  return (
    news.length > 0 && [...lines, dim(more + next)].map((line) => `${yellow('recon:')} ${line}`)
  );
}
