import { oneLine } from '../../platform/markup.ts';
import type { Problem } from '../../tables/problems.ts';
import { excerpt, type Lines } from './layout.ts';
import { dim, yellow } from './terminal.ts';

const MOST_LINES = 5;

export function problemLine({ type, path, line, message, record }: Problem): string {
  const text =
    type === 'record'
      ? `${path}:${line} ${message}`
      : `${message} (${excerpt(record?.title ?? '', 1, 80)})`;
  return oneLine(text);
}

/** Five lines at most. */
export function newsLines(news: Problem[]): Lines {
  const shown = news.slice(0, MOST_LINES - 1);
  const more = news.length > shown.length ? `and ${news.length - shown.length} more; ` : '';
  const next = news.some(({ moved_to }) => moved_to)
    ? '`recon heal` follows moves'
    : '`recon status` has details';
  const lines = shown.map((problem) => excerpt(problemLine(problem), 1, 300).join());
  return (
    news.length > 0 && [...lines, dim(more + next)].map((line) => `${yellow('recon:')} ${line}`)
  );
}
